The manual lists every limit, as the code states it.

$ diff <("$ROOT/scripts/limits-table.sh") <(grep '^|' "$ROOT/docs/limits.md")
$ diff <(grep -rh '^#define PACK_MAX_' "$ROOT/lib" "$ROOT/cmd" | wc -l) <("$ROOT/scripts/limits-table.sh" | tail -n +3 | wc -l)

Everything below runs under a cap of 512 MiB, except in a sanitized build, which cannot start there.

$ can_cap=$({ (ulimit -v 524288 && pack --version >/dev/null) && echo yes; } 2>/dev/null) || true
$ capped() { [[ -z $can_cap ]] || ulimit -v 524288; pack "$@"; }
$ refusal() { (capped validate --json "$1") 2>/dev/null | jq -r '.packs[0].diagnostics[] | .rule + ": " + .message'; }
$ repeat() { yes "$2" | head -n "$1" | tr -d '\n'; }

Many jobs fit.

$ (capped validate --jobs 64 $(yes "$EXAMPLE" | head -n 64)) 2>&1 | grep -c ': valid'
  64

libyaml's work on long tags, and on many values inside many brackets.

$ mkdir yaml
$ { echo "%TAG !a! $(repeat 2000 x)"; echo '--- [!a!b c]'; } >yaml/inference_metadata.yaml; refusal yaml
  limit-exceeded: a tag is longer than the limit of 1024 bytes
$ { repeat 250 '['; repeat 130000 a,; repeat 250 ']'; } >yaml/inference_metadata.yaml; refusal yaml
  limit-exceeded: summed over all values, nesting is beyond the limit of 32000000 levels

PEFT patterns that are long, or that compile to far more than their length.

$ cp -r "$EXAMPLE" peft; config=peft/adapters/brief/adapter_config.json
$ jq -n '{target_modules: ("a" * 20000)}' >$config; refusal peft
  limit-exceeded: `target_modules` goes beyond the limit of 16384 bytes in a pattern
$ jq -n '{rank_pattern: ([range(500) | {"(?:ab){1800}\(.)": 8}] | add)}' >$config; refusal peft
  limit-exceeded: `rank_pattern` goes beyond the limit of 16 MiB of compiled patterns

A graph of 100,001 empty inputs.

$ mkdir ports
$ { printf '\x08\x08\x3a\xc2\x9a\x0c'; repeat 100001 'Z.' | tr . '\0'; } >ports/model.onnx; refusal ports
  limit-exceeded: `model.onnx`: it goes beyond the limit of 100000 inputs and outputs of a graph

A NUL would hide the rest of a data file's path from the checks, but not from a runtime.

$ cp -r "$EXAMPLE" nul; LC_ALL=C sed -i 's|model\.onnx\.data|x\x00/../../../abc|' nul/model.onnx; refusal nul
  graph-unreadable: `model.onnx`: it is damaged: the field at byte 12310 is not valid protobuf

Paths far below missing folders cost no more than their text, and shards are counted.

$ mkdir paths
$ jq -n '{weight_map: ([range(50001) | {key: "t\(.)", value: "\(.)/\("abcd/" * 60)m.safetensors"}] | from_entries)}' >paths/model.safetensors.index.json
$ refusal paths | cut -d: -f1 | sort -u
  file-missing
  limit-exceeded

A request that is too large is refused unread, and JSON in UTF-16 is told even without its mark.

$ truncate -s 2G large.json; (capped run "$EXAMPLE" --request large.json)
  error: --request large.json is over the limit of 1024.0 MiB
  [2]
$ printf '{\0}\0' >wide.json; pack validate "$EXAMPLE" --target wide.json
  error: wide.json:1:2: expected a key in double quotes, found the byte 0x00 (JSON is UTF-8, not UTF-16)
  [2]

An archive that cannot be decoded here is no fault of the pack.

$ tar -C "$EXAMPLE" -c . | zstd -q1 --long=31 >long.tar.zst; pack validate long.tar.zst
  error: cannot read the archive long.tar.zst: its zstd window is larger than libarchive decodes; unpack it first, with `zstd -d --long=31`
  [3]
