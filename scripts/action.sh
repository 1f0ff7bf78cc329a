#!/usr/bin/env bash
# usage: action.sh install|validate
#
# The steps of action.yml, whose inputs come in the environment.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
home=$RUNNER_TEMP/onnx-pack

install_pack() {
    [[ ! -x $home/bin/pack ]] || return 0
    [[ -n ${PACKAGE:-} ]] || "$root/scripts/setup.sh" build python
    python3 -m venv "$home"
    "$home/bin/pip" install --quiet --disable-pip-version-check "${PACKAGE:-$root}"
    # Later steps get the command alone, and keep their own Python.
    mkdir -p "$home/command"
    ln -sf "$home/bin/pack" "$home/command/pack"
    echo "$home/command" >>"$GITHUB_PATH"
}

validate() {
    local packs options IFS=$'\n'
    # shellcheck disable=SC2206 # lines are split, and patterns expanded, on purpose
    packs=(${PACKS:-.})
    IFS=$' \t\n' read -r -d '' -a options <<<"${ARGS:-}" || true
    if [[ -n ${SARIF:-} ]]; then
        "$home/bin/pack" validate "${options[@]}" --format sarif -- "${packs[@]}" >"$SARIF" || true
    fi
    "$home/bin/pack" validate "${options[@]}" --format github -- "${packs[@]}"
}

case $1 in
install) install_pack ;;
validate) validate ;;
esac
