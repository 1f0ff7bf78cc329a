# The decoder of testdata/example, with the keys that Mobius 0.1.0 adds.
required_capabilities: [kv_cache, multi_head_attention]
kv_cache: {native_dtype: float32}
model:
  architecture: llama
  io:
    inputs:
    - {name: input_ids, dtype: int64, rank: 2, shape: [batch, length]}
    outputs:
    - {name: logits, dtype: fp32, rank: 3, shape: [batch, length, 512]}
    token_input: input_ids
    attention_mask_input: attention_mask
    position_ids_input: position_ids
    logits_output: logits
    kv_inputs: [past_key_values.0.key, past_key_values.0.value, past_key_values.1.key, past_key_values.1.value]
    kv_outputs: [present.0.key, present.0.value, present.1.key, present.1.value]
    kv_update: append
