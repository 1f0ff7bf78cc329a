# A served decoder with a cache of fixed size. Sound as a document; its graph does not exist.
schema_version: v1.2
pipeline:
  workflow:
    manifest: {}
    inputs:
      prompt:
        contract: &ids {dtype: int64, shape: [batch, length], batch_layout: &rows {kind: request_aligned, axis: 0}}
        role: {kind: runtime, version: '1.0', role: prompt_tokens}
        source: {kind: request}
      going:
        contract: &flags {dtype: bool, shape: [batch], batch_layout: *rows}
        role: &opaque {kind: opaque}
        source: {kind: application, name: going}
      finished: {contract: *flags, role: *opaque, source: {kind: application, name: finished}}
      counts:
        contract: &counts {dtype: int64, shape: [batch], batch_layout: *rows}
        role: *opaque
        source: {kind: application, name: counts}
      size: {contract: {dtype: int64, shape: [1]}, role: *opaque, source: {kind: application, name: size}}
      old_keys:
        contract: &cache {dtype: float16, shape: [batch, 2, slots, 8], batch_layout: *rows}
        role: *opaque
        source: {kind: application, name: keys}
      old_values: {contract: *cache, role: *opaque, source: {kind: application, name: values}}
    outputs:
      scores:
        contract: {dtype: float32, shape: [batch, 64], batch_layout: *rows}
        role: tensor
        stage: pre_adapter
      table: {contract: {dtype: int64, shape: [1]}, role: tensor, stage: pre_adapter}
    components:
      model:
        implementation: {kind: onnx, artifact: model.onnx}
        ports:
          inputs: {input_ids: *ids, first: *cache, second: *cache, at: *counts, filled: *counts}
          outputs:
            logits: {dtype: float32, shape: [batch, 64], batch_layout: *rows}
            new_first: *cache
            new_second: *cache
          roles: {input_ids: token_ids, logits: logits}
    state:
      position: {contract: *counts, scope: invocation, initializer: counts, recurrence: {kind: invariant}}
      lengths: {contract: *counts, scope: invocation, initializer: counts, recurrence: {kind: invariant}}
      keys:
        contract: *cache
        scope: invocation
        initializer: old_keys
        recurrence: {kind: invariant}
        management: runtime
        release_boundary: invocation
        service_group: cache
      values:
        contract: *cache
        scope: invocation
        initializer: old_values
        recurrence: {kind: invariant}
        management: runtime
        release_boundary: invocation
        service_group: cache
    serving:
      active: going
      done: finished
      accepted_len: counts
      state_service:
        groups:
          cache:
            kind: full_attention
            layout: bnsh
            sequence_axis: 2
            logical_lengths: lengths
            capabilities: {rollback_positions: 4}
            update:
              kind: indexed_scatter
              write_indices: position
              capacity: size
              write_indices_ports: {model: at}
              kv_length_ports: {model: filled}
            ports:
              model:
                keys: {input: first, output: new_first, role: key, layer: 0}
                values: {input: second, output: new_second, role: value, layer: 0}
    steps:
    - kind: invoke
      component: model
      inputs: {input_ids: prompt, first: old_keys, second: old_values, at: counts, filled: counts}
      outputs: {logits: result, new_first: fresh_keys, new_second: fresh_values}
    - {kind: emit, value: result, output: scores, mode: replace, when: going}
