#!/usr/bin/env bash
# usage: runs.sh PACK_BINARY CORPUS_DIR
#
# Runs every request of runs/, and every recorded generation, against its pack. The comparison is
# jq's, so that --expect is checked rather than trusted.
set -uo pipefail
# shellcheck source=tests/support/tally.sh
source "$(dirname "$0")/../support/tally.sh"
shopt -s nullglob

pack=$1
corpus=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# shellcheck disable=SC2016 # these are jq's variables
same_outputs='
    def close($dtype): if $dtype | test("float")
        then (.[0] - .[1] | fabs) <= 1e-5 + 1e-4 * (.[1] | fabs) else .[0] == .[1] end;
    def tensors: .rows // [.];
    .outputs as $found | $expected[0].outputs as $wanted
    | ($found | del(.. | .data?)) == ($wanted | del(.. | .data?)) and all($wanted | keys[]; . as $name
        | [$found, $wanted | [.[$name] | tensors[].data[]]] | transpose
        | all(close($wanted[$name].dtype)))'

request_matches() {
    local run=("$pack" run "$1" --request "$2.request.json" --json)
    if jq -e .error "$2.expected.json"; then
        "${run[@]}" >"$scratch/result"
        (($? == 1)) && jq -e .error "$scratch/result"
    else
        "${run[@]}" --expect "$2.expected.json" >"$scratch/result" &&
            jq -e --slurpfile expected "$2.expected.json" "$same_outputs" "$scratch/result"
    fi
}

samples() {
    od -An -v -w2 -j44 -td2 "$1"
}

sound_matches() {
    "$pack" run "$1" --request "$2.request.json" --output-dir "$scratch/sound" || return
    local made=("$scratch"/sound/*.wav)
    cmp -n 44 "${made[0]}" "$2.expected.wav" &&
        paste <(samples "${made[0]}") <(samples "$2.expected.wav") |
        awk 'NF != 2 || $1 - $2 > 1 || $2 - $1 > 1 { exit 1 }'
}

generation_matches() {
    local options
    mapfile -t options < <(jq -r '"--max-tokens=\(.max_new_tokens)",
        (.adapters[] | "--adapter=\(.name):\(.scale)")' <<<"$2")
    jq -j .prompt <<<"$2" | "$pack" run "$1" --raw --prompt - "${options[@]}" --json |
        jq -e --argjson case "$2" '.generations[0] | [.prompt_tokens, .tokens, .text, .finish]
            == ($case | [.prompt_ids, .tokens, .text, .stop])'
}

for request in "$corpus"/runs/*/*.request.json; do
    stem=${request%.request.json}
    name=${stem#"$corpus"/runs/}
    judge "$name" request_matches "$corpus/packs/${name%/*}" "$stem"
    if [[ -f $stem.expected.wav ]]; then
        judge "$name.wav" sound_matches "$corpus/packs/${name%/*}" "$stem"
    fi
done

for generations in "$corpus"/runs/*.generations.json; do
    name=$(basename "$generations" .generations.json)
    mapfile -t cases < <(jq -c '.cases[]' "$generations")
    for index in "${!cases[@]}"; do
        judge "$name case $index" generation_matches "$corpus/packs/$name" "${cases[index]}"
    done
done

finish runs
