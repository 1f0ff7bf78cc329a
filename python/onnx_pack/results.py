"""Results, whose fields are the keys of the command's JSON."""

import functools
import typing
from typing import Any


class Record:
    """A JSON object. A declared key that is absent reads as None, and `str` gives the report."""

    def __init__(self, data: dict[str, Any], report: str | None = None) -> None:
        self._data, self._report = data, report
        fields = _fields(typing.cast(Any, type(self)))
        for key in {**fields, **data}:
            self.__dict__[key] = _convert(data.get(key), fields.get(key))

    def to_dict(self) -> dict[str, Any]:
        """The JSON object itself."""
        return self._data

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._data == other._data

    def __repr__(self) -> str:
        fields = ", ".join(f"{key}={self.__dict__[key]!r}" for key in self._data)
        return f"{type(self).__name__}({fields})"

    def __str__(self) -> str:
        return repr(self) if self._report is None else self._report.rstrip("\n")


@functools.cache
def _fields(kind: type) -> dict[str, Any]:
    return typing.get_type_hints(kind)


def _convert(value: Any, hint: Any) -> Any:
    """Makes records of the objects that `hint` declares as such, in lists and mappings too."""
    origin, inner = typing.get_origin(hint), typing.get_args(hint)
    if value is None or hint is None:
        return value
    if origin is list:
        return [_convert(item, inner[0]) for item in value]
    if origin is dict:
        return {key: _convert(item, inner[1]) for key, item in value.items()}
    if inner:
        return _convert(value, inner[0])
    return hint(value) if isinstance(hint, type) and issubclass(hint, Record) else value


class Component(Record):
    schema: str
    name: str
    dir: str
    path: str
    form: str
    forms: list[str]
    role: str
    found_by: str
    files: list[str]
    support_files: list[str]
    missing_files: list[str]
    bytes: int
    total_bytes: int
    shared_bytes: int
    status: str
    reason: str | None
    variant_group: str | None
    provider: str | None
    needs: list[str]


class Place(Record):
    message: str
    file: str
    line: int | None
    column: int | None


class Diagnostic(Place):
    rule: str
    severity: str
    help: str
    related: list[Place]
    count: int
    fixable: bool


class NotChecked(Record):
    what: str
    reason: str


class Validation(Record):
    path: str
    revision: str | None
    verdict: str
    diagnostics: list[Diagnostic]
    checked: dict[str, int]
    not_checked: list[NotChecked]
    hidden: int
    fixable: int

    @property
    def ok(self) -> bool:
        """Whether the command would exit with 0."""
        return self.verdict == "valid"

    def __repr__(self) -> str:
        return f"<Validation {self}>"  # what pytest shows for a failed assertion


class Mended(Place):
    rule: str


class Fix(Validation):
    """The patch, and the validation of the pack with it applied."""

    schema: str
    patch: str
    written: bool
    files: list[str]
    mended: list[Mended]
    obstacles: list[Place]

    def __repr__(self) -> str:
        return f"<Fix of {len(self.mended)} findings, then {self.verdict}>"


class Port(Record):
    name: str
    dtype: str | None
    shape: list[int | str | None] | None


class Opset(Record):
    domain: str
    version: int | None


class Operator(Record):
    domain: str
    op: str
    count: int


class Quantization(Record):
    op: str
    bits: int | None
    block_size: int | None
    nodes: int
    weights: int


class Graph(Record):
    file: str
    producer: str | None
    ir_version: int | None
    opsets: list[Opset]
    min_onnxruntime: str | None
    min_onnxruntime_reason: str | None
    nodes: int
    operators: list[Operator]
    quantization: list[Quantization]


class InspectedComponent(Record):
    name: str
    role: str
    form: str
    path: str
    status: str
    reason: str | None
    bytes: int
    total_bytes: int
    needs: list[str]
    parameters: int
    provider: str | None
    parameters_by_dtype: dict[str, Any]
    inputs: list[Port]
    outputs: list[Port]
    graph: Graph | None


class Capabilities(Record):
    declared: list[str]
    needed: list[str]


class Adapter(Record):
    name: str
    rank: int | None
    alpha: float | None
    parameters: int | None
    formats: list[str]
    targets: list[str]


class Cache(Record):
    name: str
    tensors: int
    dtype: str | None
    bytes_per_token: int | None
    fixed_bytes: int | None
    context_length: int | None
    bytes_at_full_context: int | None


class Memory(Record):
    weights_bytes: int
    cache_bytes: int
    activation_bytes: int
    total_bytes: int


class Model(Record):
    path: str
    manifest: str | None
    components: list[str]
    min_onnxruntime: str | None
    min_onnxruntime_reason: str | None
    needs: list[str]
    capabilities: Capabilities
    adapters: list[Adapter]
    caches: list[Cache]
    memory: Memory | None
    memory_reason: str | None
    state_layout: dict[str, Any] | None
    workflow: list[str]


class Inspection(Record):
    schema: str
    path: str
    total_bytes: int
    parameters: int
    components: list[InspectedComponent]
    models: list[Model]


class Tokens(Record):
    schema: str
    tokens: list[int]
    text: str


class Row(Record):
    shape: list[int]
    data: list[Any]


class Output(Record):
    dtype: str
    shape: list[int] | None
    data: list[Any] | None
    rows: list[Row] | None


class AppliedAdapter(Record):
    name: str
    scale: float


class Generation(Record):
    prompt_tokens: list[int]
    tokens: list[int]
    text: str | None
    finish: str
    adapters: list[AppliedAdapter]


class SmokeTest(Record):
    component: str
    status: str
    reason: str | None
    outputs: dict[str, Output]


class Backend(Record):
    version: str | None
    provider: str


class Timing(Record):
    load_seconds: float
    first_token_seconds: float
    decode_tokens_per_second: float
    decode_seconds: float
    decode_backend_seconds: float
    backend_seconds: float
    total_seconds: float


class Run(Record):
    schema: str
    outputs: dict[str, Output]
    generations: list[Generation]
    smoke: list[SmokeTest] | None
    components_used: list[str]
    components_unused: list[str]
    backend: Backend
    peak_bytes: int
    timing: Timing
    files: list[str] | None
    error: str | None

    @property
    def text(self) -> str | None:
        """The text of the first generation, if there is one."""
        return self.generations[0].text if self.generations else None


class Change(Record):
    kind: str
    subject: str
    old: str | float | bool | None
    new: str | float | bool | None
    breaking: bool
    count: int


class FirstDifference(Record):
    index: int
    after: str
    old: str
    new: str


class Agreement(Record):
    positions: int
    top1: float | None
    mean_kl: float | None
    perplexity: list[float | None]
    cosine: float | None
    min_cosine: float | None
    first_difference: FirstDifference | None


class Diff(Record):
    schema: str
    changes: list[Change]
    agreement: Agreement | None
    validation_errors: list[int]
    not_compared: list[NotChecked]
    error: str | None

    @property
    def ok(self) -> bool:
        """Whether the command would exit with 0."""
        return self.error is None and not any(change.breaking for change in self.changes)


class Rule(Record):
    id: str
    family: str
    severity: str
    summary: str
    reason: str
    example: str
    remedy: str
