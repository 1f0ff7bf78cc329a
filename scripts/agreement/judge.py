"""Asks a runtime and `pack validate` about one subject, and counts how often they agree."""

from __future__ import annotations

import json
import multiprocessing
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Answer:
    """What a runtime computed, or why it did not."""

    result: Any = None
    failure: str = ""


def _answer(job: Callable[[Path], Any], subject: Path, pipe: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    try:
        pipe.send(Answer(result=job(subject)))
    except Exception as error:
        pipe.send(Answer(failure=" ".join(str(error).split()) or type(error).__name__))


def ask_runtime(job: Callable[[Path], Any], subject: Path) -> Answer:
    """Runs the job in a process of its own, because some defects crash the runtime."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_answer, args=(job, subject, theirs))
    process.start()
    theirs.close()
    try:
        answer: Answer = ours.recv() if ours.poll(PATIENCE_SECONDS) else Answer(failure="it hung")
    except EOFError:
        answer = Answer(failure="it crashed")
    process.kill()
    process.join()
    return answer


def ask_pack(binary: Path, subject: Path, *flags: str) -> list[str]:
    """The errors that `pack validate` reports."""
    command = [str(binary), "validate", str(subject), "--json", "--no-config", *flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(f"`pack` gave no verdict on {subject}: {done.stderr}")
    findings = json.loads(done.stdout)["packs"][0]["diagnostics"]
    return [f"{f['rule']}: {f['message']}" for f in findings if f["severity"] == "error"]


@dataclass
class Score:
    """A subject that runs with other results is in neither count: an error for it may be right."""

    broken: int = 0
    sound: int = 0
    misses: list[str] = field(default_factory=list)
    false_alarms: list[str] = field(default_factory=list)

    def add(self, name: str, answer: Answer, errors: list[str], unchanged: bool) -> None:
        if answer.failure:
            self.broken += 1
            if not errors:
                self.misses.append(f"{name}: {answer.failure[-240:]}")
        elif unchanged:
            self.sound += 1
            if errors:
                self.false_alarms.append(f"{name}: {errors[0]}")

    def report(self) -> bool:
        """Prints the score. True if 98% of the broken and at most 1% of the sound got an error."""
        for line in self.misses:
            print("missed:", line)
        for line in self.false_alarms:
            print("false alarm:", line)
        caught = self.broken - len(self.misses)
        print(f"{caught} of {self.broken} that fail in the runtime get an error")
        print(f"{len(self.false_alarms)} of {self.sound} that run unchanged get an error")
        return caught >= 0.98 * self.broken and len(self.false_alarms) <= 0.01 * self.sound
