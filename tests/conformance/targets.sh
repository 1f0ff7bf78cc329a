#!/usr/bin/env bash
# usage: targets.sh PACK_BINARY CORPUS_DIR
#
# Packs of the corpus against releases and providers: the errors that each target finds, and the
# oldest ONNX Runtime that `inspect` gives, which must be where the verdict turns.
set -uo pipefail
# shellcheck source=tests/support/tally.sh
source "$(dirname "$0")/../support/tally.sh"

pack=$1
corpus=$2

errors() {
    "$pack" validate "$corpus/$1" --json --target "$2" |
        jq -r '[.packs[0].diagnostics[] | select(.severity == "error") | .rule] | unique | "[\(join(" "))]"'
}

while read -r entry target expected; do
    compare "$entry on $target" "[$expected]" "$(errors "$entry" "$target")"
done <<'END'
builder/lfm2-int4 ort=1.24 graph-unknown-operator
builder/gemma2-int4 ort=1.24 graph-node-signature
builder/llama-kv8 ort=1.24 graph-node-signature
builder/llama-int4 ort=1.24
builder/llama-int4 pack-run
builder/lfm2moe-int4 genai=0.16 genai-key-too-new
builder/lfm2moe-int4 genai=0.17
field/attention_sinks_too_new/broken ort=1.22 graph-node-signature
field/attention_sinks_too_new/broken ort=1.32
field/same_node_name/sound provider=cpu
field/early_layer_norm/broken provider=cpu
newest/derived/tiny-canonical-decoder pack-run
newest/derived/decision2-skeleton pack-run target-cannot-run
genai/packs/synthetic-paged pack-run target-cannot-run
END

for entry in builder/{lfm2-int4,gemma2-int4,llama-kv8,qwen35-int4}; do
    oldest=$("$pack" inspect "$corpus/$entry" --json | jq -r '.models[0].min_onnxruntime')
    compare "$entry on its oldest, $oldest" '[]' "$(errors "$entry" "ort=$oldest")"
    [[ $(errors "$entry" "ort=1.$((${oldest#1.} - 1))") != '[]' ]]
    compare "whether $entry is refused before $oldest" 0 $?
done

finish targets
