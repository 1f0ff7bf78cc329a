# A file's bytes as an input.
schema_version: v1
pipeline:
  workflow:
    manifest: {}
    inputs:
      file:
        contract: {dtype: uint8, shape: [bytes]}
        role: {kind: runtime, version: '1.0', role: media}
        source: {kind: request}
    outputs:
      out: {contract: {dtype: uint8, shape: [bytes]}, role: tensor, stage: pre_adapter}
    components: {}
    steps:
    - {kind: emit, value: file, output: out, mode: replace}
