The example program, which sees only pack.h, validates a pack and serves two prompts from one load.

$ "$BUILD/examples/chat" "$EXAMPLE" 'What is a pack?' 'What is a pack?'
  A pack is a folder that holds a model, its weights and its tokenizer.
  A pack is a folder that holds a model, its weights and its tokenizer.
$ cp -R "$EXAMPLE" broken; truncate -s 100 broken/model.onnx.data
$ "$BUILD/examples/chat" broken Hello 2>report; echo $?; grep -o '^error[^:]*' report
  1
  error[graph-external-short]

Its messages name options as the library does, and not as flags.

$ grep -o 'read only with [^)]*' report
  read only with `deep`

libpack(3) has every function of the header.

$ grep -oE '\bpack_[a-z_]+\(' "$ROOT/lib/pack.h" | tr -d '(' | sort -u |
>   while read -r name; do grep -qE "$name\b" "$ROOT/man/libpack.3" || echo $name; done

A SARIF result keeps its fingerprint when its line moves and its numbers change.

$ prints() { pack validate "$@" --format sarif | jq -r '.runs[0].results[] | select(.level == "error").partialFingerprints[]'; }
$ prints broken >before
$ sed -i '1i # a comment' broken/inference_metadata.yaml; truncate -s 200 broken/model.onnx.data
$ prints broken | cmp - before
$ cp -R broken other; prints broken other broken | sort -u | wc -l
  3
