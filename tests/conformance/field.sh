#!/usr/bin/env bash
# usage: field.sh PACK_BINARY CORPUS_DIR
#
# Defects from the field: each broken pack gets one error that holds the words of its cause, and
# its sound twin passes --strict.
set -uo pipefail
# shellcheck source=tests/support/tally.sh
source "$(dirname "$0")/../support/tally.sh"

pack=$1
corpus=$2/field

names_the_cause() {
    local words=$1
    shift
    { "$pack" validate --json "$@" || true; } | jq -e --argjson words "$words" '
        [.packs[0].diagnostics[] | select(.severity == "error") | "\(.file) \(.message)"]
        | length == 1 and (.[0] as $text | all($words[]; . as $word | $text | contains($word)))'
}

# Only real values show an overflow.
fails_when_run() {
    [[ $("$pack" run "$1" --tokens 1,2,3 2>&1) == *NaN* ]]
}

while IFS=$'\t' read -r name runtime words target; do
    flags=()
    [[ -n $target ]] && flags=(--target "$target")
    judge "the twin of $name is refused" "$pack" validate --strict "$corpus/$name/sound" "${flags[@]}"
    if [[ $runtime == "gives NaN" ]]; then
        judge "$name runs" fails_when_run "$corpus/$name/broken"
    elif [[ $words == "[]" ]]; then
        judge "$name is refused" "$pack" validate "$corpus/$name/broken"
    else
        judge "$name lacks one error with $words" \
            names_the_cause "$words" "$corpus/$name/broken" "${flags[@]}"
    fi
done < <(jq -r 'to_entries[] | [.key, .value.runtime, (.value.words | tojson), .value.target // ""] | @tsv' \
    "$corpus/expected.json")

finish field
