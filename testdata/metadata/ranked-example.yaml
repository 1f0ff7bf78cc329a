schema_version: v1.2
model:
  vocab_size: 512
  max_sequence_length: 4096
package:
  tokenizer:
    special_tokens:
      eos_token_id: [425]
pipeline:
  workflow:
    manifest:
      capabilities:
      - workflow_ssa
      - nested_control_flow
      - loop_induction_values
      - typed_emit
      - emit_valid_length
      - linear_effects
      - bounded_state_recurrence
      - serving_service_contract
      - parameter_adapters
      - heterogeneous_adapter_batching
    inputs:
      request.prompt:
        contract:
          dtype: int64
          rank: 2
          shape: [batch, prompt]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: runtime, version: '1.0', role: prompt_tokens}
        source: {kind: request}
      request.max_tokens:
        contract:
          dtype: int64
          rank: 1
          shape: [1]
        role: {kind: runtime, version: '1.0', role: max_output_tokens}
        source: {kind: request}
      request.end_ids:
        contract:
          dtype: int64
          rank: 2
          shape: [batch, end_ids]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: runtime, version: '1.0', role: eos_token_ids}
        source: {kind: request}
      request.end_count:
        contract:
          dtype: int64
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: runtime, version: '1.0', role: eos_token_lengths}
        source: {kind: request}
      request.temperature:
        contract:
          dtype: float32
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: runtime, version: '1.0', role: sampling_temperature}
        source: {kind: request}
        required: false
        default: 1.0
      request.top_k:
        contract:
          dtype: int64
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: runtime, version: '1.0', role: sampling_top_k}
        source: {kind: request}
        required: false
        default: 1
      request.top_p:
        contract:
          dtype: float32
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: runtime, version: '1.0', role: sampling_top_p}
        source: {kind: request}
        required: false
        default: 1.0
      request.min_p:
        contract:
          dtype: float32
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: runtime, version: '1.0', role: sampling_min_p}
        source: {kind: request}
        required: false
        default: 0.0
      request.seed:
        contract:
          dtype: int64
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: runtime, version: '1.0', role: seed}
        source: {kind: request}
        required: false
        default: 0
      package.context:
        contract:
          dtype: int64
          rank: 1
          shape: [1]
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 4096
      package.one:
        contract:
          dtype: int64
          rank: 1
          shape: [1]
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 1
      package.zero:
        contract:
          dtype: int64
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: 0
      package.true:
        contract:
          dtype: bool
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: true
      package.false:
        contract:
          dtype: bool
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: opaque}
        source: {kind: literal}
        required: false
        default: false
      request.adapters:
        contract:
          dtype: int64
          rank: 2
          shape: [batch, 2]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: runtime, version: '1.0', role: adapter_segments}
        source: {kind: request}
      request.adapter_count:
        contract:
          dtype: int64
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: runtime, version: '1.0', role: adapter_counts}
        source: {kind: request}
      request.adapter_scales:
        contract:
          dtype: float32
          rank: 2
          shape: [batch, 2]
          batch_layout: {kind: request_aligned, axis: 0}
        role: {kind: runtime, version: '1.0', role: adapter_scales}
        source: {kind: request}
    outputs:
      tokens:
        contract:
          dtype: int64
          rank: 2
          shape: [batch, answer]
          batch_layout: {kind: request_aligned, axis: 0}
        role: tokens
        stage: pre_adapter
    components:
      model:
        implementation: {kind: onnx, artifact: model.onnx}
        ports:
          roles:
            input_ids: token_ids
            attention_mask: attention_mask
            logits: logits
            position_ids: position_ids
      start:
        implementation: {kind: onnx, artifact: policies/start.onnx}
        ports:
          inputs:
            prompt:
              dtype: int64
              rank: 2
              shape: [batch, length]
              batch_layout: {kind: request_aligned, axis: 0}
          outputs:
            mask:
              dtype: int64
              rank: 2
              shape: [batch, length]
              batch_layout: {kind: request_aligned, axis: 0}
            positions:
              dtype: int64
              rank: 2
              shape: [batch, length]
              batch_layout: {kind: request_aligned, axis: 0}
            cache:
              dtype: float32
              rank: 4
              shape: [batch, 3, 0, 16]
              batch_layout: {kind: request_aligned, axis: 0}
      last_scores:
        implementation: {kind: onnx, artifact: policies/last_scores.onnx}
        ports:
          inputs:
            logits:
              dtype: float32
              rank: 3
              shape: [batch, length, 512]
              batch_layout: {kind: request_aligned, axis: 0}
          outputs:
            scores:
              dtype: float32
              rank: 2
              shape: [batch, 512]
              batch_layout: {kind: request_aligned, axis: 0}
      sampler:
        implementation: {kind: onnx, artifact: policies/sampler.onnx}
        ports:
          inputs:
            logits:
              dtype: float32
              rank: 2
              shape: [batch, 512]
              batch_layout: {kind: request_aligned, axis: 0}
            temperature:
              dtype: float32
              rank: 1
              shape: [batch]
              batch_layout: {kind: request_aligned, axis: 0}
            top_k:
              dtype: int64
              rank: 1
              shape: [batch]
              batch_layout: {kind: request_aligned, axis: 0}
            top_p:
              dtype: float32
              rank: 1
              shape: [batch]
              batch_layout: {kind: request_aligned, axis: 0}
            min_p:
              dtype: float32
              rank: 1
              shape: [batch]
              batch_layout: {kind: request_aligned, axis: 0}
            seed:
              dtype: int64
              rank: 1
              shape: [batch]
              batch_layout: {kind: request_aligned, axis: 0}
            step:
              dtype: int64
              rank: 1
              shape: [1]
          outputs:
            token:
              dtype: int64
              rank: 2
              shape: [batch, 1]
              batch_layout: {kind: request_aligned, axis: 0}
        contract:
          id: onnx-genai.token-sampler
          version: '1'
          bindings:
            logits: logits
            temperature: temperature
            top_k: top_k
            top_p: top_p
            min_p: min_p
            seed: seed
            token: token
      stop:
        implementation: {kind: onnx, artifact: policies/stop.onnx}
        ports:
          inputs:
            tokens:
              dtype: int64
              rank: 2
              shape: [batch, 1]
              batch_layout: {kind: request_aligned, axis: 0}
            eos_ids:
              dtype: int64
              rank: 2
              shape: [batch, end_ids]
              batch_layout: {kind: request_aligned, axis: 0}
            eos_lengths:
              dtype: int64
              rank: 1
              shape: [batch]
              batch_layout: {kind: request_aligned, axis: 0}
            active:
              dtype: bool
              rank: 1
              shape: [batch]
              batch_layout: {kind: request_aligned, axis: 0}
          outputs:
            next_active:
              dtype: bool
              rank: 1
              shape: [batch]
              batch_layout: {kind: request_aligned, axis: 0}
            done:
              dtype: bool
              rank: 1
              shape: [batch]
              batch_layout: {kind: request_aligned, axis: 0}
            accepted:
              dtype: int64
              rank: 1
              shape: [batch]
              batch_layout: {kind: request_aligned, axis: 0}
        contract:
          id: onnx-genai.termination-predicate
          version: '1'
          bindings:
            tokens: tokens
            eos_ids: eos_ids
            eos_lengths: eos_lengths
            active: active
            next_active: next_active
            done: done
      advance:
        implementation: {kind: onnx, artifact: policies/advance.onnx}
        ports:
          inputs:
            mask:
              dtype: int64
              rank: 2
              shape: [batch, seen]
              batch_layout: {kind: request_aligned, axis: 0}
          outputs:
            next_mask:
              dtype: int64
              rank: 2
              shape: [batch, seen + 1]
              batch_layout: {kind: request_aligned, axis: 0}
            position:
              dtype: int64
              rank: 2
              shape: [batch, 1]
              batch_layout: {kind: request_aligned, axis: 0}
    state:
      active:
        contract:
          dtype: bool
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        scope: invocation
        initializer: package.true
        recurrence: {kind: invariant}
      done:
        contract:
          dtype: bool
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        scope: invocation
        initializer: package.false
        recurrence: {kind: invariant}
      accepted:
        contract:
          dtype: int64
          rank: 1
          shape: [batch]
          batch_layout: {kind: request_aligned, axis: 0}
        scope: invocation
        initializer: package.zero
        recurrence: {kind: invariant}
      scores:
        contract:
          dtype: float32
          rank: 2
          shape: [batch, 512]
          batch_layout: {kind: request_aligned, axis: 0}
        scope: invocation
        initializer: prefill.scores
        recurrence: {kind: invariant}
      mask:
        contract:
          dtype: int64
          rank: 2
          shape: [batch, seen]
          batch_layout: {kind: request_aligned, axis: 0}
        scope: invocation
        initializer: start.mask
        recurrence: {kind: growing, axis: 1, increment: package.one, max: package.context}
      key_0:
        contract:
          dtype: float32
          rank: 4
          shape: [batch, 3, cached, 16]
          batch_layout: {kind: request_aligned, axis: 0}
        scope: invocation
        initializer: prefill.key_0
        recurrence: {kind: bounded, axis: 2, max: package.context}
        management: runtime
        release_boundary: invocation
        service_group: cache
      value_0:
        contract:
          dtype: float32
          rank: 4
          shape: [batch, 3, cached, 16]
          batch_layout: {kind: request_aligned, axis: 0}
        scope: invocation
        initializer: prefill.value_0
        recurrence: {kind: bounded, axis: 2, max: package.context}
        management: runtime
        release_boundary: invocation
        service_group: cache
      key_1:
        contract:
          dtype: float32
          rank: 4
          shape: [batch, 3, cached, 16]
          batch_layout: {kind: request_aligned, axis: 0}
        scope: invocation
        initializer: prefill.key_1
        recurrence: {kind: bounded, axis: 2, max: package.context}
        management: runtime
        release_boundary: invocation
        service_group: cache
      value_1:
        contract:
          dtype: float32
          rank: 4
          shape: [batch, 3, cached, 16]
          batch_layout: {kind: request_aligned, axis: 0}
        scope: invocation
        initializer: prefill.value_1
        recurrence: {kind: bounded, axis: 2, max: package.context}
        management: runtime
        release_boundary: invocation
        service_group: cache
    serving:
      active: active
      done: done
      accepted_len: accepted
      state_service:
        groups:
          cache:
            kind: full_attention
            layout: bnsh
            sequence_axis: 2
            ports:
              model:
                key_0:
                  input: past_key_values.0.key
                  output: present.0.key
                  role: key
                  layer: 0
                value_0:
                  input: past_key_values.0.value
                  output: present.0.value
                  role: value
                  layer: 0
                key_1:
                  input: past_key_values.1.key
                  output: present.1.key
                  role: key
                  layer: 1
                value_1:
                  input: past_key_values.1.value
                  output: present.1.value
                  role: value
                  layer: 1
    steps:
    - kind: loop
      termination: generation_eos
      continue_when: active
      max_iterations: request.max_tokens
      iteration:
        value: step
        contract:
          dtype: int64
          rank: 1
          shape: [1]
      setup:
      - kind: invoke
        component: start
        inputs:
          prompt: request.prompt
        outputs:
          mask: start.mask
          positions: start.positions
          cache: start.cache
      - kind: invoke
        component: model
        inputs:
          input_ids: request.prompt
          attention_mask: start.mask
          position_ids: start.positions
          past_key_values.0.key: start.cache
          past_key_values.0.value: start.cache
          past_key_values.1.key: start.cache
          past_key_values.1.value: start.cache
        outputs:
          logits: prefill.logits
          present.0.key: prefill.key_0
          present.0.value: prefill.value_0
          present.1.key: prefill.key_1
          present.1.value: prefill.value_1
      - kind: invoke
        component: last_scores
        inputs:
          logits: prefill.logits
        outputs:
          scores: prefill.scores
      steps:
      - kind: invoke
        component: sampler
        inputs:
          logits: scores
          temperature: request.temperature
          top_k: request.top_k
          top_p: request.top_p
          min_p: request.min_p
          seed: request.seed
          step: step
        outputs:
          token: next.token
      - kind: invoke
        component: stop
        inputs:
          tokens: next.token
          eos_ids: request.end_ids
          eos_lengths: request.end_count
          active: active
        outputs:
          next_active: next.active
          done: next.done
          accepted: next.accepted
      - kind: emit
        value: next.token
        output: tokens
        mode: append
        valid_length: next.accepted
      - kind: invoke
        component: advance
        inputs:
          mask: mask
        outputs:
          next_mask: next.mask
          position: next.position
      - kind: invoke
        component: model
        inputs:
          input_ids: next.token
          attention_mask: next.mask
          position_ids: next.position
          past_key_values.0.key: key_0
          past_key_values.0.value: value_0
          past_key_values.1.key: key_1
          past_key_values.1.value: value_1
        outputs:
          logits: next.logits
          present.0.key: next.key_0
          present.0.value: next.value_0
          present.1.key: next.key_1
          present.1.value: next.value_1
      - kind: invoke
        component: last_scores
        inputs:
          logits: next.logits
        outputs:
          scores: next.scores
      carried:
      - {cell: active, next: next.active}
      - {cell: done, next: next.done}
      - {cell: accepted, next: next.accepted}
      - {cell: scores, next: next.scores}
      - {cell: mask, next: next.mask}
      - {cell: key_0, next: next.key_0}
      - {cell: value_0, next: next.value_0}
      - {cell: key_1, next: next.key_1}
      - {cell: value_1, next: next.value_1}
adapters:
  application_capability: onnx-genai.adapters@1
  portable_fallback: true
  selection:
    segments: request.adapters
    adapter_counts: request.adapter_count
    scales: request.adapter_scales
    max_adapters: 2
  target_manifest:
    targets:
    - id: model.layers.0.self_attn.q_proj
      initializer: model.layers.0.self_attn.q_proj.weight
      node_name: model.layers.0.self_attn.q_proj.transposed:node
      output_name: model.layers.0.self_attn.q_proj.transposed
      input_features: 48
      output_features: 48
      layer_index: 0
      component: model
      activation_dtype: float32
    - id: model.layers.0.self_attn.v_proj
      initializer: model.layers.0.self_attn.v_proj.weight
      node_name: model.layers.0.self_attn.v_proj.transposed:node
      output_name: model.layers.0.self_attn.v_proj.transposed
      input_features: 48
      output_features: 48
      layer_index: 0
      component: model
      activation_dtype: float32
    - id: model.layers.0.mlp.up_proj
      initializer: model.layers.0.mlp.up_proj.weight
      node_name: model.layers.0.mlp.up_proj.output:node
      output_name: model.layers.0.mlp.up_proj.output
      input_features: 48
      output_features: 96
      layer_index: 0
      component: model
      activation_dtype: float32
    - id: model.layers.0.mlp.down_proj
      initializer: model.layers.0.mlp.down_proj.weight
      node_name: model.layers.0.mlp.down_proj.output:node
      output_name: model.layers.0.mlp.down_proj.output
      input_features: 96
      output_features: 48
      layer_index: 0
      component: model
      activation_dtype: float32
    - id: model.layers.1.self_attn.q_proj
      initializer: model.layers.1.self_attn.q_proj.weight
      node_name: model.layers.1.self_attn.q_proj.transposed:node
      output_name: model.layers.1.self_attn.q_proj.transposed
      input_features: 48
      output_features: 48
      layer_index: 1
      component: model
      activation_dtype: float32
    - id: model.layers.1.self_attn.v_proj
      initializer: model.layers.1.self_attn.v_proj.weight
      node_name: model.layers.1.self_attn.v_proj.transposed:node
      output_name: model.layers.1.self_attn.v_proj.transposed
      input_features: 48
      output_features: 48
      layer_index: 1
      component: model
      activation_dtype: float32
    - id: model.layers.1.mlp.up_proj
      initializer: model.layers.1.mlp.up_proj.weight
      node_name: model.layers.1.mlp.up_proj.output:node
      output_name: model.layers.1.mlp.up_proj.output
      input_features: 48
      output_features: 96
      layer_index: 1
      component: model
      activation_dtype: float32
    - id: model.layers.1.mlp.down_proj
      initializer: model.layers.1.mlp.down_proj.weight
      node_name: model.layers.1.mlp.down_proj.output:node
      output_name: model.layers.1.mlp.down_proj.output
      input_features: 96
      output_features: 48
      layer_index: 1
      component: model
      activation_dtype: float32
  artifacts:
    pirate:
      index: 0
      identity: pirate
      version: '1'
      dtype: float32
      rank: 8
      alpha: 16.0
      weights:
      - format: hf_peft
        location: adapters/pirate/adapter_model.safetensors
        config_location: adapters/pirate/adapter_config.json
        loader_capability: onnx-genai.adapters.hf-peft@1
        scale_encoding: alpha_over_rank
      - format: json
        location: adapters/pirate/adapter.json
        loader_capability: onnx-genai.adapters.json@1
        scale_encoding: alpha_over_rank
      bindings:
      - target: model.layers.0.self_attn.q_proj
        weight_key: base_model.model.model.layers.0.self_attn.q_proj
      - target: model.layers.0.self_attn.v_proj
        weight_key: base_model.model.model.layers.0.self_attn.v_proj
      - target: model.layers.0.mlp.up_proj
        weight_key: base_model.model.model.layers.0.mlp.up_proj
      - target: model.layers.0.mlp.down_proj
        weight_key: base_model.model.model.layers.0.mlp.down_proj
      - target: model.layers.1.self_attn.q_proj
        weight_key: base_model.model.model.layers.1.self_attn.q_proj
      - target: model.layers.1.self_attn.v_proj
        weight_key: base_model.model.model.layers.1.self_attn.v_proj
      - target: model.layers.1.mlp.up_proj
        weight_key: base_model.model.model.layers.1.mlp.up_proj
      - target: model.layers.1.mlp.down_proj
        weight_key: base_model.model.model.layers.1.mlp.down_proj
    brief:
      index: 1
      identity: brief
      version: '1'
      dtype: float32
      rank: 8
      alpha: 16.0
      weights:
      - format: hf_peft
        location: adapters/brief/adapter_model.safetensors
        config_location: adapters/brief/adapter_config.json
        loader_capability: onnx-genai.adapters.hf-peft@1
        scale_encoding: alpha_over_rank
      bindings:
      - target: model.layers.0.self_attn.q_proj
        weight_key: base_model.model.model.layers.0.self_attn.q_proj
      - target: model.layers.0.self_attn.v_proj
        weight_key: base_model.model.model.layers.0.self_attn.v_proj
      - target: model.layers.0.mlp.up_proj
        weight_key: base_model.model.model.layers.0.mlp.up_proj
      - target: model.layers.0.mlp.down_proj
        weight_key: base_model.model.model.layers.0.mlp.down_proj
      - target: model.layers.1.self_attn.q_proj
        weight_key: base_model.model.model.layers.1.self_attn.q_proj
      - target: model.layers.1.self_attn.v_proj
        weight_key: base_model.model.model.layers.1.self_attn.v_proj
      - target: model.layers.1.mlp.up_proj
        weight_key: base_model.model.model.layers.1.mlp.up_proj
      - target: model.layers.1.mlp.down_proj
        weight_key: base_model.model.model.layers.1.mlp.down_proj
