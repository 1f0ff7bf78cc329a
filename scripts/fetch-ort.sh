#!/usr/bin/env bash
# usage: fetch-ort.sh DIRECTORY
#
# Fetches ONNX Runtime into a new directory: from conda-forge if a conda client is installed, else
# as Microsoft's release archive. ORT_ARCHIVE names a local copy or a mirror of that archive, and
# ORT_ARCHIVE_SHA256 the digest of a different one.
set -euo pipefail

version=1.24.2
release=https://github.com/microsoft/onnxruntime/releases/download/v$version
digest=${ORT_ARCHIVE_SHA256:-43725474ba5663642e17684717946693850e2005efbd724ac72da278fead25e6}

target=$(realpath -m "$1")
mkdir -p "${target%/*}"
work=$(mktemp -d "$target.XXXXXX")
trap 'rm -rf "$work"' EXIT

from_conda() {
    local client
    for client in micromamba mamba conda; do
        command -v "$client" >/dev/null || continue
        echo "Fetching ONNX Runtime $version from conda-forge into $target"
        "$client" create --quiet --yes --prefix "$work/ort" --override-channels \
            --channel conda-forge "onnxruntime-cpp=$version=*cpu" >/dev/null && return
        rm -rf "$work/ort"
    done
    return 1
}

from_archive() {
    local source=${ORT_ARCHIVE:-$release/onnxruntime-linux-x64-$version.tgz}
    local archive=$source
    [[ -n ${ORT_ARCHIVE:-} || $(uname -sm) == 'Linux x86_64' ]] || return 1
    echo "Fetching ONNX Runtime from $source into $target"
    if [[ ! -f $source ]]; then
        archive=$work/archive.tgz
        curl --fail --location --silent --show-error --retry 2 --output "$archive" "$source" || return
    fi
    if [[ $(sha256sum <"$archive") != "$digest  -" ]]; then
        echo "$source does not have the SHA-256 digest $digest" >&2
        return 1
    fi
    mkdir "$work/ort" && tar -xzf "$archive" -C "$work/ort" --strip-components=1 --no-same-owner
}

if ! { [[ -z ${ORT_ARCHIVE:-} ]] && from_conda; } && ! from_archive; then
    echo "Cannot fetch ONNX Runtime. Set ORT_HOME to an installation of it, or build everything" >&2
    echo "but 'pack run' with: make ORT=no" >&2
    exit 1
fi
mv -T "$work/ort" "$target"
