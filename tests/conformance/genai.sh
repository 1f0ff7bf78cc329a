#!/usr/bin/env bash
# usage: genai.sh PACK_BINARY CORPUS_DIR
#
# The GenAI packs and configs of the corpus: their verdicts, and their greedy ids.
set -uo pipefail
# shellcheck source=tests/support/tally.sh
source "$(dirname "$0")/../support/tally.sh"

pack=$1
corpus=$2/genai

# The errors that follow from the mismatches which the corpus records, and those of the stubs that
# the runtime fails on most requests; every other entry has none.
declare -A errors=(
    ["packs/dummy-decoder"]=genai-cache-layout
    ["packs/marian-batch"]=request-port
    ["packs/marian-batch-beams"]=request-port
    ["packs/marian-batch-values"]=request-port
    ["packs/multimodal-decoder-no-input-ids"]=request-port
    ["packs/multimodal-decoder-with-input-ids"]=request-port
    ["packs/phi3-v"]="processor-mismatch request-port"
    ["packs/tiny-random-gpt2-fp32"]=tokenizer-beyond-embedding
    ["configs/mobius-gemma4-text"]=genai-missing-section
    ["configs/mobius-qwen2-5-vl"]=genai-missing-section
    ["configs/oga-old-phi3-vision"]=genai-retired-key
    ["configs/oga-nemotron-speech"]=genai-unknown-key
    ["configs/olive-qnn-gemma3-4b"]=genai-missing-key
)

rules_at() {
    local severity=$1 entry=$2
    shift 2
    "$pack" validate "$corpus/$entry" --json "$@" | jq -r --arg severity "$severity" \
        '[.packs[0].diagnostics[] | select(.severity == $severity) | .rule] | unique | "[\(join(" "))]"'
}

for folder in "$corpus"/packs/*/ "$corpus"/configs/*/; do
    entry=${folder#"$corpus"/}
    entry=${entry%/}
    flags=()
    [[ $entry == configs/* ]] && flags=(--metadata-only)
    compare "$entry" "[${errors[$entry]:-}]" "$(rules_at error "$entry" "${flags[@]}")"
done

while read -r entry severity target expected; do
    compare "$entry on $target" "[$expected]" \
        "$(rules_at "$severity" "configs/$entry" --metadata-only --target "genai=$target")"
done <<'END'
oga-old-phi3-vision error 0.4
oga-old-phi3-vision error 0.5 genai-retired-key
oga-v0.3.0-gpt2 error 0.3.0
oga-v0.5.2-pipeline error 0.5.2
oga-v0.5.2-pipeline error 0.4 genai-key-too-new
oga-qwen3-5 error 0.11 genai-key-too-new
oga-qwen3-5 error 0.13
ryzenai-npu-qwen2.5-1.5b error 0.11 genai-retired-key
ryzenai-hybrid-smollm2-135m warning 0.11 genai-length-above-capacity
END

while read -r entry prompt budget expected; do
    compare "$entry from $prompt" "$expected" \
        "$("$pack" run "$corpus/$entry" --tokens "$prompt" --max-tokens "$budget" --json |
            jq -c '.generations[0].tokens // .error')"
done < <(jq -r '.asserted + .observed | to_entries[] | .key as $entry | .value[] | select(.sequence)
    | (.prompt | length) as $given
    | "\($entry) \(.prompt | join(",")) \(.max_length - $given) \(.sequence[$given:] | tojson)"' \
    "$corpus/expected.json")

"$pack" run "$corpus/packs/synthetic-paged" --tokens 5 >/dev/null 2>&1
compare "the exit status of running synthetic-paged" 3 $?

finish genai
