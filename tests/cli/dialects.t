A decoder whose document leaves the loop to the runtime validates and runs.

$ mkdir driven && cp "$EXAMPLE"/{model.onnx*,tokenizer*} driven/
$ cp "$ROOT/testdata/metadata/runtime-driven.yaml" driven/inference_metadata.yaml
$ pack validate --strict --json driven | jq -c '.packs[0] | [.verdict, .diagnostics]'
  ["valid",[]]
$ pack run driven --prompt 'What is a pack?' 2>/dev/null
  A pack is a folder that holds a model, its weights and its tokenizer.

So does one that Mobius 0.1.0 wrote, with one finding.

$ cp "$ROOT/testdata/metadata/mobius.yaml" driven/inference_metadata.yaml
$ pack validate --json driven | jq -c '.packs[0] | [.verdict, (.diagnostics[] | .rule)]'
  ["valid","doc-mobius"]
$ pack run driven --prompt 'What is a pack?' 2>/dev/null
  A pack is a folder that holds a model, its weights and its tokenizer.
