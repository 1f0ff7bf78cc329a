"""Every single edit of a GenAI pack's config and decoder that the differential test draws from."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import delitem, setitem
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

CONFIG = "genai_config.json"
Edit = tuple[str, Callable[[], object]]


@dataclass
class Draft:
    """A pack whose config and decoder are in memory. An edit changes them in place."""

    source: Path
    config: dict[str, Any]
    decoder_name: str
    decoder: onnx.ModelProto

    @staticmethod
    def read(source: Path) -> Draft:
        config = json.loads((source / CONFIG).read_text())
        name = config["model"]["decoder"]["filename"]
        return Draft(source, config, name, onnx.load(source / name))

    def write(self, folder: Path) -> None:
        replaced = shutil.ignore_patterns(CONFIG, f"{self.decoder_name}*")
        shutil.copytree(self.source, folder, ignore=replaced)
        folder.chmod(0o755)
        (folder / CONFIG).write_text(json.dumps(self.config, indent=2))
        onnx.save(self.decoder, folder / self.decoder_name)


def other_values(value: Any) -> list[Any]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return sorted({-1, 0, value - 1, value + 1, value * 2} - {value})
    if isinstance(value, float):
        return [-1.0, value + 1]
    if isinstance(value, str | bytes):
        return [value.swapcase(), value[1:]]
    if isinstance(value, list) and len(value) > 1:
        return [value[1:], value[:-1] + value[:1]]
    return []


def other_shapes(array: np.ndarray) -> Iterator[np.ndarray]:
    yield array[np.newaxis]
    if array.ndim > 1:
        yield array.reshape(-1)
    for axis, size in enumerate(array.shape):
        for other in sorted({size // 2, size - 1, size * 2} - {0, size}):
            yield array.take(np.arange(other) % size, axis)


def _keys(holder: dict[str, Any], path: str) -> Iterator[Edit]:
    for key, value in holder.items():
        yield f"without {path}{key}", partial(delitem, holder, key)
        for other in other_values(value):
            yield f"{path}{key} is {other!r}", partial(setitem, holder, key, other)
        if isinstance(value, dict):
            yield from _keys(value, f"{path}{key}.")


def config_edits(draft: Draft) -> Iterator[Edit]:
    return _keys(draft.config, "")


def port_edits(draft: Draft) -> Iterator[Edit]:
    for port in (*draft.decoder.graph.input, *draft.decoder.graph.output):
        tensor = port.type.tensor_type
        for dtype in (TensorProto.FLOAT16, TensorProto.INT32):
            yield f"{port.name} has type {dtype}", partial(setattr, tensor, "elem_type", dtype)
        for axis, dim in enumerate(tensor.shape.dim):
            where = f"axis {axis} of {port.name}"
            yield f"without {where}", partial(delitem, tensor.shape.dim, axis)
            yield f"{where} is open", partial(setattr, dim, "dim_param", "open")
            for size in (1, dim.dim_value + 5):
                yield f"{where} is {size}", partial(setattr, dim, "dim_value", size)


def _set_attribute(attribute: onnx.AttributeProto, value: Any) -> None:
    attribute.CopyFrom(helper.make_attribute(attribute.name, value))


def attribute_edits(draft: Draft) -> Iterator[Edit]:
    for node in draft.decoder.graph.node:
        for index, attribute in enumerate(node.attribute):
            where = f"{attribute.name} of {node.name}"
            yield f"without {where}", partial(delitem, node.attribute, index)
            for other in other_values(helper.get_attribute_value(attribute)):
                yield f"{where} is {other!r}", partial(_set_attribute, attribute, other)


def operand_edits(draft: Draft) -> Iterator[Edit]:
    earlier = [draft.decoder.graph.input[0].name]
    for node in draft.decoder.graph.node:
        for index, name in enumerate(node.input):
            for other in sorted({"", node.input[index - 1], *earlier[-2:]} - {name}):
                change = partial(setitem, node.input, index, other)
                yield f"operand {index} of {node.name} is {other!r}", change
        earlier.append(node.output[0])


def _store(tensor: onnx.TensorProto, array: np.ndarray) -> None:
    tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))


def weight_edits(draft: Draft) -> Iterator[Edit]:
    for tensor in draft.decoder.graph.initializer:
        array = numpy_helper.to_array(tensor)
        for other in (array.astype(np.float64), *other_shapes(array)):
            description = f"{tensor.name} is {other.dtype}{list(other.shape)}"
            yield description, partial(_store, tensor, other)


KINDS = [config_edits, port_edits, attribute_edits, operand_edits, weight_edits]
