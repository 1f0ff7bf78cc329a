# An input of 8-bit floats, given back as it is.
schema_version: v1.2
pipeline:
  workflow:
    manifest: {}
    inputs:
      x:
        contract: {dtype: float8_e5m2, shape: [batch, width]}
        role: {kind: opaque}
        source: {kind: application, name: x}
    outputs:
      y: {contract: {dtype: float8_e5m2, shape: [batch, width]}, role: tensor, stage: pre_adapter}
    components: {unused: {implementation: {kind: binding}}}
    steps:
    - {kind: emit, value: x, output: y, mode: replace}
