#!/usr/bin/env bash
# usage: hub-cost.sh BUILD FOLDER...
#
# Serves each folder as a hub repository on loopback, validates it there, and prints what that cost.
# BUILD holds pack and tests/hub-server.
set -euo pipefail

build=$1
shift
log=$(mktemp)
trap 'rm "$log"' EXIT
unset HF_HUB_OFFLINE TRANSFORMERS_OFFLINE
export HF_ENDPOINT HF_HUB_DISABLE_IMPLICIT_TOKEN=1 no_proxy=127.0.0.1

printf '%-24s %12s %12s %7s %9s\n' repository bytes read share requests
for folder; do
    name=$(basename "$folder")
    : >"$log"
    read -r HF_ENDPOINT < <(exec "$build/tests/hub-server" "$(dirname "$folder")" "$log")
    "$build/pack" validate "hf://local-test/$name" >/dev/null || echo "$name: exit $?" >&2
    awk -v name="$name" -v size="$(du -sbL "$folder" | cut -f1)" '{ read += $4 } END {
        printf "%-24s %12.0f %12.0f %6.2f%% %9d\n", name, size, read, 100 * read / size, NR }' "$log"
done
