#!/usr/bin/env bash
# usage: exports.sh PACK_BINARY CORPUS_DIR
#
# The exports of the GenAI model builder and of Optimum: their verdicts, and the tokens or outputs
# that their own runtime or PyTorch gives.
set -uo pipefail
# shellcheck source=tests/support/tally.sh
source "$(dirname "$0")/../support/tally.sh"

pack=$1
corpus=$2

is_invalid() {
    "$pack" validate "$1"
    (($? == 1))
}

# shellcheck disable=SC2016 # these are jq's variables
matches='
    if .error then error(.error)
    elif $case.tokens then .generations[0] | [.prompt_tokens, .tokens] == [$case.prompt_tokens, $case.tokens]
    else .outputs[$case.output]
        | .shape == $case.shape
        and ([.data[:$case.first_values | length], $case.first_values] | transpose
            | all(.[0] - .[1] | fabs <= 1e-4))
    end'

gives() {
    local options
    mapfile -t options < <(jq -r '
        if .prompt then "--prompt=\(.prompt)" else "--tokens=\(.prompt_tokens | join(","))" end,
        (select(.tokens) | "--max-tokens=\(.max_tokens // (.tokens | length))")' <<<"$2")
    "$pack" run "$1" "${options[@]}" --json | jq -e --argjson case "$2" "$matches"
}

while read -r name case; do
    if jq -e .error <<<"$case" >/dev/null; then
        judge "builder/$name is invalid" is_invalid "$corpus/builder/$name"
    else
        judge "builder/$name is valid" "$pack" validate "$corpus/builder/$name"
        judge "builder/$name runs" gives "$corpus/builder/$name" "$case"
    fi
done < <(jq -r 'to_entries[] | "\(.key) \(.value | tojson)"' "$corpus/builder/expected.json")

for folder in "$corpus"/optimum/*/; do
    judge "$folder is valid" "$pack" validate "$folder"
done

while read -r name case; do
    judge "optimum/$name runs" gives "$corpus/optimum/$name" "$case"
done < <(jq -r 'to_entries[] | "\(.key) \(.value[] | tojson)"' "$corpus/optimum/expected.json")

finish exports
