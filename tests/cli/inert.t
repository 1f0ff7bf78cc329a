A pack's text stays text: in its folder's name, a component's name, a finding and a quoted line.

$ folder=$'::error::p\n::error::\e[2J]]>"<\xff'
$ name='"x\\n::error::\\e[2J]]>\\"\\u009b<b>\&amp;##[error]\\\\"'
$ cp -r "$EXAMPLE" "$folder"
$ sed -i -e "s/^      sampler:/      $name:/; s/component: sampler/component: $name/" \
>     -e "s/component: stop/component: \"\\\\n::error::[a](b){0}]]>\\\\e[2J\" # ##[error] ]]> \xe2\x80\xae/" \
>     "./$folder/inference_metadata.yaml"
$ touch "./$folder/"$'\n::error::\e[2J\xfe.onnx'

`active` counts lines that hold a control, an override, invalid UTF-8, or a command for a CI log.

$ active() {
>     LC_ALL=C grep -acP '[\x00-\x09\x0b-\x1f\x7f]|\xc2[\x80-\x9f]|\xe2\x80\xae|[\xfe\xff]|^\s*::(?!(error|warning|notice) file=)'"${1:-}" out || :
> }
$ for format in text github junit; do pack validate --format $format -- "$folder" >out 2>&1; active '|##\['; done
  0
  0
  0
$ xmllint --xpath 'count(//failure)' out
  2
$ pack validate --format github -- "$folder" | grep '^::error' | grep -o 'title=[a-z-]*'
  title=graph-unreadable
  title=ssa-unknown-component
$ for format in json sarif; do pack validate --format $format -- "$folder" >out; active '|##\['; jq type out; done
  0
  "object"
  0
  "object"
$ jq -r '.runs[0].results[] | select(.ruleId == "ssa-unknown-component").message.text' out | cut -d'`' -f2
  \n::error::[a] (b){{0}}]]>\x1b[2J
$ pack validate -- "$folder" | grep -A1 -E '^ *[0-9]+ \|.*component:' | sed 's/^ *[0-9]* |//'
           component: "\n::error::[a](b){0}]]>\e[2J" # ##\x5berror] ]]> \u202e
                      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

$ for format in text dot mermaid; do pack inspect --format $format -- "$folder" >out 2>&1; active '|##\['; done
  0
  0
  0
$ grep -F 'x#92;n' out | sed 's/^ *n[0-9]*//'
  ["x#92;n#58;#58;error#58;#58;#92;x1b#91;2J#93;#93;#62;#34;#92;u009b#60;b#62;#38;amp#59;#35;#35;#92;x5berror#93;#92;"]:::step
$ pack inspect --format dot -- "$folder" 2>/dev/null | grep -o 'label="x.*" fill'
  label="x\\n::error::\\x1b[2J]]>\"\\u009b<b>&amp;amp;##\\x5berror]\\" fill
$ pack inspect --json -- "$folder" >out 2>/dev/null; active; jq -a '.components[].name | select(startswith("x"))' out
  0
  "x\n::error::\u001b[2J]]>\"\u009b<b>&amp;##[error]\\"
$ pack inspect -- "$folder" $'\e[2J' >out 2>&1; active
  0
