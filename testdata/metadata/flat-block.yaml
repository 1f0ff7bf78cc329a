# A proposer of whole blocks, for a target with compressed attention. Its graphs do not exist: check
# it with --metadata-only.
schema_version: v1.8
speculative:
  identity: onnx-genai.speculative
  version: '1'
  proposer: draft
  target: judge
  vocabulary: {kind: identical}
  max_proposal_width: 2
  rollback_state: [records, pending]
  shared_weights: [{component: judge, initializer: table}, {component: judge, initializer: head}]
  verification:
    target_output: {component: judge, output: logits}
    accepted_path: {kind: runtime, binding: accepted}
  proposal_execution:
    kind: dflash_flat_block
    version: '1'
    conditioning:
      sources: [{component: judge, output: early}, {component: judge, output: late}]
      proposer_input: features
      combination: {kind: concatenate, axis: 2}
    block:
      noise_embeddings_input: noise
      masked_positions_input: hidden
      position_ids_input: positions
      attention_mask_input: mask
      anchor_position: 0
      first_candidate_position: 1
      mask_token_id: 7
    outputs: {candidate_tokens: guesses, verifier_logits: {component: judge, output: logits}}
    shared_weights:
      input_embedding: {component: judge, table: table}
      output_projection: {component: judge, initializer: head, proposer_input: head, layout: hidden_vocabulary}
    accepted_prefix_state:
      records: {kind: sequence, source: {component: judge, output: more_records}}
      pending: {kind: prefix_snapshots, source: {component: judge, output: copies}, axis: 1}
    structure: {kind: base}
pipeline:
  workflow:
    manifest: {}
    publication_mode: commit_only
    inputs:
      ids:
        contract: &ids {dtype: int64, shape: [batch, length], batch_layout: &rows {kind: request_aligned, axis: 0}}
        role: {kind: runtime, version: '1.0', role: prompt_tokens}
        source: {kind: request}
      empty:
        contract: &states {dtype: float32, shape: [batch, length, 4], batch_layout: *rows}
        role: {kind: opaque}
        source: {kind: application, name: empty}
      zero:
        contract: &carry {dtype: float32, shape: [batch, 4], batch_layout: *rows}
        role: {kind: opaque}
        source: {kind: application, name: zero}
      rounds: {contract: {dtype: int64, shape: []}, role: {kind: opaque}, source: {kind: application, name: rounds}}
      live: {contract: {dtype: bool, shape: []}, role: {kind: opaque}, source: {kind: application, name: live}}
      finished: {contract: {dtype: bool, shape: []}, role: {kind: opaque}, source: {kind: application, name: finished}}
    outputs:
      verdicts: {contract: *states, role: tensor, stage: pre_adapter, family: {kind: materialized}}
    components:
      draft:
        implementation: {kind: onnx, artifact: draft.onnx}
        ports:
          inputs:
            features: {dtype: float32, shape: [batch, length, 8], batch_layout: *rows}
            noise: *states
            hidden: {dtype: bool, shape: [batch, length], batch_layout: *rows}
            positions: *ids
            mask: *ids
            head: {dtype: float32, shape: [4, 4]}
          outputs: {guesses: *ids}
      judge:
        implementation: {kind: onnx, artifact: judge.onnx}
        ports:
          inputs: {ids: *ids, records: *states, pending: *carry}
          outputs: {logits: *states, early: *states, late: *states, more_records: *states, next_pending: *carry, copies: *states}
          roles: {early: hidden_states, late: hidden_states}
    state:
      records: {contract: *states, scope: invocation, initializer: empty, recurrence: {kind: invariant}, management: runtime, release_boundary: invocation, service_group: kept}
      pending: {contract: *carry, scope: invocation, initializer: zero, recurrence: {kind: invariant}, management: runtime, release_boundary: invocation, service_group: held}
    serving:
      active: live
      done: finished
      accepted_len: rounds
      state_service:
        groups:
          kept:
            kind: compressed_attention
            properties: {kind: compressed_attention, ratio: ratio128, record_format: f32}
            layout: records
            sequence_axis: 1
            update: {kind: append}
            capabilities: {rollback_positions: 2}
            ports:
              judge:
                records: {input: records, output: more_records, role: compressed_kv, layer: 0}
          held:
            kind: compressed_attention
            properties: {kind: compressed_attention, ratio: ratio128, record_format: f32}
            layout: carries
            update: {kind: replace}
            capabilities: {rollback_positions: 2, snapshot: true}
            ports:
              judge:
                pending: {input: pending, output: next_pending, role: compression_carry, layer: 0}
    steps:
    - kind: loop
      max_iterations: rounds
      continue_when: live
      carried: [{cell: records, next: next.records}, {cell: pending, next: next.pending}]
      steps:
      - kind: invoke
        component: judge
        inputs: {ids: ids, records: records, pending: pending}
        outputs: {logits: logits, early: early, late: late, more_records: next.records, next_pending: next.pending, copies: copies}
      - {kind: emit, value: logits, output: verdicts, mode: replace}
