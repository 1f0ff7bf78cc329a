# A session that listens and answers in text. Its graph does not exist: check it with --metadata-only.
schema_version: v1.13
profiles:
  talk:
    kind: realtime
    version: '1'
    outputs: {tokens: said, done: over, needs_input: waiting, prompt_tokens: read, output_tokens: written}
    realtime:
      default_mode: duplex
      modes: [duplex, transcription]
      prompt_template: '{{ text }}'
      languages: {kind: choices, values: [en, fr]}
      input_sample_rate_hz: 16000
      input_frame_samples: 160
      inputs: {operation: action, output_token_budget: budget, audio: frame, tokens: words}
pipeline:
  workflow:
    manifest: {}
    publication_mode: commit_only
    inputs:
      action: {contract: &count {dtype: int64, shape: []}, role: {kind: opaque}, source: {kind: application, name: action}}
      budget: {contract: *count, role: {kind: opaque}, source: {kind: application, name: budget}}
      frame: {contract: {dtype: float32, shape: [samples]}, role: {kind: opaque}, source: {kind: application, name: frame}}
      words: {contract: &ids {dtype: int64, shape: [length]}, role: {kind: opaque}, source: {kind: application, name: words}}
      once: {contract: *count, role: {kind: opaque}, source: {kind: literal}, required: false, default: 1}
      go: {contract: &flag {dtype: bool, shape: []}, role: {kind: opaque}, source: {kind: literal}, required: false, default: true}
    outputs:
      said: {contract: *ids, role: tensor, stage: pre_adapter, family: {kind: materialized}}
      over: {contract: *flag, role: tensor, stage: pre_adapter, family: {kind: materialized}}
      waiting: {contract: *flag, role: tensor, stage: pre_adapter, family: {kind: materialized}}
      read: {contract: *count, role: tensor, stage: pre_adapter, family: {kind: materialized}}
      written: {contract: *count, role: tensor, stage: pre_adapter, family: {kind: materialized}}
    components:
      model:
        implementation: {kind: onnx, artifact: model.onnx}
    state:
      turn: {contract: *count, scope: session, initializer: once, recurrence: {kind: invariant}}
    steps:
    - kind: loop
      max_iterations: once
      continue_when: go
      carried: [{cell: turn, next: next_turn}]
      steps:
      - kind: invoke
        component: model
        inputs: {action: action, budget: budget, frame: frame, words: words, turn: turn}
        outputs: {next_turn: next_turn, a: a, b: b, c: c, d: d, e: e}
      - {kind: emit, value: a, output: said, mode: replace}
      - {kind: emit, value: b, output: over, mode: replace}
      - {kind: emit, value: c, output: waiting, mode: replace}
      - {kind: emit, value: d, output: read, mode: replace}
      - {kind: emit, value: e, output: written, mode: replace}
