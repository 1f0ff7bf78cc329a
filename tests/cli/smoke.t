Every graph is run once, the vision tower included.

$ pack run $ROOT/testdata/vision/qwen2_5_vl --smoke
$ pack run $EXAMPLE --smoke --json >result.json; $BUILD/tests/schema-check output/run.schema.json <result.json
$ jq -c '[.smoke[].status], .smoke[0].outputs.logits, .backend.provider, .peak_bytes > 0' result.json

NaN fails a graph, and the others are still run. A component can be tested alone.

$ pack run $ROOT/testdata/faults --smoke
$ pack run $ROOT/testdata/faults --smoke --json 2>/dev/null | jq -c '.smoke[1], .error'
$ pack run $ROOT/testdata/faults --smoke --component division

A broken tokenizer does not matter. An error in a graph's files or in the config does.

$ cp -r $ROOT/testdata/vision/gemma3 pack && echo '{' >pack/tokenizer.json && pack run pack --smoke >/dev/null
$ sed -i 's/"head_size"/"head_sise"/' pack/genai_config.json; pack run pack --smoke --json 2>/dev/null | jq -c '[.smoke[].status], has("error")'
$ rm pack/vision.onnx; pack run pack --smoke 2>/dev/null | cut -d: -f1
$ pack run pack --smoke --prompt Hello
