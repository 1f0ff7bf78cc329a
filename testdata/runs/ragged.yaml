# Rows that keep different lengths.
schema_version: v1
pipeline:
  workflow:
    manifest: {}
    inputs:
      x:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: x}
      keep:
        contract: {dtype: int64, shape: [batch], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: keep}
      'on':
        contract: {dtype: bool, shape: [batch], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: true
    outputs:
      out:
        contract: {dtype: int64, shape: [batch, m], batch_layout: {kind: request_aligned, axis: 0}}
        role: tensor
        stage: pre_adapter
    components: {}
    steps:
    - {kind: emit, value: x, output: out, mode: append, when: 'on', valid_length: keep}
    - {kind: emit, value: x, output: out, mode: append, when: 'on', valid_length: keep}
