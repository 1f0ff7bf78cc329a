#!/usr/bin/env bash
# Holds each document of the corpus to its recorded verdict. Usage: metadata.sh PACK_BINARY CORPUS_DIR
set -euo pipefail

pack=$1
documents=$2/metadata
passed=0
failed=0

while IFS=$'\t' read -r path expected reason; do
    scope=(--metadata-only)
    [[ $reason == 'as a pack only'* ]] && scope=()
    verdict=$({ "$pack" validate --json "${scope[@]}" "$documents/$path" || true; } |
        jq -r '.packs[0].verdict')
    if [[ $verdict == "$expected" ]]; then
        passed=$((passed + 1))
    else
        echo "metadata/$path: expected $expected, found ${verdict:-no verdict}"
        failed=$((failed + 1))
    fi
done <"$documents/expected.tsv"

echo "metadata: $passed passed, $failed failed"
((failed == 0 && passed > 0))
