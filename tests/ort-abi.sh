#!/usr/bin/env bash
# usage: ort-abi.sh HEADER
#
# Holds the declarations in lib/run/ort/ against ONNX Runtime's own `onnxruntime_c_api.h`, of any
# release from 1.12: each function's position and type, and each constant's value.
set -euo pipefail

folder=$(dirname "$0")/../lib/run/ort
{
    cat <<'SOURCE'
#include <stddef.h>
#define FUNCTION(position, result, name, ...)                                            \
    _Static_assert(offsetof(OrtApi, name) == position * sizeof(void *), "place of " #name); \
    _Static_assert(_Generic(((OrtApi *)0)->name, result (*)(__VA_ARGS__): 1, default: 0),   \
                   "type of " #name);
#include "functions.def"
SOURCE
    sed -nE 's/^ +(\w+) = ([0-9]+),$/_Static_assert(\1 == \2, "value of \1");/p' "$folder/abi.h"
} | "${CC:-cc}" -std=gnu11 -fsyntax-only -include "${1:?name the header}" -I "$folder" -xc -
echo "ort-abi: $(grep -c '^FUNCTION' "$folder/functions.def") functions agree with $1"
