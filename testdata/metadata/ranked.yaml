# A captioner in the ranked dialect. Its files do not exist: check it with --metadata-only.
schema_version: v1.2
model:
  max_sequence_length: 512
  attention: {type: gqa, num_attention_heads: 8, num_kv_heads: 2}
  sharding:
    pipeline_parallel:
    - {components: [writer]}
package:
  tokenizer:
    algorithm: bpe
    special_tokens:
      eos_token_id: [2, 7]
  constraint_languages:
  - {dialect: regex, version: '1', component: clock}
generation:
  defaults:
    temperature: 0.7
    top_p: 0.9
    max_length: 256
  overrides:
    temperature:
      input: heat
      constraint: {minimum: 0, maximum: 2}
preprocessing:
  image:
    transforms:
    - {op: decode_rgb, outputs: [decoded]}
    - {op: rescale, scale: 0.004, inputs: [decoded], outputs: [scaled]}
    - {op: normalize, mean: [0.5, 0.5, 0.5], std: [0.2, 0.2, 0.2], outputs: [centred]}
    outputs:
    - source: centred
      name: pixels
      content: pixels
      dtype: float32
      contract: {dtype: float32, rank: 4, shape: [1, 3, 8, 8]}
pipeline:
  workflow:
    manifest:
      adapter_abis:
        onnx-genai.image-preprocess: '1'
        onnx-genai.telemetry: '1'
      capabilities:
      - workflow_ssa
      - nested_control_flow
      - typed_emit
      - linear_effects
      - input_presence
      - telemetry_adapter
    inputs:
      photo:
        contract: {dtype: uint8, rank: 1, shape: [bytes]}
        role: {kind: runtime, version: '1.0', role: media}
        source: {kind: request}
        required: false
        present_as: has_photo
      heat:
        contract: {dtype: float32, rank: 0}
        role: {kind: runtime, version: '1.0', role: sampling_temperature}
        source: {kind: request}
        required: false
        default: 1.0
      budget:
        contract: {dtype: int64, rank: 0}
        role: {kind: runtime, version: '1.0', role: max_output_tokens}
        source: {kind: request}
      ends:
        contract: {dtype: int64, rank: 1, shape: [ends]}
        role: {kind: runtime, version: '1.0', role: eos_token_ids}
        source: {kind: request}
      blank:
        contract: {dtype: float32, rank: 4, shape: [1, 3, 8, 8]}
        role: {kind: opaque}
        source: {kind: literal}
        default: 0.0
      opening:
        contract: {dtype: int8, rank: 1, shape: [3]}
        role: {kind: opaque}
        source: {kind: literal}
        default: [1, 5, -128]
      begin:
        contract: {dtype: bool, rank: 0}
        role: {kind: opaque}
        source: {kind: application, name: begin}
    outputs:
      caption:
        contract: {dtype: int64, rank: 1, shape: [length]}
        role: tokens
        stage: pre_adapter
      preview:
        contract: {dtype: float32, rank: 4, shape: [1, 3, 8, 8]}
        role: image
        value_range: zero_to_one
        stage: pre_adapter
      speech:
        contract: {dtype: float32, rank: 3}
        role: audio
        stage: pre_adapter
        media: {container: wav, encoding: pcm_s16_le, sample_rate_hz: 8000, channels: 1}
    components:
      reader:
        implementation: {kind: adapter, abi: onnx-genai.image-preprocess, version: '1'}
        ports:
          inputs:
            encoded: {dtype: uint8, rank: 1, shape: [bytes]}
          outputs:
            image: {dtype: float32, rank: 4, shape: [1, 3, 8, 8]}
      clock:
        implementation: {kind: adapter, abi: onnx-genai.telemetry, version: '1'}
        ports:
          outputs:
            now: {dtype: int64, rank: 0}
        contract:
          id: onnx-genai.telemetry
          version: '1'
          bindings: {timestamp: now}
          parameters: {action: start}
      writer:
        implementation: {kind: onnx, artifact: writer.onnx}
        contract:
          id: onnx-genai.token-sampler
          version: '1'
          bindings: {logits: seen, token: word, temperature: heat}
      judge:
        implementation: {kind: onnx, artifact: judge.onnx}
        contract: {id: onnx-genai.termination-predicate, version: '1'}
      voice:
        implementation: {kind: onnx, artifact: voice.onnx}
    state:
      going:
        contract: {dtype: bool, rank: 0}
        scope: invocation
        initializer: begin
        recurrence: {kind: invariant}
    steps:
    - {kind: invoke, component: clock, outputs: {now: started}}
    - kind: branch
      predicate: has_photo
      cases:
        'true': {kind: invoke, component: reader, inputs: {encoded: photo}, outputs: {image: pixels}}
        'false': {kind: emit, value: blank, output: preview, mode: replace}
      outputs:
        seen:
          cases: {'true': pixels, 'false': blank}
    - kind: loop
      termination: generation_eos
      max_iterations: budget
      continue_when: going
      carried:
      - {cell: going, next: more}
      steps:
      - kind: invoke
        component: writer
        inputs: {seen: seen, heat: heat, opening: opening}
        outputs: {word: word}
      - {kind: invoke, component: judge, inputs: {word: word, ends: ends}, outputs: {more: more}}
      - {kind: emit, value: word, output: caption, mode: append}
    - {kind: invoke, component: voice, inputs: {seen: seen}, outputs: {sound: sound}}
    - {kind: emit, value: sound, output: speech, mode: replace}
