A workflow's components under their own names, the decoder first.

$ pack components "$EXAMPLE" | sed -E 's/ +[0-9.]+ K?i?B +/ SIZE /' | head -3
  NAME         ROLE     FORM         FILES       SIZE  PATH
  model        text     onnx             2 SIZE .
  start        policy   onnx             1 SIZE policies
$ pack components "$EXAMPLE" --json >list.json && "$BUILD/tests/schema-check" components.schema.json <list.json
$ jq -c '.[0] | keys_unsorted[:5], [.name, .dir, .form, .files, .path, .found_by]' list.json
  ["name","dir","form","files","bytes"]
  ["model","example","onnx",["model.onnx","model.onnx.data"],".","workflow"]

An archive gives the same list, and a metadata file stands for the pack around it.

$ tar -C "$EXAMPLE/.." --zstd -cf example.tar.zst example
$ pack components example.tar.zst --json | cmp - list.json
$ pack components "$EXAMPLE/inference_metadata.yaml" --json | cmp - list.json

Variants, what is incomplete and what is no component are all mentioned, and the exit code is 0.

$ mkdir -p npu/partitioned npu/vit npu/old
$ truncate -s 1963039130 npu/dd_metastate_Llm_Token_a.fconst
$ truncate -s 377592218 npu/{partitioned,vit}/dd_metastate_Llm_Vision_a.fconst
$ touch npu/old/vision.onnx.data
$ pack components npu 2>notes
  NAME         ROLE    FORM      FILES        SIZE  PATH
  text         text    compiled      1  1872.1 MiB  .            incomplete; needs com.ryzenai
  partitioned  vision  compiled      1   360.1 MiB  partitioned  incomplete; variant; needs com.ryzenai
  vit          vision  compiled      1   360.1 MiB  vit          incomplete; variant; needs com.ryzenai
  
  3 components, 2592.3 MiB
  text: `dd_metastate_Llm_Token_a.state` does not exist
  partitioned: `partitioned/dd_metastate_Llm_Vision_a.state` does not exist
  vit: `vit/dd_metastate_Llm_Vision_a.state` does not exist
$ cat notes
  note: variants of `vision`, to be chosen explicitly: `partitioned` and `vit`
  note: `old` is not a component: `vision.onnx.data` is external data that no graph names
$ pack components npu --json 2>/dev/null | jq -c 'map(.name)'
  ["text","partitioned","vit"]
$ pack components npu --json --all 2>/dev/null | tee all.json | jq -c 'map(.status)'
  ["incomplete","incomplete","incomplete","not-a-component"]
$ "$BUILD/tests/schema-check" components.schema.json <all.json

No components is the pack's fault, and no such path is the caller's.

$ pack components npu/old
  note: `old` is not a component: `vision.onnx.data` is external data that no graph names
  error: no components in npu/old; looked for inference_metadata.yaml, genai_config.json, an ONNX graph (*.onnx), a compiled set (dd_metastate_*.fconst), a *.q4nx container, or weights in *.safetensors
  [1]
$ pack components npu/old --json 2>/dev/null | jq -c keys
  ["error","schema"]
$ pack components npu/old --json --all 2>/dev/null | jq -c 'map(.status)'
  ["not-a-component"]
$ pack components nowhere
  error: nowhere: No such file or directory
  [2]
$ pack components "$EXAMPLE/model.onnx.data" 2>&1 | sed 's|/.*/||'
  error: model.onnx.data is not a directory, an archive, a graph or a metadata file; name the directory that holds it

The help tells two components from one component in two forms.

$ pack components --help | tr '\n' ' ' | grep -o 'Two components, or one component in two forms?'
  Two components, or one component in two forms?
