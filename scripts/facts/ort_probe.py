"""Asks the onnxruntime on the path for its limits, operator signatures and kernels."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
from onnx import helper
from onnxruntime.capi import _pybind_state as binding

FIRST_OPSET = 7
UNKNOWN_OPERATOR = ("under development", "No Op registered", "not a registered", "Max supported")
SAMPLE_ATTRIBUTES = {1: 1.0, 2: 1, 3: "a", 6: [1.0], 7: [1], 8: ["a"]}
ELEMENT_TYPES = {f"tensor({name.lower()})": n for name, n in onnx.TensorProto.DataType.items()}


def refusal(
    node: onnx.NodeProto, types: Iterable[int], opsets: Mapping[str, int], ir_version: int = 8
) -> str:
    """Why a model of this one node does not load; empty if it does."""
    inputs = [
        helper.make_tensor_value_info(name, dtype, None)
        for name, dtype in zip(node.input, types, strict=True)
    ]
    outputs = [helper.make_empty_tensor_value_info(name) for name in node.output]
    imports = [helper.make_opsetid(domain, version) for domain, version in opsets.items()]
    graph = helper.make_graph([node], "probe", inputs, outputs)
    model = helper.make_model(graph, opset_imports=imports, ir_version=ir_version)
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    except Exception as error:  # the binding's exceptions share no other base
        return str(error)
    return ""


def last(start: int, holds: Callable[[int], bool]) -> int:
    return next(value for value in count(start) if value > 99 or not holds(value + 1))


def bare_node(schema: Any, **attributes: Any) -> onnx.NodeProto:
    inputs = [f"in{i}" for i in range(schema.min_input)]
    outputs = [f"out{i}" for i in range(max(schema.min_output, 1))]
    return helper.make_node(schema.name, inputs, outputs, "it", domain=schema.domain, **attributes)


def refusal_of_odd_attribute(schema: Any, opset: int) -> str:
    node = bare_node(schema, odd=1)
    return refusal(node, [1] * len(node.input), {"": FIRST_OPSET, schema.domain: opset})


def limits(schemas: list[Any]) -> dict[str, Any]:
    node = helper.make_node("Sin", ["in"], ["out"])
    opsets = {"": last(FIRST_OPSET, lambda v: "under dev" not in refusal(node, [1], {"": v}))}
    for domain in {schema.domain for schema in schemas} - {""}:
        schema = next(s for s in schemas if s.domain == domain and s.since_version == 1)

        def is_known(opset: int, schema: Any = schema) -> bool:
            return not any(map(refusal_of_odd_attribute(schema, opset).count, UNKNOWN_OPERATOR))

        opsets[domain] = last(1, is_known)
    return {"ir": last(7, lambda v: not refusal(node, [1], {"": 13}, v)), "opsets": opsets}


def runs_without_kernel(schema: Any, kernels: list[Any], opset: int) -> bool:
    """Tries a type that no kernel takes. Float16 would be cast, and so shows nothing."""
    if not schema.inputs or schema.min_input > len(schema.inputs):
        return False
    variable = schema.inputs[0].typeStr
    taken = {"tensor(float16)"}
    for kernel in kernels:
        if (kernel.domain, kernel.op_name) == (schema.domain, schema.name):
            taken.update(kernel.type_constraints.get(variable, schema.inputs[0].types))
    spare = sorted(set(schema.inputs[0].types) & set(ELEMENT_TYPES) - taken)
    if not spare:
        return False
    types = [
        ELEMENT_TYPES.get(spare[-1] if operand.typeStr == variable else max(operand.types), 1)
        for operand in schema.inputs[: schema.min_input]
    ]
    required = {a.name: int(a.type) for a in schema.attributes.values() if a.required}
    attributes = {name: SAMPLE_ATTRIBUTES.get(kind, 1) for name, kind in required.items()}
    imports = {"": opset, schema.domain: schema.since_version if schema.domain else opset}
    reason = refusal(bare_node(schema, **attributes), types, imports)
    return not reason or ("NOT_IMPLEMENTED" in reason and schema.name not in reason)


def has_function(schema: Any, kernels: list[Any]) -> bool:
    """The binding does not tell. ONNX knows of its own operators; the others are tried."""
    if onnx.defs.has(schema.name, schema.since_version, schema.domain):
        standard = onnx.defs.get_schema(schema.name, schema.since_version, schema.domain)
        return bool(standard.has_function or standard.has_context_dependent_function)
    is_internal = schema.domain not in ("", "com.microsoft")
    return not is_internal and runs_without_kernel(schema, kernels, 16)


def operands(formals: Iterable[Any]) -> list[dict[str, Any]]:
    return [
        {
            "name": formal.name,
            "use": int(formal.option) + (int(formal.option) == 2 and not formal.isHomogeneous),
            "variable": formal.typeStr,
            "types": sorted(formal.types),
        }
        for formal in formals
    ]


def signature(schema: Any, kernels: list[Any]) -> dict[str, Any]:
    odd = refusal_of_odd_attribute(schema, schema.since_version)
    return {
        "domain": schema.domain,
        "name": schema.name,
        "since": schema.since_version,
        "withdrawn": schema.deprecated,
        "function": has_function(schema, kernels),
        "any_attribute": not schema.deprecated and "Unrecognized attribute" not in odd,
        "arity": [schema.min_input, schema.max_input, schema.min_output, schema.max_output],
        "inputs": operands(schema.inputs),
        "outputs": operands(schema.outputs),
        "attributes": sorted([a.name, int(a.type), a.required] for a in schema.attributes.values()),
    }


def kernel_row(kernel: Any) -> dict[str, Any]:
    return {
        "provider": kernel.provider,
        "domain": kernel.domain,
        "name": kernel.op_name,
        "versions": kernel.version_range,
        "types": kernel.type_constraints,
    }


def answer(question: str) -> dict[str, Any]:
    if question == "limits":
        return limits([])
    kernels = binding.get_all_opkernel_def()
    found: dict[str, Any] = {"kernels": [kernel_row(kernel) for kernel in kernels]}
    if question == "everything":
        schemas = binding.get_all_operator_schema()
        found |= limits(schemas)
        found["signatures"] = [signature(schema, kernels) for schema in schemas]
    return found


if __name__ == "__main__":
    onnxruntime.set_default_logger_severity(4)
    Path(sys.argv[1]).write_text(json.dumps(answer(json.load(sys.stdin))))
