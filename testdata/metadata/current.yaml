# A batched transcriber in the current dialect. Its files do not exist: check it with --metadata-only.
schema_version: v1.18
package:
  tokenizer:
    special_tokens:
      eos_token_id: [2, 7]
      eot_token_id: 7
  tool_protocol: {identity: tagged-json, version: v1}
  infill: {prefix_token: <pre>, middle_token: <mid>, suffix_token: <suf>}
graph_weights:
  scorer.onnx:
  - path: weights/scorer.gguf
    format: gguf
    renames: {output.weight: head, output.bias: bias}
preprocessing:
  audio:
    transforms:
    - {op: log_mel, num_mel_bins: 4, outputs: [mel]}
    outputs:
    - source: mel
      name: sample
      content: audio_features
      dtype: float32
      contract: {dtype: float32, shape: [1, 4, Any]}
profiles:
  words:
    kind: transcription
    version: '1'
    requirement: ignorable
    outputs: {logits: scores, frames: score_lengths}
    decoding:
      kind: ctc
      time_axis: 1
      class_axis: 2
      blank_id: 0
      lengths: frames
      vocabulary: {source: inline, size: 3, tokens: [_, a, '|'], word_delimiter: '|'}
  voiceprint:
    kind: embedding
    version: '1'
    outputs: {embedding: scores}
    pooling: {kind: mean, axis: 1}
pipeline:
  workflow:
    manifest: {}
    publication_mode: commit_only
    inputs:
      sample:
        contract: {dtype: float32, shape: [1, 4, Any]}
        role: {kind: runtime, version: '1.0', role: media}
        source: {kind: request}
      audio:
        contract:
          dtype: float32
          shape: [batch, frames, bins]
          batch_layout: &rows {kind: request_aligned, axis: 0}
          padding: [{dimension: frames, valid_lengths: audio_lengths}]
        role: &opaque {kind: opaque}
        source: {kind: application, name: audio}
      audio_lengths:
        contract: &lengths {dtype: int64, shape: [batch], batch_layout: *rows}
        role: *opaque
        source: {kind: application, name: audio_lengths}
      other_lengths:
        contract: *lengths
        role: *opaque
        source: {kind: application, name: other_lengths}
      clips:
        contract:
          dtype: float32
          shape: [clips, 4]
          batch_layout: {kind: token_packed, axis: 0, levels: [{offsets: starts, owner: owners}]}
        role: *opaque
        source: {kind: application, name: clips}
      starts:
        contract: {dtype: int64, shape: [bounds]}
        role: *opaque
        source: {kind: application, name: starts}
      owners:
        contract: {dtype: int64, shape: [clips]}
        role: *opaque
        source: {kind: application, name: owners}
      prompt:
        contract: {dtype: int64, shape: [1, words]}
        role: {kind: runtime, version: '1.0', role: prompt_tokens}
        source: {kind: request}
      hints:
        contract: {dtype: int64, shape: [1, words]}
        role: *opaque
        source: {kind: application, name: hints}
      embedded:
        contract: {dtype: float32, shape: [1, words, 4]}
        role: *opaque
        source: {kind: application, name: embedded}
    outputs:
      scores:
        contract:
          dtype: float32
          shape: [batch, frames, 3]
          batch_layout: *rows
          padding: [{dimension: frames, valid_lengths: score_lengths}]
        role: tensor
        stage: pre_adapter
        family: {kind: materialized}
      score_lengths:
        contract: *lengths
        role: tensor
        stage: pre_adapter
        family: {kind: revisions, version: '1'}
    components:
      scorer:
        implementation: {kind: onnx, artifact: scorer.onnx}
        batch_capacity:
          uniform_dimensions: [bins]
          budgets:
          - {dimensions: [batch, frames], max_total: 4096}
        ports:
          inputs:
            mel:
              dtype: float32
              shape: [batch, frames, bins]
              batch_layout: *rows
              padding: [{dimension: frames, valid_lengths: valid}]
            valid: {dtype: int64, shape: [batch], batch_layout: *rows}
          outputs:
            logits:
              dtype: float32
              shape: [batch, frames, 3]
              batch_layout: *rows
              padding: [{dimension: frames, valid_lengths: valid}]
      mixer:
        implementation: {kind: onnx, artifact: mixer.onnx}
        batch_capacity:
          budgets:
          - {dimensions: [clips], max_total: 64}
        ports:
          inputs:
            dry:
              dtype: float32
              shape: [clips, 4]
              batch_layout: {kind: token_packed, axis: 0, levels: [{offsets: starts, owner: owners}]}
            starts: {dtype: int64, shape: [bounds]}
            owners: {dtype: int64, shape: [clips]}
          outputs:
            wet:
              dtype: float32
              shape: [clips, 4]
              batch_layout:
                kind: token_packed
                axis: 0
                levels: [{offsets: starts, owner: owners, extent: preserved}]
      context:
        implementation: {kind: onnx, artifact: context.onnx}
        contract: {id: onnx-genai.token-context, version: '1'}
        ports:
          roles: {ids: token_ids, embeds: inputs_embeds}
          inputs:
            ids: {dtype: int64, shape: [1, words]}
            embeds: {dtype: float32, shape: [1, words, 4]}
    steps:
    - {kind: invoke, component: context, inputs: {ids: prompt, embeds: embedded}}
    - kind: invoke
      component: mixer
      inputs: {dry: clips, starts: starts, owners: owners}
      outputs: {wet: mixed}
    - kind: invoke
      component: scorer
      inputs: {mel: audio, valid: audio_lengths}
      outputs: {logits: scored}
    - {kind: emit, value: scored, output: scores, mode: replace}
    - {kind: emit, value: audio_lengths, output: score_lengths, mode: replace}
