# Its defaults make two rows in one run, and the second has finished.
schema_version: v1
pipeline:
  workflow:
    manifest: {}
    inputs:
      a:
        contract: {dtype: int64, shape: [batch, 1], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: [7, 8]
      live:
        contract: {dtype: bool, shape: [batch], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: [true, false]
      step:
        contract: {dtype: int64, shape: [1]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 1
      most:
        contract: {dtype: int64, shape: [1]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 9
    outputs:
      out:
        contract: {dtype: int64, shape: [batch, m], batch_layout: {kind: request_aligned, axis: 0}}
        role: tensor
        stage: pre_adapter
    components:
      join: {implementation: {kind: onnx, artifact: join.onnx}}
      add: {implementation: {kind: onnx, artifact: add.onnx}}
    state:
      c:
        contract:
          dtype: int64
          shape: [batch, length]
          batch_layout: {kind: request_aligned, axis: 0}
        scope: invocation
        initializer: a
        recurrence: {kind: growing, axis: 1, increment: step, max: most}
    steps:
    - kind: loop
      continue_when: live
      max_iterations: step
      carried: [{cell: c, next: doubled}]
      steps:
      - {kind: invoke, component: join, inputs: {a: c, b: c}, outputs: {joined: longer}}
      - {kind: invoke, component: add, inputs: {a: longer, b: longer}, outputs: {sum: doubled}}
    - {kind: emit, value: c, output: out, mode: replace}
