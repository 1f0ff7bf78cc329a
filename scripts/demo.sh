#!/usr/bin/env bash
# usage: demo.sh PACK_BINARY
#
# Lists, validates and runs the example pack, showing each command.
set -euo pipefail

pack=$1

show() {
    local word shown=$pack
    for word; do
        [[ $word == *' '* ]] && word="'$word'"
        shown+=" $word"
    done
    printf '\n$ %s\n' "$shown"
    "$pack" "$@"
}

show components testdata/example
show validate testdata/example
show run testdata/example --prompt 'What is a pack?'
show run testdata/example --prompt 'What is a pack?' --adapter pirate
