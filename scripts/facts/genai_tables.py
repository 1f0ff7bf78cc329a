"""The tables behind lib/runtime/genai.h and lib/format/genai/config.h."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import wheels
from tables import BANNER, Lifetime, Table, lifetimes, starts

PROBE = Path(__file__).with_name("genai_probe.py")
VALUE_PROBE = Path(__file__).with_name("genai_value_probe.py")
KINDS = ("string", "integer", "number", "bool", "object", "list")  # as enum pack_genai_value
CONTAINERS = {"object", "list"}

KeyPath = tuple[tuple[str, str], ...]  # each key on the way, with the kind of its value


def ask(releases: Mapping[str, str]) -> dict[str, Any]:
    """`releases` gives, for each release of onnxruntime-genai, the onnxruntime to run it on."""
    newest = list(releases)[-1]
    return {
        release: wheels.ask(
            PROBE,
            {"onnxruntime-genai": release, "onnxruntime": ort},
            {"sections": release == newest},
        )
        for release, ort in releases.items()
    }


def ask_types(releases: Mapping[str, str], answers: Mapping[str, Any]) -> dict[str, list[str]]:
    """A library may build a short name in code, so each is also asked for all the others' types."""
    question = {"types": sorted({name for answer in answers.values() for name in answer["types"]})}
    return {
        release: wheels.ask(PROBE, {"onnxruntime-genai": release, "onnxruntime": ort}, question)
        for release, ort in releases.items()
    }


def paths(tree: Mapping[str, Any], outer: KeyPath = ()) -> Iterator[KeyPath]:
    """A key of a container may take scalars only as any other key does, which is no fact of its."""
    for name, kinds in tree.items():
        inherited = set(tree.get("*", ())) - CONTAINERS if CONTAINERS & set(kinds) else set()
        for kind in set(kinds) - (inherited if name != "*" else set()):
            yield (*outer, (name, kind))
            yield from paths(kinds[kind], (*outer, (name, kind)))


def key_rows(answers: Mapping[str, Any]) -> dict[KeyPath, list[tuple[str, str, Lifetime]]]:
    """By container. Old releases cut a fraction to an integer, which is no reason to allow one."""
    lives = lifetimes({release: paths(answer["keys"]) for release, answer in answers.items()})
    rows: dict[KeyPath, list[Any]] = defaultdict(list)
    for (*outer, (name, kind)), own in sorted(lives.items()):
        whole = lives.get((*outer, (name, "integer")))
        if kind != "number" or not whole or whole[-1][1] == own[-1][1]:
            rows[tuple(outer)] += [(name, kind, life) for life in own]
    return rows


def add_keys(table: Table, rows: Mapping[KeyPath, list[Any]], outer: KeyPath) -> tuple[int, int]:
    return table.add(
        [
            (name, life, KINDS.index(kind), add_keys(table, rows, (*outer, (name, kind))))
            for name, kind, life in rows.get(outer, [])
        ]
    )


def spellings(providers: Mapping[str, bool]) -> set[str]:
    """One for each name that is taken in any letter case: the one with the most capitals."""
    any_case = {name.lower(): name for name in sorted(providers, reverse=True) if providers[name]}
    return {*any_case.values(), *(name for name in providers if not providers[name])}


def generate(releases: Mapping[str, str]) -> str:
    answers = ask(releases)
    known = Table("int32_t releases")
    known.add(list(starts(answers).values()))
    keys = Table("struct pack_genai_key keys")
    root = keys.add([("", (0, 0), KINDS.index("object"), add_keys(keys, key_rows(answers), ()))])
    types = Table("struct name model_types")
    for name, lives in sorted(lifetimes(ask_types(releases, answers)).items()):
        types.add([(name, life) for life in lives])
    providers = Table("struct pack_provider_name providers")
    newest = answers[list(releases)[-1]]["providers"]
    earlier = {name for answer in answers.values() for name in answer["providers"]}
    gone = {name for name in earlier if name.lower() not in map(str.lower, newest)}
    providers.add([(name, newest[name], False) for name in sorted(spellings(newest))])
    providers.add([(name, False, True) for name in sorted(gone)])
    tables = "".join(map(str, (known, keys, types, providers)))
    return f"{BANNER}enum {{ ROOT_KEY = {root[0]} }};\n{tables}"


def generate_sections(releases: Mapping[str, str]) -> str:
    """Each model type of the newest release, with the sections whose graphs it loads."""
    newest = ask(releases)[list(releases)[-1]]["types"]
    table = Table("struct model_type model_types")
    table.add([(name, " ".join(sections)) for name, sections in newest.items()])
    return BANNER + str(table)


def scalar_paths(tree: Mapping[str, Any]) -> dict[str, str]:
    """The widest kind of each number or string that a dotted path leads to."""
    found = {}
    for path in sorted(paths(tree)):
        names, kind = [name for name, _ in path], path[-1][1]
        if kind in ("integer", "number", "string") and not {"*", "[]"} & set(names):
            found[".".join(names)] = kind
    return found


def generate_values(releases: Mapping[str, str]) -> str:
    """The keys of which the newest release's parser takes only some values."""
    release, ort = list(releases.items())[-1]
    question = scalar_paths(ask(releases)[release]["keys"])
    answer = wheels.ask(VALUE_PROBE, {"onnxruntime-genai": release, "onnxruntime": ort}, question)
    rows = []
    for path, limit in answer.items():
        if question[path] == "string":
            rows.append(f'{{"{path}", .choices = "{" ".join(limit)}"}},\n')
            continue
        least = "-INFINITY" if limit[0] is None else "FLT_MIN" if 0 < limit[0] < 1 else limit[0]
        most = "INFINITY" if limit[1] is None else limit[1]
        rows.append(f'{{"{path}", .least = {least}, .most = {most}}},\n')
    return f"{BANNER}static const struct pack_genai_limit limits[] = {{\n{''.join(rows)}}};\n"
