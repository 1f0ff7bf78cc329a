# Counts up from x, and appends each count.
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
      trips:
        contract: {dtype: int64, shape: [1]}
        role: {kind: opaque}
        source: {kind: application, name: trips}
      limit:
        contract: {dtype: int64, shape: [1]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 5
      go:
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
    components:
      add: {implementation: {kind: onnx, artifact: add.onnx}}
      below: {implementation: {kind: onnx, artifact: below.onnx}}
    state:
      c:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        scope: invocation
        initializer: x
        recurrence: {kind: invariant}
      live:
        contract: {dtype: bool, shape: [batch], batch_layout: {kind: request_aligned, axis: 0}}
        scope: invocation
        initializer: go
        recurrence: {kind: invariant}
    steps:
    - kind: loop
      continue_when: live
      max_iterations: trips
      carried: [{cell: c, next: up}, {cell: live, next: more}]
      steps:
      - {kind: invoke, component: add, inputs: {a: c, b: one}, outputs: {sum: up}}
      - {kind: invoke, component: below, inputs: {a: up, limit: limit}, outputs: {below: more}}
      - {kind: emit, value: up, output: out, mode: append}
