A prompt is framed by the chat template, unless --raw.

$ pack tokenize $EXAMPLE --prompt 'What is a pack?'
$ pack tokenize $EXAMPLE --prompt 'What is a pack?' --raw
$ pack tokenize $EXAMPLE --prompt 'a pack' --table
$ pack tokenize $EXAMPLE --prompt '' --raw --json | jq -c .

Ids come back as the text that run prints, so without special tokens.

$ pack tokenize $EXAMPLE --tokens 423,311,277,425
$ pack tokenize $EXAMPLE --tokens '423, 311 277' --special
$ pack tokenize $EXAMPLE --tokens 311,9999

Standard input is taken whole, and may hold any character.

$ printf 'a\0\303\251\n' | pack tokenize $EXAMPLE --prompt - --raw --json >result.json
$ jq -c . result.json
$ $BUILD/tests/schema-check output/tokenize.schema.json <result.json
$ printf 'ab\377' | pack tokenize $EXAMPLE --prompt -
$ truncate -s 5000000 long.txt && pack tokenize $EXAMPLE --prompt - <long.txt

Mistakes in the call exit with 2.

$ pack tokenize $EXAMPLE
$ pack tokenize $EXAMPLE --prompt a --tokens 1
$ pack tokenize $EXAMPLE --tokens 1,,2
$ pack tokenize $EXAMPLE --tokens 1,x --json >failure.json
$ jq -c . failure.json
$ $BUILD/tests/schema-check output/tokenize.schema.json <failure.json

An archive serves as well, and variants need a choice.

$ mkdir both && cp -r $EXAMPLE both/cpu && cp -r $EXAMPLE both/gpu
$ echo 'Q: {{ messages[0].content }}' >both/gpu/chat_template.jinja
$ tar -czf both.tar.gz both
$ pack tokenize both.tar.gz --prompt a
$ pack tokenize both.tar.gz --prompt a --component gpu --json | jq .text

What is not implemented exits with 3, and a fault of the pack with 1.

$ echo '{{ messages | batch(2) }}' >both/gpu/chat_template.jinja
$ pack tokenize both/gpu --prompt a
$ pack tokenize both/gpu --prompt a --raw
$ truncate -s 100 both/gpu/tokenizer.json
$ pack tokenize both/gpu --prompt a
$ mv both/gpu/tokenizer.json both/gpu/tokenizer.model
$ pack tokenize both/gpu --prompt a
$ rm both/gpu/tokenizer.model
$ pack tokenize both/gpu --prompt a
