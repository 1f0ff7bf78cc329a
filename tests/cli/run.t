Each prompt is a request, and its answer a line.

$ ask() { pack run "$1" --prompt 'What is a pack?' "${@:2}"; }
$ ask $EXAMPLE
  A pack is a folder that holds a model, its weights and its tokenizer.
$ printf 'What is a pack?' | ask $EXAMPLE --prompt - --max-tokens 5
  A pack is a folder
  A pack is a folder
$ pack run $EXAMPLE --tokens 423,311,277,256,264,30,424 --max-tokens 5
  A pack is a folder
$ ask $EXAMPLE --json >result.json
$ $BUILD/tests/schema-check output/run.schema.json <result.json
$ jq -c '.generations[0] | [.prompt_tokens, .tokens[-1], .finish]' result.json
  [[423,311,277,256,264,30,424],425,"eos"]
$ ask $EXAMPLE --ignore-eos --max-tokens 40 --json | jq -c '.generations[0] | [(.tokens | length), .finish]'
  [40,"length"]

The budget is lowered to what the context holds.

$ cp -r $EXAMPLE short && sed -i 's/default: 4096/default: 12/' short/inference_metadata.yaml
$ ask short --max-tokens 1000
  A pack is a folder
  note: the context is full after 5 tokens
$ pack run short --tokens 1,2,3,4,5,6,7,8,9,10,11,12
  error: the prompt has 12 tokens, which leaves the model's context no room
  [2]
$ sed -i /max_sequence_length/d short/inference_metadata.yaml
$ pack run short --tokens 1,2,3,4,5,6,7,8,9,10,11,12,13
  error: the prompt has 13 tokens, and the model's context holds 12
  [2]

A seed decides the sample.

$ sample() { ask $EXAMPLE --temperature 5 --max-tokens 12 --seed "$1"; }
$ first=$(sample 1); [[ $first == "$(sample 1)" && $first != "$(sample 2)" ]]

Adapters are chosen by name, or for each row of a request.

$ ask $EXAMPLE --adapter pirate
  Arr, a pack be a chest that holds a model and all its treasure!
$ ask $EXAMPLE --adapter pirate:0 --adapter brief
  A model in a folder.
$ ask $EXAMPLE --adapter pirat
  error: the pack has no adapter `pirat`; it has `pirate` and `brief`
  [2]
$ ask $EXAMPLE --adapter pirate:much
  error: --adapter takes NAME or NAME:SCALE, and the scale in `pirate:much` is no number
  [2]
$ ask $EXAMPLE --adapter pirate --adapter pirate
  error: adapter `pirate` is selected twice
  [2]
$ jq -n '[423, 311, 277, 256, 264, 30, 424] as $ids | {inputs: {
>   "request.prompt": {dtype: "int64", shape: [3, 7], data: ($ids + $ids + $ids)},
>   "request.adapters": {dtype: "int64", shape: [3, 2], data: [0, -1, -1, -1, 1, -1]},
>   "request.adapter_count": {dtype: "int64", shape: [3], data: [1, 0, 1]},
>   "request.adapter_scales": {dtype: "float32", shape: [3, 2], data: [1, 0, 0, 0, 1, 0]}}}' >rows.json
$ $BUILD/tests/schema-check request.schema.json <rows.json
$ pack run $EXAMPLE --request rows.json --output-dir out/rows
  Arr, a pack be a chest that holds a model and all its treasure!
  A pack is a folder that holds a model, its weights and its tokenizer.
  A model in a folder.
  wrote out/rows/tokens.0.npy
  wrote out/rows/tokens.1.npy
  wrote out/rows/tokens.2.npy
$ pack run $EXAMPLE --request rows.json --adapter brief
  error: --adapter cannot be used: the request file gives `request.adapters`
  [2]

Only errors in what is used refuse a run. An adapter needs one sound encoding, and plain LoRA.

$ cp -r $EXAMPLE worn && truncate -s 100 worn/adapters/*/*.safetensors worn/tokenizer.json
$ pack run worn --tokens 423,311,277,256,264,30,424 --max-tokens 3 --adapter pirate
  note: the tokenizer cannot be used, so there is no text
  292,11,256
$ pack run worn --tokens 1 --adapter brief 2>&1 | tail -n 1 | cut -d: -f1,2
  error: adapter `brief` has an error
$ ask worn 2>&1 | tail -n 1 | cut -d: -f1,2
  error: the tokenizer has an error
$ truncate -s 100 worn/model.onnx.data
$ pack run worn --tokens 1 --json 2>/dev/null | jq -r '.error | split(":")[0]'; echo "${PIPESTATUS[0]}"
  the pack has an error
  1
$ cp -r $EXAMPLE dora && jq '.use_dora = true' <$EXAMPLE/adapters/brief/adapter_config.json >dora/adapters/brief/adapter_config.json
$ ask dora --adapter brief 2>&1 | tail -n 1 | grep -c use_dora
  1

A result that was saved by any release can be expected.

$ ask $EXAMPLE --adapter brief --expect $ROOT/testdata/stored/run-1.json
  A model in a folder.
$ ask $EXAMPLE --adapter brief --expect result.json
  A model in a folder.
  error: the result differs from result.json: output `tokens`: row 0: at [0, 1], expected 264, found 279; expected int64[1, 17], found int64[1, 7]
  [1]
$ ask $EXAMPLE --max-tokens 2 --expect result.json --json 2>/dev/null | jq -r .error
  the result differs from result.json: output `tokens`: row 0: expected int64[1, 17], found int64[1, 2]

Archives and cache snapshots run, with adapters too, and leave nothing behind.

$ mkdir scratch && export TMPDIR=$PWD/scratch
$ tar -C $EXAMPLE/.. -czf example.tar.gz example
$ ask example.tar.gz --adapter pirate; ls scratch
  Arr, a pack be a chest that holds a model and all its treasure!
$ snapshot=models--a--b/snapshots/0123; mkdir -p models--a--b/blobs $snapshot && cp -r $EXAMPLE/. $snapshot
$ find $snapshot -type f | while read -r file; do
>   blob=models--a--b/blobs/$(sha256sum <$file | cut -c-64); mv $file $blob; ln -sr $blob $file
> done
$ ask $snapshot; ask models--a--b --adapter pirate
  A pack is a folder that holds a model, its weights and its tokenizer.
  Arr, a pack be a chest that holds a model and all its treasure!

No variant is picked.

$ mkdir variants && cp -r $EXAMPLE variants/large && cp -r short variants/small
$ ask variants
  error: the pack has 2 variants, `large` and `small`; choose one with --component
  [2]
$ ask variants --component large --max-tokens 5
  A pack is a folder

Signals and timeouts end a run wherever it is.

$ endless=(--ignore-eos --max-tokens 4000); for _ in {1..100}; do endless+=(--tokens 311); done
$ for signal in INT TERM QUIT; do
>   mkfifo text; pack run example.tar.gz "${endless[@]}" >text & exec 3<text; rm text
>   read -r -N 1 -u 3; ls scratch | wc -l; kill -$signal $!; wait $!; echo "$? $(ls scratch | wc -l)"
> done
  1
  error: interrupted
  130 0
  1
  error: terminated
  143 0
  1
  error: terminated
  131 0
$ pack run example.tar.gz "${endless[@]}" --timeout 0.3 --json 2>/dev/null | jq -r '.error | split(",")[0]'
  timed out after 0.3 s
$ ls scratch
$ mkfifo silent && exec 4<>silent && pack run $EXAMPLE --prompt - --timeout 0.05 <&4
  error: timed out after 0.05 s, while reading the request (--timeout)
  [1]

Output that is lost is no success.

$ ask $EXAMPLE >/dev/full
  error: cannot write the output: No space left on device
  [2]
$ pack run example.tar.gz "${endless[@]}" | head -c 1 >/dev/null; echo "${PIPESTATUS[0]}"; ls scratch
  2
$ ask $EXAMPLE --output-dir result.json
  error: --output-dir result.json: Not a directory
  [2]

Mistakes in the call.

$ pack run $EXAMPLE --json
  error: give --prompt TEXT, --tokens IDS, --request FILE or --smoke
  {
    "schema": "pack.run/1",
    "error": "give --prompt TEXT, --tokens IDS, --request FILE or --smoke"
  }
  [2]
$ pack run $EXAMPLE --tokens 512
  error: the prompt has token 512, and the model's vocabulary ends at 511
  [2]
$ pack run $EXAMPLE --request missing.json
  error: --request missing.json: No such file or directory
  [2]
$ ask $EXAMPLE --image result.json
  error: --image cannot be used: the pack has no input for it
  [2]
$ ask $EXAMPLE --provider abacus 2>&1 | cut -d';' -f1
  error: this ONNX Runtime has no provider `abacus`

A library that is named is the only one tried. The pack's own faults come first.

$ ask $EXAMPLE --ort-lib ./absent.so 2>&1 | cut -d: -f1-3; echo "${PIPESTATUS[0]}"
  error: cannot load ONNX Runtime from --ort-lib: ./absent.so
  2
$ PACK_ORT_LIB=./absent.so ask $EXAMPLE 2>&1 | cut -d: -f1-3
  error: cannot load ONNX Runtime from $PACK_ORT_LIB: ./absent.so
$ pack run worn --tokens 1 --ort-lib ./absent.so 2>/dev/null
  [1]
