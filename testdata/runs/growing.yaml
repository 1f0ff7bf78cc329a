# A cell that gains a tail on each trip.
schema_version: v1
pipeline:
  workflow:
    manifest: {}
    inputs:
      x:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: x}
      tail:
        contract: {dtype: int64, shape: [batch, k], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: tail}
      go:
        contract: {dtype: bool, shape: [1]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: true
      trips:
        contract: {dtype: int64, shape: [1]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 2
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
        default: 4
    outputs:
      out:
        contract: {dtype: int64, shape: [batch, m], batch_layout: {kind: request_aligned, axis: 0}}
        role: tensor
        stage: pre_adapter
    components:
      join: {implementation: {kind: onnx, artifact: join.onnx}}
    state:
      c:
        contract:
          dtype: int64
          shape: [batch, length]
          batch_layout: {kind: request_aligned, axis: 0}
        scope: invocation
        initializer: x
        recurrence: {kind: growing, axis: 1, increment: step, max: most}
    steps:
    - kind: loop
      continue_when: go
      max_iterations: trips
      carried: [{cell: c, next: longer}]
      steps: [{kind: invoke, component: join, inputs: {a: c, b: tail}, outputs: {joined: longer}}]
    - {kind: emit, value: c, output: out, mode: replace}
