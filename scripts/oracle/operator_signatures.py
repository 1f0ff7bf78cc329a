"""Prints lib/format/onnx/operators.def: the operators of the default domain, found by asking onnx."""

from __future__ import annotations

from collections.abc import Iterator

import onnx
from onnxruntime.capi import _pybind_state as runtime

FIRST_OPSET, LAST_OPSET = 7, 26  # ONNX Runtime starts at the first; see lib/format/onnx/operators.h
UNBOUNDED = 2**31 - 1


def allows_any_attribute(schema: onnx.defs.OpSchema) -> bool:
    inputs = [f"in{i}" for i in range(schema.min_input)]
    outputs = [f"out{i}" for i in range(schema.min_output)]
    context = onnx.checker.C.CheckerContext()
    context.ir_version, context.opset_imports = onnx.IR_VERSION, {"": schema.since_version}
    try:
        onnx.checker.check_node(onnx.helper.make_node(schema.name, inputs, outputs, odd=1), context)
    except onnx.checker.ValidationError as error:
        return "Unrecognized attribute" not in str(error)
    return True


def signature(schema: onnx.defs.OpSchema) -> str:
    counts = (schema.min_input, schema.max_input, schema.min_output, schema.max_output)
    bounds = ["MANY" if count == UNBOUNDED else str(count) for count in counts]
    required = sorted(name for name, each in schema.attributes.items() if each.required)
    optional = " ".join(sorted(set(schema.attributes) - set(required)))
    others = "NULL" if allows_any_attribute(schema) else f'"{optional}"'
    operands = "{{{}, {}}}, {{{}, {}}}".format(*bounds)
    return f'{operands}, "{" ".join(required)}", {others}'


def signatures() -> dict[str, dict[int, str]]:
    """By name and first opset. What only ONNX Runtime defines may take anything."""
    found: dict[str, dict[int, str]] = {}
    for schema in sorted(onnx.defs.get_all_schemas_with_history(), key=lambda s: s.since_version):
        is_withdrawal = schema.deprecated and schema.name in found
        if not schema.domain and schema.since_version <= LAST_OPSET and not is_withdrawal:
            first = schema.since_version if schema.since_version > FIRST_OPSET else 1
            found.setdefault(schema.name, {})[first] = signature(schema)
    for schema in runtime.get_all_operator_schema():
        if not schema.domain and schema.since_version == 1:
            found.setdefault(schema.name, {}).setdefault(1, '{0, MANY}, {0, MANY}, "", NULL')
    return found


def rows() -> Iterator[str]:
    for name, versions in sorted(signatures().items()):
        previous = None
        for first, text in sorted(versions.items()):
            if text != previous:
                yield f'{{"{name}", {first}, {text}}},'
            previous = text


if __name__ == "__main__":
    print("/* Written by scripts/oracle/operator_signatures.py. */")
    print(*rows(), sep="\n")
