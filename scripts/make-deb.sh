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
    [[ ! -d $stage/usr/lib/pack ]] || echo libstdc++6
    for flag; do
        [[ $flag == -l* ]] || continue
        file=$(realpath "$(${CC:-cc} -print-file-name="lib${flag#-l}.so")")
        [[ $file != *.so.* ]] || dpkg -S "*/${file##*/}" | sed 's/[:,].*//;q'
    done
}

# The licence of this project, and those of every library that the package carries.
write_copyright() {
    local carried=$stage/usr/lib/pack
    cat LICENSE
    [[ -d $carried ]] || return 0
    if [[ ! -f $carried/LICENSE ]] || compgen -G "$carried/lib[!o]*" >/dev/null; then
        echo "This ONNX Runtime comes without the licences of its libraries. Build with" \
            "Microsoft's (ORT_HOME unset) or with none (ORT_FETCH=no)." >&2
        exit 1
    fi
    printf '\n\nFiles: usr/lib/pack/* (ONNX Runtime)\n'
    echo 'ThirdPartyNotices.txt, beside this file, covers the code of others that it contains.'
    echo
    cat "$carried/LICENSE"
    mv "$carried/ThirdPartyNotices.txt" "$documents"
}

documents=$stage/usr/share/doc/$name
install -d -m 755 "$documents"
write_copyright >"$documents/copyright"
chmod 644 "$documents/copyright"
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
