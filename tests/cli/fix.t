$ copy() { rm -rf m; cp -R --no-preserve=mode "$EXAMPLE" m; }
$ ranked() { copy; cp "$ROOT/testdata/metadata/ranked-example.yaml" $yaml; }
$ yaml=m/inference_metadata.yaml newest='--target onnx-genai=0.1.0.dev6'
$ tokens() { pack run "$1" --tokens 4,5,6 --max-tokens 8 --json 2>&1 | jq -c '.generations[0].tokens'; }

A sound pack has nothing to mend, in either dialect.

$ pack fix "$EXAMPLE" 2>&1 | sed "s|$ROOT/||"; ranked; pack fix m 2>&1 | tail -n 1
  testdata/example: nothing to mend; it is valid
  m: nothing to mend; it is valid

A misspelt key and a missing capability. `validate` counts them, and `patch` gives what --write does.

$ sed -i -e '/- emit_valid_length/d' -e 's/- typed_emit/- typed_emti/' -e '0,/required: false/s//requierd: false # kept/' $yaml
$ pack validate m | tail -n 1 | cut -d';' -f1,2
  m: invalid, 3 errors; `pack fix` can mend 3
$ pack fix m 2>/dev/null | tee patch
  --- a/inference_metadata.yaml
  +++ b/inference_metadata.yaml
  @@ -13,12 +13,13 @@
         - workflow_ssa
         - nested_control_flow
         - loop_induction_values
  -      - typed_emti
  +      - typed_emit
         - linear_effects
         - bounded_state_recurrence
         - serving_service_contract
         - parameter_adapters
         - heterogeneous_adapter_batching
  +      - emit_valid_length
       inputs:
         request.prompt:
           contract:
  @@ -59,7 +60,7 @@
             batch_layout: {kind: request_aligned, axis: 0}
           role: {kind: runtime, version: '1.0', role: sampling_temperature}
           source: {kind: request}
  -        requierd: false # kept
  +        required: false # kept
           default: 1.0
         request.top_k:
           contract:
$ cp -R m patched && patch -s -d patched -p1 <patch
$ chmod 640 $yaml; pack fix m --write 2>&1 | tail -n 1; diff -r m patched; stat -c %a $yaml
  m: mended 3 findings in 1 file; it is now valid
  640
$ pack fix m --write 2>&1 | tail -n 1
  m: nothing to mend; it is valid

Sizes that the graph settles: in the contracts of every layer, and in a GenAI config.

$ copy; sed -i -e 's/cached, 16]/cached, 32]/' -e 's/vocab_size: 512/vocab_size: \&size 600/' $yaml
$ pack fix m --write 2>&1 | tail -n 1; diff $yaml "$EXAMPLE"
  m: mended 2 findings in 1 file; it is now valid
  3c3
  <   vocab_size: &size 512
  ---
  >   vocab_size: 512
  [1]
$ copy; rm -r $yaml m/policies m/adapters; cat >m/genai_config.json <<'END'
> {"model": {"type": "llama", "context_length": 64, "eos_token_id": 425, "vocab_size": 600,
>   "decoder": {"filename": "model.onnx", "head_size": 32, "num_key_value_heads": 3,
>     "num_hidden_layers": 5, "hiden_size": 48, "inputs": {"total_seq_len": "total"}}}}
> END
$ pack fix m 2>/dev/null | grep '^+'
  +++ b/genai_config.json
  +{"model": {"type": "llama", "context_length": 64, "eos_token_id": 425, "vocab_size": 512,
  +  "decoder": {"filename": "model.onnx", "head_size": 16, "num_key_value_heads": 3,
  +    "num_hidden_layers": 2, "hidden_size": 48, "inputs": {"current_sequence_length": "total"}}}}

Only the chosen rules are mended, and the exit status is that of validating the result.

$ ranked; sed -i -e '/- emit_valid_length/d' -e '0,/required: false/s//requierd: false/' $yaml; rm m/policies/stop.onnx
$ pack fix m --ignore capability --json >out.json 2>/dev/null; echo $?; jq -c '[.mended[].rule], [.diagnostics[] | select(.severity == "error") | .rule]' out.json
  1
  ["doc-unknown-key"]
  ["file-missing"]
$ "$BUILD/tests/schema-check" output/fix.schema.json <out.json

SARIF has the edit as a range of bytes.

$ copy; sed -i 's/^  vocab_size/  vocab_szie/' $yaml
$ pack validate m --format sarif | jq -c '.runs[0].results[0].fixes[0].artifactChanges'
  [{"artifactLocation":{"uri":"m/inference_metadata.yaml"},"replacements":[{"deletedRegion":{"byteOffset":30,"byteLength":10},"insertedContent":{"text":"vocab_size"}}]}]

A key as near to two others, or near one that is there already, is left alone.

$ copy; printf 'generation:\n  defaults: {top_x: 1, max_length: 9, max_lenght: 8}\n' >>$yaml
$ pack fix m 2>&1 | tail -n 1
  m: nothing to mend; it is valid

An edit that would break a valid pack is not made.

$ copy; sed -i 's/^  max_sequence_length: 4096/  max_sequence_lenght: many/' $yaml
$ pack fix m --write 2>&1 | tail -n 2
  left as it is: inference_metadata.yaml: mending it would bring the error doc-wrong-type: `model.max_sequence_length` is the string `many`, but must be an integer
  m: nothing was mended; it is valid

The old example migrates to today's, with its comments and line ends.

$ ranked; pack fix m $newest --write >/dev/null; cmp $yaml "$EXAMPLE/inference_metadata.yaml"
  m: mended 1 finding in 1 file; it is now valid
$ annotate() { sed -e 's/^\( *\)dtype: .*/&\n\1# a note/' -e 's/$/\r/' "$1"; }
$ ranked; annotate "$ROOT/testdata/metadata/ranked-example.yaml" >$yaml
$ pack fix m $newest 2>/dev/null | patch -s --binary -d m -p1; cmp $yaml <(annotate "$EXAMPLE/inference_metadata.yaml")

Each retired form, in YAML and in JSON.

$ mkdir old; cp "$ROOT/tests/fuzz/seeds/fix/old.yaml" old/inference_metadata.yaml
$ pack fix old $newest --metadata-only
  --- a/inference_metadata.yaml
  +++ b/inference_metadata.yaml
  @@ -1,27 +1,22 @@
  -required_capabilities: [kv_cache] # old
  +schema_version: v1.2
  +# old
   package:
     tokenizer:
       algorithm: bpe
       vocab_size: 4
       special_tokens:
  -      eos:
  +      eos_token_id: [2]
           # the end
  -        id: 2
  -        content: </s>
   pipeline:
     workflow:
  -    manifest:
  -      capabilities:
  -      - workflow_ssa
  +    manifest: {}
       inputs:
  -      x: {contract: &c {dtype: int64, rank: 1}, role: {kind: opaque}, sorce: {kind: application, name: x}}
  -      package.eos_ids: {contract: {dtype: int64, rank: 1}, role: {kind: opaque}, source: {kind: literal}, default: 2}
  +      x: {contract: &c {dtype: int64, shape: [Any]}, role: {kind: opaque}, source: {kind: application, name: x}}
         z: {contract: *c, role: {kind: opaque}, source: {kind: literal}, default: 2}
       outputs:
         y:
           contract:
             dtype: int64
  -          rank: 1
             shape: [n]
           role: tensor
           stage: pre_adapter
  note[unused-declaration]: input `z` is declared, but no step reads it (old/inference_metadata.yaml:15:7)
  old: the patch mends 3 findings in 1 file; it would then be valid; --write applies it
$ mkdir json; jq -n '{required_capabilities: [], model: {runtime_configurable: {prefix_cache: true, continuous_batching: true}}, tokens: {eos_token_id: [2]}}' >json/inference_metadata.json
$ pack fix json $newest --metadata-only --write >/dev/null; cat json/*
  json: mended 2 findings in 1 file; it is now valid
  {
    "schema_version": "v1.2",
    "model": {
      "runtime_configurable": {
        "prefix_cache": true
      }
    },
    "package": {"tokenizer": {"special_tokens": {"eos_token_id": [2]}}}
  }

A stray old form in a current document needs no target.

$ copy; sed -i '0,/          shape: \[1\]/s//          rank: 1/' $yaml; pack fix m 2>/dev/null | grep '^[-+] '
  -          rank: 1
  +          shape: [Any]

onnx-genai misreads a byte-order mark, unless a comment follows it.

$ copy; sed -i '1s/^/\xef\xbb\xbf/' $yaml; pack fix m $newest --write >/dev/null; cmp $yaml "$EXAMPLE/inference_metadata.yaml"
  m: mended 1 finding in 1 file; it is now valid
$ sed -i '1s/^/\xef\xbb\xbf# note\n/' $yaml; pack fix m $newest
  m: nothing to mend; it is valid

What needs a decision is named, and the document keeps its dialect.

$ ranked; sed -i "s/^\( *\)layout: bnsh/&\n\1checkpoint: {adapter: saver, version: '1'}/" $yaml; cp $yaml before
$ pack fix m $newest --write 2>&1 | tail -n 2; cmp $yaml before
  left as it is: inference_metadata.yaml:463:13: the reader refuses every `checkpoint`; remove it, and with it any output of the group's state
  m: nothing was mended; it is invalid
$ ranked; sed -i '0,/rank: 2/s//rank: 3/' $yaml; pack fix m $newest --json 2>/dev/null | jq -c .obstacles
  [{"message":"`rank` and `shape` disagree, and either may be right","file":"inference_metadata.yaml","line":27,"column":11}]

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
  m: mended 1 finding in 1 file; it is now valid
$ head -n 8 $yaml; grep -A1 '^                cache.1' $yaml
  # A bare decoder.
  schema_version: v1.2
  model:
    max_sequence_length: 4096
      # the prompt
  package: {tokenizer: {special_tokens: {eos_token_id: [425]}}}
  pipeline:
    workflow:
                  cache.1.key:
                    input: past_key_values.1.key
  --
                  cache.1.value:
                    input: past_key_values.1.value

So does the same as Mobius 0.1.0 writes it.

$ { sed '1a required_capabilities: [kv_cache]' io.yaml; printf '    kv_update: append\n    inputs: []\n    outputs: []\n  architecture: llama\nkv_cache: {native_dtype: float32}\n'; } >mobius.yaml
$ cp $yaml migrated; cp mobius.yaml $yaml; pack fix m $newest --write >/dev/null; diff $yaml migrated
  m: mended 1 finding in 1 file; it is now valid

Two variants that share one file through a link get one edit, in the file itself.

$ copy; sed -i 's/^  vocab_size/  vocab_szie/' $yaml; mkdir both; mv m both/a; cp -R both/a both/b
$ ln -sf ../a/inference_metadata.yaml both/b/; touch both/SHA256SUMS
$ pack fix both --write 2>&1 | grep -E '^(---|note: a|both)'; test -L both/b/inference_metadata.yaml
  --- a/a/inference_metadata.yaml
  note: a/inference_metadata.yaml: its digest changes; write `SHA256SUMS` anew
  both: mended 1 finding in 1 file; it is now valid

The id of an image's token is taken from the tokenizer.

$ cp -R --no-preserve=mode "$ROOT/testdata/vision/qwen2_5_vl" vl; sed -i 's/: 263/: 5/' vl/genai_config.json
$ pack fix vl 2>/dev/null | grep '^[-+] '
  -  "image_token_id": 5,
  +  "image_token_id": 263,

--write refuses archives, hub repositories, and a Hugging Face cache's blobs.

$ copy; sed -i 's/^  vocab_size/  vocab_szie/' $yaml; tar -cf m.tar m
$ pack fix m.tar 2>/dev/null | grep -c '^[-+] '; pack fix m.tar --write
  2
  error: m.tar is an archive, which is never written; unpack it, and mend the folder
  [2]
$ HF_HUB_OFFLINE=1 pack fix hf://acme/model --write
  error: hf://acme/model is a hub repository, which is never written; download it with `hf download --local-dir`, and mend that folder
  [2]
$ mkdir -p cache/{blobs,snapshots}; mv $yaml cache/blobs/0a; ln -s ../../blobs/0a $yaml; mv m cache/snapshots/1b
$ pack fix cache/snapshots/1b --write; pack fix cache --write 2>/dev/null; grep -c szie cache/blobs/0a
  error: `inference_metadata.yaml` is a link into a Hugging Face cache, whose files are shared; copy the pack with `cp -RL`, and mend the copy
  1
