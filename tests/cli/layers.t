A folder of lib/ includes only itself and the folders before it.

$ cd "$ROOT/lib"; earlier=
> for folder in base diag store doc onnx weights text discover workflow check run report api; do
>   earlier+="|$folder"
>   grep -rE '^#include "[a-z]+/' $folder | grep -vE "#include \"(${earlier:1})/"
> done; ls -d */ | wc -l
  13
