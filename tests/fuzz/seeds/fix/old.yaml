required_capabilities: [kv_cache] # old
package:
  tokenizer:
    algorithm: bpe
    vocab_size: 4
    special_tokens:
      eos:
        # the end
        id: 2
        content: </s>
pipeline:
  workflow:
    manifest:
      capabilities:
      - workflow_ssa
    inputs:
      x: {contract: &c {dtype: int64, rank: 1}, role: {kind: opaque}, sorce: {kind: application, name: x}}
      package.eos_ids: {contract: {dtype: int64, rank: 1}, role: {kind: opaque}, source: {kind: literal}, default: 2}
      z: {contract: *c, role: {kind: opaque}, source: {kind: literal}, default: 2}
    outputs:
      y:
        contract:
          dtype: int64
          rank: 1
          shape: [n]
        role: tensor
        stage: pre_adapter
    components: {}
    steps:
    - {kind: emit, value: x, output: y, mode: replace}
