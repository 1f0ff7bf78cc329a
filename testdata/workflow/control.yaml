# Branches, effects and session state. Sound as a document; its graphs do not exist.
schema_version: v1.2
pipeline:
  workflow:
    manifest: {}
    effects:
      audit: {retry: pure, speculation_safety: {kind: rewindable, max_depth: 4}}
    inputs:
      prompt:
        contract: &row {dtype: int64, shape: [batch, length], batch_layout: {kind: request_aligned, axis: 0}}
        role: {kind: runtime, version: '1.0', role: prompt_tokens}
        source: {kind: request}
      limit:
        contract: {dtype: int64, shape: [1]}
        role: {kind: opaque}
        source: {kind: application, name: limit}
      fancy:
        contract: {dtype: bool, shape: []}
        role: {kind: opaque}
        source: {kind: application, name: fancy}
      wide:
        contract: {dtype: float32, shape: [16]}
        role: {kind: opaque}
        source: {kind: application, name: wide}
      narrow:
        contract: {dtype: float32, shape: [8]}
        role: {kind: opaque}
        source: {kind: application, name: narrow}
    outputs:
      tokens: {contract: *row, role: tokens, stage: pre_adapter}
      mixed: {contract: {dtype: float32, shape: [16]}, role: tensor, stage: pre_adapter}
    components:
      add:
        implementation: {kind: onnx, artifact: add.onnx}
        ports:
          inputs:
            left: {dtype: float32, shape: [width]}
            right: {dtype: float32, shape: [width]}
          outputs:
            sum: {dtype: float32, shape: [width]}
      log:
        implementation: {kind: onnx, artifact: log.onnx}
        ports: {inputs: {text: *row}, outputs: {echo: *row}}
        effects: [audit]
        row_scope: {axis: 0}
    state:
      memory:
        contract: {dtype: float32, shape: [16]}
        scope: session
        initializer: wide
        recurrence: {kind: invariant}
        session: {policy: exclusive}
      history:
        contract: *row
        scope: session
        initializer: prompt
        recurrence: {kind: bounded, axis: 1, max: limit}
        management: runtime
        release_boundary: session
        session:
          continuation: {kind: prompt_prefix, prompt_input: prompt, tokens_output: tokens}
      spare: {contract: *row, scope: invocation, initializer: reserve, recurrence: {kind: invariant}}
      reserve: {contract: *row, scope: invocation, initializer: prompt, recurrence: {kind: invariant}}
    steps:
    - kind: branch
      predicate: fancy
      cases:
        'true':
          kind: loop
          continue_when: fancy
          max_iterations: limit
          iteration: {value: trip, contract: {dtype: int64, shape: []}}
          steps:
          - {kind: invoke, component: add, inputs: {left: memory, right: wide}, outputs: {sum: more}}
          carried: [{cell: memory, next: more}]
        'false':
          kind: sequence
          steps: [{kind: invoke, component: add, inputs: {left: wide, right: wide}, outputs: {sum: twice}}]
      outputs:
        chosen: {cases: {'true': memory, 'false': twice}}
    - kind: branch
      predicate: limit
      cases: {'1': {kind: emit, value: chosen, output: mixed, mode: replace}}
      default: {kind: emit, value: wide, output: mixed, mode: replace}
    - {kind: invoke, component: log, inputs: {text: prompt}, outputs: {echo: logged}}
    - {kind: emit, value: logged, output: tokens, mode: append, axis: 1}
