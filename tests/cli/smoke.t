Every graph is run once, the vision tower included.

$ pack run $ROOT/testdata/vision/qwen2_5_vl --smoke
  ok      text: present.0.key float32[1, 1, 4, 8], present.0.value float32[1, 1, 4, 8], logits float32[1, 4, 265]
  ok      embedding: inputs_embeds float32[1, 4, 8]
  ok      vision: image_features float32[4, 8]
$ pack run $EXAMPLE --smoke --json >result.json; $BUILD/tests/schema-check output/run.schema.json <result.json
$ jq -c '[.smoke[].status], .smoke[0].outputs.logits, .backend.provider, .peak_bytes > 0' result.json
  ["ok","ok","ok","ok","ok","ok"]
  {"dtype":"float32","shape":[1,4,512]}
  "cpu"
  true

NaN fails a graph, and the others are still run. A component can be tested alone.

$ pack run $ROOT/testdata/faults --smoke
  ok      division: quotient int64[4]
  failed  root: there is NaN in output `y`
  error: `root` failed: there is NaN in output `y`
  [1]
$ pack run $ROOT/testdata/faults --smoke --json 2>/dev/null | jq -c '.smoke[1], .error'
  {"component":"root","status":"failed","reason":"there is NaN in output `y`","outputs":{"y":{"dtype":"float32","shape":[1,2]}}}
  "`root` failed: there is NaN in output `y`"
$ pack run $ROOT/testdata/faults --smoke --component division
  ok      division: quotient int64[4]

A broken tokenizer or a missing processor does not matter. An error in a graph's files or in the config does.

$ cp -r $ROOT/testdata/vision/gemma3 pack && echo '{' >pack/tokenizer.json && pack run pack --smoke >/dev/null
$ mkdir lone && cp $ROOT/testdata/vision/gemma3/vision.onnx lone/model.onnx
$ echo '{"model_type": "vit"}' >lone/config.json && ! pack validate lone >/dev/null
$ pack run lone --smoke >/dev/null
$ sed -i 's/"head_size": 8/"head_size": "8"/' pack/genai_config.json; pack run pack --smoke --json 2>/dev/null | jq -c '[.smoke[].status], has("error")'
  ["ok","ok","ok"]
  true
$ rm pack/vision.onnx; pack run pack --smoke 2>/dev/null | cut -d: -f1
  ok      text
  ok      embedding
  failed  vision
$ pack run pack --smoke --prompt Hello
  error: --smoke makes up its own inputs, and takes no request, adapter or expected result
  [2]
