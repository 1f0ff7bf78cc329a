"""What an ONNX generative model pack contains, whether it is sound, and whether it runs.

Each function does the job of the `pack` command of its name, and takes its flags as keywords.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import options as _options
from ._call import Call, Stream, encode, log
from ._library import lib
from .errors import CallError, InvalidPackError, PackError, UnsupportedError
from .options import StrPath
from .results import Component, Diagnostic, Diff, Fix, Inspection, Rule, Run, Tokens, Validation
from .running import Session, run, stream

if TYPE_CHECKING:
    from typing import Unpack

__all__ = [
    "CallError",
    "Component",
    "Diagnostic",
    "Diff",
    "Fix",
    "Inspection",
    "InvalidPackError",
    "PackError",
    "Rule",
    "Run",
    "Session",
    "Stream",
    "Tokens",
    "UnsupportedError",
    "Validation",
    "components",
    "diff",
    "explain",
    "fix",
    "inspect",
    "run",
    "stream",
    "tokenize",
    "validate",
]


def components(path: StrPath, **options: Unpack[_options.ComponentsOptions]) -> list[Component]:
    """What a pack is made of, the root's component first. Having none raises."""
    answer = Call(_options.ComponentsOptions, options).answer(lib.pack_handle_components, path)
    if not answer.data:
        raise answer.failure()
    return [Component(item) for item in answer.data]


def validate(path: StrPath, **options: Unpack[_options.ValidateOptions]) -> Validation:
    """Whether a pack is sound.

    Unless it is, the command's report is also logged as a warning of the logger `onnx_pack`, so
    that a script which ends with `assert validate(path).ok` shows the findings.
    """
    answer = Call(_options.ValidateOptions, options).answer(lib.pack_handle_validate, path)
    result = Validation(answer.data["packs"][0], answer.report)
    if not result.ok:
        log.warning("%s", result)
    return result


def diff(old: StrPath, new: StrPath, **options: Unpack[_options.DiffOptions]) -> Diff:
    """What changed between two packs. A breaking change does not raise; a failed run does."""
    answer = Call(_options.DiffOptions, options).answer(lib.pack_handle_diff, old, new)
    result = Diff(answer.data, answer.report)
    if result.error is not None and result.agreement is None:
        raise answer.failure(result)
    return result


def fix(path: StrPath, **options: Unpack[_options.FixOptions]) -> Fix:
    """The patch for the findings whose remedy is beyond doubt; `write=True` applies it."""
    answer = Call(_options.FixOptions, options).answer(lib.pack_handle_fix, path)
    return Fix(answer.data, answer.report)


def inspect(
    path: StrPath, component: str | None = None, **options: Unpack[_options.InspectOptions]
) -> Inspection:
    """The ports, parameters, operators, adapters and workflow of a pack or of one component."""
    call = Call(_options.InspectOptions, options, component=component)
    answer = call.answer(lib.pack_handle_inspect, path)
    return Inspection(answer.data, answer.report)


def tokenize(
    path: StrPath, prompt: str | None = None, **options: Unpack[_options.TokenizeOptions]
) -> Tokens:
    """The ids that `run` would feed for a prompt, or the text that it would give for `tokens`."""
    call = Call(_options.TokenizeOptions, options, prompt=prompt)
    answer = call.answer(lib.pack_handle_tokenize, path)
    return Tokens(answer.data, answer.report)


def explain(selector: str | None = None) -> list[Rule]:
    """One rule, a family of rules, or all of them."""
    call = Call(_options.ComponentsOptions, {})
    answer = call.ask(lib.pack_explain, None if selector is None else encode(selector))
    return [Rule(item) for item in answer.data["rules"]]
