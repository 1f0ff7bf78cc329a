$ copy() { rm -rf m; cp -R --no-preserve=mode "$EXAMPLE" m; }
$ ranked() { copy; cp "$ROOT/testdata/metadata/ranked-example.yaml" $yaml; }
$ yaml=m/inference_metadata.yaml newest='--target onnx-genai=0.1.0.dev6'
$ tokens() { pack run "$1" --tokens 4,5,6 --max-tokens 8 --json 2>&1 | jq -c '.generations[0].tokens'; }

A sound pack has nothing to mend, in either dialect.

$ pack fix "$EXAMPLE" 2>&1 | sed "s|$ROOT/||"; ranked; pack fix m 2>&1 | tail -n 1

A misspelt key and a missing capability. `validate` counts them, and `patch` gives what --write does.

$ sed -i -e '/- emit_valid_length/d' -e 's/- typed_emit/- typed_emti/' -e '0,/required: false/s//requierd: false # kept/' $yaml
$ pack validate m | tail -n 1 | cut -d';' -f1,2
$ pack fix m 2>/dev/null | tee patch
$ cp -R m patched && patch -s -d patched -p1 <patch
$ chmod 640 $yaml; pack fix m --write 2>&1 | tail -n 1; diff -r m patched; stat -c %a $yaml
$ pack fix m --write 2>&1 | tail -n 1

Only the chosen rules are mended, and the exit status is that of validating the result.

$ ranked; sed -i -e '/- emit_valid_length/d' -e '0,/required: false/s//requierd: false/' $yaml; rm m/policies/stop.onnx
$ pack fix m --ignore capability --json >out.json; echo $?; jq -c '[.mended[].rule], [.diagnostics[] | select(.severity == "error") | .rule]' out.json
$ "$BUILD/tests/schema-check" output/fix.schema.json <out.json

SARIF has the edit as a range of bytes.

$ copy; sed -i 's/^  vocab_size/  vocab_szie/' $yaml
$ pack validate m --format sarif | jq -c '.runs[0].results[0].fixes[0].artifactChanges'

A key as near to two others, or near one that is there already, is left alone.

$ copy; printf 'generation:\n  defaults: {top_x: 1, max_length: 9, max_lenght: 8}\n' >>$yaml
$ pack fix m 2>&1 | tail -n 1

An edit that would break a valid pack is not made.

$ copy; sed -i 's/^  max_sequence_length: 4096/  max_sequence_lenght: many/' $yaml
$ pack fix m --write 2>&1 | tail -n 2

The old example migrates to today's, with its comments and line ends.

$ ranked; pack fix m $newest --write >/dev/null; cmp $yaml "$EXAMPLE/inference_metadata.yaml"
$ annotate() { sed -e 's/^\( *\)dtype: .*/&\n\1# a note/' -e 's/$/\r/' "$1"; }
$ ranked; annotate "$ROOT/testdata/metadata/ranked-example.yaml" >$yaml
$ pack fix m $newest 2>/dev/null | patch -s --binary -d m -p1; cmp $yaml <(annotate "$EXAMPLE/inference_metadata.yaml")

Each retired form, in YAML and in JSON.

$ mkdir old; cp "$ROOT/tests/fuzz/seeds/fix/old.yaml" old/inference_metadata.yaml
$ pack fix old $newest --metadata-only
$ mkdir json; jq -n '{required_capabilities: [], model: {runtime_configurable: {prefix_cache: true, continuous_batching: true}}, tokens: {eos_token_id: [2]}}' >json/inference_metadata.json
$ pack fix json $newest --metadata-only --write >/dev/null; cat json/*

A stray old form in a current document needs no target.

$ copy; sed -i '0,/          shape: \[1\]/s//          rank: 1/' $yaml; pack fix m 2>/dev/null | grep '^[-+] '

What needs a decision is named, and the document keeps its dialect.

$ ranked; sed -i "s/^\( *\)layout: bnsh/&\n\1checkpoint: {adapter: saver, version: '1'}/" $yaml; cp $yaml before
$ pack fix m $newest --write 2>&1 | tail -n 2; cmp $yaml before
$ ranked; sed -i '0,/rank: 2/s//rank: 3/' $yaml; pack fix m $newest --json | jq -c .obstacles

`model.io` becomes a workflow that gives the same tokens.

$ copy; rm -r m/policies m/adapters; cat >$yaml <<'END'
> # A bare decoder.
> model:
>   max_sequence_length: 4096
>   io:
>     token_input: input_ids # the prompt
>     attention_mask_input: attention_mask
>     position_ids_input: position_ids
>     logits_output: logits
>     kv_inputs: [past_key_values.0.key, past_key_values.0.value, past_key_values.1.key, past_key_values.1.value]
>     kv_outputs: [present.0.key, present.0.value, present.1.key, present.1.value]
> END
$ cp $yaml io.yaml; tokens m >before; pack fix m $newest --write >/dev/null; tokens m | diff - before
$ head -n 8 $yaml; grep -A1 '^                cache.1' $yaml

So does the same as Mobius 0.1.0 writes it.

$ { echo 'required_capabilities: [kv_cache]'; cat io.yaml; printf '    kv_update: append\n    inputs: []\n    outputs: []\n  architecture: llama\nkv_cache: {native_dtype: float32}\n'; } >mobius.yaml
$ cp $yaml migrated; cp mobius.yaml $yaml; pack fix m $newest --write >/dev/null; diff $yaml migrated

Two variants that share one file through a link get one edit, in the file itself.

$ copy; sed -i 's/^  vocab_size/  vocab_szie/' $yaml; mkdir both; mv m both/a; cp -R both/a both/b
$ ln -sf ../a/inference_metadata.yaml both/b/; touch both/SHA256SUMS
$ pack fix both --write 2>&1 | grep -E '^(---|note: a|both)'; test -L both/b/inference_metadata.yaml

--write refuses archives, hub repositories, and a Hugging Face cache's blobs.

$ copy; sed -i 's/^  vocab_size/  vocab_szie/' $yaml; tar -cf m.tar m
$ pack fix m.tar 2>/dev/null | grep -c '^[-+] '; pack fix m.tar --write
$ HF_HUB_OFFLINE=1 pack fix hf://acme/model --write
$ mkdir -p cache/{blobs,snapshots}; mv $yaml cache/blobs/0a; ln -s ../../blobs/0a $yaml; mv m cache/snapshots/1b
$ pack fix cache/snapshots/1b --write; pack fix cache --write 2>/dev/null; grep -c szie cache/blobs/0a
