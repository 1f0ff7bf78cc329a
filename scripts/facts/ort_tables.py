"""The tables behind lib/runtime/ort.h."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx

import cuda_stand_ins
import wheels
from tables import BANNER, Table, lifetimes, number, starts

PROBE = Path(__file__).with_name("ort_probe.py")
FIRST_WITH_OPERATORS = "1.20"  # earlier wheels do not list them, or crash on the probe
PROVIDERS = {"CPUExecutionProvider": 1, "CUDAExecutionProvider": 2}
KINDS = ("tensor(", "seq(tensor(", "optional(tensor(", "optional(seq(tensor(")
UNBOUNDED, OPEN_ENDED = 0xFFFF, 2**31 - 1

Json = Mapping[str, Any]
TypeSet = tuple[int, ...]
Kernel = tuple[TypeSet | None, ...]  # by constraint; None takes whatever the signature allows


def type_set(names: Iterable[str]) -> TypeSet:
    masks = [0] * (len(KINDS) + 1)
    for name in names:
        prefix, element = re.findall(r"(.*\()(.*?)\)", name)[0]
        if prefix in KINDS:
            masks[KINDS.index(prefix)] |= 1 << onnx.TensorProto.DataType.Value(element.upper())
        else:
            masks[-1] = 1
    return tuple(masks)


def constraints(signature: Json) -> dict[str, TypeSet]:
    return {o["variable"]: type_set(o["types"]) for o in signature["inputs"] + signature["outputs"]}


def serves(kernel: Json, since: int) -> bool:
    """A kernel without a last version serves only the form that it starts at."""
    first, last = kernel["versions"]
    return bool(first == since or first < since <= last < OPEN_ENDED)


def kernel_types(kernel: Json, signature: Json) -> Kernel:
    """A kernel names a constraint by its variable or by an operand."""
    variables = {o["name"]: o["variable"] for o in signature["inputs"] + signature["outputs"]}
    known = constraints(signature)
    types = {n if n in known else variables.get(n): t for n, t in kernel["types"].items()}
    return tuple(type_set(types[name]) if name in types else None for name in known)


def merged(kernels: Iterable[Kernel]) -> set[Kernel]:
    """Kernels that differ only in their first constraint become one."""
    unions: dict[Kernel, TypeSet] = {}
    rest = set()
    for kernel in kernels:
        if kernel and kernel[0]:
            union = unions.get(kernel[1:], kernel[0])
            unions[kernel[1:]] = tuple(a | b for a, b in zip(union, kernel[0], strict=True))
        else:
            rest.add(kernel)
    return rest | {(first, *others) for others, first in unions.items()}


def kernel_facts(signatures: Iterable[Json], kernels: Iterable[Json]) -> Iterator[Any]:
    by_operator = defaultdict(list)
    for kernel in kernels:
        by_operator[kernel["domain"], kernel["name"], kernel["provider"]].append(kernel)
    for signature in signatures:
        for provider, code in PROVIDERS.items():
            own = by_operator[signature["domain"], signature["name"], provider]
            serving = [kernel_types(k, signature) for k in own if serves(k, signature["since"])]
            yield from ((json.dumps(signature), code, types) for types in merged(serving))


def ask_cuda(release: str) -> list[Json]:
    cuda_stand_ins.build(wheels.install("onnxruntime-gpu", release), wheels.LIBRARIES)
    kernels = wheels.ask(PROBE, {"onnxruntime-gpu": release}, "kernels")["kernels"]
    return [kernel for kernel in kernels if kernel["provider"] == "CUDAExecutionProvider"]


class Tables:
    def __init__(self) -> None:
        self.releases = Table("struct release releases")
        self.domains = Table("struct pack_domain domains")
        self.opsets = Table("struct opset_limit opset_limits")
        self.operators = Table("struct pack_operator operators")
        self.signatures = Table("struct pack_signature signatures")
        self.operands = Table("struct pack_formal_operand operands")
        self.constraints = Table("struct pack_constraint constraints")
        self.attributes = Table("struct pack_formal_attribute attributes")
        self.kernels = Table("struct kernel kernels")
        self.type_sets = Table("struct pack_type_set type_sets")
        self.type_sets.add([((0,) * (len(KINDS) + 1),)])

    def type_set_index(self, types: TypeSet | None) -> int:
        return self.type_sets.add([(types,)])[0] if types else 0

    def domain_index(self, name: str) -> int:
        return self.domains.add([(name,)])[0]

    def add_limits(self, answers: Mapping[str, Json]) -> None:
        for release, start in starts(answers).items():
            self.releases.add([(start, answers[release]["ir"])])
        limits = lifetimes({release: each["opsets"].items() for release, each in answers.items()})
        for (domain, opset), lives in sorted(limits.items()):
            self.opsets.add([(life, self.domain_index(domain), opset) for life in lives])

    def signature_row(self, signature: Json, kernels: Sequence[Any]) -> tuple[Any, ...]:
        variables = constraints(signature)
        order = list(variables)
        arity = [min(count, UNBOUNDED) for count in signature["arity"]]
        operands = [
            self.operands.add([(o["name"], o["use"], order.index(o["variable"])) for o in side])
            for side in (signature["inputs"], signature["outputs"])
        ]
        kernel_rows = [
            (life, provider, tuple(map(self.type_set_index, types)) or (0,))
            for life, provider, types in sorted(kernels, key=repr)
        ]
        return (
            *(signature[key] for key in ("since", "withdrawn", "function", "any_attribute")),
            tuple(arity[:2]),
            tuple(arity[2:]),
            *operands,
            self.constraints.add([(n, self.type_set_index(t)) for n, t in variables.items()]),
            self.attributes.add([tuple(row) for row in signature["attributes"]]),
            self.kernels.add(kernel_rows),
        )

    def add_operators(self, answers: Mapping[str, Json]) -> None:
        kernels: dict[str, list[Any]] = defaultdict(list)
        facts = {r: kernel_facts(a["signatures"], a["kernels"]) for r, a in answers.items()}
        for (text, provider, types), lives in lifetimes(facts).items():
            kernels[text] += [(life, provider, types) for life in lives]
        forms: dict[tuple[str, str], list[Any]] = defaultdict(list)
        texts = {r: map(json.dumps, a["signatures"]) for r, a in answers.items()}
        for text, lives in sorted(lifetimes(texts).items()):
            signature = json.loads(text)
            row = self.signature_row(signature, kernels[text])
            forms[signature["name"], signature["domain"]] += [(life, *row) for life in lives]
        for (name, domain), rows in sorted(forms.items()):
            rows.sort(key=lambda row: (row[1], row[0]))
            self.operators.add([(name, self.domain_index(domain), self.signatures.add(rows))])


def generate_domains(release: str) -> str:
    """The operator domains of a stock build, besides the default one."""
    domains = wheels.ask(PROBE, {"onnxruntime": release}, "everything")["opsets"]
    return f'{BANNER}static const char stock_domains[] = "{" ".join(sorted(domains)).strip()}";\n'


def generate(releases: Sequence[str], recorded: Mapping[str, Json]) -> str:
    """`recorded` has the limits of releases that cannot be asked."""
    listing = [r for r in releases if number(r) >= number(FIRST_WITH_OPERATORS)]
    answers = {
        r: wheels.ask(PROBE, {"onnxruntime": r}, "everything" if r in listing else "limits")
        for r in releases
    }
    answers[releases[-1]]["kernels"] += ask_cuda(releases[-1])
    early = {**recorded, **{r: answers[r] for r in releases if r not in listing}}
    for release, each in early.items():
        answers[release] = {**each, "opsets": answers[listing[0]]["opsets"] | each["opsets"]}
    tables = Tables()
    tables.add_limits(answers)
    tables.add_operators({release: answers[release] for release in listing})
    first = f"enum {{ OLDEST_WITH_OPERATORS = {number(FIRST_WITH_OPERATORS)} }};\n"
    return BANNER + first + "".join(map(str, vars(tables).values()))
