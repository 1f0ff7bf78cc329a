"""Installs released wheels side by side, and runs a probe with one of them."""

from __future__ import annotations

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

CACHE = Path(os.environ.get("FACTS_CACHE", "build/facts")).resolve()
LIBRARIES = CACHE / "libraries"  # where probes look for shared libraries first


def install(package: str, release: str) -> Path:
    """The folder that holds this wheel alone."""
    folder = CACHE / "wheels" / f"{package}-{release}"
    if not folder.exists():
        partial = folder.with_name(folder.name + ".partial")
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
        options = ["--no-deps", "--no-compile", "--only-binary=:all:", "--upgrade", "--target"]
        subprocess.run([*pip, *options, partial, f"{package}=={release}"], check=True)
        partial.rename(folder)
    return folder


def ask(probe: Path, wheels: Mapping[str, str], question: Any = None) -> Any:
    """Runs a script with these wheels, by package, ahead of all others on its path.

    It reads the question as JSON, and writes JSON to the file that is its argument. The answer is
    kept until the script or the question changes.
    """
    text = json.dumps(question, sort_keys=True)
    digest = hashlib.sha256(probe.read_bytes() + text.encode()).hexdigest()[:12]
    label = "+".join(f"{package}-{release}" for package, release in wheels.items())
    answer = CACHE / "answers" / f"{probe.stem}-{label}-{digest}.json"
    if not answer.exists():
        print(f"{probe.name}: asking {label}", file=sys.stderr)
        answer.parent.mkdir(parents=True, exist_ok=True)
        partial = answer.with_suffix(".partial")
        folders = [install(package, release) for package, release in wheels.items()]
        command = [sys.executable, "-B", str(probe), str(partial)]
        subprocess.run(command, input=text, text=True, env=environment(folders), check=True)
        partial.rename(answer)
    return json.loads(answer.read_text())


def environment(folders: Sequence[Path]) -> dict[str, str]:
    path = os.pathsep.join(map(str, folders))
    paths = {"PYTHONPATH": path, "LD_LIBRARY_PATH": str(LIBRARIES)}
    return {**os.environ, **paths, "ORT_DISABLE_TELEMETRY": "1"}
