#!/usr/bin/env bash
# usage: loaders.sh PACK_BINARY CORPUS_DIR
#
# What a pack's own loader refuses beyond its graphs: the tokenizer cases of the field reports, and
# the Optimum exports with one file removed or replaced.
set -uo pipefail
# shellcheck source=tests/support/tally.sh
source "$(dirname "$0")/../support/tally.sh"

pack=$1
corpus=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

errors_of() {
    "$pack" validate "$1" --json | jq -c '[.packs[0].diagnostics[] | select(.severity == "error")]'
}

for name in tokenizer_class template_string_method tokens_beyond_embedding; do
    "$pack" validate --strict "$corpus/field/$name/sound" >/dev/null
    compare "$name/sound" 0 $?
    compare "$name/broken" true "$(errors_of "$corpus/field/$name/broken" |
        jq --argjson words "$(jq ".$name.words" "$corpus/field/expected.json")" \
            'length == 1 and (.[0] | "\(.file) \(.message)" as $text | $words | all(inside($text)))')"
done

while read -r name rule edit; do
    cp -r --no-preserve=mode "$corpus/$name" "$work/pack"
    (cd "$work/pack" && eval "$edit")
    compare "$name after $edit" "$rule" "$(errors_of "$work/pack" | jq -r 'map(.rule) | join(" ") | sub("^$"; "none")')"
    rm -r "$work/pack"
done <<'END'
optimum/t5 export-graph-missing rm encoder_model.onnx
optimum/t5 export-graph-missing rm decoder_*
optimum/t5 export-graph-missing rm decoder_model*
optimum/t5 none rm decoder_model.onnx
optimum/t5 file-missing rm config.json
optimum/t5 file-missing rm tokenizer.json
optimum/t5 layout-config-unreadable truncate -s 20 config.json
optimum/t5 export-config-mismatch sed -i 's/"num_heads": 2/"num_heads": 4/' config.json
optimum/t5 export-key-missing sed -i /decoder_start/d generation_config.json
optimum/whisper file-missing rm preprocessor_config.json
optimum/gpt2 export-key-missing echo {} >config.json
optimum/bert file-missing rm config.json
optimum/diffusion file-missing rm model_index.json
optimum/diffusion file-missing rm -r vae_decoder
optimum/diffusion file-missing rm -r scheduler
optimum/diffusion file-missing rm tokenizer/merges.txt
optimum/diffusion tokenizer-beyond-embedding sed -i s/513/514/ tokenizer/vocab.json
optimum/diffusion export-config-mismatch sed -i 's/length": 77/length": 78/' tokenizer/tokenizer_config.json
newest/derived/decision2-skeleton file-missing rm calibration.json
newest/derived/decision2-skeleton file-missing rm model/backbone/model.safetensors
END

finish loaders
