#!/usr/bin/env bash
# usage: find-ort.sh dlopen|link|no [SANITIZER_FLAG...]
#
# Finds ONNX Runtime, fetching it into .deps/ if the machine has none and ORT_FETCH is not `no`.
# Prints the linker's flags, then lines of config.h.
set -euo pipefail

mode=$1
root=$(cd "$(dirname "$0")/.." && pwd)
pkg_config=${PKG_CONFIG:-pkg-config}

fail() {
    echo "$*" >&2
    exit 1
}

# Sets $library to the shared library under the given folders.
find_library() {
    local base
    for base; do
        for library in "$base"/libonnxruntime.so{.1,,.1.*}; do
            [[ -f $library ]] && return 0
        done
    done
    return 1
}

find_packaged() {
    "$pkg_config" --exists libonnxruntime 2>/dev/null &&
        find_library "$("$pkg_config" --variable=libdir libonnxruntime)"
}

case $mode in
no)
    printf '\n#define PACK_ORT_ABSENT 1\n'
    exit 0
    ;;
dlopen | link) ;;
*) fail "ORT must be dlopen, link or no, not '$mode'" ;;
esac

if [[ -n ${ORT_HOME:-} ]]; then
    home=$(realpath -m "$ORT_HOME")
    find_library "$home"{/lib,/lib64,/capi,} "$home"/lib/python*/site-packages/onnxruntime/capi ||
        fail "ORT_HOME=$ORT_HOME has no libonnxruntime.so"
elif find_packaged; then
    :
elif [[ ${ORT_FETCH:-} != no ]]; then
    home=$("$root/scripts/fetch-ort.sh" "${ORT_DEPS:-$root/.deps}")
    find_library "$home/lib" || fail "$home does not hold ONNX Runtime"
elif [[ $mode == link ]]; then
    fail "ORT=link needs ONNX Runtime: set ORT_HOME"
else
    echo
    exit 0
fi

# An old-style run path also picks the libstdc++ of libraries loaded before ONNX Runtime, such as a
# sanitizer's. The system's may be too old for it.
run_path="-Wl,--disable-new-dtags,-rpath,\$ORIGIN/../lib/pack:${library%/*}"
if [[ $mode == link ]]; then
    [[ -f ${library%/*}/libonnxruntime.so.1 ]] ||
        fail "ORT=link needs libonnxruntime.so.1, the name by which $library is loaded"
    echo "$library $run_path"
    echo '#define PACK_ORT_LINKED 1'
else
    echo "${2:+$run_path}"
fi
echo "#define PACK_ORT_LIBRARY \"$library\""
