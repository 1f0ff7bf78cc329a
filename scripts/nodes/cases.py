"""One-node models from the onnx package's tests, and copies of them with one thing changed."""

import copy
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.backend.test.case.node import collect_testcases

DTYPES = ["float16", "float32", "float64", "int8", "uint8", "int32", "int64", "bool"]


@dataclass
class Case:
    name: str
    model: onnx.ModelProto
    inputs: dict[str, Any]
    change: str = ""


def node_tests() -> list[Case]:
    with warnings.catch_warnings(action="ignore"):
        tests = collect_testcases()
    cases = []
    for test in sorted(tests, key=lambda test: test.name):
        assert test.model and test.data_sets
        values = map(as_fed, test.data_sets[0][0])
        names = [port.name for port in test.model.graph.input]
        cases.append(Case(test.name, test.model, dict(zip(names, values, strict=False))))
    return cases


def as_fed(value: Any) -> Any:
    if isinstance(value, onnx.TensorProto):
        return numpy_helper.to_array(value)
    return np.asarray(value) if isinstance(value, np.generic) else value


def frozen(case: Case) -> Case:
    """Store the small inputs in the graph, declare the others as they are, and no output."""
    case = copy.deepcopy(case)
    graph = case.model.graph
    for port in list(graph.input):
        value = case.inputs.get(port.name)
        if not isinstance(value, np.ndarray) or not port.type.HasField("tensor_type"):
            continue
        tensor = numpy_helper.from_array(value, port.name)
        if value.size <= (64 if value.dtype.kind in "iub" else 8):
            graph.initializer.append(tensor)
            graph.input.remove(port)
            del case.inputs[port.name]
        else:
            port.CopyFrom(helper.make_tensor_value_info(port.name, tensor.data_type, value.shape))
    for port in graph.output:
        port.ClearField("type")
    del graph.value_info[:]
    return case


def arrays(case: Case, kinds: str = "fiub") -> list[str]:
    return [
        name
        for name, value in case.inputs.items()
        if isinstance(value, np.ndarray) and value.dtype.kind in kinds
    ]


def change_shape(case: Case, rng: Random) -> str:
    name = rng.choice(arrays(case))
    old = case.inputs[name]
    shapes = [(1, *old.shape), (*old.shape, 1), old.shape[1:]]
    for axis, size in enumerate(old.shape):
        shapes += [(*old.shape[:axis], new, *old.shape[axis + 1 :]) for new in (1, size + 1)]
    case.inputs[name] = np.resize(old, rng.choice(shapes))
    return f"{name}: shape {old.shape} to {case.inputs[name].shape}"


def change_element(case: Case, rng: Random) -> str:
    name = rng.choice(arrays(case, "i"))
    value = case.inputs[name]
    at = rng.choice(range(value.size))
    old = int(value.flat[at])
    value.flat[at] = np.array(rng.choice([old // 2, old % 100 + 1, 0, -1, -2, 7, -9]))
    return f"{name}: element {at} from {old} to {value.flat[at]}"


def change_attribute(case: Case, rng: Random) -> str:
    node = case.model.graph.node[0]
    attribute = rng.choice([each for each in node.attribute if each.type in (2, 3, 7)])
    old = helper.get_attribute_value(attribute)
    if isinstance(old, list):
        choices: list[Any] = [old[::-1], [*old, 1], [*old[:-1], old[-1] + 1], [-1, *old[1:]]]
    else:
        choices = ["none"] if isinstance(old, bytes) else [old + 1, old - 1, old * 2, 0, -1]
    new = rng.choice([*choices, None])
    node.attribute.remove(attribute)
    if new is not None:
        node.attribute.append(helper.make_attribute(attribute.name, new))
    return f"{attribute.name}: {old!r} to {new!r}"


def change_dtype(case: Case, rng: Random) -> str:
    old, new = case.inputs[rng.choice(arrays(case))].dtype, rng.choice(DTYPES)
    with np.errstate(all="ignore"):
        for name in arrays(case):
            if case.inputs[name].dtype == old:
                case.inputs[name] = case.inputs[name].astype(new)
    return f"{old} to {new}"


def change_opset(case: Case, rng: Random) -> str:
    opset = rng.choice([each for each in case.model.opset_import if not each.domain])
    opset.version = rng.randrange(7, 29)
    return f"opset {opset.version}"


CHANGES: list[Callable[[Case, Random], str]] = [
    *[change_shape] * 3,
    *[change_attribute] * 2,
    change_element,
    change_dtype,
    change_opset,
]


def mutants(cases: list[Case], count: int, rng: Random) -> list[Case]:
    """Every operator gets an equal share."""
    by_operator: dict[str, list[Case]] = {}
    for case in cases:
        if len(case.model.graph.node) == 1 and not case.model.graph.node[0].domain:
            by_operator.setdefault(case.model.graph.node[0].op_type, []).append(case)
    made: dict[tuple[str, str], Case] = {}
    for _ in range(count * 10):
        case = copy.deepcopy(rng.choice(rng.choice(list(by_operator.values()))))
        try:
            case.change = rng.choice(CHANGES)(case, rng)
        except IndexError:  # It has nothing of that kind to change.
            continue
        made[case.name, case.change] = case
        if len(made) == count:
            break
    return [frozen(case) for case in made.values()]
