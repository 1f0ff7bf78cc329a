"""Exports tiny random models with the GenAI model builder: each architecture, and its options.

A pack that is already there is kept. One that the builder cannot make is named, and left out.
"""

from __future__ import annotations

import argparse
import contextlib
import io
import json
import logging
import os
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as the runtime loads

import onnxruntime_genai  # noqa: E402

from tiny_models import ARCHITECTURES, save_checkpoint  # noqa: E402

# The builder imports its own modules by their bare names.
sys.path.append(str(Path(onnxruntime_genai.__file__).parent / "models"))
import builder  # noqa: E402


@dataclass(frozen=True)
class Export:
    architecture: str
    precision: str = "int4"
    options: str = ""


EXPORTS = {name: Export(name) for name in ARCHITECTURES} | {
    "llama-fp32": Export("llama", "fp32"),
    "llama-fp16": Export("llama", "fp16"),
    "llama-int8": Export("llama", "int8"),
    "llama-qdq": Export("llama", options="use_qdq=true"),
    "llama-asymmetric": Export("llama", options="is_symmetric=false block_size=16"),
    "llama-gather": Export("llama", options="op_types_to_quantize=MatMul/Gather"),
    "llama-k-quant": Export("llama", options="algo_config=k_quant"),
    "llama-unfused": Export("llama", options="fuse_qkv=false"),
    "llama-gate-up": Export("llama", options="fuse_mlp_gate_up=true"),
    "llama-pruned": Export("llama", options="prune_lm_head=true"),
    "llama-hidden": Export("llama", options="include_hidden_states=true"),
    "llama-shared": Export("llama-tied", options="shared_embeddings=true"),
    "llama-kv8": Export("llama", options="kv_cache_quant_scheme=int8_per_tensor"),
    "llama-kv8-channel": Export("llama", options="kv_cache_quant_scheme=int8_per_channel"),
    "llama-kv4": Export("llama", options="kv_cache_quant_scheme=int4_per_tensor"),
    "gemma2-fp32": Export("gemma2", "fp32"),
    "gemma2-unbounded": Export("gemma2", options="windowed_kv_cache=false"),
    "gptoss-fp32": Export("gptoss", "fp32"),
    "gptoss-int8": Export("gptoss", options="moe_quant_type=int8"),
    "lfm2-fp32": Export("lfm2", "fp32"),
    "qwen3-fp32": Export("qwen3", "fp32"),
    "qwen35-fp32": Export("qwen35", "fp32"),
    "qwen35-window": Export("qwen35", options="state_window=3"),
}


def run_builder(wanted: Export, checkpoint: Path, pack: Path, options: list[str]) -> None:
    cache = checkpoint / "cache"
    arguments = [None, str(checkpoint), str(pack), wanted.precision, "cpu", str(cache)]
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        parsed = builder.parse_extra_options(*arguments, [*options, "hf_token=false"])
        config = parsed["hf_details"]["hf_config"]
        for key, value in ARCHITECTURES[wanted.architecture].former_keys.items():
            setattr(config.get_text_config(), key, value)
            setattr(config, key, value)
        builder.create_model(*arguments, **parsed)


def write_cache_scales(path: Path, options: str) -> None:
    """The calibration that a quantized cache needs, for two layers of two heads of 16."""
    scale = [0.05] * 32 if "per_channel" in options else 0.05
    path.write_text(json.dumps({"scales": {"k_scales": [scale] * 2, "v_scales": [scale] * 2}}))


def name_known_tokenizer(path: Path) -> None:
    """For some architectures the builder writes a class that its own runtime refuses."""
    path.write_text(json.dumps(json.loads(path.read_text()) | {"tokenizer_class": "GPT2Tokenizer"}))


def export(wanted: Export, pack: Path, scratch: Path) -> None:
    checkpoint = scratch / wanted.architecture
    if not checkpoint.exists():
        save_checkpoint(ARCHITECTURES[wanted.architecture], checkpoint)
    options = wanted.options.split()
    if "kv_cache_quant_scheme" in wanted.options:
        write_cache_scales(scratch / "scales.json", wanted.options)
        options.append(f"kv_cache_scale_file={scratch / 'scales.json'}")
    # An interrupted export must not pass for a finished one.
    partial = scratch / f"{pack.name}.partial"
    run_builder(wanted, checkpoint, partial, options)
    name_known_tokenizer(partial / "tokenizer_config.json")
    shutil.move(partial, pack)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packs", type=Path)
    packs = parser.parse_args().packs
    logging.disable(logging.WARNING)
    packs.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name, wanted in EXPORTS.items():
            if (packs / name).exists():
                continue
            try:
                export(wanted, packs / name, Path(scratch))
            except Exception as failure:
                print(f"{name}: the builder fails: {failure!r:.300}", flush=True)


if __name__ == "__main__":
    main()
