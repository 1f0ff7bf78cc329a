The example pack, whole and by component. Its cache is 2 layers of keys and values.

$ cp -r "$EXAMPLE" model; pack inspect model
  model: 8 components, 390.6 KiB, 61,762 parameters
  
    model        text     onnx         254.8 KiB  ████████████████████
    start        policy   onnx             974 B  ▏
    last_scores  policy   onnx             377 B  ▏
    sampler      policy   onnx           5.0 KiB  ▍
    stop         policy   onnx           1.4 KiB  ▏
    advance      policy   onnx             538 B  ▏
    pirate       adapter  safetensors   31.9 KiB  ██▌
    brief        adapter  safetensors   31.9 KiB  ██▌
  
  Component model (text, onnx, 254.8 KiB)
    files       model.onnx, model.onnx.data
    parameters  61,721 float32 in 24 tensors, 241.1 KiB
                41 int64 in 17 tensors, 328 B
    opsets      ai.onnx 18, IR 8
    operators   120 nodes of 23 kinds
                MatMul 21, Transpose 19, Add 15, Mul 14, Reshape 8, Div 7, Identity 5,
                ReduceMean 5, 15 more
    inputs      input_ids                     int64[batch, length]
                attention_mask                int64[batch, total]
                position_ids                  int64[batch, length]
                past_key_values.{0..1}.key    float32[batch, 3, past, 16]
                past_key_values.{0..1}.value  float32[batch, 3, past, 16]
    outputs     present.{0..1}.key    float32[batch, 3, total, 16]
                present.{0..1}.value  float32[batch, 3, total, 16]
                logits                float32[batch, length, 512]
  
  Model (inference_metadata.yaml)
    runtime       ONNX Runtime 1.14 or later, for IR 8 and opset 18
    capabilities  none declared, 10 needed
                  workflow_ssa, nested_control_flow, loop_induction_values, linear_effects,
                  typed_emit, emit_valid_length, serving_service_contract, parameter_adapters,
                  heterogeneous_adapter_batching, bounded_state_recurrence
    adapters      pirate: rank 8, alpha 16, 7,680 parameters, 8 targets, as hf_peft and json
                  brief: rank 8, alpha 16, 7,680 parameters, 8 targets, as hf_peft
    cache         cache: 4 float32 tensors, 768 B per token
                  3.0 MiB (3,145,728 B) at the full context of 4,096 tokens
  
  Workflow
    setup
      start(prompt) -> start.mask, start.positions, start.cache
      model(prompt, start.mask, start.positions, start.cache) -> prefill.logits, 2 more
      last_scores(prefill.logits) -> prefill.scores
    loop while active, at most max_tokens times
      sampler(scores, temperature, top_k, top_p, min_p, seed, step) -> next.token
      stop(next.token, end_ids, end_count, active) -> next.active, next.done, next.accepted
      emit next.token -> tokens (append)
      advance(mask) -> next.mask, next.position
      model(next.token, next.mask, next.position, key_{0..1}, value_{0..1}) -> next.logits, 2 more
      last_scores(next.logits) -> next.scores
      carry active, done, accepted, scores, mask, key_{0..1}, value_{0..1}
$ pack inspect model advance
  Component advance (policy, onnx, 538 B)
    files       policies/advance.onnx
    parameters  6 int64 in 3 tensors, 48 B
    opsets      ai.onnx 18, IR 8
    operators   4 nodes of 3 kinds
                Identity 2, Pad 1, ReduceSum 1
    runtime     ONNX Runtime 1.14 or later, for IR 8 and opset 18
    inputs      mask  int64[batch, seen]
    outputs     next_mask  int64[batch, seen + 1]
                position   int64[batch, 1]
$ pack inspect model samplr
  error: unknown component `samplr`; did you mean `sampler`?
  [2]
$ pack inspect model --json >out; "$BUILD/tests/schema-check" output/inspect.schema.json <out
$ jq -c '.models[0] | .caches[0], (.adapters[] | del(.targets))' out
  {"name":"cache","tensors":4,"dtype":"float32","bytes_per_token":768,"fixed_bytes":0,"context_length":4096,"bytes_at_full_context":3145728}
  {"name":"pirate","rank":8,"alpha":16,"parameters":7680,"formats":["hf_peft","json"]}
  {"name":"brief","rank":8,"alpha":16,"parameters":7680,"formats":["hf_peft"]}
$ jq -c '.components[0] | .parameters_by_dtype, .inputs[-1]' out
  {"float32":61721,"int64":41}
  {"name":"past_key_values.1.value","dtype":"float32","shape":["batch",3,"past",16]}
$ pack inspect model pirate --json | "$BUILD/tests/schema-check" output/inspect.schema.json

Drawings.

$ pack inspect model --format mermaid | grep -v classDef
  flowchart TD
    subgraph n1["setup"]
      n2["start"]:::step
      n3["model<br>254.8 KiB"]:::model
      n4["last_scores"]:::step
    end
    style n1 fill:#f7f8fa,stroke:#b6bcc6,color:#111827
    subgraph n5["loop while active"]
      n6["sampler"]:::step
      n7["stop<br>updates done,<br>accepted,<br>active"]:::step
      n9["advance<br>updates mask"]:::step
      n10["model<br>254.8 KiB<br>updates key_{0..1},<br>value_{0..1}"]:::model
      n11["last_scores"]:::step
    end
    style n5 fill:#f7f8fa,stroke:#b6bcc6,color:#111827
    n8(["tokens"]):::output
    n12("prompt"):::input
    n13("temperature<br>top_k<br>top_p<br>min_p<br>seed"):::input
    n14("end_ids<br>end_count"):::input
    n12 --> n2
    n12 --> n3
    n2 -->|"attention_mask<br>3 more"| n3
    n3 -->|"logits"| n4
    n11 -.->|"scores"| n6
    n1 -->|"initial state"| n5
    n4 ~~~ n6
    n13 --> n6
    n6 -->|"tokens"| n7
    n14 --> n7
    n6 --> n8
    n7 -->|"length"| n8
    n6 -->|"input_ids"| n10
    n9 -->|"attention_mask<br>position_ids"| n10
    n10 -->|"logits"| n11
$ pack inspect model --format dot | grep -E 'cluster_|dashed' | sed 's/ \(style\|color\).*//'
    subgraph cluster_1 {
    subgraph cluster_5 {
    n6 -> n11 [label=" scores "
    n4 -> n6 [label=" initial state " ltail=cluster_1 lhead=cluster_5 minlen=2 penwidth=2];

Without metadata, the cache comes from the ports and the adapters from their own files.

$ rm -r model/inference_metadata.yaml model/policies
$ echo '{"max_position_embeddings": 1000}' >model/config.json
$ pack inspect model --json | jq -c '.models[0] | .caches[0], (.adapters[] | .targets |= length)'
  {"name":"text","tensors":4,"dtype":"float32","bytes_per_token":768,"fixed_bytes":0,"context_length":1000,"bytes_at_full_context":768000}
  {"name":"brief","rank":8,"alpha":16,"parameters":7680,"formats":["hf_peft"],"targets":8}
  {"name":"pirate","rank":8,"alpha":16,"parameters":7680,"formats":["hf_peft"],"targets":8}

Without a graph it comes from the configuration: 2 attention layers * 2 * 4 heads * 16 * 2 bytes.

$ mkdir weights; header='{"lm_head.weight":{"dtype":"BF16","shape":[3,2],"data_offsets":[0,12]}}'
$ printf "\\x$(printf %x ${#header})\\0\\0\\0\\0\\0\\0\\0%s%12s" "$header" '' >weights/model.safetensors
$ echo '{"architectures": ["XForCausalLM"], "dtype": "bfloat16", "text_config": {"hidden_size": 128,
>     "num_attention_heads": 8, "num_key_value_heads": 4, "num_hidden_layers": 3, "max_position_embeddings": 64,
>     "layer_types": ["full_attention", "linear_attention", "full_attention"]}}' >weights/config.json
$ pack inspect weights
  weights: 1 component, 91 B, 6 parameters
  
    text  text  safetensors  91 B  ████████████████████
  
  Component text (text, safetensors, 91 B)
    files       model.safetensors
    parameters  6 bfloat16 in 1 tensor, 12 B
  
  Model (config.json)
    cache  text: 4 bfloat16 tensors, 512 B per token
           32.0 KiB (32,768 B) at the full context of 64 tokens

A broken pack is described as far as it can be; an empty one is not.

$ cp -r "$EXAMPLE" cut; truncate -s 100 cut/model.onnx; pack inspect cut | grep -E '^  model|cache  '
  warning: the pack has 1 error, so facts may be missing; `pack validate` has the details
    model        text     onnx         240.1 KiB  ████████████████████  incomplete
    cache         cache: 4 float32 tensors, 768 B per token
$ mkdir empty; pack inspect empty
  error: empty has no components to inspect; `pack validate` says why
  [1]

Branches, in a document whose graphs are not there.

$ mkdir choice; cat >choice/inference_metadata.yaml <<'END'
> schema_version: v1
> pipeline:
>   workflow:
>     manifest: {capabilities: [workflow_ssa, linear_effects, made_up]}
>     inputs:
>       fast: {contract: {dtype: bool, rank: 1, shape: [1]}, role: {kind: opaque}, source: {kind: application, name: fast}}
>     outputs:
>       result: {contract: {dtype: float32, rank: 1, shape: [1]}, role: tensor, stage: pre_adapter}
>     components:
>       small: {implementation: {kind: onnx, artifact: small.onnx}}
>       large: {implementation: {kind: onnx, artifact: large.onnx}}
>     steps:
>     - kind: branch
>       predicate: fast
>       cases: {'true': {kind: invoke, component: small, outputs: {y: rough}}}
>       default: {kind: invoke, component: large, outputs: {y: fine}}
>       outputs: {answer: {cases: {'true': rough}, default: fine}}
>     - {kind: emit, value: answer, output: result, mode: replace}
> END
$ pack inspect choice 2>/dev/null | sed -n '/^Model/,$p'
  Model (inference_metadata.yaml)
    capabilities  3 declared, 3 needed
                  workflow_ssa
    not declared  nested_control_flow, typed_emit
    not needed    linear_effects, made_up
  
  Workflow
    if fast is true
      small() -> rough
    otherwise
      large() -> fine
    emit answer -> result (replace)
$ pack inspect choice --format mermaid 2>/dev/null | grep -v fill:
  flowchart TD
    subgraph n1["if fast is true"]
      n2["small"]:::model
    end
    subgraph n3["otherwise"]
      n4["large"]:::model
    end
    n5{{"by fast"}}:::choice
    n6(["result"]):::output
    n7("fast"):::input
    n7 --> n5
    n2 -->|"answer"| n5
    n4 -->|"answer"| n5
    n5 --> n6

A state layout is reported, even with no weights beside it.

$ mkdir lone && echo '{"arm": "all2", "merged_weights": false, "counts": {"unique_tensors": 4500}}' > lone/STATE_LAYOUT.json
$ pack inspect lone 2> /dev/null
  lone: 0 components, 0 B
  
  State layout (as declared)
    unique_tensors  4,500
    arm             all2
    merged_weights  false
$ pack inspect lone --json 2> /dev/null | jq -c '.models[0].state_layout'
  {"unique_tensors":4500,"arm":"all2","merged_weights":false}
