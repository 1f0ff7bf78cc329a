# An input that is filled from its default.
schema_version: v1
pipeline:
  workflow:
    manifest: {}
    inputs:
      x:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: x}
      d:
        contract: &filled {dtype: int64, shape: [n]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: [1, 2, 3]
    outputs:
      out: {contract: *filled, role: tensor, stage: pre_adapter}
    components: {}
    steps:
    - {kind: emit, value: d, output: out, mode: replace}
