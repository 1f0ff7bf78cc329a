# shellcheck shell=bash
# Sourced by a script that has a scratch folder in $work. `check CLAIM COMMAND...` ends the script
# unless the command succeeds.

passed=0

check() {
    local claim=$1
    shift
    if ! "$@" >"${work:?}/log" 2>&1; then
        tail -n 30 "$work/log"
        echo "failed: $claim"
        echo "$(basename "$0" .sh): $passed passed, 1 failed"
        exit 1
    fi
    passed=$((passed + 1))
}
