#!/usr/bin/env bash
# usage: wheel.sh WHEEL
#
# Installs the wheel outside the checkout, and tries the command, the module, the pre-commit hook
# and the steps of the GitHub Action.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
wheel=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PACK_ORT_LIB LD_LIBRARY_PATH PYTHONPATH
export PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1 EXAMPLE=$root/testdata/example
# shellcheck source=tests/checks.sh
source "$root/tests/checks.sh"

# says STATUS TEXT COMMAND...
says() {
    local output status=0
    output=$("${@:3}" 2>&1) || status=$?
    echo "$output"
    [[ $status == "$1" && $output == *"$2"* ]]
}

# A root with the wheel's files and the C library, and nothing else. Without /proc, the loader must
# be told where the command lies.
make_bare_root() {
    mkdir -p bare/bin bare/tmp
    cp venv/bin/pack bare/bin
    cp -R venv/libexec bare
    ldd bare/bin/pack bare/libexec/*/* | grep -oP '(=> |^\s+)\K/\S+' | grep -v "^$work" | sort -u >outside
    ! grep -vE '/(ld-linux.*|lib(c|m|mvec|dl|pthread|rt|resolv|util)\.so.*)$' outside &&
        xargs cp -L --parents -t bare <outside
}

in_bare_root() {
    local enter=(chroot bare)
    ((EUID == 0)) || enter=(unshare --map-root-user chroot bare)
    LD_ORIGIN_PATH=/bin "${enter[@]}" "$@"
}

has_every_licence() {
    local licenses=(venv/lib/python*/site-packages/onnx_pack-*.dist-info/licenses) file package
    for file in venv/libexec/onnx-pack/*.so.*; do
        file=${file##*/}
        package=$(dpkg -S "*/${file#pack-}" | sed -n '1s/[:,].*//p')
        test -s "${licenses[0]}/bundled/${package/libarchive13*/libarchive-dev}/copyright" || return
    done
    test -s "${licenses[0]}/LICENSE" -a -s "${licenses[0]}/bundled/common-licenses/LGPL-2.1"
}

action() {
    RUNNER_TEMP=$work/runner GITHUB_PATH=$work/path PACKAGE=$wheel "$root/scripts/action.sh" "$1"
}

cd "$work"
python3 -m venv venv
check 'the wheel installs' venv/bin/pip install --no-index "$wheel"
check 'the command is native' grep -qa '^.ELF' venv/bin/pack
check 'it carries its licences' has_every_licence
check 'run asks for the extra' says 2 'onnx-pack[run]' venv/bin/pack run "$EXAMPLE" --prompt Hello

check 'it needs only the C library' make_bare_root
for suffix in tar.gz tar.xz tar.zst; do
    tar -C "$EXAMPLE/.." -caf "bare/example.$suffix" example
    check "a bare root validates a $suffix" in_bare_root /bin/pack validate --deep "/example.$suffix"
done
check 'a bare root passes the self-test' in_bare_root /bin/pack --selftest

check 'the extra installs' venv/bin/pip install "${wheel}[run]"
check 'the command runs a pack' says 0 'A model in a folder.' \
    venv/bin/pack run "$EXAMPLE" --prompt 'What is a pack?' --adapter brief
PATH=$work/venv/bin:$PATH check 'the module passes its tests' \
    venv/bin/python -m unittest discover "$root/python/tests"

mkdir -p runner models
cp -R "$EXAMPLE" models/good
cp -R "$EXAMPLE" 'models/cut short'
truncate -s 100 'models/cut short/model.onnx.data'
check 'the action installs the command' action install
check 'and puts it on the path' "$(cat path)/pack" --version
PACKS=models/good ARGS=--strict check 'the action passes a sound pack' says 0 valid action validate
PACKS='models/*' SARIF=log.sarif check 'the action annotates a broken one' \
    says 1 '::error file=models/cut short/' action validate
check 'and writes SARIF' grep -q graph-external-short log.sarif
echo "wheel: $passed passed, 0 failed"
