"""Validates the real packs, and holds their greedy ids to those of onnxruntime-genai."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from genai_peer import Generation, Peer, runtime_library

PROMPTS = [
    "What is the capital of France?",
    "Explain in one sentence why the sky is blue.",
    "Write a haiku about rain.",
    "List three uses for a paper clip.",
    "What is 12 + 30?",
    "Translate “good morning” into Spanish.",
    "Write a Python function that reverses a string.",
    "Who wrote Pride and Prejudice?",
    "Suggest a name for a café near the sea.",
    "How do bees make honey?",
]
MAX_TOKENS = 32
THREADS = 2
# Each pack, and the one that onnxruntime-genai runs in its place.
ORACLES = {"fp32": "fp32", "int4": "int4", "workflow": "fp32"}


def generate(program: Path, pack: Path) -> list[dict[str, Any]]:
    """On the oracle's own library: builds differ in rounding, which can flip a near tie."""
    command = [str(program), "run", str(pack), "--json", "--max-tokens", str(MAX_TOKENS)]
    command += ["--threads", str(THREADS), "--ort-lib", str(runtime_library())]
    for prompt in PROMPTS:
        command += ["--prompt", prompt]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"{pack} does not run:\n{result.stdout}{result.stderr}")
    generations: list[dict[str, Any]] = json.loads(result.stdout)["generations"]
    return generations


def count_faults(program: Path, pack: Path, expected: list[Generation]) -> int:
    validation = subprocess.run([program, "validate", "--strict", pack], check=False)
    agreed = 0
    for prompt, ours, theirs in zip(PROMPTS, generate(program, pack), expected, strict=True):
        if (ours["prompt_tokens"], ours["tokens"]) == (theirs.prompt_tokens, theirs.tokens):
            agreed += 1
        else:
            print(f"{pack.name}: {prompt!r}\n  pack: {ours}\n  onnxruntime-genai: {theirs}")
    print(f"{pack.name}: the same ids on {agreed} of {len(PROMPTS)} prompts", flush=True)
    return (validation.returncode != 0) + len(PROMPTS) - agreed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("packs", type=Path)
    options = parser.parse_args()
    expected = {}
    for name in sorted(set(ORACLES.values())):
        peer = Peer(options.packs / name, THREADS)
        expected[name] = [peer.generate(prompt, MAX_TOKENS) for prompt in PROMPTS]
    faults = sum(
        count_faults(options.program, options.packs / name, expected[oracle])
        for name, oracle in ORACLES.items()
    )
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
