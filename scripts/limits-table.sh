#!/usr/bin/env bash
# Prints the table of docs/limits.md from the PACK_MAX_ definitions and their comments.
set -euo pipefail
cd "$(dirname "$0")/.."

export LC_ALL=C PACK_KIB=1024 PACK_MIB=$((1 << 20)) PACK_GIB=$((1 << 30))

printf '| Area | What | At most |\n|---|---|---:|\n'
find lib -name '*.[ch]' | sort | while read -r file; do
    area=${file#lib/}
    sed -e ':join' -e '/\\$/{N;s/ *\\\n */ /;bjoin}' "$file" |
        sed -n 's|^#define PACK_MAX_[A-Z0-9_]* \(.*[^ ]\) */\* \(.*\) \*/$|\1\t\2|p' |
        while IFS=$'\t' read -r expression what; do
            value=$((${expression//u/}))
            if [[ $expression == *IB* || $expression == *'<< 20'* ]]; then
                value="$((value >> 20)) MiB"
            else
                value=$(sed -e ':group' -e 's/\B[0-9]\{3\}\>/,&/;tgroup' <<<"$value")
            fi
            echo "| ${area%%/*} | $what | $value |"
        done
done
