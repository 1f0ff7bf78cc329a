The peak memory of a run is estimated for a number of tokens that the context holds.

$ pack inspect "$ROOT/testdata/example" --context 1000 | grep memory
$ pack inspect "$ROOT/testdata/example" --context 1000 --json | jq -c '.models[0].memory | keys'
$ pack inspect "$ROOT/testdata/example" --context 5000 --json | jq -c '.models[0] | [.memory, .memory_reason]'
$ pack inspect "$ROOT/testdata/example" --json | jq '.models[0] | has("memory")'
