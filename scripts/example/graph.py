"""A terse way to write ONNX graphs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

OPSET = 18
IR_VERSION = 8


@dataclass(frozen=True)
class Port:
    """A named tensor type. A string in the shape is a symbol."""

    name: str
    dtype: str
    shape: Sequence[int | str]

    def value_info(self) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(self.name, element_type(self.dtype), self.shape)


def element_type(dtype: str) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))


class Graph:
    """Collects ports, nodes and initializers. Values are passed around by name."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.inputs: list[Port] = []
        self.outputs: list[Port] = []
        self.nodes: list[onnx.NodeProto] = []
        self.initializers: list[onnx.TensorProto] = []

    def input(self, name: str, dtype: str, *shape: int | str) -> str:
        self.inputs.append(Port(name, dtype, shape))
        return name

    def output(self, value: str, name: str, dtype: str, *shape: int | str) -> None:
        self.outputs.append(Port(name, dtype, shape))
        self.op("Identity", value, result=name)

    def weight(self, name: str, values: np.ndarray) -> str:
        self.initializers.append(numpy_helper.from_array(values, name))
        return name

    def op(self, kind: str, *inputs: Any, result: str | None = None, **attributes: Any) -> str:
        """Adds a node. An input that is not a name becomes an int64 or float32 constant."""
        return self.op_many(kind, 1, *inputs, result=result, **attributes)[0]

    def op_many(
        self, kind: str, count: int, *inputs: Any, result: str | None = None, **attributes: Any
    ) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        first = result or f"{self.name}/{kind}{len(self.nodes)}"
        results = [first] + [f"{first}.{index}" for index in range(1, count)]
        self.nodes.append(helper.make_node(kind, names, results, f"{first}:node", **attributes))
        return results

    def cast(self, value: str, dtype: str) -> str:
        return self.op("Cast", value, to=element_type(dtype))

    def extent(self, value: str, axis: int) -> str:
        """The size of one axis, as int64[1]."""
        return self.op("Shape", value, start=axis, end=axis + 1)

    def count_to(self, extent: str) -> str:
        return self.op("Range", 0, self.op("Squeeze", extent), 1)

    def proto(self) -> onnx.GraphProto:
        inputs = [port.value_info() for port in self.inputs]
        outputs = [port.value_info() for port in self.outputs]
        return helper.make_graph(self.nodes, self.name, inputs, outputs, self.initializers)

    def model(self) -> onnx.ModelProto:
        return helper.make_model(
            self.proto(),
            producer_name="pack",
            ir_version=IR_VERSION,
            opset_imports=[helper.make_opsetid("", OPSET)],
        )

    def _constant(self, value: Any) -> str:
        array = np.asarray(value)
        if array.dtype == np.float64:
            array = array.astype(np.float32)
        return self.weight(f"{self.name}/constant{len(self.initializers)}", array)
