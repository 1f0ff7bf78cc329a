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


def report(work: str, ours: float, theirs: float, unit: str, target: float) -> None:
    """A speed must reach its target ratio; anything else must stay within it."""
    ratio = ours / theirs
    bound, met = (">=", ratio >= target) if unit == "tok/s" else ("<=", ratio <= target)
    figures = f"{ours:9.1f} {theirs:9.1f} {unit:5} {ratio:7.3f} {bound} {target:<4}"
    print(f"{work:52}{figures} {'met' if met else 'MISSED'}", flush=True)


class Bench:
    def __init__(self, build: Path, packs: Path, real: Path) -> None:
        self.tools, self.pack = build / "bench", build / "pack"
        self.packs, self.full, self.real = packs, packs / "full", real

    def run(self, command: Command) -> Run:
        done = subprocess.run([self.tools / "measure", *command], capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
        seconds, kibibytes = done.stderr.split()[-2:]
        return Run(float(seconds), int(kibibytes) / 1024, done.stdout)

    def compare(
        self,
        work: str,
        commands: tuple[Command, Command],
        rounds: int,
        target: float,
        figures: tuple[Figure, Figure] = (milliseconds, milliseconds),
    ) -> list[tuple[Run, Run]]:
        runs = [(self.run(commands[0]), self.run(commands[1])) for _ in range(rounds)]
        ours, theirs = (median(figures[side](pair[side]) for pair in runs) for side in (0, 1))
        report(work, ours, theirs, "tok/s" if figures[0] is speed else "ms", target)
        return runs

    def memory(self, runs: list[tuple[Run, Run]], limit: float | None, target: float = 1) -> None:
        ours, theirs = (max(pair[side].mebibytes for pair in runs) for side in (0, 1))
        against = "the limit" if limit else "the peer's"
        report(f"  peak memory, against {against}", ours, limit or theirs, "MiB", target)

    def validate(self) -> None:
        floor: Command = [self.tools / "floor", self.full / "inference_metadata.yaml"]
        full: Command = [self.pack, "validate", self.full]
        inline: Command = [self.pack, "validate", self.packs / "inline"]
        tall: Command = [self.pack, "validate", self.packs / "layers280"]
        self.compare(
            "validate --metadata-only / floor", ([*full, "--metadata-only"], floor), 501, 2
        )
        self.memory(self.compare("validate / floor", (full, floor), 501, 6), 32)
        self.memory(self.compare("validate, inline weights / full", (inline, full), 501, 1.2), 32)
        self.compare("validate, 280 layers / full", (tall, full), 101, 10)

    def archive(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            archive = f"{scratch}/full.tar.zst"
            self.run(["tar", "--zstd", "-C", self.packs, "-cf", archive, "full"])
            commands: tuple[Command, Command] = (
                [self.pack, "validate", archive],
                ["tar", "-tf", archive],
            )
            self.memory(self.compare("validate .tar.zst / tar -t", commands, 5, 1.5), 64)

    def deep(self) -> None:
        for pack in filter(Path.is_dir, (self.full, self.packs / "state")):
            files = sorted(path for path in pack.rglob("*") if path.is_file())
            deep: Command = [self.pack, "validate", "--deep", pack]
            work = f"validate --deep, {pack.name} / sha256sum"
            self.compare(work, (deep, ["sha256sum", *files]), 3, 1.3)

    def tokenize(self) -> None:
        ours: Command = [self.pack, "tokenize", self.full, "--raw", "--json", "--prompt", STORY]
        theirs: Command = [*PEERS, "tokenize", self.full, STORY]
        figures = (milliseconds, lambda run: float(run.value("seconds")) * 1000)
        runs = self.compare("tokenize / tokenizers", (ours, theirs), 11, 0.5, figures)
        if runs[0][0].value("tokens") != runs[0][1].value("tokens"):
            sys.exit("the two tokenizers disagree")

    def generation(self, pack: Path, count: int) -> Command:
        """On the library of the Python package, which is the one that the peers use."""
        backend: Command = ["--ort-lib", genai_peer.runtime_library(), "--threads", THREADS]
        return [self.pack, "run", pack, "--json", "--max-tokens", str(count), *backend]

    def genai(self) -> None:
        pack = self.real / "int4"

        def both(count: int) -> tuple[Command, Command]:
            peer: Command = [sys.executable, genai_peer.__file__, pack, "--threads", THREADS]
            peer = [*peer, "--max-tokens", str(count), "--prompt", STORY]
            return [*self.generation(pack, count), "--prompt", STORY], peer

        figures = (speed, lambda run: float(run.value("decode_tokens_per_second")))
        self.compare("decoding, int4 / onnxruntime-genai", both(128), 51, 1, figures)
        self.compare("whole process, 16 tokens / onnxruntime-genai", both(16), 9, 0.7)

    def workflow(self) -> None:
        pack = self.real / "workflow"
        base: Command = [*self.generation(pack, 64), "--prompt", STORY]
        adapted: Command = [*base, "--adapter", next((pack / "adapters").iterdir()).name]
        work = "decoding, rank-16 adapter / none"
        runs = self.compare(work, (adapted, base), 7, 0.8, (speed, speed))
        timings = [plain.value("timing") for _, plain in runs]
        whole = median(timing["decode_seconds"] for timing in timings)
        outside = median(t["decode_seconds"] - t["decode_backend_seconds"] for t in timings)
        report("outside the backend / decoding", outside * 1000, whole * 1000, "ms", 0.02)

    def float16(self) -> None:
        ours: Command = [*self.generation(self.full, 4), "--tokens", "1,2,3,4"]
        theirs: Command = [*PEERS, "session", self.full, "4"]
        work = "whole process, float16, 4 tokens / default session"
        self.memory(self.compare(work, (ours, theirs), 3, 0.5), None, 0.7)


def main() -> None:
    groups = ["validate", "archive", "deep", "tokenize", "genai", "workflow", "float16"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--packs", type=Path, required=True, help="has full, inline and layers280")
    parser.add_argument("--real", type=Path, required=True, help="has int4 and workflow")
    parser.add_argument("--only", nargs="*", choices=groups)
    arguments = parser.parse_args()
    bench = Bench(arguments.build, arguments.packs, arguments.real)
    print(f"{'work':52}{'pack':>9} {'peer':>9} {'':5} {'ratio':>7} target")
    for group in arguments.only or groups:
        if group in ("genai", "workflow") and not (bench.real / "workflow").is_dir():
            print(f"{group}: skipped, because `make real-packs` has not filled {bench.real}")
        else:
            getattr(bench, group)()


if __name__ == "__main__":
    main()
