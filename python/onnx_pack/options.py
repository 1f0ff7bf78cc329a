"""The keyword arguments of each function. They are the command's flags, with underscores."""

import os
from collections.abc import Mapping, Sequence
from typing import TypedDict

StrPath = str | os.PathLike[str]
Names = str | Sequence[str]
Contents = StrPath | bytes
Document = Contents | Mapping[str, object]


class ComponentsOptions(TypedDict, total=False):
    all: bool


class SettingsOptions(TypedDict, total=False):
    strict: bool
    select: Names | None
    ignore: Names | None
    target: StrPath | Sequence[StrPath] | None
    no_config: bool


class ValidateOptions(SettingsOptions, total=False):
    component: str | None
    metadata_only: bool
    deep: bool
    verbose: bool


class FixOptions(SettingsOptions, total=False):
    metadata_only: bool
    write: bool


class InspectOptions(TypedDict, total=False):
    context: int | None


class TokenizeOptions(TypedDict, total=False):
    tokens: Sequence[int] | None
    raw: bool
    special: bool
    component: str | None


class SessionOptions(TypedDict, total=False):
    component: str | None
    threads: int | None
    provider: str | None
    ort_lib: StrPath | None


class RequestOptions(TypedDict, total=False):
    tokens: Sequence[int] | Sequence[Sequence[int]] | None
    raw: bool
    request: Document | None
    image: Contents | None
    audio: Contents | None
    instructions: str | None
    adapter: Names | None
    max_tokens: int | None
    ignore_eos: bool
    temperature: float | None
    top_k: int | None
    top_p: float | None
    min_p: float | None
    seed: int | None
    smoke: bool
    output_dir: StrPath | None
    expect: Document | None
    timeout: float | None


class RunOptions(SessionOptions, RequestOptions, total=False):
    pass


class DiffOptions(SessionOptions, total=False):
    deep: bool
    run: bool
    min_agreement: float | None
    prompt: Names | None
    tokens: Sequence[int] | Sequence[Sequence[int]] | None
    raw: bool
    request: Document | None
    image: Contents | None
    audio: Contents | None
    adapter: Names | None
    max_tokens: int | None
    verbose: bool
