#!/usr/bin/env bash
# Prints the table of docs/limits.md from the PACK_MAX_ definitions and their comments.
set -euo pipefail
cd "$(dirname "$0")/.."

export LC_ALL=C PACK_KIB=1024 PACK_MIB=$((1 << 20)) PACK_GIB=$((1 << 30))

# A number of bytes in the largest unit that divides it; any other number in groups of three.
readable() {
    local value=$1 what=$2 unit=0 units=('' ' KiB' ' MiB' ' GiB')
    while [[ $what == bytes* ]] && ((value % 1024 == 0 && unit < 3)); do
        value=$((value / 1024))
        unit=$((unit + 1))
    done
    sed -e ':group' -e 's/\B[0-9]\{3\}\>/,&/;tgroup' <<<"$value${units[unit]}"
}

rows() {
    local area=$1 expression what
    shift
    { grep -rls '^#define PACK_MAX_' "${@/#/lib/}" || true; } | sort | xargs cat |
        sed -e ':join' -e '/\\$/{N;s/ *\\\n */ /;bjoin}' |
        sed -n 's|^#define PACK_MAX_[A-Z0-9_]* \(.*[^ ]\) */\* \(.*\) \*/$|\1\t\2|p' |
        while IFS=$'\t' read -r expression what; do
            echo "| $area | $what | $(readable $((${expression//u/})) "$what") |"
        done
}

printf '| Area | What | At most |\n|---|---|---:|\n'
rows Files store
rows Documents doc format/genai format/sums format/hf format/processor runtime discover check edit
rows Workflows format/metadata program lower
rows Graphs format/onnx infer
rows Weights format/weights
rows Text text
rows Runs media run
rows Reports diag inspect render api
