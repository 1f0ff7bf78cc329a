# A loop in a loop.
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
      go:
        contract: {dtype: bool, shape: [1]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: true
      two:
        contract: {dtype: int64, shape: [1]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 2
      three:
        contract: {dtype: int64, shape: [1]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 3
    outputs:
      out:
        contract: {dtype: int64, shape: [batch, m], batch_layout: {kind: request_aligned, axis: 0}}
        role: tensor
        stage: pre_adapter
    components:
      add: {implementation: {kind: onnx, artifact: add.onnx}}
    state:
      outer:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        scope: invocation
        initializer: x
        recurrence: {kind: invariant}
      inner:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        scope: invocation
        initializer: outer
        recurrence: {kind: invariant}
    steps:
    - kind: loop
      continue_when: go
      max_iterations: two
      carried: [{cell: outer, next: doubled}]
      steps:
      - kind: loop
        continue_when: go
        max_iterations: three
        carried: [{cell: inner, next: up}]
        steps: [{kind: invoke, component: add, inputs: {a: inner, b: one}, outputs: {sum: up}}]
      - {kind: invoke, component: add, inputs: {a: inner, b: inner}, outputs: {sum: doubled}}
      - {kind: emit, value: doubled, output: out, mode: append}
