A PEFT folder that no metadata declares is applied by the name that `components` lists.

$ cp -r $EXAMPLE bare && rm -r bare/inference_metadata.yaml bare/policies
$ pack components bare --json | jq -c '[.[] | select(.role == "adapter") | .name]'
  ["brief","pirate"]
$ ask() { pack run bare --prompt 'What is a pack?' "$@" 2>&1 | grep -v 'went unused'; }
$ ask
  A pack is a folder that holds a model, its weights and its tokenizer.
$ ask --adapter pirate
  Arr, a pack be a chest that holds a model and all its treasure!
$ ask --adapter pirate:0 --adapter brief
  A model in a folder.

Factors for a module that the model lacks are refused, not dropped.

$ LC_ALL=C sed -i 's/layers.1.mlp.up_proj/layers.7.mlp.up_proj/g' bare/adapters/pirate/adapter_model.safetensors
$ ask --adapter pirate
  error: adapter `pirate` cannot be applied: no MatMul, Gemm or MatMulNBits of the model is named after `model.layers.7.mlp.up_proj`
$ ask --adapter brief
  A model in a folder.
