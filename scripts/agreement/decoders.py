"""Two small GenAI packs with random weights: one of fused operators, one of standard ones."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper

from graph import Graph, Port

VOCABULARY, CONTEXT, HEADS, HEAD_SIZE, LAYERS, BLOCK = 96, 48, 2, 16, 2, 16
WIDTH = HEADS * HEAD_SIZE
SIDES = ("key", "value")
PRESENT: tuple[int | str, ...] = ("batch", HEADS, "total", "head_size")


class Decoder(Graph):
    def __init__(self) -> None:
        super().__init__("decoder")
        self.random = np.random.default_rng(0)
        self.ids = self.input("input_ids", "int64", "batch", "new")
        self.mask = self.input("attention_mask", "int64", "batch", "total")

    def noise(self, *shape: int) -> str:
        values = self.random.normal(0, 0.3, shape).astype(np.float32)
        return self.weight(f"weight{len(self.initializers)}", values)

    def fused(self, kind: str, count: int, *inputs: str, **attributes: Any) -> list[str]:
        return self.op_many(kind, count, *inputs, domain="com.microsoft", **attributes)

    def quantized(self, value: str, width: int) -> str:
        codes = self.random.integers(0, 256, (width, WIDTH // BLOCK, BLOCK // 2), np.uint8)
        operands = self.weight(f"codes{len(self.nodes)}", codes), self.noise(width, WIDTH // BLOCK)
        sizes = {"K": WIDTH, "N": width, "bits": 4, "block_size": BLOCK}
        return self.fused("MatMulNBits", 1, value, *operands, **sizes)[0]

    def past(self, layer: int, side: str) -> str:
        name = f"past_key_values.{layer}.{side}"
        return self.input(name, "float32", "batch", HEADS, "past", "head_size")

    def give(self, value: str, name: str, *shape: int | str) -> None:
        self.output(value, name, "float32", "batch", *shape)


def fused_decoder(g: Decoder) -> None:
    hidden = g.op("Gather", g.noise(VOCABULARY, WIDTH), g.ids)
    last = g.cast(g.op("Sub", g.op("ReduceSum", g.mask, [1], keepdims=0), 1), "int32")
    total = g.cast(g.op("Gather", g.op("Shape", g.mask), 1), "int32")
    tables = [g.noise(CONTEXT, HEAD_SIZE // 2) for _ in range(2)]
    for layer in range(LAYERS):
        pasts = [g.past(layer, side) for side in SIDES]
        operands = g.quantized(hidden, 3 * WIDTH), "", "", *pasts, last, total, *tables
        heads = {"num_heads": HEADS, "kv_num_heads": HEADS, "do_rotary": 1}
        mixed = g.fused("GroupQueryAttention", 3, *operands, **heads)
        # The kernel writes into the caller's buffer only if its results are the graph's own.
        for index, side in enumerate(SIDES, 1):
            g.nodes[-1].output[index] = f"present.{layer}.{side}"
            g.outputs.append(Port(f"present.{layer}.{side}", "float32", PRESENT))
        hidden = g.fused("SkipSimplifiedLayerNormalization", 1, mixed[0], hidden, g.noise(WIDTH))[0]
    g.give(g.quantized(hidden, VOCABULARY), "logits", "new", VOCABULARY)


def standard_decoder(g: Decoder) -> None:
    def heads_of(value: str) -> str:
        split = g.op("Reshape", g.op("MatMul", value, g.noise(WIDTH, WIDTH)), [0, 0, HEADS, -1])
        return g.op("Transpose", split, perm=[0, 2, 1, 3])

    positions = g.input("position_ids", "int64", "batch", "new")
    hidden = g.op("Gather", g.noise(VOCABULARY, WIDTH), g.ids)
    hidden = g.op("Add", hidden, g.op("Gather", g.noise(CONTEXT, WIDTH), positions))
    bias = g.op("Log", g.op("Unsqueeze", g.cast(g.mask, "float32"), [1, 2]))
    for layer in range(LAYERS):
        caches = [g.op("Concat", g.past(layer, side), heads_of(hidden), axis=2) for side in SIDES]
        for cache, side in zip(caches, SIDES, strict=True):
            g.give(cache, f"present.{layer}.{side}", *PRESENT[1:])
        scores = g.op("MatMul", heads_of(hidden), g.op("Transpose", caches[0], perm=[0, 1, 3, 2]))
        mixed = g.op("MatMul", g.op("Softmax", g.op("Add", scores, bias), axis=-1), caches[1])
        joined = g.op("Reshape", g.op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, WIDTH])
        hidden = g.op("LayerNormalization", g.op("Add", hidden, joined), g.noise(WIDTH), axis=-1)
    g.give(g.op("MatMul", hidden, g.noise(WIDTH, VOCABULARY)), "logits", "new", VOCABULARY)


def _write(folder: Path, build: Callable[[Decoder], None], shares: bool) -> Path:
    build(graph := Decoder())
    model = graph.model()
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    decoder = {
        "filename": "model.onnx",
        "head_size": HEAD_SIZE,
        "hidden_size": WIDTH,
        "num_attention_heads": HEADS,
        "num_key_value_heads": HEADS,
        "num_hidden_layers": LAYERS,
    }
    sizes = {"context_length": CONTEXT, "vocab_size": VOCABULARY}
    config = {
        "model": {"type": "llama", "eos_token_id": 1, "decoder": decoder, **sizes},
        "search": {"max_length": CONTEXT, "num_beams": 1, "past_present_share_buffer": shares},
    }
    folder.mkdir()
    onnx.save(model, folder / "model.onnx")
    (folder / "genai_config.json").write_text(json.dumps(config))
    return folder


def write_packs(folder: Path) -> list[Path]:
    return [
        _write(folder / "fused", fused_decoder, shares=True),
        _write(folder / "standard", standard_decoder, shares=False),
    ]
