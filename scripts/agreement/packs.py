"""Holds `pack validate` against ONNX Runtime GenAI, on packs that are one edit away from sound."""

from __future__ import annotations

import argparse
import json
import os
import random
import sys
import tempfile
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np  # noqa: E402
import onnxruntime_genai as genai  # noqa: E402

from decoders import write_packs  # noqa: E402
from edits import CONFIG, KINDS, Draft  # noqa: E402
from judge import Score, ask_pack, ask_runtime  # noqa: E402

STEPS = 2


def serve(folder: Path) -> list[bytes]:
    """The last logits after a prompt of one token, of several, and one that fills the context."""
    model = genai.Model(str(folder))
    context = json.loads((folder / CONFIG).read_text())["model"]["context_length"]
    results = []
    for length in (1, 7, context - STEPS):
        parameters = genai.GeneratorParams(model)
        parameters.set_search_options(random_seed=0)
        if length > 7:
            parameters.set_search_options(max_length=context)
        generator = genai.Generator(model, parameters)
        generator.append_tokens(np.arange(length) % 13 + 3)
        for _ in range(STEPS):
            if not generator.is_done():
                generator.generate_next_token()
        results.append(generator.get_output("logits").tobytes())
    return results


def try_edits(binary: Path, base: Path, count: int, draw: random.Random, score: Score) -> None:
    expected = ask_runtime(serve, base)
    if fault := expected.failure or ask_pack(binary, base):
        sys.exit(f"{base} is not sound: {fault}")
    for kind in KINDS:
        available = range(len(list(kind(Draft.read(base)))))
        for index in draw.sample(available, min(count, len(available))):
            description, apply = list(kind(draft := Draft.read(base)))[index]
            apply()
            with tempfile.TemporaryDirectory() as scratch:
                draft.write(folder := Path(scratch, base.name))
                answer, errors = ask_runtime(serve, folder), ask_pack(binary, folder)
            score.add(f"{base.name}, {description}", answer, errors, answer == expected)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("bases", nargs="*", type=Path, help="small sound packs; else two are made")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=60, help="edits of each kind, for each pack")
    arguments = parser.parse_args()
    score, draw = Score(), random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as scratch:
        for base in arguments.bases or write_packs(Path(scratch)):
            try_edits(arguments.binary, base, arguments.count, draw, score)
    return 0 if score.report() else 1


if __name__ == "__main__":
    sys.exit(main())
