# The decoder of testdata/example, with its sampling and its caches left to the runtime.
schema_version: v1.8
package:
  tokenizer:
    special_tokens: {eos_token_id: [425]}
pipeline:
  workflow:
    manifest: {}
    publication_mode: commit_only
    inputs:
      prompt:
        contract: &ids {dtype: int64, shape: [batch, length], batch_layout: &rows {kind: request_aligned, axis: 0}}
        role: {kind: runtime, version: '1.0', role: prompt_tokens}
        source: {kind: request}
      budget:
        contract: {dtype: int64, shape: [1]}
        role: {kind: runtime, version: '1.0', role: max_output_tokens}
        source: {kind: request}
      mask: {contract: *ids, role: {kind: opaque}, source: {kind: application, name: mask}}
      positions: {contract: *ids, role: {kind: opaque}, source: {kind: application, name: positions}}
      yes: {contract: &flag {dtype: bool, shape: [batch], batch_layout: *rows}, role: {kind: opaque}, source: {kind: literal}, required: false, default: true}
      no: {contract: *flag, role: {kind: opaque}, source: {kind: literal}, required: false, default: false}
      one: {contract: {dtype: int64, shape: [batch], batch_layout: *rows}, role: {kind: opaque}, source: {kind: literal}, required: false, default: 1}
      empty: {contract: &cache {dtype: float32, shape: [Any, Any, Any, Any], batch_layout: *rows}, role: {kind: opaque}, source: {kind: literal}, required: false, default: 0.0}
    outputs:
      tokens: {contract: *ids, role: tokens, stage: pre_adapter, family: {kind: materialized}}
    components:
      model:
        implementation: {kind: onnx, artifact: model.onnx}
        contract: {id: onnx-genai.autoregressive-decode, version: '1.0'}
        ports:
          roles: {input_ids: token_ids, attention_mask: attention_mask, position_ids: position_ids, logits: logits}
      policy:
        implementation: {kind: binding}
        contract: {id: onnx-genai.token-policy, version: '1.0'}
        ports:
          inputs: {logits: {dtype: float32, shape: [Any, Any, Any], batch_layout: *rows}}
          outputs: {token: *ids, active: *flag}
    state:
      active: {contract: *flag, scope: invocation, initializer: yes, recurrence: {kind: invariant}}
      key_0: &cell {contract: *cache, scope: invocation, initializer: empty, recurrence: {kind: invariant}, management: runtime, release_boundary: invocation, service_group: cache}
      value_0: *cell
      key_1: *cell
      value_1: *cell
    serving:
      active: active
      done: no
      accepted_len: one
      state_service:
        groups:
          cache:
            kind: full_attention
            layout: head_major_bnsh
            sequence_axis: 2
            aliasing: forbidden
            ports:
              model:
                key_0: {input: past_key_values.0.key, output: present.0.key, role: key, layer: 0}
                value_0: {input: past_key_values.0.value, output: present.0.value, role: value, layer: 0}
                key_1: {input: past_key_values.1.key, output: present.1.key, role: key, layer: 1}
                value_1: {input: past_key_values.1.value, output: present.1.value, role: value, layer: 1}
    steps:
    - kind: loop
      max_iterations: budget
      continue_when: active
      termination: generation_eos
      carried:
      - {cell: active, next: next.active}
      - {cell: key_0, next: next.key_0}
      - {cell: value_0, next: next.value_0}
      - {cell: key_1, next: next.key_1}
      - {cell: value_1, next: next.value_1}
      steps:
      - kind: invoke
        component: model
        inputs:
          input_ids: prompt
          attention_mask: mask
          position_ids: positions
          past_key_values.0.key: key_0
          past_key_values.0.value: value_0
          past_key_values.1.key: key_1
          past_key_values.1.value: value_1
        outputs:
          logits: scores
          present.0.key: next.key_0
          present.0.value: next.value_0
          present.1.key: next.key_1
          present.1.value: next.value_1
      - {kind: invoke, component: policy, inputs: {logits: scores}, outputs: {token: token, active: next.active}}
      - {kind: emit, value: token, when: active, output: tokens, mode: append}
