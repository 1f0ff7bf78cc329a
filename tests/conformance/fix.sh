#!/usr/bin/env bash
# usage: fix.sh PACK CORPUS
#
# Migrates a copy of each pack, and of the annotated Qwen2.5 document. Each must end valid for the
# newest reader, with all its comments and nothing more to mend; or stay as it was, with the
# obstacle named.
set -uo pipefail

pack=$1 corpus=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
migrated=0 named=0 failed=0

migrate() {
    local source=$1 copy=$scratch/pack report
    local fix=("$pack" fix "$copy" --no-config --target onnx-genai=0.1.0.dev6 "${@:2}")
    rm -rf "$copy"
    cp -R --no-preserve=mode "$source" "$copy"
    report=$("${fix[@]}" --write --json 2>/dev/null)
    if jq -e '.obstacles[0]' <<<"$report" >/dev/null && diff -r "$source" "$copy"; then
        named=$((named + 1))
    elif jq -e '.written and .verdict == "valid"' <<<"$report" >/dev/null &&
        diff <(grep -h '^ *#' "$source"/*.yaml) <(grep -h '^ *#' "$copy"/*.yaml) &&
        [[ -z $("${fix[@]}" 2>/dev/null) ]]; then
        migrated=$((migrated + 1))
    else
        echo "fix: $source was not migrated"
        failed=$((failed + 1))
    fi
}

for folder in "$corpus"/packs/*/; do
    migrate "$folder"
done
migrate "$corpus/qwen2.5-1.5b-lora" --metadata-only
echo "fix: $migrated migrated, $named with an obstacle named, $failed failed"
((failed == 0 && named <= 2))
