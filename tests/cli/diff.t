A pack that is archived or saved again has no changes.

$ cp -R "$EXAMPLE" old; cp -R old same; tar -czf old.tgz old
$ for file in same/*.json; do jq -S . $file >sorted && mv sorted $file; done
$ sed -i '1i # saved again' same/inference_metadata.yaml
$ pack diff old.tgz same --deep --run | grep -v perplexity
  top-1 agreement     1.000 over 512 positions
  mean KL divergence  0.0000
  greedy text         the same for 15 tokens
  
  old.tgz -> same: no changes

Breaking changes come first, and exit 1.

$ cp -R old new; rm -r new/adapters/brief
$ sed -i '/^    brief:/,$d; s/max_sequence_length: 4096/max_sequence_length: 2048/; s/default: 1.0/default: 0.7/' new/inference_metadata.yaml
$ pack diff old new
  breaking  adapter   brief                                                           removed: rank 8, alpha 16, 8 targets
  breaking  context   context length                                                  4096 -> 2048
            config    adapters/brief/adapter_config.json                              removed: a file
            config    metadata: adapters.artifacts.brief                              removed: ...
            config    metadata: model.max_sequence_length                             4096 -> 2048
            workflow  metadata: pipeline.workflow.inputs.request.temperature.default  1 -> 0.7
            workflow  metadata: pipeline.workflow.inputs.request.top_p.default        1 -> 0.7
  
  old -> new: 7 changes, 2 breaking
  [1]
$ pack diff old new --json >result; "$BUILD/tests/schema-check" output/diff.schema.json <result
$ jq -c '.changes[] | select(.kind == "context")' result
  {"kind":"context","subject":"context length","old":4096,"new":2048,"breaking":true,"count":1}
$ pack diff new old >/dev/null

The vocabulary, the special tokens and the rendered prompt.

$ cp -R old text
$ jq '.chat_template |= "Be brief. " + .' old/tokenizer_config.json >text/tokenizer_config.json
$ jq '.model.vocab |= (.a as $a | .a = .b | .b = $a) | .added_tokens[0].special = false' old/tokenizer.json >text/tokenizer.json
$ pack diff old text
  tokenizer      tokenizer: ids of a sample text  132 tokens -> 132 tokens, changed
  vocabulary     tokenizer: token 64, and 1 more  a -> b
  special-token  tokenizer: <|user|>              removed: 423
  chat-prompt    tokenizer: chat prompt           <|user|>{question}<|assistant|> -> Be brief. <|user|>{question}<|assistant|>
  
  old -> text: 4 changes, none breaking

Zeroed weights show only under --deep and --run.

$ cp -R old ruined; dd if=/dev/zero of=ruined/model.onnx.data bs=1k seek=100 count=140 conv=notrunc status=none
$ pack diff old ruined
  old -> ruined: no changes
$ pack diff old ruined --deep
  tensor  model: model.layers.0.self_attn.q_proj.weight       float32[48, 48], changed
  tensor  model: model.layers.1.self_attn.q_proj.weight       float32[48, 48], all zeros
  tensor  model: model.layers.{0..1}.mlp.down_proj.weight     float32[96, 48], all zeros
  tensor  model: model.layers.{0..1}.mlp.up_proj.weight       float32[48, 96], all zeros
  tensor  model: model.layers.{0..1}.self_attn.k_proj.weight  float32[48, 48], all zeros
  tensor  model: model.layers.{0..1}.self_attn.o_proj.weight  float32[48, 48], all zeros
  tensor  model: model.layers.{0..1}.self_attn.v_proj.weight  float32[48, 48], all zeros
  
  old -> ruined: 7 changes, none breaking
$ pack diff old ruined --run --min-agreement 0.9 --json >result 2>/dev/null; echo $?
  1
$ "$BUILD/tests/schema-check" output/diff.schema.json <result
$ jq -c '.agreement | [.top1 < 0.9, .mean_kl > 0.1, .perplexity[0] != .perplexity[1], .first_difference != null]' result
  [true,true,true,true]
$ pack diff old same --run --prompt 'What is a pack?' --json | jq -c '.agreement | [.positions, .top1, .mean_kl]'
  [5,1,0]

A pack's text stays text in Markdown.

$ jq -n '{"a|b": "`<img src=x>`\n@all [x](y)", plain: 1}' >same/config.json; echo '{}' >old/config.json
$ pack diff old same --format markdown
  ### `old` to `same`: 2 changes, none breaking
  
  | | Kind | Subject | Old | New |
  |---|---|---|---|---|
  | | config | <code>config&#46;json&#58; a&#124;b</code> | *none* | <code>&#96;&#60;img src&#61;x&#62;&#96;&#92;n&#64;all &#91;x&#93;&#40;y&#41;</code> |
  | | config | `config.json: plain` | *none* | `1` |

A broken pack is compared as far as it goes, and not run.

$ truncate -s 100 ruined/model.onnx.data; cp old/config.json ruined
$ pack diff old ruined --run 2>&1 | cut -c1-110
  breaking  component  model  text, onnx -> text, onnx, incomplete
  
  old -> ruined: 1 change, 1 breaking
  warning: ruined has 1 error; `validate` has the details
  error: ruined: the pack has an error: inference_metadata.yaml:159: `model.onnx`: its data file `model.onnx.dat

Wrong calls.

$ pack diff old absent
  error: absent: No such file or directory
  [2]
$ pack diff old new --min-agreement 0.5 --json
  error: a request or --min-agreement needs --run
  {
    "schema": "pack.diff/1",
    "error": "a request or --min-agreement needs --run"
  }
  [2]
$ mkdir empty; pack diff empty old
  error: empty has no components to compare
  [1]
