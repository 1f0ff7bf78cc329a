# Events, and appending along either axis.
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
    outputs:
      log:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        role: tensor
        stage: pre_adapter
      tall: {contract: {dtype: int64, shape: [r, 1]}, role: tensor, stage: pre_adapter}
      wide:
        contract: {dtype: int64, shape: [batch, w], batch_layout: {kind: request_aligned, axis: 0}}
        role: tensor
        stage: pre_adapter
    components:
      add: {implementation: {kind: onnx, artifact: add.onnx}}
      same: {implementation: {kind: onnx, artifact: same.onnx}}
    steps:
    - {kind: invoke, component: add, inputs: {a: x, b: one}, outputs: {sum: y}}
    - {kind: invoke, component: same, inputs: {a: y}, outputs: {a: z}}
    - {kind: emit, value: x, output: log, mode: event}
    - {kind: emit, value: z, output: log, mode: event}
    - {kind: emit, value: one, output: tall, mode: append, axis: 0}
    - {kind: emit, value: one, output: tall, mode: append, axis: 0}
    - {kind: emit, value: x, output: wide, mode: append}
    - {kind: emit, value: y, output: wide, mode: append}
