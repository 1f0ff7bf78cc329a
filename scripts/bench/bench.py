#!/usr/bin/env python3
"""Times pack and its peers in turn, and prints ratios of medians. See docs/performance.md."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import genai_peer

Command = Sequence[str | Path]
PEERS = [sys.executable, str(Path(__file__).with_name("peers.py"))]
STORY = "Write a long story about a lighthouse keeper who finds a message in a bottle."
THREADS = str(len(os.sched_getaffinity(0)))


@dataclass(frozen=True)
class Run:
    seconds: float
    mebibytes: float
    output: str

    def value(self, *keys: str) -> Any:
        result = json.loads(self.output)
        for key in keys:
            result = result[key]
        return result


Figure = Callable[[Run], float]


def milliseconds(run: Run) -> float:
    return run.seconds * 1000


def speed(run: Run) -> float:
    return float(run.value("timing", "decode_tokens_per_second"))


def first_token(run: Run) -> float:
    return float(run.value("timing", "first_token_seconds")) * 1000


def memory(run: Run) -> float:
    return run.mebibytes


Pairs = list[tuple[Run, Run]]
UNITS: dict[Figure, str] = {speed: "tok/s", memory: "MiB"}


def report(
    work: str, pairs: Pairs, figure: Figure = milliseconds, peer: Figure | None = None
) -> None:
    ours = median(figure(pair[0]) for pair in pairs)
    theirs = median((peer or figure)(pair[1]) for pair in pairs)
    unit = UNITS.get(figure, "ms")
    print(f"{work:54}{ours:9.1f} {theirs:9.1f} {unit:5} {ours / theirs:6.3f}", flush=True)


def ids(count: int) -> str:
    return ",".join(str(300 + index * 7919 % 40000) for index in range(count))


class Bench:
    def __init__(self, build: Path, packs: Path, int4: Path | None, rounds: int) -> None:
        self.tools, self.pack, self.rounds = build / "bench", build / "pack", rounds
        self.packs, self.full, self.int4 = packs, packs / "full", int4 or packs / "int4"

    def run(self, command: Command) -> Run:
        done = subprocess.run([self.tools / "measure", *command], capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))[:200]} failed:\n{done.stdout}{done.stderr}")
        seconds, kibibytes = done.stderr.split()[-2:]
        return Run(float(seconds), int(kibibytes) / 1024, done.stdout)

    def in_turn(self, ours: Command, theirs: Command, repeats: int = 1) -> Pairs:
        """Short commands take more `repeats` of each round."""
        return [(self.run(ours), self.run(theirs)) for _ in range(self.rounds * repeats)]

    def validate(self) -> None:
        floor: Command = [self.tools / "floor", self.full / "inference_metadata.yaml"]
        full: Command = [self.pack, "validate", self.full]
        report(
            "validate --metadata-only / floor", self.in_turn([*full, "--metadata-only"], floor, 20)
        )
        pairs = self.in_turn(full, floor, 20)
        report("validate / floor", pairs)
        report("  peak memory", pairs, memory)
        for name in ("inline", "layers280"):
            report(
                f"validate, {name} / full",
                self.in_turn([self.pack, "validate", self.packs / name], full, 5),
            )

    def archive(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            archive = f"{scratch}/full.tar.zst"
            self.run(["tar", "--zstd", "-C", self.packs, "-cf", archive, "full"])
            pairs = self.in_turn([self.pack, "validate", archive], ["tar", "-tf", archive])
        report("validate .tar.zst / tar -t", pairs)
        report("  peak memory", pairs, memory)

    def deep(self) -> None:
        files = sorted(path for path in self.full.rglob("*") if path.is_file())
        pairs = self.in_turn([self.pack, "validate", "--deep", self.full], ["sha256sum", *files])
        report("validate --deep / sha256sum", pairs)

    def tokenize(self) -> None:
        ours: Command = [self.pack, "tokenize", self.full, "--raw", "--json", "--prompt", STORY]
        pairs = self.in_turn(ours, [*PEERS, "tokenize", self.full, STORY], 2)
        if pairs[0][0].value("tokens") != pairs[0][1].value("tokens"):
            sys.exit("the two tokenizers disagree")
        report("tokenize / tokenizers", pairs, peer=lambda run: float(run.value("seconds")) * 1000)

    def generation(self, pack: Path, prompt: int, count: int) -> tuple[Command, Command]:
        """By pack and by onnxruntime-genai, on the library of the Python package."""
        request: Command = [
            pack,
            "--tokens",
            ids(prompt),
            "--max-tokens",
            str(count),
            "--threads",
            THREADS,
        ]
        library: Command = ["--ort-lib", genai_peer.runtime_library()]
        ours: Command = [self.pack, "run", *request, *library, "--json", "--ignore-eos"]
        return ours, [sys.executable, genai_peer.__file__, *request]

    def long(self) -> None:
        pairs = self.in_turn(*self.generation(self.int4, 2000, 64))
        report("2,000 prompt tokens, first token / onnxruntime-genai", pairs, first_token)
        report("  peak memory", pairs, memory)
        report("  decoding", pairs, speed)

    def short(self) -> None:
        pairs = self.in_turn(*self.generation(self.int4, 32, 128), 2)
        report("32 prompt tokens and 128 more / onnxruntime-genai", pairs)
        report("  decoding", pairs, speed)

    def adapter(self) -> None:
        base, _ = self.generation(self.packs / "int4", 32, 128)
        report(
            "decoding, rank-16 adapter / none",
            self.in_turn([*base, "--adapter", "noise"], base),
            speed,
        )

    def float16(self) -> None:
        pack = self.packs / "inline"
        pairs = self.in_turn(self.generation(pack, 4, 4)[0], [*PEERS, "session", pack, "4"])
        report("float16, 4 tokens / default session", pairs)
        report("  peak memory", pairs, memory)


def main() -> None:
    groups = ["validate", "archive", "deep", "tokenize", "long", "short", "adapter", "float16"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--packs", type=Path, required=True, help="as packs.py makes them")
    parser.add_argument("--int4", type=Path, help="a GenAI pack to use for the generated one")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="*", choices=groups)
    arguments = parser.parse_args()
    bench = Bench(arguments.build, arguments.packs, arguments.int4, arguments.rounds)
    print(f"{'work / peer':54}{'pack':>9} {'peer':>9} {'':5} {'ratio':>6}")
    for group in arguments.only or groups:
        getattr(bench, group)()


if __name__ == "__main__":
    main()
