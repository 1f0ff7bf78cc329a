#!/usr/bin/env bash
# usage: install.sh
#
# Installs from a clone, from the source archive and from the Debian package, deletes every source
# tree along with its ONNX Runtime, and tries what was installed. It tests the last commit.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset MAKEFLAGS MAKELEVEL ORT_DEPS ORT_HOME PACK_ORT_LIB LD_LIBRARY_PATH
export CFLAGS=-O0

# shellcheck source=tests/checks.sh
source "$root/tests/checks.sh"

fails() { ! "$@"; }
answers() { [[ $("$1" run "$2" --prompt 'What is a pack?' --adapter brief) == 'A model in a folder.' ]]; }
declared() { grep -ozP 'PACK_API [^;(]*\b\Kpack_\w+(?=\()' "$root/lib/pack.h" | tr '\0' '\n' | sort; }
exports_only_api() { nm -g --defined-only "$@" | awk 'NF == 3 {print $3}' | sort | diff - <(declared); }
chats() { [[ $("$1" "$root/testdata/example" 'What is a pack?') == 'A pack is a folder'* ]]; }
lists() { [[ $("$1" "$root/testdata/example") == 'model text complete'* ]]; }
skips_running() { [[ $("$1" --selftest) == *'skipped: '* ]]; }
is_empty() { [[ -z $(find "$1" ! -type d) ]]; }

# A wheel of the right name and other contents.
mkdir -p "$work/forged/onnxruntime-1.32.0.dist-info"
printf 'Metadata-Version: 2.1\nName: onnxruntime\nVersion: 1.32.0\n' \
    >"$work/forged/onnxruntime-1.32.0.dist-info/METADATA"
echo 'Wheel-Version: 1.0' >"$work/forged/onnxruntime-1.32.0.dist-info/WHEEL"
(cd "$work/forged" && zip -qr onnxruntime-1.32.0-py3-none-any.whl ./*-info)
check 'a wheel with another digest is refused' grep -q SHA-256 \
    <(PIP_NO_INDEX=1 PIP_FIND_LINKS=$work/forged "$root/scripts/fetch-ort.sh" "$work/refused" 2>&1)

cd "$work"
git clone -q "file://$root" clone
check 'install from a clone' make -C clone install PREFIX="$work/cloned"
check 'packages build' make -C clone dist deb
check 'the Debian package unpacks' dpkg-deb -x clone/build/pack_*.deb debian
check 'staged install' make -C clone install DESTDIR="$work/stage" PROGRAM_NAME=modelpack
check 'the command is renamed' grep -q modelpack <(stage/usr/local/bin/modelpack --help)
check 'its manual is renamed' test -f stage/usr/local/share/man/man1/modelpack-run.1
check 'uninstall' make -C clone uninstall DESTDIR="$work/stage" PROGRAM_NAME=modelpack
check 'uninstall leaves nothing' is_empty stage
check 'ORT=no builds' make -C clone ORT=no
check 'ORT=no skips running' skips_running clone/build/pack
check 'ORT=link installs' make -C clone install ORT=link PREFIX="$work/linked"
tar -xzf clone/build/pack-*.tar.gz
check 'install from the source archive' make -C pack-*/ install PREFIX="$work/unpacked"
rm -rf clone pack-*/

tar -C "$root/testdata" -czf example.tar.gz example
for prefix in cloned unpacked linked debian/usr; do
    check "$prefix runs a directory" answers "$prefix/bin/pack" "$root/testdata/example"
    check "$prefix runs an archive" answers "$prefix/bin/pack" example.tar.gz
done
for file in share/pack/schemas/target.schema.json share/man/man1/pack.1 share/zsh/site-functions/_pack \
    share/bash-completion/completions/pack share/fish/vendor_completions.d/pack.fish; do
    check "$file is installed" test -s "cloned/$file"
done
check 'the shared library exports only pack.h' exports_only_api -D cloned/lib/libpack.so
check 'the static library exports only pack.h' exports_only_api cloned/lib/libpack.a

export PKG_CONFIG_PATH=$work/cloned/lib/pkgconfig
read -r -a shared < <(pkg-config --cflags --libs libpack)
read -r -a static < <(pkg-config --cflags --libs --static libpack | sed 's/-lpack\b/-l:libpack.a/')
check 'a program builds through pkg-config' cc -o shared "$root/tests/install/list.c" "${shared[@]}"
check 'and lists a pack' lists ./shared
check 'a program builds on the static library' cc -o static "$root/tests/install/list.c" "${static[@]}"
check 'and lists a pack' lists ./static
check 'the example builds through CMake' cmake -S "$root/examples" -B examples -DCMAKE_PREFIX_PATH="$work/cloned"
check 'and links' cmake --build examples
check 'and validates and runs a pack' chats examples/chat
check 'libpack(3) is installed' test -s cloned/share/man/man3/libpack.3
check "the package has ONNX Runtime's licence" grep -q Microsoft debian/usr/share/doc/pack/copyright
check 'and its notices' test -s debian/usr/share/doc/pack/ThirdPartyNotices.txt
echo "install: $passed passed, 0 failed"
