#!/usr/bin/env bash
# usage: setup.sh GROUP...
#
# Installs the Debian packages of each group (build, test, lint, python, fuzz) that are missing.
set -euo pipefail

declare -A groups=(
    [build]='gcc libc6-dev binutils make pkgconf protobuf-c-compiler libprotobuf-c-dev libyaml-dev
        libjansson-dev libarchive-dev libpcre2-dev libutf8proc-dev nettle-dev libpng-dev zlib1g-dev
        libturbojpeg0-dev libsndfile1-dev libcurl4-openssl-dev ca-certificates python3-pip'
    [test]='check cmake jq libxml2-utils locales mandoc patch xz-utils zip zstd'
    [lint]='clang-format clang-tidy git python3-venv shellcheck'
    [python]='git python3-venv'
    [fuzz]='clang libclang-rt-dev'
)

wanted=()
for group; do
    read -r -d '' -a packages <<<"${groups[$group]}" || true
    wanted+=("${packages[@]}")
done

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. The build needs the equivalents of:"
    echo "  ${wanted[*]}"
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *ii* ]] ||
        missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=()
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing, and there is no sudo. As root, run:" >&2
        echo "  apt-get install ${missing[*]}" >&2
        exit 1
    fi
    as_root=(sudo)
fi
echo "Installing${as_root[*]:+ with sudo}: ${missing[*]}"
"${as_root[@]}" apt-get -qq update
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install -y --no-install-recommends "${missing[@]}"
