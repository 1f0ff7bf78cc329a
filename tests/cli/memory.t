The peak memory of a run is estimated for a number of tokens that the context holds.

$ pack inspect "$ROOT/testdata/example" --context 1000 | grep memory
    memory        about 65.3 MiB at 1,000 tokens: weights 241.8 KiB, cache 750.8 KiB, activations 29.2 MiB
$ pack inspect "$ROOT/testdata/example" --context 1000 --json | jq -c '.models[0].memory | keys'
  ["activation_bytes","cache_bytes","total_bytes","weights_bytes"]
$ pack inspect "$ROOT/testdata/example" --context 5000 --json | jq -c '.models[0] | [.memory, .memory_reason]'
  [null,"the model's context holds 4096 tokens"]
$ pack inspect "$ROOT/testdata/example" --json | jq '.models[0] | has("memory")'
  false
