The lowest release of ONNX Runtime GenAI that reads a config is a note, and a target makes it a check.

$ mkdir vlm
$ cat > vlm/genai_config.json <<'END'
> {"model": {"type": "qwen2_5_vl", "vocab_size": 32, "context_length": 64, "eos_token_id": 2,
>   "decoder": {"filename": "text.onnx"},
>   "embedding": {"filename": "embedding.onnx"},
>   "vision": {"filename": "vision.onnx", "spatial_merge_size": 2}}}
> END
$ findings() { pack validate --metadata-only --json "$@" | jq -r '.packs[0] | .verdict, (.diagnostics[] | "\(.line):\(.column) \(.severity) \(.message)")'; }
$ findings vlm
  valid
  4:41 note this config needs ONNX Runtime GenAI 0.12.0 or later, because of `model.vision.spatial_merge_size`
$ findings vlm --target genai=0.11
  invalid
  1:20 error `model.type: qwen2_5_vl` needs ONNX Runtime GenAI 0.11.3, and the target is 0.11
  4:41 error `model.vision.spatial_merge_size` needs ONNX Runtime GenAI 0.12.0, and the target is 0.11
$ findings vlm --target genai=0.12
  valid

A byte-order mark is valid to most readers, but not to this runtime.

$ sed -i '1s/^/\xef\xbb\xbf/' vlm/genai_config.json
$ findings vlm --target genai=0.12
  invalid
  1:1 error the file starts with a byte-order mark, which ONNX Runtime GenAI refuses
$ pack fix vlm --write >/dev/null 2>&1; head -c 1 vlm/genai_config.json; echo
  {

A config that is no object is refused by name.

$ echo '[]' > vlm/genai_config.json
$ findings vlm
  invalid
  1:1 error the config must be an object, but is a list
