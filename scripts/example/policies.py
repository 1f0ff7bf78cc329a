"""The small graphs around a decoder: start, last scores, sampling, stopping and advancing."""

from __future__ import annotations

from dataclasses import dataclass

from graph import Graph

PRIME = 2**31 - 1


@dataclass(frozen=True)
class Geometry:
    """What the workflow must know of its decoder."""

    layers: int
    kv_heads: int
    head_size: int
    vocab: int
    context: int
    dtype: str = "float32"
    takes_positions: bool = True


def start(geometry: Geometry) -> Graph:
    """The mask and positions of a prompt, and a cache with nothing in it."""
    g = Graph("start")
    prompt = g.input("prompt", "int64", "batch", "length")
    mask = g.op("Expand", 1, g.op("Shape", prompt))
    g.output(mask, "mask", "int64", "batch", "length")
    positions = g.op("CumSum", mask, 1, exclusive=1)
    g.output(positions, "positions", "int64", "batch", "length")
    per_row = [geometry.kv_heads, 0, geometry.head_size]
    empty = g.op("ConstantOfShape", g.op("Concat", g.extent(prompt, 0), per_row, axis=0))
    g.output(g.cast(empty, geometry.dtype), "cache", geometry.dtype, "batch", *per_row)
    return g


def last_scores(geometry: Geometry) -> Graph:
    g = Graph("last_scores")
    logits = g.input("logits", geometry.dtype, "batch", "length", geometry.vocab)
    scores = g.cast(g.op("Gather", logits, -1, axis=1), "float32")
    g.output(scores, "scores", "float32", "batch", geometry.vocab)
    return g


def uniform(g: Graph, seed: str, step: str) -> str:
    """One number in [0, 1) per row, from squaring the seed and step modulo a prime."""
    state = g.op("Mul", g.op("Mod", seed, PRIME), 48271)
    state = g.op("Add", state, g.op("Mul", step, 69621))
    for offset in (1234567, 7654321, 1928374):
        state = g.op("Mod", g.op("Add", state, offset), PRIME)
        state = g.op("Mul", state, state)
    return g.op("Div", g.cast(g.op("Mod", state, 2**20), "float32"), float(2**20))


def draw(geometry: Geometry) -> Graph:
    """The sampler's slow branch. It reads the sampler's inputs by name."""
    g = Graph("draw")
    temperature, top_k, top_p, min_p = (
        g.op("Unsqueeze", name, [1]) for name in ("temperature", "top_k", "top_p", "min_p")
    )
    scores, order = g.op_many("TopK", 2, "logits", [geometry.vocab])
    scaled = g.op("Div", scores, g.op("Max", temperature, 1e-6))
    place = g.count_to(g.extent("logits", 1))
    in_top_k = g.op("Or", g.op("Less", place, top_k), g.op("LessOrEqual", top_k, 0))
    chance = g.op("Softmax", g.op("Where", in_top_k, scaled, -1e30))
    in_top_p = g.op("Less", g.op("CumSum", chance, 1, exclusive=1), top_p)
    floor = g.op("Mul", g.op("ReduceMax", chance, [1]), min_p)
    kept = g.op("And", in_top_p, g.op("GreaterOrEqual", chance, floor))
    running = g.op("CumSum", g.op("Where", kept, chance, 0.0), 1)
    share = g.op("Unsqueeze", uniform(g, "seed", "step"), [1])
    mark = g.op("Mul", share, g.op("ReduceMax", running, [1]))
    passed = g.op("ReduceSum", g.cast(g.op("Less", running, mark), "int64"), [1])
    g.output(g.op("GatherElements", order, passed, axis=1), "drawn", "int64", "batch", 1)
    return g


def sampler(geometry: Geometry) -> Graph:
    """Greedy requests skip the sort."""
    g = Graph("sampler")
    logits = g.input("logits", "float32", "batch", geometry.vocab)
    g.input("temperature", "float32", "batch")
    top_k = g.input("top_k", "int64", "batch")
    g.input("top_p", "float32", "batch")
    g.input("min_p", "float32", "batch")
    g.input("seed", "int64", "batch")
    g.input("step", "int64", 1)
    greedy = Graph("greedy")
    greedy.output(greedy.op("ArgMax", logits, axis=1), "best", "int64", "batch", 1)
    all_greedy = g.cast(g.op("ReduceMin", g.cast(g.op("Equal", top_k, 1), "int64")), "bool")
    token = g.op("If", all_greedy, then_branch=greedy.proto(), else_branch=draw(geometry).proto())
    g.output(token, "token", "int64", "batch", 1)
    return g


def stop() -> Graph:
    """Ends a row on one of its end ids."""
    g = Graph("stop")
    tokens = g.input("tokens", "int64", "batch", 1)
    end_ids = g.input("eos_ids", "int64", "batch", "end_ids")
    lengths = g.input("eos_lengths", "int64", "batch")
    active = g.input("active", "bool", "batch")
    counted = g.op("Less", g.count_to(g.extent(end_ids, 1)), g.op("Unsqueeze", lengths, [1]))
    hits = g.cast(g.op("And", g.op("Equal", tokens, end_ids), counted), "int64")
    going = g.op("And", active, g.op("Equal", g.op("ReduceSum", hits, [1], keepdims=0), 0))
    g.output(going, "next_active", "bool", "batch")
    g.output(g.op("Not", going), "done", "bool", "batch")
    g.output(g.cast(active, "int64"), "accepted", "int64", "batch")
    return g


def advance() -> Graph:
    """The mask and position of one more token."""
    g = Graph("advance")
    mask = g.input("mask", "int64", "batch", "seen")
    g.output(g.op("Pad", mask, [0, 0, 0, 1], 1), "next_mask", "int64", "batch", "seen + 1")
    g.output(g.op("ReduceSum", mask, [1]), "position", "int64", "batch", 1)
    return g


def build(geometry: Geometry) -> list[Graph]:
    return [start(geometry), last_scores(geometry), sampler(geometry), stop(), advance()]
