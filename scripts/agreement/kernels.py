"""Holds the rules for `com.microsoft` operators against ONNX Runtime's CPU kernels.

Each sound node below is tried with every operand resized, reshaped or left out, and every
attribute changed or left out.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np  # noqa: E402
import onnx  # noqa: E402
import onnxruntime  # noqa: E402
from onnx import helper, numpy_helper  # noqa: E402

from edits import other_shapes, other_values  # noqa: E402
from judge import Score, ask_pack, ask_runtime  # noqa: E402


@dataclass(frozen=True)
class Node:
    """A float32 operand is written as its shape. `None` is one that is left out."""

    op: str
    operands: list[Any]
    results: int = 1
    attributes: dict[str, Any] = field(default_factory=dict)

    def arrays(self) -> list[Any]:
        return [np.ones(o, np.float32) if isinstance(o, tuple) else o for o in self.operands]

    def model(self) -> onnx.ModelProto:
        names = ["" if operand is None else f"in{i}" for i, operand in enumerate(self.operands)]
        results = [f"out{i}" for i in range(self.results)]
        domain = "" if self.op == "SimplifiedLayerNormalization" else "com.microsoft"
        node = helper.make_node(self.op, names, results, domain=domain, **self.attributes)
        pairs = zip(self.arrays(), names, strict=True)
        stored = [numpy_helper.from_array(array, name) for array, name in pairs if name]
        outputs = [helper.make_empty_tensor_value_info(name) for name in results]
        imports = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        graph = helper.make_graph([node], self.op, [], outputs, stored)
        return helper.make_model(graph, ir_version=10, opset_imports=imports)


def packed(*shape: int) -> np.ndarray:
    return np.ones(shape, np.uint8)


def int32(values: Any) -> np.ndarray:
    return np.array(values, np.int32)


HEADS = {"num_heads": 4, "kv_num_heads": 2}
CACHES = [(1, 2, 10, 16)] * 2
LENGTHS = [int32([4]), int32(5)]
TABLES = [(20, 8)] * 2
POSITIONS = np.array([[0, 1, 2]] * 2)
EXPERTS = {"k": 2, "activation_type": "swiglu", "swiglu_fusion": 1}
SOUND = [
    Node(
        "GroupQueryAttention",
        [(1, 3, 64), (1, 3, 32), (1, 3, 32), *CACHES, *LENGTHS, *TABLES],
        3,
        {**HEADS, "do_rotary": 1},
    ),
    Node(
        "GroupQueryAttention",
        [(1, 3, 128), None, None, *CACHES, *LENGTHS, None, None, None, (1, 4, 3, 5), (4,)],
        3,
        {**HEADS, "local_window_size": 4, "causal": 1},
    ),
    Node(
        "GroupQueryAttention",
        [(1, 3, 128), None, None, *CACHES, int32([14]), int32(15)],
        3,
        {**HEADS, "local_window_size": 8, "sliding_window_cache": 1},
    ),
    Node(
        "MultiHeadAttention",
        [*[(2, 3, 32)] * 3, (96,), int32([[1] * 8] * 2), (1, 4, 3, 8), *[(2, 4, 5, 8)] * 2],
        3,
        {"num_heads": 4},
    ),
    Node("MultiHeadAttention", [(2, 3, 32), (2, 4, 7, 8), (2, 4, 7, 8)], 1, {"num_heads": 4}),
    Node(
        "Attention",
        [(2, 3, 16), (16, 96), (96,), int32([[1] * 8] * 2), (2, 2, 4, 5, 8)],
        2,
        {"num_heads": 4},
    ),
    Node("RotaryEmbedding", [(2, 3, 64), POSITIONS, *TABLES], 1, {"num_heads": 0}),
    Node(
        "RotaryEmbedding",
        [(2, 4, 3, 32), np.array([2]), *TABLES],
        1,
        {"num_heads": 4, "rotary_embedding_dim": 16},
    ),
    Node(
        "MRotaryEmbedding",
        [(2, 3, 64), np.stack([POSITIONS] * 3), *TABLES],
        1,
        {"num_heads": 4, "rotary_embedding_dim": 16, "mrope_section": [4, 2, 2], "mrope_layout": 1},
    ),
    Node(
        "MatMulNBits",
        [(1, 3, 64), packed(6, 2, 16), (6, 2), packed(6, 1), None, (6,)],
        1,
        {"K": 64, "N": 6, "bits": 4, "block_size": 32},
    ),
    Node(
        "GatherBlockQuantized",
        [packed(10, 32), POSITIONS, (10, 2), packed(10, 1)],
        1,
        {"bits": 4, "block_size": 32, "gather_axis": 0, "quantize_axis": 1},
    ),
    Node("MoE", [(2, 3, 16), (6, 4), (4, 64, 16), (4, 64), (4, 16, 32), (4, 16)], 1, EXPERTS),
    Node(
        "QMoE",
        [(2, 3, 64), (6, 4), packed(4, 64, 32), (4, 64, 2), None, packed(4, 64, 16), (4, 64, 1)],
        1,
        {**EXPERTS, "expert_weight_bits": 4, "block_size": 32},
    ),
    Node("SimplifiedLayerNormalization", [(2, 3, 8), (8,)], 1, {"axis": -1}),
    Node("SkipLayerNormalization", [(2, 3, 8)] * 2 + [(8,)] * 3, 1, {"epsilon": 1e-5}),
    Node("SkipSimplifiedLayerNormalization", [(2, 3, 8)] * 2 + [(8,)] * 2, 4),
    Node(
        "EmbedLayerNormalization",
        [int32([[1, 2, 3]]), int32([[0, 0, 1]]), (10, 8), (6, 8), (2, 8), (8,), (8,)],
        2,
    ),
    Node("GatedRMSNorm", [(2, 3, 16), (8,), (2, 3, 16)], 1, {"activation": "silu"}),
    Node("GatedAdd", [(2, 3, 16), (2, 3, 16), (2, 3, 1)]),
    Node("FastGelu", [(2, 3, 8), (8,)]),
    Node("FusedMatMul", [(2, 3, 8), (5, 8)], 1, {"transA": 0, "transB": 1}),
    Node(
        "CausalConvWithState",
        [(2, 8, 5), (8, 1, 3), (8,), (2, 8, 2)],
        2,
        {"ndim": 1, "activation": "silu", "dilation": 1},
    ),
    Node(
        "LinearAttention",
        [(2, 3, 16), (2, 3, 16), (2, 3, 24), (2, 4, 8, 6), (2, 3, 4), (2, 3, 4)],
        2,
        {"q_num_heads": 2, "kv_num_heads": 4, "update_rule": "gated_delta"},
    ),
    Node("LinearAttentionGate", [(2, 3, 4), (4,), (4,), (2, 3, 4)], 2),
]


def variants(node: Node) -> Iterator[tuple[str, Node]]:
    yield "as it is", node
    for index, array in enumerate(node.arrays()):
        for other in [] if array is None else [None, *other_shapes(array)]:
            operands = [*node.operands[:index], other, *node.operands[index + 1 :]]
            shape = None if other is None else list(other.shape)
            yield f"operand {index} is {shape}", replace(node, operands=operands)
    for name, value in node.attributes.items():
        rest = {key: kept for key, kept in node.attributes.items() if key != name}
        yield f"without {name}", replace(node, attributes=rest)
        for changed in other_values(value):
            yield f"{name} is {changed}", replace(node, attributes={**rest, name: changed})


def run(path: Path) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    onnxruntime.InferenceSession(path, options).run(None, {})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    binary = parser.parse_args().binary
    score = Score()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        for sound in SOUND:
            for edit, node in variants(sound):
                onnx.save(node.model(), path)
                errors = ask_pack(binary, path.parent, "--target", "provider=cpu")
                score.add(f"{node.op}, {edit}", ask_runtime(run, path), errors, unchanged=True)
    return 0 if score.report() else 1


if __name__ == "__main__":
    sys.exit(main())
