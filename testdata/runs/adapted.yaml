# One product with two adapters, of which each row selects its own.
schema_version: v1
adapters:
  application_capability: onnx-genai.adapters@1
  portable_fallback: true
  selection: {segments: ids, adapter_counts: counts, scales: scales, max_adapters: 2}
  target_manifest:
    targets:
    - id: t
      component: model
      initializer: w
      node_name: product
      output_name: y
      activation_dtype: &dtype float32
      input_features: 48
      output_features: 48
      output_slice: {role: part, offset: 0, width: 48}
  artifacts:
    first:
      index: 1
      identity: first
      version: '1'
      rank: 2
      alpha: 3.0
      dtype: float32
      provenance: {producer: test}
      bindings: [{target: t, weight_key: k}]
      weights:
      - location: adapters/first/a.json
        format: json
        scale_encoding: alpha_over_rank
        loader_capability: onnx-genai.adapters.json@1
    second:
      index: 0
      identity: second
      version: '1'
      rank: 2
      alpha: 3.0
      dtype: float32
      provenance: {producer: test}
      bindings: [{target: t, weight_key: k}]
      weights:
      - location: adapters/second/a.json
        format: json
        scale_encoding: alpha_over_rank
        loader_capability: onnx-genai.adapters.json@1
pipeline:
  workflow:
    manifest: {adapter_abis: {onnx-genai.parameter-overlay: '1'}}
    inputs:
      x:
        contract: &activations
          dtype: *dtype
          shape: [batch, 48]
          batch_layout: &rows {kind: request_aligned, axis: 0}
        role: {kind: opaque}
        source: {kind: application, name: x}
      ids:
        contract: {dtype: int64, shape: [batch, 2], batch_layout: *rows}
        role: {kind: runtime, version: '1.0', role: adapter_segments}
        source: {kind: request}
      counts:
        contract: {dtype: int64, shape: [batch], batch_layout: *rows}
        role: {kind: runtime, version: '1.0', role: adapter_counts}
        source: {kind: request}
      scales:
        contract: {dtype: float32, shape: [batch, 2], batch_layout: *rows}
        role: {kind: runtime, version: '1.0', role: adapter_scales}
        source: {kind: request}
    outputs:
      out: {contract: *activations, role: tensor, stage: pre_adapter}
    components:
      model: {implementation: {kind: onnx, artifact: model.onnx}}
      overlay:
        implementation: {kind: adapter, abi: onnx-genai.parameter-overlay, version: '1'}
        ports:
          inputs:
            input: &matrix {dtype: float32, shape: [batch, 48], batch_layout: *rows}
            base: *matrix
          outputs: {output: *matrix}
        contract:
          id: onnx-genai.parameter-overlay
          version: '1'
          bindings: {input: input, output: output}
          parameters: {action: apply, component: model, parameter: w}
    steps:
    - {kind: invoke, component: model, inputs: {x: x}, outputs: {y: y}}
    - {kind: emit, value: y, output: out, mode: replace}
