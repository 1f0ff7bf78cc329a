A target is a release, the name of our own runtime, or a file. Missing it is the pack's fault; a bad
target is the caller's.

$ rules() { pack validate --json "$@" >out; echo "exit $?"; jq -r '.packs[].diagnostics[] | select(.severity != "note") | .message' out; }
$ rules "$EXAMPLE" --target pack-run
  exit 0
$ jq '.name = "no LoRA" | .capabilities -= ["parameter_adapters"]' "$ROOT/schemas/targets/pack-run.json" >plain.json
$ rules "$EXAMPLE" --target plain.json
  exit 1
  the `adapters` section needs the capability `parameter_adapters`, which target `no LoRA` does not offer
$ echo '{"capabilities": "all"}' >bad.json
$ pack validate "$EXAMPLE" --target bad.json 2>&1 | head -n 1
  error: bad.json:1:18: `capabilities` is the string `all`, but must be a list; a list of one is written `[all]`
$ pack validate "$EXAMPLE" --target ort=latest 2>/dev/null
  [2]

The target in the manual is one.

$ sed -n '/^{$/,/^}$/p' "$ROOT/docs/metadata.md" | "$BUILD/tests/schema-check" target.schema.json

So is one that an earlier release read.

$ rules "$EXAMPLE" --target "$ROOT/testdata/stored/target-1.json"
  exit 1
  the `adapters` section needs the capability `parameter_adapters`, which target `our phone runtime` does not offer
