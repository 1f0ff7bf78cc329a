"""Llama-like decoders at the sizes of real models, with made-up weights."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx import helper

from adapters import Target
from graph import Graph, Port, element_type
from policies import Geometry

BLOCK = 32  # weights that share one scale
VENDOR = "com.microsoft"


@dataclass(frozen=True)
class Architecture:
    geometry: Geometry
    heads: int
    mlp: int

    @property
    def hidden(self) -> int:
        return self.heads * self.geometry.head_size


class Decoder(Graph):
    """Float32 models get random int4 weights, and float16 ones zeros that take no room."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__("model")
        self.architecture, self.geometry = architecture, architecture.geometry
        self.random = np.random.default_rng(0)
        self.targets: list[Target] = []
        self.zeros: list[tuple[onnx.TensorProto, int]] = []  # each with its size in bytes

        ids = self.input("input_ids", "int64", "batch", "length")
        mask = self.input("attention_mask", "int64", "batch", "total")
        self.last = self.cast(self.op("Sub", self.op("ReduceSum", mask, [1]), 1), "int32")
        self.total = self.cast(self.op("Squeeze", self.extent(mask, 1)), "int32")
        half = self.geometry.head_size // 2
        angles = np.outer(np.arange(self.geometry.context), 1e4 ** -np.linspace(0, 1, half))
        self.cos, self.sin = self.floats("cos", np.cos(angles)), self.floats("sin", np.sin(angles))
        self.ones = self.floats("ones", np.ones(architecture.hidden))

        x = self.embed(ids)
        for layer in range(self.geometry.layers):
            x = self.op("Add", x, self.attention(self.normalise(x), layer))
            x = self.op("Add", x, self.feed_forward(self.normalise(x), layer))
        logits = self.product(
            self.normalise(x), "lm_head", architecture.hidden, self.geometry.vocab
        )
        self.output(logits, "logits", self.geometry.dtype, "batch", "length", self.geometry.vocab)

    def floats(self, name: str, values: np.ndarray) -> str:
        return self.weight(name, values.astype(self.geometry.dtype))

    def stored(self, module: str, inputs: int, outputs: int) -> list[str]:
        """A weight of [outputs, inputs], and its scales if it is quantized."""
        name, blocks = f"{module}.weight", inputs // BLOCK
        if self.geometry.dtype == "float16":
            tensor = onnx.TensorProto(
                name=name, dims=[outputs, inputs], data_type=element_type("float16")
            )
            self.zeros.append((tensor, 2 * inputs * outputs))
            return [name]
        packed = self.random.integers(0, 256, (outputs, blocks, BLOCK // 2), np.uint8)
        scales = self.floats(f"{module}.scales", np.full((outputs, blocks), 0.005))
        return [self.weight(name, packed), scales]

    def embed(self, ids: str) -> str:
        """The head shares the table."""
        self.table = self.stored("lm_head", self.architecture.hidden, self.geometry.vocab)
        if len(self.table) == 1:
            return self.op("Gather", self.table[0], ids)
        rows = self.op("Reshape", self.table[0], [self.geometry.vocab, -1])
        return self.op(
            "GatherBlockQuantized",
            rows,
            ids,
            self.table[1],
            domain=VENDOR,
            bits=4,
            block_size=BLOCK,
        )

    def product(self, x: str, module: str, inputs: int, outputs: int) -> str:
        weight = self.table if module == "lm_head" else self.stored(module, inputs, outputs)
        if len(weight) == 1:
            return self.op("MatMul", x, self.op("Transpose", weight[0]), result=module)
        return self.op(
            "MatMulNBits",
            x,
            *weight,
            result=module,
            domain=VENDOR,
            K=inputs,
            N=outputs,
            bits=4,
            block_size=BLOCK,
            accuracy_level=4,
        )

    def linear(self, x: str, layer: int, name: str, inputs: int, outputs: int) -> str:
        module = f"model.layers.{layer}.{name}_proj"
        node, dtype = f"{module}:node", self.geometry.dtype
        self.targets.append(
            Target(module, f"{module}.weight", node, module, inputs, outputs, layer, "model", dtype)
        )
        return self.product(x, module, inputs, outputs)

    def normalise(self, x: str) -> str:
        return self.op("SimplifiedLayerNormalization", x, self.ones, epsilon=1e-5)

    def attention(self, x: str, layer: int) -> str:
        geometry, hidden = self.geometry, self.architecture.hidden
        widths = {"q": hidden, **dict.fromkeys("kv", geometry.kv_heads * geometry.head_size)}
        projected = [self.linear(x, layer, f"self_attn.{n}", hidden, w) for n, w in widths.items()]
        ports = [f"{layer}.key", f"{layer}.value"]
        past = [
            self.input(
                f"past_key_values.{port}",
                geometry.dtype,
                "batch",
                geometry.kv_heads,
                "past",
                geometry.head_size,
            )
            for port in ports
        ]
        mixed, *_ = self.op_many(
            "GroupQueryAttention",
            3,
            *projected,
            *past,
            self.last,
            self.total,
            self.cos,
            self.sin,
            domain=VENDOR,
            num_heads=self.architecture.heads,
            kv_num_heads=geometry.kv_heads,
            do_rotary=1,
        )
        self.nodes[-1].output[1:] = [f"present.{port}" for port in ports]
        shape = ("batch", geometry.kv_heads, "total", geometry.head_size)
        self.outputs += [Port(f"present.{port}", geometry.dtype, shape) for port in ports]
        return self.linear(mixed, layer, "self_attn.o", hidden, hidden)

    def feed_forward(self, x: str, layer: int) -> str:
        hidden, wide = self.architecture.hidden, self.architecture.mlp
        gate, up = (self.linear(x, layer, f"mlp.{name}", hidden, wide) for name in ("gate", "up"))
        gated = self.op("Mul", self.op("Mul", gate, self.op("Sigmoid", gate)), up)
        return self.linear(gated, layer, "mlp.down", wide, hidden)

    def save(self, pack: Path, inline: bool = False) -> None:
        model = self.model()
        model.opset_import.append(helper.make_opsetid(VENDOR, 1))
        if not self.zeros:
            onnx.save(
                model, pack / "model.onnx", save_as_external_data=True, location="model.onnx.data"
            )
        elif inline:
            append_inline(pack / "model.onnx", model, self.zeros)
        else:
            refer_to_hole(pack / "model.onnx", model, self.zeros)


def refer_to_hole(
    path: Path, model: onnx.ModelProto, zeros: list[tuple[onnx.TensorProto, int]]
) -> None:
    data, offset = path.with_suffix(".onnx.data"), 0
    for tensor, size in zeros:
        tensor.data_location = onnx.TensorProto.EXTERNAL
        for key, value in {"location": data.name, "offset": offset, "length": size}.items():
            tensor.external_data.add(key=key, value=str(value))
        model.graph.initializer.append(tensor)
        offset += size
    path.write_bytes(model.SerializeToString())
    with data.open("wb") as file:
        file.truncate(offset)


def field_head(number: int, length: int) -> bytes:
    """The tag and the length of a protobuf field that holds bytes."""
    head = bytearray([number << 3 | 2])
    while length > 127:
        head.append(length & 127 | 128)
        length >>= 7
    return bytes([*head, length])


def append_inline(
    path: Path, model: onnx.ModelProto, zeros: list[tuple[onnx.TensorProto, int]]
) -> None:
    """Writes the graph last and by hand, so that each payload can be a hole in the file."""
    body, heads = model.graph.SerializeToString(), []
    for tensor, size in zeros:
        start = tensor.SerializeToString() + field_head(
            onnx.TensorProto.RAW_DATA_FIELD_NUMBER, size
        )
        heads.append(
            (field_head(onnx.GraphProto.INITIALIZER_FIELD_NUMBER, len(start) + size) + start, size)
        )
    model.ClearField("graph")
    length = len(body) + sum(len(head) + size for head, size in heads)
    with path.open("wb") as file:
        file.write(
            model.SerializeToString()
            + field_head(onnx.ModelProto.GRAPH_FIELD_NUMBER, length)
            + body
        )
        for head, size in heads:
            file.write(head)
            file.seek(size, os.SEEK_CUR)
        file.truncate()
