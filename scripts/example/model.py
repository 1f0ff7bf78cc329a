"""A two-layer transformer, once as differentiable NumPy and once as an ONNX decoder."""

from __future__ import annotations

import autograd.numpy as anp
import numpy as np

from adapters import Target
from graph import Graph
from policies import Geometry

Weights = dict[str, np.ndarray]

HIDDEN, HEADS, HEAD_SIZE, MLP = 48, 3, 16, 96
GEOMETRY = Geometry(layers=2, kv_heads=HEADS, head_size=HEAD_SIZE, vocab=512, context=4096)
EMBEDDING = "model.embed_tokens"
FREQUENCIES = np.tile(1000.0 ** -np.linspace(0, 1, HEAD_SIZE // 2), 2).astype(np.float32)
HALF_TURN = np.kron([[0, 1], [-1, 0]], np.eye(HEAD_SIZE // 2)).astype(np.float32)
SHAPES = {
    **{f"self_attn.{name}_proj": (HIDDEN, HIDDEN) for name in "qkvo"},
    "mlp.up_proj": (MLP, HIDDEN),
    "mlp.down_proj": (HIDDEN, MLP),
}
ADAPTED = ("self_attn.q_proj", "self_attn.v_proj", "mlp.up_proj", "mlp.down_proj")


def initial_weights(random: np.random.Generator) -> Weights:
    """By module path, each as [out, in]."""
    shapes = {EMBEDDING: (GEOMETRY.vocab, HIDDEN)}
    for layer in range(GEOMETRY.layers):
        shapes |= {f"model.layers.{layer}.{name}": shape for name, shape in SHAPES.items()}
    return {name: random.normal(0, 0.1, shape).astype(np.float32) for name, shape in shapes.items()}


def logits(weights: Weights, tokens: np.ndarray) -> np.ndarray:
    rows, length = tokens.shape
    angles = np.arange(length, dtype=np.float32)[:, None] * FREQUENCIES
    future = np.triu(np.full((length, length), -1e9, np.float32), 1)

    def normalise(x: np.ndarray) -> np.ndarray:
        return x / anp.sqrt(anp.mean(x * x, axis=-1, keepdims=True) + 1e-5)

    def heads(x: np.ndarray) -> np.ndarray:
        return anp.swapaxes(anp.reshape(x, (rows, length, HEADS, HEAD_SIZE)), 1, 2)

    def rotate(x: np.ndarray) -> np.ndarray:
        return x * np.cos(angles) + (x @ HALF_TURN) * np.sin(angles)

    x = weights[EMBEDDING][tokens.ravel()]
    for layer in range(GEOMETRY.layers):
        w = {name: anp.transpose(weights[f"model.layers.{layer}.{name}"]) for name in SHAPES}
        normal = normalise(x)
        query, key, value = (heads(normal @ w[f"self_attn.{name}_proj"]) for name in "qkv")
        scores = rotate(query) @ anp.swapaxes(rotate(key), 2, 3) / HEAD_SIZE**0.5 + future
        shares = anp.exp(scores - anp.max(scores, axis=-1, keepdims=True))
        mixed = (shares / anp.sum(shares, axis=-1, keepdims=True)) @ value
        x = x + anp.reshape(anp.swapaxes(mixed, 1, 2), (-1, HIDDEN)) @ w["self_attn.o_proj"]
        x = x + anp.maximum(normalise(x) @ w["mlp.up_proj"], 0) @ w["mlp.down_proj"]
    return anp.reshape(normalise(x) @ anp.transpose(weights[EMBEDDING]), (rows, length, -1))


class Decoder(Graph):
    """The same arithmetic as `logits`, with a cache."""

    def __init__(self, weights: Weights) -> None:
        super().__init__("model")
        self.weights = weights
        self.targets: list[Target] = []
        tokens = self.input("input_ids", "int64", "batch", "length")
        mask = self.input("attention_mask", "int64", "batch", "total")
        positions = self.input("position_ids", "int64", "batch", "length")

        places = self.op("Unsqueeze", positions, [1, 3])
        angles = self.op("Mul", self.cast(places, "float32"), FREQUENCIES)
        self.cos, self.sin = self.op("Cos", angles), self.op("Sin", angles)
        self.half_turn = self.weight("model.half_turn", HALF_TURN)
        earlier = self.op("LessOrEqual", self.count_to(self.extent(mask, 1)), places)
        real = self.cast(self.op("Unsqueeze", mask, [1, 2]), "bool")
        self.hidden_places = self.op("Where", self.op("And", earlier, real), 0.0, -1e9)

        table = self.weight(f"{EMBEDDING}.weight", weights[EMBEDDING])
        x = self.op("Gather", table, tokens)
        for layer in range(GEOMETRY.layers):
            x = self.op("Add", x, self.attention(self.normalise(x), layer))
            wide = self.op("Relu", self.linear(self.normalise(x), layer, "mlp.up_proj"))
            x = self.op("Add", x, self.linear(wide, layer, "mlp.down_proj"))
        scores = self.op("MatMul", self.normalise(x), self.op("Transpose", table, perm=[1, 0]))
        self.output(scores, "logits", "float32", "batch", "length", GEOMETRY.vocab)

    def normalise(self, x: str) -> str:
        power = self.op("ReduceMean", self.op("Mul", x, x), [-1])
        return self.op("Div", x, self.op("Sqrt", self.op("Add", power, 1e-5)))

    def linear(self, x: str, layer: int, name: str) -> str:
        """Exporters store weights both ways round: attention shows one, the MLP the other."""
        module = f"model.layers.{layer}.{name}"
        values, initializer = self.weights[module], f"{module}.weight"
        if name.startswith("self_attn"):
            stored = self.weight(initializer, values)
            first = self.op("Transpose", stored, perm=[1, 0], result=f"{module}.transposed")
            y = self.op("MatMul", x, first, result=f"{module}.output")
        else:
            stored = self.weight(initializer, np.ascontiguousarray(values.T))
            y = first = self.op("MatMul", x, stored, result=f"{module}.output")
        if name in ADAPTED:
            outputs, inputs = values.shape
            target = Target(module, initializer, f"{first}:node", first, inputs, outputs, layer)
            self.targets.append(target)
        return y

    def heads(self, x: str, layer: int, name: str) -> str:
        y = self.linear(x, layer, f"self_attn.{name}_proj")
        y = self.op("Transpose", self.op("Reshape", y, [0, 0, HEADS, HEAD_SIZE]), perm=[0, 2, 1, 3])
        if name == "v":
            return y
        turned = self.op("Mul", self.op("MatMul", y, self.half_turn), self.sin)
        return self.op("Add", self.op("Mul", y, self.cos), turned)

    def cached(self, new: str, port: str) -> str:
        past = self.input(f"past_key_values.{port}", "float32", "batch", HEADS, "past", HEAD_SIZE)
        whole = self.op("Concat", past, new, axis=2)
        self.output(whole, f"present.{port}", "float32", "batch", HEADS, "total", HEAD_SIZE)
        return whole

    def attention(self, x: str, layer: int) -> str:
        query = self.op("Div", self.heads(x, layer, "q"), HEAD_SIZE**0.5)
        key = self.cached(self.heads(x, layer, "k"), f"{layer}.key")
        value = self.cached(self.heads(x, layer, "v"), f"{layer}.value")
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 1, 3, 2]))
        shares = self.op("Softmax", self.op("Add", scores, self.hidden_places))
        mixed = self.op("Transpose", self.op("MatMul", shares, value), perm=[0, 2, 1, 3])
        return self.linear(self.op("Reshape", mixed, [0, 0, HIDDEN]), layer, "self_attn.o_proj")
