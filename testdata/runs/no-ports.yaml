# A component that takes its ports from its graph.
schema_version: v1
pipeline:
  workflow:
    manifest: {}
    inputs:
      x:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: x}
      y:
        contract: {dtype: int64, shape: [batch, k], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: y}
    outputs:
      out:
        contract: {dtype: int64, shape: [batch, m], batch_layout: {kind: request_aligned, axis: 0}}
        role: tensor
        stage: pre_adapter
    components:
      add: {implementation: {kind: onnx, artifact: add.onnx}}
    steps:
    - {kind: invoke, component: add, inputs: {a: x, b: y}, outputs: {sum: z}}
    - {kind: emit, value: z, output: out, mode: replace}
