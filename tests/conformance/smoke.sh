#!/usr/bin/env bash
# usage: smoke.sh PACK_BINARY CORPUS_DIR
#
# A pack that passes validation runs on made-up inputs, unless it overflows to NaN.
set -uo pipefail

pack=$1
corpus=$2
passed=0 failed=0

expect() {
    local status=$1 result
    result=$("$pack" run "$2" --smoke --json 2>/dev/null)
    if (($? == status)) && jq -e '.smoke | length > 0' <<<"$result" >/dev/null; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAIL $2: $(jq -r '.error // "it passed"' <<<"$result")"
    fi
}

for folder in "$corpus"/{packs,builder,optimum}/*/ "$corpus"/field/*/sound; do
    "$pack" validate "$folder" >/dev/null 2>&1
    expect $? "$folder"
done
expect 1 "$corpus/field/fp16_overflow/broken"

echo "smoke: $passed passed, $failed failed"
((failed == 0))
