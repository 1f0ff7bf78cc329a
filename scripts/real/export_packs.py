"""Exports a real chat model as three packs: `fp32`, `int4`, and `workflow` around the first.

A pack that is already there is kept.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx

import adapters
import workflow
from policies import Geometry

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ADAPTER = "noise"
RANK = 16
PROJECTION = re.compile(r"(model\.layers\.(\d+)\.\w+\.\w+_proj)\.MatMul\.weight")


def export(model: str, precision: str, pack: Path, cache: Path) -> None:
    command = [sys.executable, "-m", "onnxruntime_genai.models.builder", "--model_name", model]
    command += ["--output", str(pack), "--precision", precision, "--execution_provider", "cpu"]
    command += ["--cache_dir", str(cache), "--extra_options", "hf_token=false"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(f"the model builder failed on {model}:\n{result.stderr[-2000:]}")


def projections(graph: onnx.GraphProto) -> list[adapters.Target]:
    shapes = {tensor.name: tensor.dims for tensor in graph.initializer}
    targets = []
    for node in graph.node:
        match = PROJECTION.fullmatch(node.input[1]) if node.op_type == "MatMul" else None
        if match:
            inputs, outputs = shapes[match[0]]
            targets.append(
                adapters.Target(
                    match[1], match[0], node.name, node.output[0], inputs, outputs, int(match[2])
                )
            )
    return targets


def faint_adapter(targets: list[adapters.Target]) -> adapters.Adapter:
    """Seeded noise that costs what a trained adapter does, and leaves the model fluent."""
    random = np.random.default_rng(0)
    factors = {
        target.id: (
            random.normal(0, 0.02, (RANK, target.input_features)),
            random.normal(0, 0.02, (target.output_features, RANK)),
        )
        for target in targets
    }
    return adapters.Adapter(ADAPTER, RANK, RANK, factors)


def wrap(source: Path, pack: Path) -> None:
    """The same graph and tokenizer, with a workflow in place of the GenAI config."""
    ignored = shutil.ignore_patterns("genai_config.json")
    shutil.copytree(source, pack, ignore=ignored)
    model = json.loads((source / "genai_config.json").read_text())["model"]
    graph = onnx.load(pack / "model.onnx", load_external_data=False).graph
    geometry = Geometry(
        layers=model["decoder"]["num_hidden_layers"],
        kv_heads=model["decoder"]["num_key_value_heads"],
        head_size=model["decoder"]["head_size"],
        vocab=model["vocab_size"],
        context=model["context_length"],
        takes_positions=any(port.name == "position_ids" for port in graph.input),
    )
    targets = projections(graph)
    end_ids = np.atleast_1d(model["eos_token_id"]).tolist()
    workflow.write(pack, geometry, end_ids, targets, [faint_adapter(targets)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packs", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--model", default=os.environ.get("REAL_MODEL", MODEL))
    options = parser.parse_args()
    for name in ("fp32", "int4", "workflow"):
        pack = options.packs / name
        if pack.exists():
            continue
        print(f"making {pack}", flush=True)
        # An interrupted export must not pass for a finished one.
        partial = pack.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        if name == "workflow":
            wrap(options.packs / "fp32", partial)
        else:
            export(options.model, name, partial, options.cache)
        partial.rename(pack)


if __name__ == "__main__":
    main()
