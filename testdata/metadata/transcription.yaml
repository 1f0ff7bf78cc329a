# Speech to letters. Its graph does not exist: check it with --metadata-only.
schema_version: v1.14
profiles:
  listen:
    kind: transcription
    version: '1.0'
    outputs: {logits: scores}
    decoding:
      kind: ctc
      blank_id: 0
      time_axis: 1
      class_axis: 2
      vocabulary: {source: inline, tokens: [_, a, b]}
pipeline:
  workflow:
    manifest: {}
    publication_mode: commit_only
    inputs:
      sound:
        contract: {dtype: uint8, shape: [bytes]}
        role: {kind: runtime, version: '1.0', role: media}
        source: {kind: request}
      gain:
        contract: {dtype: float32, shape: []}
        role: {kind: opaque}
        source: {kind: application, name: gain}
        required: false
        default: 1.0
    outputs:
      scores:
        contract: {dtype: float32, shape: [1, frames, 3]}
        role: tensor
        stage: pre_adapter
        family: {kind: materialized}
    components:
      model:
        implementation: {kind: onnx, artifact: model.onnx}
    steps:
    - {kind: invoke, component: model, inputs: {sound: sound, gain: gain}, outputs: {scores: heard}}
    - {kind: emit, value: heard, output: scores, mode: replace}
