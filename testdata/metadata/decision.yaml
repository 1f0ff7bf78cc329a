# A classifier that serves two tasks. Its graph does not exist: check it with --metadata-only.
schema_version: v1.14
profiles:
  rank:
    kind: reranking
    version: '1'
    outputs: {score: relevance}
  judge:
    kind: decision
    version: '1'
    outputs: {probabilities: odds}
    decision:
      prompt_template: '{{ state }} {{ instructions }}'
      max_options: 4
      variants: direct
      choice_confidence: uniform_margin
      score_confidence: mode_distance
      score: median_level
      input_policy:
        state: payload
        instructions: {kind: optional, default: Choose., payload: text}
        default_type: choice
        choice:
          kind: fixed
          options: [{key: keep, description: It is sound.}, {key: drop, description: It is not.}]
        score: {minimum: 2, maximum: 3, descriptions: text, legend: structured}
pipeline:
  workflow:
    manifest: {}
    publication_mode: commit_only
    inputs:
      ids:
        contract: {dtype: int64, shape: [1, 64]}
        role: {kind: runtime, version: '1.0', role: prompt_tokens}
        source: {kind: request}
      mask:
        contract: {dtype: int64, shape: [rows, 64]}
        role: {kind: opaque}
        source: {kind: application, name: attention_mask}
      count:
        contract: {dtype: int64, shape: []}
        role: {kind: opaque}
        source: {kind: application, name: option_count}
    outputs:
      relevance:
        contract: {dtype: float32, shape: [1]}
        role: tensor
        stage: pre_adapter
        family: {kind: materialized}
      odds:
        contract: {dtype: float32, shape: [1, 4]}
        role: tensor
        stage: pre_adapter
        family: {kind: materialized}
    components:
      model:
        implementation: {kind: onnx, artifact: model.onnx}
    steps:
    - kind: invoke
      component: model
      inputs: {ids: ids, mask: mask, count: count}
      outputs: {score: score, shares: shares}
    - {kind: emit, value: score, output: relevance, mode: replace}
    - {kind: emit, value: shares, output: odds, mode: replace}
