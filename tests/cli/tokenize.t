A prompt is framed by the chat template, unless --raw.

$ pack tokenize $EXAMPLE --prompt 'What is a pack?'
  423,311,277,256,264,30,424
$ pack tokenize $EXAMPLE --prompt 'What is a pack?' --raw
  311,277,256,264,30
$ pack tokenize $EXAMPLE --prompt 'a pack' --table
  423  <|user|>
   64  a
  264  Ġpack
  424  <|assistant|>
$ pack tokenize $EXAMPLE --prompt '' --raw --json | jq -c .
  {"schema":"pack.tokenize/1","tokens":[],"text":""}

Ids come back as the text that run prints, so without special tokens.

$ pack tokenize $EXAMPLE --tokens 423,311,277,425
  What is
$ pack tokenize $EXAMPLE --tokens '423, 311 277' --special
  <|user|>What is
$ pack tokenize $EXAMPLE --tokens 311,9999
  warning: id 9999 is not in the vocabulary, and adds no text
  What

Standard input is taken whole, and may hold any character.

$ printf 'a\0\303\251\n' | pack tokenize $EXAMPLE --prompt - --raw --json >result.json
$ jq -c . result.json
  {"schema":"pack.tokenize/1","tokens":[64,188,127,102,198],"text":"a\u0000é\n"}
$ $BUILD/tests/schema-check output/tokenize.schema.json <result.json
$ printf 'ab\377' | pack tokenize $EXAMPLE --prompt -
  error: the prompt is not valid UTF-8: byte 0xFF at offset 2
  [2]
$ truncate -s 5000000 long.txt && pack tokenize $EXAMPLE --prompt - <long.txt
  error: the prompt is longer than the limit of 4.0 MiB
  [2]

Mistakes in the call exit with 2.

$ pack tokenize $EXAMPLE
  error: give one --prompt or one --tokens
  [2]
$ pack tokenize $EXAMPLE --prompt a --tokens 1
  error: give one --prompt or one --tokens
  [2]
$ pack tokenize $EXAMPLE --tokens 1,,2
  error: --tokens takes ids such as 1,2,3, found `1,,2`
  [2]
$ pack tokenize $EXAMPLE --tokens 1,x --json >failure.json
  error: --tokens takes ids such as 1,2,3, found `x`
  [2]
$ jq -c . failure.json
  {"schema":"pack.tokenize/1","error":"--tokens takes ids such as 1,2,3, found `x`"}
$ $BUILD/tests/schema-check output/tokenize.schema.json <failure.json

An archive serves as well, and variants need a choice.

$ mkdir both && cp -r $EXAMPLE both/cpu && cp -r $EXAMPLE both/gpu
$ echo 'Q: {{ messages[0].content }}' >both/gpu/chat_template.jinja
$ tar -czf both.tar.gz both
$ pack tokenize both.tar.gz --prompt a
  error: the pack has 2 variants, `cpu` and `gpu`; choose one with --component
  [2]
$ pack tokenize both.tar.gz --prompt a --component gpu --json | jq .text
  "Q: a"

What is not implemented exits with 3, and a fault of the pack with 1.

$ echo '{{ messages | batch(2) }}' >both/gpu/chat_template.jinja
$ pack tokenize both/gpu --prompt a
  error: chat_template.jinja:1:15: the filter `batch` is not implemented; --raw skips the chat template
  [3]
$ pack tokenize both/gpu --prompt a --raw
  64
$ truncate -s 100 both/gpu/tokenizer.json
$ pack tokenize both/gpu --prompt a
  error: tokenizer.json:7:12: expected a value, found the end of the file
  [1]
$ mv both/gpu/tokenizer.json both/gpu/tokenizer.model
$ pack tokenize both/gpu --prompt a
  error: tokenizer.model: only the `tokenizer.json` format is implemented
  [3]
$ rm both/gpu/tokenizer.model
$ pack tokenize both/gpu --prompt a
  error: both/gpu has no `tokenizer.json`
  [1]

A speech pack builds its prompt with its own text assembly, as it does in a run.

$ mkdir speech; cp "$ROOT/testdata/example/tokenizer.json" speech
> cat >speech/inference_metadata.yaml <<'END'
> pipeline:
>   workflow:
>     components:
>       words:
>         implementation:
>           {kind: adapter, abi: onnx-genai.text-assembly, version: '1', artifact: words.json}
> END
> echo '{"max_output_units": 8, "segments":
>   [{"literal": "#"}, {"field": "instructions"}, {"field": "input"}]}' >speech/words.json
$ pack tokenize speech --prompt 123 --instructions 1
  2,16,16,17,18
