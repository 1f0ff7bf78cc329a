#!/usr/bin/env bash
# Stops the build with a clear message when a pkg-config package or protoc-c is missing.
set -euo pipefail

pkg_config=${PKG_CONFIG:-pkg-config}
missing=()
if ! "$pkg_config" --exists "$@" 2>/dev/null; then
    for package; do
        "$pkg_config" --exists "$package" 2>/dev/null || missing+=("$package")
    done
fi
command -v protoc-c >/dev/null || missing+=(protoc-c)

if ((${#missing[@]})); then
    echo "missing build dependencies: ${missing[*]}" >&2
    echo "On Debian and Ubuntu, 'make setup' installs them." >&2
    exit 1
fi
