"""Holds `pack` to onnxruntime-genai on each pack of a folder.

Where the runtime generates, `validate` must pass and `run` must give the same greedy ids; where it
fails, `validate` must find an error. The runtime's results are kept in `expected.json`.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from genai_peer import Peer, runtime_library

PROMPT = [1, 57, 74, 67, 86, 260, 33, 201]
MAX_TOKENS = 20  # with the prompt, more than a sliding cache of these models holds


def ask_runtime(pack: Path) -> dict[str, Any]:
    try:
        tokens = Peer(pack, threads=1).continue_ids(PROMPT, MAX_TOKENS).tokens
    except RuntimeError as failure:
        return {"error": str(failure)}
    return {"prompt_tokens": PROMPT, "tokens": tokens}


def ask_pack(program: Path, *arguments: str | Path) -> Any:
    result = subprocess.run([program, *arguments, "--json"], capture_output=True, check=False)
    return json.loads(result.stdout)


def disagreement(program: Path, pack: Path, expected: dict[str, Any]) -> str | None:
    findings = ask_pack(program, "validate", pack)["packs"][0]["diagnostics"]
    errors = [finding["message"] for finding in findings if finding["severity"] == "error"]
    if "error" in expected:
        return None if errors else f"is valid, but the runtime says: {expected['error']:.300}"
    if errors:
        return f"runs, but has the error: {errors[0]}"
    options = ["--tokens", ",".join(map(str, PROMPT)), "--max-tokens", str(MAX_TOKENS)]
    result = ask_pack(program, "run", pack, *options, "--ort-lib", runtime_library())
    tokens = result.get("error") or result["generations"][0]["tokens"]
    return None if tokens == expected["tokens"] else f"gives {tokens}, not {expected['tokens']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("packs", type=Path)
    options = parser.parse_args()
    record = options.packs / "expected.json"
    expected = json.loads(record.read_text()) if record.exists() else {}
    packs = sorted(config.parent for config in options.packs.glob("*/genai_config.json"))
    faults = set()
    for pack in packs:
        if pack.name not in expected:
            expected[pack.name] = ask_runtime(pack)
            record.write_text(json.dumps(expected))
        if fault := disagreement(options.program, pack, expected[pack.name]):
            faults.add(pack.name)
            print(f"{pack.name} {fault}", flush=True)
    print(f"tiny models: agreement on {len(packs) - len(faults)} of {len(packs)}")
    sys.exit(1 if faults or not packs else 0)


if __name__ == "__main__":
    main()
