#!/usr/bin/env bash
# usage: fetch-ort.sh DIRECTORY
#
# Takes ONNX Runtime's library out of Microsoft's wheel, into a folder of DIRECTORY unless it is
# there, and prints that folder. pip downloads the wheel, so its settings, such as PIP_INDEX_URL and
# PIP_FIND_LINKS, apply.
set -euo pipefail

version=1.32.0
declare -A digests=(
    [x86_64]=5a34fc4dfeb5a7b4a74c95dcba1e773d722abda720b474edf1b0c419dc6d163d
    [aarch64]=2303372a85299b6757b0e11e1cbf13e410ddf7e10c37f4b37e99d1c90e7daf7c
)
machine=$(uname -m)
target=$(realpath -m "$1")/onnxruntime-$version

fail() {
    echo "Cannot fetch ONNX Runtime $version: $*." >&2
    echo "Set ORT_HOME to an installation of it, or build without one: make ORT_FETCH=no" >&2
    exit 1
}

# Isolated, since a Python build that calls make hides pip from its own interpreter.
find_python() {
    for python in python3 /usr/bin/python3; do
        "$python" -I -m pip --version >/dev/null 2>&1 && return
    done
    fail "there is no Python with pip"
}

fetch() {
    [[ -n ${digests[$machine]:-} ]] || fail "there is no wheel for $machine"
    find_python
    echo "Fetching ONNX Runtime $version into $target" >&2
    mkdir -p "${target%/*}"
    work=$(mktemp -d "$target.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    # The library is the same for every Python, so the wheel need not suit this one.
    "$python" -I -m pip download --quiet --disable-pip-version-check --no-deps --only-binary=:all: \
        --python-version 3.11 --platform "manylinux_2_28_$machine" --dest "$work" \
        "onnxruntime==$version" >&2 || fail "pip could not download the wheel"
    local wheel=("$work"/*.whl) package=$work/wheel/onnxruntime
    [[ $(sha256sum <"${wheel[0]}") == "${digests[$machine]}  -" ]] ||
        fail "${wheel[0]##*/} does not have the SHA-256 digest ${digests[$machine]}"
    "$python" -I -m zipfile --extract "${wheel[0]}" "$work/wheel"
    install -D "$package/capi/libonnxruntime.so.$version" "$work/ort/lib/libonnxruntime.so.1"
    install "$package/capi/libonnxruntime_providers_shared.so" "$work/ort/lib"
    install -m 644 "$package"/{LICENSE,ThirdPartyNotices.txt} "$work/ort"
    mv -T "$work/ort" "$target"
}

[[ -d $target ]] || fetch
echo "$target"
