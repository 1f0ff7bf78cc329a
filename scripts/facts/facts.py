"""Writes the tables of lib/ from what released wheels answer: `facts.py [TABLE...]`.

To take in a release, add its number to its list here.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

import genai_tables
import genai_text_tables
import ort_tables

ORT_RELEASES = """
    1.15.0 1.16.0 1.17.0 1.18.0 1.19.0 1.20.0 1.20.1 1.21.0 1.21.1 1.22.0 1.22.1 1.23.0 1.23.2
    1.24.1 1.24.4 1.25.0 1.25.1 1.26.0 1.27.0 1.28.0 1.29.0 1.30.0 1.31.0 1.31.1 1.32.0
""".split()  # noqa: SIM905

# It has no wheel for Python 3.11, so these are the limits that its release notes give.
ORT_RECORDED = {"1.14.0": {"ir": 8, "opsets": {"": 18}}}

GENAI_RELEASES = """
    0.1.0 0.2.0 0.3.0 0.4.0 0.5.0 0.5.1 0.5.2 0.6.0 0.7.0 0.7.1 0.8.0 0.8.3 0.9.0 0.9.2 0.10.0
    0.11.0 0.11.2 0.11.3 0.11.4 0.12.0 0.12.2 0.13.0 0.13.2 0.14.0 0.14.1
    0.15.0 0.15.2 0.16.0 0.17.0 0.17.1 0.18.0
""".split()  # noqa: SIM905

# Each runs on the newest ONNX Runtime.
GENAI_WHEELS = dict.fromkeys(GENAI_RELEASES, ORT_RELEASES[-1])

GENERATORS: dict[str, Callable[[], str]] = {
    "runtime/ort_facts": lambda: ort_tables.generate(ORT_RELEASES, ORT_RECORDED),
    "format/onnx/domain_facts": lambda: ort_tables.generate_domains(ORT_RELEASES[-1]),
    "runtime/genai_facts": lambda: genai_tables.generate(GENAI_WHEELS),
    "runtime/genai_value_facts": lambda: genai_tables.generate_values(GENAI_WHEELS),
    "runtime/genai_text_facts": lambda: genai_text_tables.generate(GENAI_WHEELS),
    "format/genai/type_facts": lambda: genai_tables.generate_sections(GENAI_WHEELS),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or GENERATORS:
        Path(f"lib/{name}.def").write_text(GENERATORS[name]())
