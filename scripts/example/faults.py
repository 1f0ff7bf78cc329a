"""Writes graphs that pass validation and fail only when they run.

Usage: faults.py testdata/faults
"""

from __future__ import annotations

import sys
from pathlib import Path

import onnx

from graph import Graph


def division() -> Graph:
    """The lowest int64 divided by -1 traps in the processor."""
    graph = Graph("division")
    operands = [graph.input(name, "int64", "n") for name in ("dividend", "divisor")]
    graph.output(graph.op("Div", *operands), "quotient", "int64", "n")
    return graph


def root() -> Graph:
    """Gives NaN for every input."""
    graph = Graph("root")
    below_zero = graph.op("Sub", -1.0, graph.op("Abs", graph.input("x", "float32", "batch", 2)))
    graph.output(graph.op("Sqrt", below_zero), "y", "float32", "batch", 2)
    return graph


def main(folder: Path) -> None:
    for graph in (division(), root()):
        (folder / graph.name).mkdir(parents=True, exist_ok=True)
        onnx.save(graph.model(), folder / graph.name / f"{graph.name}.onnx")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
