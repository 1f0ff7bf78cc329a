# Three graphs in a row, which declare no ports.
schema_version: v1.2
pipeline:
  workflow:
    manifest: {}
    inputs:
      x:
        contract: {dtype: float32, shape: [batch, width]}
        role: {kind: opaque}
        source: {kind: application, name: x}
    outputs:
      y: {contract: {dtype: float32, shape: [batch, width]}, role: tensor, stage: pre_adapter}
    components:
      source: {implementation: {kind: onnx, artifact: source.onnx}}
      relay: {implementation: {kind: onnx, artifact: relay.onnx}}
      sink: {implementation: {kind: onnx, artifact: sink.onnx}}
    steps:
    - {kind: invoke, component: source, inputs: {in: x}, outputs: {out: a}}
    - {kind: invoke, component: relay, inputs: {in: a}, outputs: {out: b}}
    - {kind: invoke, component: sink, inputs: {in: b}, outputs: {out: c}}
    - {kind: emit, value: c, output: y, mode: replace}
