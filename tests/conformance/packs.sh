#!/usr/bin/env bash
# Every runnable pack of the corpus is valid, and tiny-lora has no warning either.
# Usage: packs.sh PACK_BINARY CORPUS_DIR
set -u
pack=$1 corpus=$2
passed=0 failed=0

check() {
    local report
    if report=$("$pack" validate "$@" 2>&1); then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        printf 'FAIL pack validate %s\n%s\n' "$*" "$report"
    fi
}

for directory in "$corpus"/packs/*/; do
    check "$directory"
done
check --strict "$corpus/packs/tiny-lora"
check --strict --metadata-only "$corpus/qwen2.5-1.5b-lora"

echo "packs: $passed passed, $failed failed"
[ "$failed" -eq 0 ]
