The committed manual is what the tables give. If this fails, run `make man`.

$ mkdir man && "$BUILD/generate-docs" man pack man && diff -rq man "$ROOT/man"

Under another name, the pages and completions follow.

$ mkdir other && for kind in man completions; do "$BUILD/generate-docs" $kind onnx-pack other; done
$ ls other | xargs -n 4
  _onnx-pack libpack.3 onnx-pack-components.1 onnx-pack-config.5
  onnx-pack-diff.1 onnx-pack-explain.1 onnx-pack-fix.1 onnx-pack-inspect.1
  onnx-pack-rules.7 onnx-pack-run.1 onnx-pack-selftest.1 onnx-pack-tokenize.1
  onnx-pack-validate.1 onnx-pack.1 onnx-pack.bash onnx-pack.fish
$ grep -c "^onnx.-pack validate" other/onnx-pack-validate.1
  4

Completion in bash.

$ . other/onnx-pack.bash
$ offer() { COMP_WORDS=(onnx-pack "$@") COMP_CWORD=$#; _onnx-pack onnx-pack "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"; }
$ offer val
  validate
$ offer --ver
  --version
$ offer validate --st
  --strict
$ offer validate model --format j
  json junit
$ offer inspect --format = d
  dot
$ offer explain limit
  limit limit-exceeded
