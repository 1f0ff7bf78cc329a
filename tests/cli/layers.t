A folder of lib/ includes only itself and the folders before it.

$ layers='base diag store doc format text media runtime discover program lower infer check inspect run edit render api'
$ cd "$ROOT/lib"; earlier=
> for folder in *; do
>   [[ -f $folder || " $layers " == *" $folder "* ]] || echo "$folder has no place"
> done
> for folder in $layers; do
>   earlier+="|$folder"
>   grep -rsE '^#include "[a-z]+/' $folder | grep -vE "#include \"(${earlier:1})/"
> done; true

No struct or enum tag of the library is defined twice, but for the backend of a build without one.

$ grep -rhoE --exclude=absent.c '(struct|enum) pack_\w+ \{' . | cut -d' ' -f2 | sort | uniq -d
