#!/usr/bin/env bash
# usage: smoke.sh PACK_BINARY CORPUS_DIR
#
# Every graph of every sound pack runs on made-up inputs, and an overflow to NaN is found.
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
    expect 0 "$folder"
done
expect 1 "$corpus/field/fp16_overflow/broken"

echo "smoke: $passed passed, $failed failed"
((failed == 0))
