#!/usr/bin/env bash
# Holds the samples of the newest formats to what their own readers say of them.
# Usage: newest.sh PACK_BINARY CORPUS_DIR
set -euo pipefail
# shellcheck source=tests/support/tally.sh
source "$(dirname "$0")/../support/tally.sh"

pack=$1
samples=$2/newest

# The rules of the errors and warnings.
findings() {
    { "$pack" validate --json "$@" || true; } |
        jq -r '[.packs[0].diagnostics[] | select(.severity != "note") | .rule] | join(" ")'
}

tokens() {
    { "$pack" run --json --tokens 4,5 --max-tokens 4 "$@" || true; } | jq -c '.generations[0].tokens'
}

for path in "$samples"/later/* "$samples"/dev6/canonical_speculation/* "$samples"/dev6/tiny-deepseek-v4-csa; do
    compare "${path#"$samples"/}" '' "$(findings --metadata-only "$path")"
done
compare mobius-0.1.0 doc-mobius "$(findings --metadata-only "$samples"/mobius-0.1.0/*.yaml)"
compare dev6/dflash-admission speculative-unknown-name "$(findings "$samples"/dev6/dflash-admission)"

# Each of these holds the graph of packs/tiny-llm.
reference=$(tokens "$2/packs/tiny-llm")
for path in "$samples"/derived/tiny-canonical-decoder "$samples"/ort-1.32/*.ortpackage; do
    compare "${path#"$samples"/}" '' "$(findings --deep "$path")"
    compare "${path#"$samples"/} runs" "${reference/null/tokens}" "$(tokens --provider cpu "$path")"
done

finish newest
