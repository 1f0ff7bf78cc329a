# A branch on whether an input is given.
schema_version: v1
pipeline:
  workflow:
    manifest: {}
    inputs:
      x:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: x}
      extra:
        contract: {dtype: int64, shape: [batch, k], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: bonus}
        required: false
        present_as: has_extra
    outputs:
      out:
        contract: {dtype: int64, shape: [batch, m], batch_layout: {kind: request_aligned, axis: 0}}
        role: tensor
        stage: pre_adapter
    components: {}
    steps:
    - kind: branch
      predicate: has_extra
      cases: {'true': {kind: emit, value: extra, output: out, mode: replace}}
      default: {kind: emit, value: x, output: out, mode: replace}
