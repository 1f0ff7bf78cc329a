`validate --containing` takes changed files, and validates the pack around each one once.

$ packs() { pack validate --containing --json "$@" | jq -c '[.packs[].path]'; }
$ mkdir -p models/plain/onnx models/bare models/pipeline/unet docs && cp -R "$EXAMPLE" models/chat
$ echo '{}' | tee models/plain/config.json models/pipeline/{model_index,unet/config}.json >/dev/null
$ for folder in plain/onnx bare pipeline/unet; do cp "$EXAMPLE/policies/stop.onnx" models/$folder; done
$ packs models/chat/model.onnx.data models/chat/policies/stop.onnx models/chat/adapters/gone/file
  ["models/chat"]
$ packs models/plain/onnx/stop.onnx models/bare/stop.onnx models/pipeline/unet/stop.onnx
  ["models/plain","models/bare","models/pipeline"]
$ (cd models/chat && packs tokenizer.json)
  ["."]

A file in no pack is no fault, and neither is a pack that has been removed whole.

$ pack validate --containing docs/index.md models/README.md models/removed/model.onnx .

The config that a deleted graph leaves behind is still a pack.

$ rm -r models/plain/onnx; packs models/plain/onnx/stop.onnx
  ["models/plain"]
