One graph runs on the tensors of a request.

$ tensor() { echo "\"$1\": {\"dtype\": \"int64\", \"shape\": [1], \"data\": [$2]}"; }
$ divide() { echo "{\"inputs\": {$(tensor dividend "$1"), $(tensor divisor "$2")}}" >request.json; pack run "${@:3}" --request request.json; }
$ divide 12 4 $ROOT/testdata/faults --component division
  quotient int64[1] = 3
$ divide 12 4 $ROOT/testdata/faults/division
  quotient int64[1] = 3
$ divide 12 4 $ROOT/testdata/vision/gemma3 --component embedding
  error: the pack has no input `dividend`; it has `input_ids` and `image_features`
  [2]
$ cp -r $ROOT/testdata/faults/division twins && cp twins/division.onnx twins/other.onnx && divide 12 4 twins
  error: the tensors fit `division` and `other`; choose one with --component
  [2]

The command outlives a backend that crashes, and leaves nothing behind.

$ mkdir scratch && export TMPDIR=$PWD/scratch ASAN_OPTIONS=handle_sigfpe=0:handle_sigbus=0 && ulimit -c 0
$ tar -C $ROOT/testdata/faults -czf division.tar.gz division
$ divide -9223372036854775808 -1 division.tar.gz --json 2>/dev/null; echo "$? $(ls scratch | wc -l)"
  {
    "schema": "pack.run/1",
    "error": "the run was ended by SIGFPE (signal 8) while calling component `division`: an integer division overflowed, or was by zero"
  }
  1 0

So it does when a data file is cut during the run, or the machine ends the backend.

$ endless=(--ignore-eos --max-tokens 4000); for _ in {1..100}; do endless+=(--tokens 311); done
$ start() { mkfifo text; pack run "$1" "${endless[@]}" >text 2>errors & exec 3<text; rm text; read -r -N 1 -u 3; }
$ finish() { cat <&3 >/dev/null; wait $!; echo "$? $(cut -d' ' -f2-7 errors)"; }
$ cp -r $EXAMPLE cut && start cut && truncate -s 0 cut/model.onnx.data; finish
  1 the run was ended by SIGBUS
$ start $EXAMPLE && kill -KILL $(</proc/$!/task/$!/children); finish
  2 the run was ended by SIGKILL

Threads that the machine has no room for are its fault. A sanitized build cannot start under a cap.

$ crowd() { ulimit -v 1048576; pack run $EXAMPLE --tokens 311 --threads 1024 --timeout 60; }
$ if { (ulimit -v 1048576 && pack --version); } &>/dev/null; then (crowd) 2>&1 | grep -q 'no room for 1024 threads'; ((PIPESTATUS[0] == 2 && PIPESTATUS[1] == 0)); fi

A timeout holds while nobody reads the result.

$ mkfifo unread && exec 4<>unread
$ head -c 65536 /dev/zero >&4; pack run $EXAMPLE --tokens 311 --max-tokens 1 --json --timeout 2 2>&1 >&4 | cut -d, -f1
  error: timed out after 2 s

An earlier result is read whatever its text holds.

$ pack run $EXAMPLE --tokens 311 --max-tokens 2 --json | jq '.generations[0].text = "a\u0000b"' >result.json
$ pack run $EXAMPLE --tokens 311 --max-tokens 2 --expect result.json >/dev/null
