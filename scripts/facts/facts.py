"""Writes the tables in lib/runtime/ from what released wheels answer: `facts.py [TABLE...]`.

To take in a release, add its number to its list here.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

import ort_tables

ORT_RELEASES = """
    1.15.0 1.16.0 1.17.0 1.18.0 1.19.0 1.20.0 1.20.1 1.21.0 1.21.1 1.22.0 1.22.1 1.23.0 1.23.2
    1.24.1 1.24.4 1.25.0 1.25.1 1.26.0 1.27.0 1.28.0 1.29.0 1.30.0 1.31.0 1.31.1 1.32.0
""".split()  # noqa: SIM905

# It has no wheel for Python 3.11, so these are the limits that its release notes give.
ORT_RECORDED = {"1.14.0": {"ir": 8, "opsets": {"": 18}}}

GENERATORS: dict[str, Callable[[], str]] = {
    "ort_facts": lambda: ort_tables.generate(ORT_RELEASES, ORT_RECORDED),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or GENERATORS:
        Path(f"lib/runtime/{name}.def").write_text(GENERATORS[name]())
