#!/usr/bin/env bash
# usage: [UPDATE=1] transcript.sh BUILD FILE...
#
# Replays shell transcripts. A line "$ command" (continued by "> " lines) is run, and the indented
# lines after it are its output, both streams together, ending in "[N]" if it exits with N. Other
# lines are prose. The commands of a file share one shell, in an empty directory, with the built
# `pack` on PATH, $ROOT the source tree and $EXAMPLE the example pack. UPDATE=1 rewrites the files.
set -uo pipefail

ROOT=$(cd "$(dirname "$0")/.." && pwd)
BUILD=$(realpath "$1")
shift
export ROOT BUILD EXAMPLE=$ROOT/testdata/example PATH=$BUILD:$PATH LC_ALL=C.UTF-8
unset NO_COLOR
scratch=$(mktemp -d)
trap 'chmod -R u+rwX "$scratch"; rm -rf "$scratch"' EXIT

run_pending() {
    [[ -n $pending_ ]] || return 0
    eval "$pending_" >"$scratch/output" 2>&1 </dev/null
    local status=$?
    pending_=
    [[ -s $scratch/output ]] && sed -e 's/^/  /' -e "\$a\\" "$scratch/output"
    ((status == 0)) || echo "  [$status]"
}

replay() (
    local line_ lines_ pending_=
    mapfile -t lines_ <"$1"
    cd "$(mktemp -d "$scratch/case-XXXXXX")" || exit
    set +u +o pipefail
    for line_ in "${lines_[@]}"; do
        case $line_ in
        '  '*) continue ;;
        '> '* | '>') pending_+=$'\n'${line_:2} ;;
        '$ '*) run_pending; pending_=${line_:2} ;;
        *) run_pending ;;
        esac
        printf '%s\n' "$line_"
    done
    run_pending
)

passed=0
failed=0
for file; do
    replay "$file" >"$scratch/actual"
    [[ -n ${UPDATE:-} ]] && cp "$scratch/actual" "$file"
    if diff -u --label "$file" --label "$file (actual)" "$file" "$scratch/actual"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
    fi
done
echo "transcripts: $passed passed, $failed failed"
((failed == 0))
