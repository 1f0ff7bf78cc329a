#!/usr/bin/env bash
# usage: bundle.sh STAGE
#
# Copies every library that the staged command and libpack.so need, but the C library, into
# STAGE/libexec/onnx-pack, and their licences into STAGE/licenses. The libraries are Debian's.
set -euo pipefail

stage=$1 root=$(dirname "$0")/..
home=$stage/libexec/onnx-pack licenses=$stage/licenses
cc=${CC:-cc}
c_library='^(ld-linux.*|lib(c|m|mvec|dl|pthread|rt|resolv|util)\.so.*)$'

# Debian's copyright files leave the text of the common licences to a shared folder.
add_licence() {
    local package
    package=$(dpkg -S "*/${1##*/}" | sed -n '1s/[:,].*//p')
    [[ ! -f $licenses/$package/copyright ]] || return 0
    install -D -m 644 "/usr/share/doc/$package/copyright" "$licenses/$package/copyright"
    { grep -oP 'common-licenses/\K[\w.+-]*\w' "$licenses/$package/copyright" || true; } | sort -u |
        while read -r name; do
            [[ ! -f /usr/share/common-licenses/$name ]] ||
                install -D -m 644 "/usr/share/common-licenses/$name" "$licenses/common-licenses/$name"
        done
    dpkg-query -W -f '${Package}: apt-get source ${source:Package}=${source:Version}\n' "$package" \
        >>"$licenses/SOURCES"
}

# The copy has a name of its own inside, so that it never stands in for the system's library when a
# Python process loads that later.
add_library() {
    local file
    file=$(realpath -e "$($cc -print-file-name="$1")")
    install -m 644 "$file" "$home/$2"
    add_licence "$file"
    adopt "$home/$2"
}

adopt() {
    local file=$1 name edits=()
    for name in $(patchelf --print-needed "$file"); do
        [[ ! $name =~ $c_library ]] || continue
        edits+=(--replace-needed "$name" "pack-$name")
        [[ -f $home/pack-$name ]] || add_library "$name" "pack-$name"
    done
    ((${#edits[@]} == 0)) || patchelf "${edits[@]}" "$file"
    [[ $file != "$home"/* ]] || patchelf --set-soname "pack-$(basename "${file/\/pack-//}")" "$file"
    patchelf --set-rpath "\$ORIGIN${2:-}" "$file"
}

# Debian's shared libarchive brings 36 MB of XML and Unicode libraries for formats that are never
# read, so this one is linked from the functions that are called.
add_libarchive() {
    local wanted archive
    archive=$(realpath -e "$($cc -print-file-name=libarchive.a)")
    mapfile -t wanted < <(grep -rohP 'X\(\Karchive_\w+' "$root/lib" | sed 's/^/-Wl,-u,/')
    $cc -shared -s -o "$home/$1" "${wanted[@]}" "$archive" -Wl,--no-undefined,--as-needed \
        -l:libz.so.1 -l:libbz2.so.1 -l:liblzma.so.5 -l:libzstd.so.1 -l:liblz4.so.1 -lnettle
    add_licence "$archive"
    adopt "$home/$1"
}

mkdir -p "$licenses"
echo 'The bundled libraries come from these Debian packages, whose source these commands fetch.' \
    >"$licenses/SOURCES"
mapfile -t loaded < <(grep -rohP 'pack_dynlib_load\("\K[^"]+' "$root/lib" | sort -u)
for name in "${loaded[@]}"; do
    if [[ $name == libarchive.* ]]; then
        add_libarchive "$name"
    else
        add_library "$name" "$name"
    fi
done
adopt "$home/libpack.so"
adopt "$stage/bin/pack" /../libexec/onnx-pack
