"""Wraps a decoder with the usual port names in a generation workflow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import onnx
import yaml

import adapters
import policies
from graph import Graph, Port
from policies import Geometry

Document = dict[str, Any]

CONTRACT_IDS = {"sampler": "onnx-genai.token-sampler", "stop": "onnx-genai.termination-predicate"}


class Inline(dict[str, Any]):
    """A mapping written on one line."""


class Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


Dumper.add_representer(
    Inline, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data, True)
)
Dumper.add_representer(
    tuple, lambda dumper, data: dumper.represent_sequence("tag:yaml.org,2002:seq", data, True)
)


def contract(dtype: str, *shape: int | str) -> Document:
    result: Document = {"dtype": dtype, "shape": shape}
    if shape[0] == "batch":
        result["batch_layout"] = Inline(kind="request_aligned", axis=0)
    return result


def requested(role: str, type_: Document, default: float | None = None) -> Document:
    result: Document = {
        "contract": type_,
        "role": Inline(kind="runtime", version="1.0", role=role),
        "source": Inline(kind="request"),
    }
    return result if default is None else result | {"required": False, "default": default}


def literal(type_: Document, value: int) -> Document:
    role, source = Inline(kind="opaque"), Inline(kind="literal")
    return {"contract": type_, "role": role, "source": source, "required": False, "default": value}


def inputs(geometry: Geometry, with_adapters: bool) -> Document:
    count, real, flag = (contract(dtype, "batch") for dtype in ("int64", "float32", "bool"))
    single = contract("int64", 1)
    result = {
        "request.prompt": requested("prompt_tokens", contract("int64", "batch", "prompt")),
        "request.max_tokens": requested("max_output_tokens", single),
        "request.end_ids": requested("eos_token_ids", contract("int64", "batch", "end_ids")),
        "request.end_count": requested("eos_token_lengths", count),
        "request.temperature": requested("sampling_temperature", real, 1.0),
        "request.top_k": requested("sampling_top_k", count, 1),
        "request.top_p": requested("sampling_top_p", real, 1.0),
        "request.min_p": requested("sampling_min_p", real, 0.0),
        "request.seed": requested("seed", count, 0),
        "package.context": literal(single, geometry.context),
        "package.one": literal(single, 1),
        "package.zero": literal(count, 0),
        "package.true": literal(flag, True),
        "package.false": literal(flag, False),
    }
    if with_adapters:
        slots = ("batch", adapters.MAX_ADAPTERS)
        result["request.adapters"] = requested("adapter_segments", contract("int64", *slots))
        result["request.adapter_count"] = requested("adapter_counts", count)
        result["request.adapter_scales"] = requested("adapter_scales", contract("float32", *slots))
    return result


def caches(geometry: Geometry) -> Iterator[tuple[str, int, str]]:
    """Each cache cell's name, layer and role."""
    for layer in range(geometry.layers):
        for role in ("key", "value"):
            yield f"{role}_{layer}", layer, role


def policy_component(graph: Graph) -> Document:
    def declare(ports: Sequence[Port]) -> Document:
        return {port.name: contract(port.dtype, *port.shape) for port in ports}

    result: Document = {
        "implementation": Inline(kind="onnx", artifact=f"policies/{graph.name}.onnx"),
        "ports": {"inputs": declare(graph.inputs), "outputs": declare(graph.outputs)},
    }
    if graph.name in CONTRACT_IDS:
        names = [port.name for port in graph.inputs + graph.outputs]
        bindings = {name: name for name in names if name not in ("step", "accepted")}
        result["contract"] = {"id": CONTRACT_IDS[graph.name], "version": "1", "bindings": bindings}
    return result


def decoder_component(geometry: Geometry) -> Document:
    roles = {"input_ids": "token_ids", "attention_mask": "attention_mask", "logits": "logits"}
    if geometry.takes_positions:
        roles["position_ids"] = "position_ids"
    return {"implementation": Inline(kind="onnx", artifact="model.onnx"), "ports": {"roles": roles}}


def state(geometry: Geometry) -> Document:
    def cell(type_: Document, initializer: str, kind: str = "invariant", **bounds: Any) -> Document:
        return {
            "contract": type_,
            "scope": "invocation",
            "initializer": initializer,
            "recurrence": Inline(kind=kind, **bounds),
        }

    mask = contract("int64", "batch", "seen")
    cells = {
        "active": cell(contract("bool", "batch"), "package.true"),
        "done": cell(contract("bool", "batch"), "package.false"),
        "accepted": cell(contract("int64", "batch"), "package.zero"),
        "scores": cell(contract("float32", "batch", geometry.vocab), "prefill.scores"),
        "mask": cell(
            mask, "start.mask", "growing", axis=1, increment="package.one", max="package.context"
        ),
    }
    cache = contract(geometry.dtype, "batch", geometry.kv_heads, "cached", geometry.head_size)
    served = {"management": "runtime", "release_boundary": "invocation", "service_group": "cache"}
    for name, _, _ in caches(geometry):
        cells[name] = cell(cache, f"prefill.{name}", "bounded", axis=2, max="package.context")
        cells[name] |= served
    return cells


def serving(geometry: Geometry) -> Document:
    aliases = {
        name: {
            "input": f"past_key_values.{layer}.{role}",
            "output": f"present.{layer}.{role}",
            "role": role,
            "layer": layer,
        }
        for name, layer, role in caches(geometry)
    }
    group = {
        "kind": "full_attention",
        "layout": "bnsh",
        "sequence_axis": 2,
        "ports": {"model": aliases},
    }
    return {
        "active": "active",
        "done": "done",
        "accepted_len": "accepted",
        "state_service": {"groups": {"cache": group}},
    }


def invoke(component: str, reads: dict[str, str], **defines: str) -> Document:
    return {"kind": "invoke", "component": component, "inputs": reads, "outputs": defines}


def decode(
    geometry: Geometry, prefix: str, tokens: str, mask: str, positions: str, empty: str | None
) -> list[Document]:
    """One call of the decoder, on the cache cells unless an `empty` cache is named."""
    reads = {"input_ids": tokens, "attention_mask": mask}
    if geometry.takes_positions:
        reads["position_ids"] = positions
    defines = {"logits": f"{prefix}.logits"}
    for name, layer, role in caches(geometry):
        reads[f"past_key_values.{layer}.{role}"] = empty or name
        defines[f"present.{layer}.{role}"] = f"{prefix}.{name}"
    return [
        invoke("model", reads, **defines),
        invoke("last_scores", {"logits": f"{prefix}.logits"}, scores=f"{prefix}.scores"),
    ]


def loop(geometry: Geometry) -> Document:
    starting = {name: f"start.{name}" for name in ("mask", "positions", "cache")}
    sampling = {
        name: f"request.{name}" for name in ("temperature", "top_k", "top_p", "min_p", "seed")
    }
    stopping = {
        "tokens": "next.token",
        "eos_ids": "request.end_ids",
        "eos_lengths": "request.end_count",
        "active": "active",
    }
    return {
        "kind": "loop",
        "termination": "generation_eos",
        "continue_when": "active",
        "max_iterations": "request.max_tokens",
        "iteration": {"value": "step", "contract": contract("int64", 1)},
        "setup": [
            invoke("start", {"prompt": "request.prompt"}, **starting),
            *decode(geometry, "prefill", "request.prompt", *starting.values()),
        ],
        "steps": [
            invoke("sampler", {"logits": "scores", **sampling, "step": "step"}, token="next.token"),
            invoke(
                "stop",
                stopping,
                next_active="next.active",
                done="next.done",
                accepted="next.accepted",
            ),
            {
                "kind": "emit",
                "value": "next.token",
                "output": "tokens",
                "mode": "append",
                "valid_length": "next.accepted",
            },
            invoke("advance", {"mask": "mask"}, next_mask="next.mask", position="next.position"),
            *decode(geometry, "next", "next.token", "next.mask", "next.position", None),
        ],
        "carried": [Inline(cell=name, next=f"next.{name}") for name in state(geometry)],
    }


def write(
    pack: Path,
    geometry: Geometry,
    end_ids: Sequence[int],
    targets: Sequence[adapters.Target] = (),
    loras: Sequence[adapters.Adapter] = (),
) -> None:
    """Writes the metadata, policy graphs and adapters around `pack`/model.onnx."""
    graphs = policies.build(geometry)
    (pack / "policies").mkdir(parents=True, exist_ok=True)
    for graph in graphs:
        onnx.save(graph.model(), pack / "policies" / f"{graph.name}.onnx")
    for lora in loras:
        adapters.write(pack, lora)

    tokens = {"contract": contract("int64", "batch", "answer"), "role": "tokens"}
    workflow = {
        "manifest": {},
        "inputs": inputs(geometry, bool(loras)),
        "outputs": {"tokens": tokens | {"stage": "pre_adapter"}},
        "components": {"model": decoder_component(geometry)}
        | {graph.name: policy_component(graph) for graph in graphs},
        "state": state(geometry),
        "serving": serving(geometry),
        "steps": [loop(geometry)],
    }
    document: Document = {
        "schema_version": "v1.2",
        "model": {"vocab_size": geometry.vocab, "max_sequence_length": geometry.context},
        "package": {"tokenizer": {"special_tokens": {"eos_token_id": tuple(end_ids)}}},
        "pipeline": {"workflow": workflow},
    }
    if loras:
        document["adapters"] = adapters.describe(targets, loras)
    text = yaml.dump(document, Dumper=Dumper, sort_keys=False, width=120)
    (pack / "inference_metadata.yaml").write_text(text)
