#!/usr/bin/env bash
# usage: find-ort.sh dlopen|link|no [SANITIZER_FLAG...]
#
# Finds ONNX Runtime, fetching it into .deps/ if the machine has none. Prints the compiler's flags,
# then the linker's flags, then lines of config.h.
set -euo pipefail

mode=$1
root=$(cd "$(dirname "$0")/.." && pwd)
fetched=${ORT_DEPS:-$root/.deps}/onnxruntime
pkg_config=${PKG_CONFIG:-pkg-config}

fail() {
    echo "$*" >&2
    exit 1
}

# Sets $include to the folder under the given ones that has the C header.
find_header() {
    local base
    for base; do
        for include in "$base" "$base/onnxruntime" "$base/onnxruntime/core/session"; do
            [[ -f $include/onnxruntime_c_api.h ]] && return 0
        done
    done
    return 1
}

# Sets $library to the shared library under the given folders.
find_library() {
    local base
    for base; do
        for library in "$base/libonnxruntime.so.1" "$base/libonnxruntime.so"; do
            [[ -f $library ]] && return 0
        done
    done
    return 1
}

find_under() {
    find_header "$1/include" && find_library "$1/lib" "$1/lib64"
}

find_packaged() {
    "$pkg_config" --exists libonnxruntime 2>/dev/null &&
        find_header "$("$pkg_config" --variable=includedir libonnxruntime)" &&
        find_library "$("$pkg_config" --variable=libdir libonnxruntime)"
}

case $mode in
no)
    printf '\n\n#define PACK_ORT_ABSENT 1\n'
    exit 0
    ;;
dlopen | link) ;;
*) fail "ORT must be dlopen, link or no, not '$mode'" ;;
esac

if [[ -n ${ORT_HOME:-} ]]; then
    find_under "$(realpath -m "$ORT_HOME")" ||
        fail "ORT_HOME=$ORT_HOME has no include/onnxruntime_c_api.h and lib/libonnxruntime.so"
elif ! find_packaged && ! find_under "$fetched"; then
    "$root/scripts/fetch-ort.sh" "$fetched" >&2
    find_under "$fetched" || fail "$fetched does not hold ONNX Runtime"
fi

echo "-isystem $include"
# An old-style run path also picks the libstdc++ of libraries loaded before ONNX Runtime, such as a
# sanitizer's. The system's may be too old for it.
run_path="-Wl,--disable-new-dtags,-rpath,\$ORIGIN/../lib/pack:${library%/*}"
if [[ $mode == link ]]; then
    echo "$library $run_path"
    echo '#define PACK_ORT_LINKED 1'
else
    echo "${2:+$run_path}"
fi
echo "#define PACK_ORT_LIBRARY \"$library\""
