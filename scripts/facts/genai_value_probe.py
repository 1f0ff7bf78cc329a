"""Asks the onnxruntime-genai on the path which values its parser takes for each scalar key."""

from __future__ import annotations

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from genai_probe import NONSENSE, Runtime

JUST_ABOVE_ZERO = 1e-30
INTEGERS = [-(2**30), *range(-2, 66), 2**30]
NUMBERS = sorted([*INTEGERS, JUST_ABOVE_ZERO])


def opening(path: str) -> str:
    """A document up to the value of a dotted path."""
    return "".join(f'{{"{key}":' for key in path.split("."))


def bounds(runtime: Runtime, path: str, ladder: list[Any]) -> list[Any] | None:
    """The least and the most that are taken, or None at an open end. None if all are."""
    taken = [n for n in ladder if runtime.verdict(f"{opening(path)}{n},") == "taken"]
    if not taken or taken == ladder:
        return None
    return [None if taken[end] == ladder[end] else taken[end] for end in (0, -1)]


def choices(runtime: Runtime, path: str) -> list[str]:
    """A refusal lists them."""

    def document(word: str) -> str:
        return f'{opening(path)}"{word}",'

    if runtime.verdict(document(NONSENSE)) != "odd":
        return []
    words = dict.fromkeys(re.findall(r"[A-Za-z]\w+", runtime.refusal(document(NONSENSE))))
    return [word for word in words if runtime.verdict(document(word)) == "taken"]


def main() -> None:
    """The question gives the kind of value of each path. The answer has those that are limited."""
    with tempfile.TemporaryDirectory() as scratch:
        runtime = Runtime(Path(scratch))
        found = {
            path: choices(runtime, path)
            if kind == "string"
            else bounds(runtime, path, NUMBERS if kind == "number" else INTEGERS)
            for path, kind in json.load(sys.stdin).items()
        }
    Path(sys.argv[1]).write_text(json.dumps({path: found[path] for path in found if found[path]}))


if __name__ == "__main__":
    main()
