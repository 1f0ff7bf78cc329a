The README's console examples give the output that it shows.

$ awk '/^```/ {shown = $0 == "```console"; next} shown {print /^\$ / ? $0 : "  " $0}' \
>   "$ROOT/README.md" >examples
$ grep -c '^\$ ' examples
  6
$ { echo '$ mkdir testdata; cp -R "$EXAMPLE" testdata'; sed 's/^\(\$ .*\)/\1; true/' examples; } >readme.t
$ "$ROOT/tests/transcript.sh" "$BUILD" readme.t
  transcripts: 1 passed, 0 failed

Its drawing is the example's.

$ awk '/^```/ {shown = $0 == "```mermaid"; next} shown' "$ROOT/README.md" |
>   diff - <(pack inspect "$EXAMPLE" --format mermaid)
