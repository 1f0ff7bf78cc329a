The README's console examples give the output that it shows.

$ awk '/^```/ {shown = $0 == "```console"; next} shown {print /^\$ / ? $0 : "  " $0}' \
>   "$ROOT/README.md" >examples
$ grep -c '^\$ ' examples
  6
$ { echo '$ mkdir testdata; cp -R "$EXAMPLE" testdata'; sed 's/^\(\$ .*\)/\1; true/' examples; } >readme.t
$ "$ROOT/tests/transcript.sh" "$BUILD" readme.t
  transcripts: 1 passed, 0 failed

Its drawing is the example's. If this fails, run `make docs/flow.svg`.

$ pack inspect "$EXAMPLE" --format dot | sha256sum | cut -c1-64 | grep -cFf - "$ROOT/docs/flow.svg"
  1
