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

No struct or enum tag of the library is defined twice.

$ grep -rhoE '(struct|enum) pack_\w+ \{' . | cut -d' ' -f2 | sort | uniq -d

A run reads no manifest and no document's tree: the program holds what it needs.

$ grep -rnE 'pack_(node_|genai_|hf_|document_|file_tree)|#include "format/(genai|hf|metadata)/' run; true

The command includes only pack.h and base/, and calls nothing else of the library.

$ grep -rhE '^#include "' ../cmd | cut -d'"' -f2 | sort -u | grep -vE '^(base/|(pack|config)\.h$)' |
>   while read -r header; do [[ -f ../cmd/$header ]] || echo $header; done
$ find ../cmd -name '*.c' | sed "s,^\.\.,$BUILD/obj,; s/c$/o/" | xargs nm -u | grep -oE '\bpack_\w+' |
>   sort -u | while read -r name; do grep -qw $name pack.h base/*.h || echo $name; done

The library names none of the command's flags, and only options that exist.

$ flags=$(grep -rhoP '^\s+\{"\K[a-z-]+(?=", ("[A-Z]|NULL))' ../cmd | sort -u | paste -sd'|')
$ grep -rnE -e "(^|[ \"\`(])--($flags)\b[^-]" .; true
$ grep -rhoP 'PACK_OPTION\(\K\w+' . | sort -u | grep -vxE "name|${flags//-/_}"; true

It never ends the process, prints on its own, or sets the locale.

$ nm -u "$BUILD/libpack.a" | grep -owE '_?_?exit|stdout|stderr|printf|puts|perror|setlocale'; true

Checks read a program, and neither lower, build nor change it.

$ grep -rnP '(?<!const )struct pack_program \*|broken = |pack_lower_|"(lower/workflow/|program/builder)' check; true

Only the port checker reports a port that a manifest names and a graph lacks.

$ grep -rlzP 'pack_report\w*\([^;]*rule_\w+_(port_missing|(unknown|undeclared|unbound)_port)\b' .; true

Nothing looks into the wording of a finding.

$ grep -rnP '(strstr|strchr|pack_streq|pack_starts_with|pack_ends_with)\([^,]*(diag|finding)\)?->message' .; true
