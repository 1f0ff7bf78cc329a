# A branch on an integer.
schema_version: v1
pipeline:
  workflow:
    manifest: {}
    inputs:
      x:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: x}
      one:
        contract: {dtype: int64, shape: [1, 1]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 1
      key:
        contract: {dtype: int64, shape: []}
        role: {kind: opaque}
        source: {kind: application, name: key}
    outputs:
      out:
        contract: {dtype: int64, shape: [batch, m], batch_layout: {kind: request_aligned, axis: 0}}
        role: tensor
        stage: pre_adapter
    components:
      add: {implementation: {kind: onnx, artifact: add.onnx}}
    steps:
    - kind: branch
      predicate: key
      outputs: {y: {cases: {'1': up, '-2': twice}}}
      cases:
        '1': {kind: invoke, component: add, inputs: {a: x, b: one}, outputs: {sum: up}}
        '-2': {kind: invoke, component: add, inputs: {a: x, b: x}, outputs: {sum: twice}}
    - {kind: emit, value: y, output: out, mode: replace}
