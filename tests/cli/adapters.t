A PEFT folder that no metadata declares is applied by the name that `components` lists.

$ cp -r $EXAMPLE bare && rm -r bare/inference_metadata.yaml bare/policies
$ pack components bare --json | jq -c '[.[] | select(.role == "adapter") | .name]'
$ ask() { pack run bare --prompt 'What is a pack?' "$@" 2>&1 | grep -v 'went unused'; }
$ ask
$ ask --adapter pirate
$ ask --adapter pirate:0 --adapter brief

Factors for a module that the model lacks are refused, not dropped.

$ LC_ALL=C sed -i 's/layers.1.mlp.up_proj/layers.7.mlp.up_proj/g' bare/adapters/pirate/adapter_model.safetensors
$ ask --adapter pirate
$ ask --adapter brief
