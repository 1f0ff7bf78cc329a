- id: pack-validate
  name: pack validate
  description: Validate each model pack in which a file was added, changed or deleted.
  entry: python -m onnx_pack.pre_commit
  language: python
  types: []
  always_run: true
  require_serial: true
