The command line: help, versions, mistakes, colour and failed writes.

$ pack --version | grep -c '^pack [0-9]*\.[0-9]*\.[0-9]*$'
  1
$ pack --help | grep -E '^(Usage|Commands|Examples|Exit status):'
  Usage: pack COMMAND [OPTIONS]
  Commands:
  Examples:
  Exit status:
$ pack >out 2>err; echo "$? $(wc -c <out)"; grep Usage err
  2 0
  Usage: pack COMMAND [OPTIONS]
$ for command in components validate inspect run tokenize explain; do
>     cmp <(pack help $command) <(pack $command --help) && pack $command -h | grep -c '^Examples:'
> done | uniq -c
        6 1

Mistakes get a suggestion and exit 2.

$ pack valdiate x
  error: unknown command `valdiate`; did you mean `validate`?
  Run `pack --help` for more.
  [2]
$ pack comp x
  error: unknown command `comp`; did you mean `components`?
  Run `pack --help` for more.
  [2]
$ pack --verison
  error: unknown option `--verison`; did you mean `--version`?
  Run `pack --help` for more.
  [2]
$ pack validate x --stirct
  error: unknown option `--stirct`; did you mean `--strict`?
  Usage: pack validate PACK... [OPTIONS]
  Run `pack validate --help` for more.
  [2]
$ pack validate x -json 2>&1 | head -1
  error: unknown option `-json`; did you mean `--json`?
$ pack validate x --format=sarf 2>&1 | head -1
  error: unknown --format `sarf`; did you mean `sarif`?
$ pack validate x --format yaml 2>&1 | head -1
  error: unknown --format `yaml`; the choices are `text`, `json`, `sarif`, `github` and `junit`
$ pack validate x --format 2>&1 | head -1
  error: --format needs a value: --format FORMAT
$ pack validate x --strict=yes 2>&1 | head -1
  error: --strict takes no value
$ pack validate 2>&1 | head -1
  error: `validate` needs PACK...
$ pack explain a b 2>&1 | head -1
  error: unexpected argument `b`
$ pack validate x --jobs 0
  error: --jobs takes a whole number from 1 to 256, not `0`
  [2]
$ pack validate x --json --format junit 2>&1 >/dev/null
  error: --json contradicts --format junit
  [2]
$ pack validate x --deep --metadata-only
  error: --metadata-only contradicts --deep
  [2]

Under --json a failure is JSON too, even if the mistake comes first.

$ pack validate --bad x --json 2>/dev/null | tee out; "$BUILD/tests/schema-check" output/validate.schema.json <out
  {
    "schema": "pack.validate/1",
    "error": "unknown option `--bad`"
  }
$ pack inspect $'no\nsuch' --json
  error: no\nsuch: No such file or directory
  {
    "schema": "pack.inspect/1",
    "error": "no\nsuch: No such file or directory"
  }
  [2]

Options go anywhere, and `--` ends them.

$ cp -r "$EXAMPLE" ./-odd
$ pack --color never validate --format=json -- -odd | jq -c '.packs[] | [.path, .verdict]'
  ["-odd","valid"]

Colour needs a terminal or a request.

$ colored() { "$@" | grep -c $'\e\\[' | sed 's/^[1-9].*/yes/; s/^0/no/'; }
$ on_terminal() { TERM=xterm script -qec "$1" /dev/null; }
$ colored pack explain limit
  no
$ colored env NO_COLOR=1 pack explain limit --color=always
  yes
$ colored on_terminal 'pack explain limit'
  yes
$ colored on_terminal 'NO_COLOR=1 pack explain limit'
  no
$ colored on_terminal 'pack explain limit --color never'
  no

A full disk, a closed descriptor or a closed pipe is never a success.

$ pack validate "$EXAMPLE" >/dev/full
  error: cannot write the output: No space left on device
  [2]
$ pack explain --json >/dev/full
  error: cannot write the output: No space left on device
  [2]
$ pack --version >&-
  error: cannot write the output: Bad file descriptor
  [2]
$ mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; pack validate "$EXAMPLE" >&4
  [2]

The rules.

$ pack explain limit-exceeded | grep -E '^(error|Example|Remedy)'
  error[limit-exceeded]: a file goes beyond one of the stated limits
  Example:
  Remedy:
$ pack explain abi --json | jq -c '[.rules[].family] | unique'
  ["abi"]
$ pack explain abi-dtype-mismach
  error: unknown rule `abi-dtype-mismach`; did you mean `abi-dtype-mismatch`?
  [2]
$ pack explain dtype-mismatch
  error: unknown rule `dtype-mismatch`; did you mean `abi-dtype-mismatch`?
  [2]
$ pack explain --json >rules; "$BUILD/tests/schema-check" output/explain.schema.json <rules
$ jq '[.rules[].id] | length == (unique | length)' rules
  true
$ jq -r '.rules[] | select(.summary | test("\\.$|\n")) | .id' rules
$ jq -r '.rules[] | select([.reason, .remedy] | any(test("[.?]$") | not)) | .id' rules
