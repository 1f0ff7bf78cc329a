#!/usr/bin/env bash
# usage: keys.sh PACK_BINARY CORPUS_DIR
#
# The key trees of the corpus, each from one release of onnxruntime-genai: every key of a release
# passes for that target, with each kind of value that it takes, and every other key is refused.
set -uo pipefail

pack=$1
trees=("$2"/genai/keys/*.tsv)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The wheel of 0.17.1 takes these, although its tree lacks them.
unlisted='^model\.(moonshine\.decoder_kv|audio_output\.interleaved_n_audio)'
passed=0
failed=0

# A config for each key and kind of value, each on a line after the key's path.
configs() {
    jq -Rr '
        split("\t") as [$path, $kinds] | select($kinds != "refused by name")
        | select($path | test("^runtime_profiles.*[*]$") | not)
        | ($kinds | split(" ") | if any(. == "[]" or . == "{}") then . - ["any", "string"] else . end)[]
        | {string: "1", number: 1, bool: true, "[]": [], "{}": {}}[.] as $value
        | reduce ($path | split(".") | reverse[]) as $key ($value; if $key == "[]" then [.] else {($key): .} end)
        | "\($path)\t\(tojson)"' "$1"
}

# Writes a pack for each line, and prints the path of each whose keys the target refuses.
refused() {
    local release=$1 path config folders=() texts=() i
    rm -rf "$work/packs"
    while IFS=$'\t' read -r path config; do
        folders+=("$work/packs/${#folders[@]}-$path")
        texts+=("$config")
    done
    mkdir -p "${folders[@]}"
    for i in "${!folders[@]}"; do
        echo "${texts[i]}" >"${folders[i]}/genai_config.json"
    done
    "$pack" validate "${folders[@]}" --metadata-only --json --target "genai=$release" \
        --select genai-unknown-key,genai-wrong-type,genai-key-too-new,genai-retired-key |
        jq -r '.packs[] | select(.diagnostics != []) | .path | sub(".*/[0-9]+-"; "")' | sort -u
}

expect() {
    local claim=$1 total=$2 wrong=$3 count
    count=$(grep -c . <<<"$wrong")
    passed=$((passed + total - count))
    failed=$((failed + count))
    [[ -z $wrong ]] || echo "keys: $claim: $(head -n 5 <<<"$wrong" | tr '\n' ' ')"
}

for tree in "${trees[@]}"; do
    release=$(basename "$tree" .tsv)
    configs "$tree" >"$work/own"
    expect "$release refuses its own" "$(wc -l <"$work/own")" "$(refused "$release" <"$work/own")"
    configs "${trees[-1]}" | awk -F'\t' 'NR == FNR {own[$1]; next} !($1 in own)' "$work/own" - |
        grep -vE "$unlisted" >"$work/later"
    [[ -s $work/later ]] || continue
    expect "$release takes later ones" "$(cut -f1 "$work/later" | sort -u | wc -l)" \
        "$(comm -23 <(cut -f1 "$work/later" | sort -u) <(refused "$release" <"$work/later"))"
done

echo "keys: $passed passed, $failed failed"
((failed == 0))
