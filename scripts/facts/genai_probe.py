"""Asks the onnxruntime-genai on the path for its config keys, model types and providers.

The parser reports each value as it reads it. So a document that stops right after a key shows,
without any model, whether the key exists and whether it takes that kind of value.
"""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import onnxruntime_genai as genai

import library_words

SAMPLES = {
    "string": '"1",',
    "integer": "1,",
    "number": "1.5,",
    "bool": "true,",
    "object": "{",
    "list": "[],",
}
SUFFIX = "ExecutionProvider"
NONSENSE = "zqzqz"
CONTAINERS = {"object", "list"}
SHARED = ("session_options", "run_options")  # one parser reads each, wherever it stands
FLAT = ("inputs", "outputs")  # they hold only names of ports
DISTINCTIVE = 5  # objects that agree on more scalars than this are taken to be the same

Tree = dict[str, dict[str, Any]]  # key, then kind of value, then what a container of it holds


class Runtime:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.fatal: set[str] = set()
        self.config = os.open(folder / "genai_config.json", os.O_WRONLY | os.O_CREAT)

    def refusal(self, document: str) -> str:
        """Empty if the model loads."""
        os.ftruncate(self.config, os.pwrite(self.config, document.encode(), 0))
        try:
            genai.Model(str(self.folder))
        except Exception as error:  # the binding's exceptions share no other base
            return str(error)
        return ""

    def refusal_of_model(self, **model: Any) -> str:
        return self.refusal(json.dumps({"model": {"context_length": 8, **model}}))

    def verdict(self, document: str) -> str:
        reason = "Unknown value" if document in self.fatal else self.refusal(document)
        if "Unknown value" in reason:
            return "unknown"
        if expected := re.search(r"Expected an? \w+|integer", reason):
            return expected[0]
        is_past_value = re.search(r"Expecting|Unexpected|Invalid (JSON )?(value|character)", reason)
        return "taken" if is_past_value else "odd"


def survived(job: Callable[[], Any]) -> Any:
    """The job's result, from a child process; None if that dies."""
    reader, writer = os.pipe()
    if not os.fork():
        os.write(writer, json.dumps(job()).encode())
        os._exit(0)
    os.close(writer)
    with open(reader) as pipe:
        text = pipe.read()
    os.wait()
    return json.loads(text or "null")


class KeyWalk:
    def __init__(self, runtime: Runtime, words: Iterable[str]) -> None:
        self.runtime, self.words = runtime, sorted(words)
        self.seen: dict[str, Tree] = {}
        names_types = "Expected" in runtime.verdict('{"model":{"type":1,')
        self.telling = ("bool", "object", "list") if names_types else tuple(SAMPLES)

    def verdicts(self, start: str, kinds: Iterable[str]) -> dict[str, str]:
        return {kind: self.runtime.verdict(start + SAMPLES[kind]) for kind in kinds}

    def kinds(self, start: str, is_named: bool) -> list[str]:
        """An odd refusal is of the sample's value, unless the key itself is what is refused."""
        verdicts = self.verdicts(start, SAMPLES)
        scalars = [verdicts[kind] for kind in ("string", "integer", "bool")]
        good = ("taken", "odd") if is_named and scalars.count("odd") < len(scalars) else ("taken",)
        return [kind for kind, verdict in verdicts.items() if verdict in good]

    def contents(self, start: str, kinds: Iterable[str]) -> dict[str, Any]:
        walks = {"object": self.members, "list": self.items}
        return {
            kind: walks[kind](start + SAMPLES[kind][0]) if kind in walks else {} for kind in kinds
        }

    def items(self, start: str) -> Tree:
        kinds = [kind for kind in self.kinds(start, True) if kind != "list"]
        return {"[]": self.contents(start, kinds)}

    def members(self, start: str) -> Tree:
        """`*` stands for any other key."""
        name = start.rpartition('":{')[0].rpartition('"')[2]
        if name in SHARED and name in self.seen:
            return self.seen[name]
        telling = [kind for kind in self.telling if name not in FLAT or kind not in CONTAINERS]
        starts = {word: f'{start}"{word}":' for word in (*self.words, NONSENSE)}
        other = self.verdicts(starts[NONSENSE], telling)
        found = {
            word: self.kinds(starts[word], True)
            for word in self.words
            if self.verdicts(starts[word], telling) != other
        }
        found[NONSENSE] = self.kinds(starts[NONSENSE], False)
        scalars = [kinds for kinds in found.values() if not CONTAINERS & set(kinds)]
        likeness = json.dumps(found) if len(scalars) > DISTINCTIVE else start
        likeness = name if name in SHARED else likeness
        if likeness not in self.seen:
            self.seen[likeness] = {
                word.replace(NONSENSE, "*"): self.contents(starts[word], kinds)
                for word, kinds in found.items()
                if kinds
            }
        return self.seen[likeness]


def key_tree(runtime: Runtime, words: list[str]) -> Tree:
    """Some releases abort on a key. Each walk passes over the documents that ended earlier ones."""
    tree: Tree | None
    while not (tree := survived(lambda: KeyWalk(runtime, words).members("{"))):
        document = (runtime.folder / "genai_config.json").read_text()
        if document in runtime.fatal:
            sys.exit("the walk fails for another reason than a key")
        runtime.fatal.add(document)
    return tree


def model_types(runtime: Runtime, words: Iterable[str]) -> list[str]:
    """Some releases abort on a pipeline without a stage."""
    has_pipelines = runtime.verdict('{"model":{"decoder":{"pipeline":[') != "unknown"
    decoder = {"pipeline": [{"stage": {"filename": NONSENSE}}]} if has_pipelines else {}
    reasons = {word: runtime.refusal_of_model(type=word, decoder=decoder) for word in words}
    return sorted(word for word in reasons if "Unsupported model_type" not in reasons[word])


def loaded_sections(runtime: Runtime, model_type: str, sections: list[str]) -> list[str]:
    """Those whose graph the type misses when it alone is absent."""
    from onnx import helper  # slow to import, and needed only here

    port = helper.make_tensor_value_info("x", 1, [1])
    graph = helper.make_graph([], "probe", [port], [port])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    (runtime.folder / "graph.onnx").write_bytes(model.SerializeToString())
    whole = {section: {"filename": "graph.onnx"} for section in sections}
    return [
        section
        for section in sections
        if NONSENSE
        in runtime.refusal_of_model(type=model_type, **whole | {section: {"filename": NONSENSE}})
    ]


def providers(runtime: Runtime, words: Iterable[str]) -> dict[str, bool]:
    """Each name that is taken, and whether in any letter case. This build need not have it."""

    def refusal(name: str) -> str:
        options: dict[str, Any] = {"provider_options": [{name: {}}]}
        return runtime.refusal_of_model(type="llama", decoder={"session_options": options})

    def is_known(name: str) -> bool:
        return "Unknown provider" not in refusal(name)

    if is_known(NONSENSE):
        return {}
    names = {*words, *re.findall(r"'(\w+)'", refusal(NONSENSE))}
    known = [*filter(is_known, names)]
    known += filter(is_known, [name + SUFFIX for name in known if "provider" not in name.lower()])
    return {name: is_known(name.title().swapcase()) for name in sorted(known)}


def answer(runtime: Runtime, wants_sections: bool) -> dict[str, Any]:
    code = min(Path(genai.__file__).parent.glob("*genai*.so")).read_bytes()
    near = library_words.used_near(code, "num_key_value_heads", 120_000)
    used = {word for _, word in library_words.used(code)}
    keys = key_tree(runtime, [*filter(str.islower, near)])
    members = keys["model"]["object"]
    names = filter(str.islower, used | library_words.stored(code))
    types = model_types(runtime, names)
    sections = [name for name, kinds in members.items() if "filename" in kinds.get("object", {})]
    # A draft model changes how the others load, and `dspark` excludes `dflash2`.
    sections = [name for name in sections if name not in ("draft", "dspark")]
    return {
        "keys": keys,
        "types": {
            t: loaded_sections(runtime, t, sections) if wants_sections else [] for t in types
        },
        "providers": providers(runtime, used),
    }


def main() -> None:
    """The question asks for everything, or only which of some model types the release has."""
    question = json.load(sys.stdin)
    with tempfile.TemporaryDirectory() as scratch:
        runtime = Runtime(Path(scratch))
        if "types" in question:
            found: Any = model_types(runtime, question["types"])
        else:
            found = answer(runtime, question["sections"])
    Path(sys.argv[1]).write_text(json.dumps(found))


if __name__ == "__main__":
    main()
