# Chained speculation in the shape-only dialect. Its files do not exist: check it with --metadata-only.
schema_version: v1.6
speculative:
  identity: onnx-genai.speculative
  version: '1'
  proposer: draft
  target: judge
  vocabulary: {kind: identical}
  max_proposal_width: 4
  rollback_state: [memory]
  shared_state: [recall]
  port_bindings: {target_hidden_context: embeds}
  proposal_execution:
    kind: chained
    token_embedding_input: embeds
    logits_output: guess
    recurrent:
    - {state: memory, input: before, output: after}
    folded_carry_output: folded
    folded_carry_seed: {component: judge, output: hidden}
    token_embedding: {component: judge, table: embedding}
  verification:
    target_output: {component: judge, output: verdict}
    accepted_path: {kind: runtime, binding: accepted}
pipeline:
  workflow:
    manifest:
      capabilities: [workflow_ssa, nested_control_flow, typed_emit, linear_effects,
                     serving_service_contract]
    effects:
      log:
        retry: transactional
        speculation_safety: {kind: rewindable, max_depth: 8}
    inputs:
      seed:
        contract: &row {dtype: float32, shape: [batch, 4], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: opaque}
        source: {kind: application, name: seed}
      rounds:
        contract: {dtype: int64, shape: []}
        role: {kind: runtime, version: '1.0', role: max_iterations}
        source: {kind: request}
      live:
        contract: {dtype: bool, shape: []}
        role: {kind: opaque}
        source: {kind: application, name: live}
      finished:
        contract: {dtype: bool, shape: []}
        role: {kind: opaque}
        source: {kind: application, name: finished}
    outputs:
      verdicts: {contract: *row, role: tensor, stage: pre_adapter, family: {kind: materialized}}
    components:
      draft:
        implementation: {kind: onnx, artifact: draft.onnx}
        ports:
          inputs: {embeds: *row, before: *row}
          outputs: {guess: *row, after: *row, folded: *row}
      judge:
        implementation: {kind: onnx, artifact: judge.onnx}
        ports:
          inputs: {guess: *row}
          outputs: {verdict: *row, hidden: *row}
      scribe:
        implementation: {kind: onnx, artifact: scribe.onnx}
        effects: [log]
    state:
      memory:
        contract: *row
        scope: invocation
        initializer: seed
        recurrence: {kind: invariant}
        management: runtime
        release_boundary: invocation
        service_group: recall
    serving:
      active: live
      done: finished
      accepted_len: rounds
      state_service:
        groups:
          recall:
            kind: recurrent
            layout: bh
            update: {kind: replace}
            capabilities: {rollback_positions: 4}
            ports:
              draft:
                memory: {input: before, output: after}
    steps:
    - kind: loop
      max_iterations: rounds
      continue_when: live
      carried:
      - {cell: memory, next: remembered}
      steps:
      - kind: invoke
        component: draft
        inputs: {embeds: seed, before: memory}
        outputs: {guess: guess, after: remembered, folded: folded}
      - {kind: invoke, component: judge, inputs: {guess: guess}, outputs: {verdict: verdict, hidden: hidden}}
      - {kind: invoke, component: scribe, inputs: {text: verdict}}
      - {kind: emit, value: verdict, output: verdicts, mode: replace}
