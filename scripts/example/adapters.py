"""Writes LoRA adapters, and describes them for the metadata."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save_file

MAX_ADAPTERS = 2
KEY_PREFIX = "base_model.model."


@dataclass(frozen=True)
class Target:
    """A weight that adapters may change. The id is its module's path."""

    id: str
    initializer: str
    node_name: str
    output_name: str
    input_features: int
    output_features: int
    layer_index: int
    component: str = "model"
    activation_dtype: str = "float32"


@dataclass(frozen=True)
class Adapter:
    """`factors` maps a target's id to A [rank, in] and B [out, rank]."""

    name: str
    rank: int
    alpha: float
    factors: dict[str, tuple[np.ndarray, np.ndarray]]
    with_json: bool = False


def write(pack: Path, adapter: Adapter) -> None:
    folder = pack / "adapters" / adapter.name
    folder.mkdir(parents=True, exist_ok=True)
    tensors = {
        f"{KEY_PREFIX}{module}.lora_{letter}.weight": np.ascontiguousarray(factor, np.float32)
        for module, pair in adapter.factors.items()
        for letter, factor in zip("AB", pair, strict=True)
    }
    save_file(tensors, folder / "adapter_model.safetensors")
    config = {
        "peft_type": "LORA",
        "r": adapter.rank,
        "lora_alpha": adapter.alpha,
        "target_modules": sorted({module.rsplit(".", 1)[1] for module in adapter.factors}),
    }
    (folder / "adapter_config.json").write_text(json.dumps(config, indent=2) + "\n")
    if adapter.with_json:
        lines = [
            f'"{KEY_PREFIX}{module}": '
            + json.dumps({"a": a.ravel().tolist(), "b": b.ravel().tolist()})
            for module, (a, b) in adapter.factors.items()
        ]
        (folder / "adapter.json").write_text('{"targets": {\n' + ",\n".join(lines) + "\n}}\n")


def encodings(adapter: Adapter) -> list[dict[str, str]]:
    folder = f"adapters/{adapter.name}"
    peft = {
        "format": "hf_peft",
        "location": f"{folder}/adapter_model.safetensors",
        "config_location": f"{folder}/adapter_config.json",
        "loader_capability": "onnx-genai.adapters.hf-peft@1",
        "scale_encoding": "alpha_over_rank",
    }
    plain = {
        "format": "json",
        "location": f"{folder}/adapter.json",
        "loader_capability": "onnx-genai.adapters.json@1",
        "scale_encoding": "alpha_over_rank",
    }
    return [peft, plain] if adapter.with_json else [peft]


def describe(targets: Sequence[Target], adapters: Sequence[Adapter]) -> dict[str, Any]:
    """The metadata's `adapters` section."""
    return {
        "application_capability": "onnx-genai.adapters@1",
        "portable_fallback": True,
        "selection": {
            "segments": "request.adapters",
            "adapter_counts": "request.adapter_count",
            "scales": "request.adapter_scales",
            "max_adapters": MAX_ADAPTERS,
        },
        "target_manifest": {"targets": [asdict(target) for target in targets]},
        "artifacts": {
            adapter.name: {
                "index": index,
                "identity": adapter.name,
                "version": "1",
                "dtype": "float32",
                "rank": adapter.rank,
                "alpha": adapter.alpha,
                "weights": encodings(adapter),
                "bindings": [
                    {"target": module, "weight_key": KEY_PREFIX + module}
                    for module in adapter.factors
                ],
            }
            for index, adapter in enumerate(adapters)
        },
    }
