# A component without a graph.
schema_version: v1
pipeline:
  workflow:
    manifest: {adapter_abis: {example.unknown: '1'}}
    inputs:
      x:
        contract: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: x}
    outputs:
      out:
        contract: {dtype: int64, shape: [batch, m], batch_layout: {kind: request_aligned, axis: 0}}
        role: tensor
        stage: pre_adapter
    components:
      c:
        implementation: {kind: binding}
        ports:
          inputs:
            v: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
          outputs:
            v: {dtype: int64, shape: [batch, n], batch_layout: {kind: request_aligned, axis: 0}}
    steps:
    - {kind: invoke, component: c, inputs: {v: x}, outputs: {v: y}}
    - {kind: emit, value: y, output: out, mode: replace}
