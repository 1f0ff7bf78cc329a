# Counts the cases of a conformance script, and prints those that fail.
# shellcheck shell=bash

passed=0 failed=0

# compare NAME EXPECTED FOUND
compare() {
    if [[ $2 == "$3" ]]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAIL $1: expected '$2', found '$3'"
    fi
}

# judge NAME COMMAND...
judge() {
    local report
    if report=$("${@:2}" 2>&1); then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAIL $1: ${report:0:400}"
    fi
}

# finish SUITE
finish() {
    echo "$1: $passed passed, $failed failed"
    ((failed == 0 && passed > 0))
}
