# A cache of a fixed capacity, written at an index.
schema_version: v1
pipeline:
  workflow:
    manifest: {}
    inputs:
      x:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: x}
      at:
        contract: {dtype: int64, shape: [batch], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: at}
      capacity:
        contract: {dtype: int64, shape: [1]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 3
      trips:
        contract: {dtype: int64, shape: [1]}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 1
      nine:
        contract: {dtype: int64, shape: [batch, 1], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 9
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
      before:
        contract: {dtype: int64, shape: [batch, m], batch_layout: {kind: request_aligned, axis: 0}}
        role: tensor
        stage: pre_adapter
    components:
      store: {implementation: {kind: onnx, artifact: store.onnx}}
      same: {implementation: {kind: onnx, artifact: same.onnx}}
    state:
      c:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        scope: invocation
        initializer: x
        recurrence: {kind: invariant}
        service_group: g
        management: runtime
        release_boundary: invocation
      cursor:
        contract: {dtype: int64, shape: [batch], batch_layout: {kind: request_aligned, axis: 0}}
        scope: invocation
        class: semantic
        initializer: at
        recurrence: {kind: invariant}
    serving:
      active: go
      done: go
      accepted_len: at
      state_service:
        groups:
          g:
            kind: full_attention
            sequence_axis: 1
            layout: bs
            aliasing: forbidden
            logical_lengths: cursor
            update:
              kind: indexed_scatter
              write_indices: cursor
              capacity: capacity
              write_indices_ports: {store: at}
            ports: {store: {c: {input: cache, output: stored}}}
    steps:
    - kind: loop
      continue_when: go
      max_iterations: trips
      carried: [{cell: c, next: stored}, {cell: cursor, next: cursor}]
      steps:
      - kind: invoke
        component: store
        inputs: {cache: c, at: cursor, value: nine}
        outputs: {stored: stored}
    - {kind: invoke, component: same, inputs: {a: c}, outputs: {a: last}}
    - {kind: emit, value: last, output: out, mode: replace}
    - {kind: emit, value: x, output: before, mode: replace}
