An ONNX Runtime model package whose variants share their weights and their tokenizer.

$ asset() { d=$(cd "$1" && sha256sum -- * | sha256sum | cut -c-64); mv "$1" "p/shared_assets/sha256-$d"; echo "sha256:$d"; }
$ mkdir -p p/{cpu,gpu,shared_assets} weights words && cp "$EXAMPLE"/model.onnx.data weights && cp "$EXAMPLE"/tokenizer* words
$ cp "$EXAMPLE/model.onnx" p/cpu && cp "$EXAMPLE/model.onnx" p/gpu && weights=$(asset weights) && asset words >/dev/null
$ manifest() {
>   jq -n --arg model "$1" --arg data "$2" '{ort: {model_file: $model, session_options:
>       {"session.model_external_initializers_file_folder_path": $data}}} as $ort |
>     {schema_version: "1.0", components: {decoder: {variants: {
>       cpu: {ep: "CPUExecutionProvider", executor_info: $ort},
>       gpu: {ep: "CUDAExecutionProvider", executor_info: $ort}}}}}' >p/manifest.json
> }
$ findings() { pack validate --deep --json p | jq -c '[.packs[0].diagnostics[] | select(.severity != "note") | .rule]'; }
$ manifest model.onnx "$weights"; findings
  []

The provider picks the variant; without one, none is picked.

$ pack run p --provider cpu --prompt 'What is a pack?' 2>/dev/null
  A pack is a folder that holds a model, its weights and its tokenizer.
$ pack run p --prompt 'What is a pack?'
  error: `cpu` and `gpu` are alternatives; choose one with --component
  [2]

The graph may be a shared asset too, and then the variants need no folders.

$ mv p/cpu graph && rm -r p/gpu && manifest "$(asset graph)/model.onnx" "$weights"; findings
  []
$ pack components --json p | jq -c '.[] | [.name, .status]'
  ["decoder","complete"]
$ pack run p --prompt 'What is a pack?' 2>/dev/null
  A pack is a folder that holds a model, its weights and its tokenizer.
$ rm -r "p/shared_assets/${weights/:/-}"; findings
  ["file-missing"]
