#!/usr/bin/env bash
# usage: make-deb.sh STAGE NAME VERSION OUTPUT_DIRECTORY -lLIBRARY...
#
# Packages a staged installation. It depends on the packages that own the given libraries.
set -euo pipefail

stage=$1 name=$2 version=$3 output=$4
shift 4
architecture=$(dpkg --print-architecture)

owners() {
    local flag file
    echo libc6
    for flag; do
        [[ $flag == -l* ]] || continue
        file=$(realpath "$(${CC:-cc} -print-file-name="lib${flag#-l}.so")")
        [[ $file != *.so.* ]] || dpkg -S "*/${file##*/}" | sed 's/[:,].*//;q'
    done
}

install -D -m 644 LICENSE "$stage/usr/share/doc/$name/copyright"
find "$stage/usr/share/man" -type f -exec gzip -9n {} +
install -d -m 755 "$stage/DEBIAN"
echo 'activate-noawait ldconfig' >"$stage/DEBIAN/triggers"
cat >"$stage/DEBIAN/control" <<END
Package: $name
Version: $version
Architecture: $architecture
Maintainer: The pack authors
Section: devel
Priority: optional
Installed-Size: $(du -sk "$stage/usr" | cut -f1)
Depends: $(owners "$@" | sort -u | paste -sd, | sed 's/,/, /g')
Description: list, validate and run ONNX generative model packs
 Checks a model's metadata, graphs, weights, adapters and tokenizer against
 each other without loading the weights, and runs the model on ONNX Runtime.
END
dpkg-deb --root-owner-group -Zgzip --build "$stage" "$output/${name}_${version}_$architecture.deb"
