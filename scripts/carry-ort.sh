#!/usr/bin/env bash
# usage: carry-ort.sh CONFIG_H DIRECTORY
#
# Copies the ONNX Runtime that the build found, with the libraries that it keeps beside itself, so
# that an installation outlives the source tree. One that the system provides is left where it is.
set -euo pipefail

library=$(sed -n 's/^#define PACK_ORT_LIBRARY "\(.*\)"$/\1/p' "$1")
[[ -n $library && $library != /usr/lib* && $library != /lib* ]] || exit 0
home=${library%/*}

install -D -m 644 "$library" "$2/libonnxruntime.so.1"
for name in $(objdump -p "$library" | awk '$1 == "NEEDED" {print $2}') \
    libonnxruntime_providers_shared.so ../LICENSE ../ThirdPartyNotices.txt; do
    [[ ! -f $home/$name ]] || install -m 644 "$home/$name" "$2/${name##*/}"
done
