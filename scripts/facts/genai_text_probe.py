"""Asks one onnxruntime-genai wheel which tokenizers and chat templates it takes.

The answer is a list of facts, in the notation of lib/runtime/genai_text.h. It is empty if the
release cannot load the plain tokenizer that every question starts from.
"""

from __future__ import annotations

import json
import os
import re
import resource
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import onnxruntime_genai as genai

Question = tuple[str, Callable[[], bool]]
SPECIAL = dict.fromkeys(["bos_token", "eos_token", "unk_token", "pad_token"], "<s>")
CONFIG: dict[str, Any] = {"tokenizer_class": "GPT2Tokenizer", **SPECIAL}
BPE = {"model": {"type": "BPE", "vocab": {"<s>": 0, "a": 1, "b": 2, "ab": 3}, "merges": ["a b"]}}
UNIGRAM = {"model": {"type": "Unigram", "unk_id": 0, "vocab": [["<s>", 0.0], ["a", -1.0]]}}
KINDS = {"null": None, "boolean": True, "number": 2, "string": "<s>", "list": ["<s>"]}
OBJECT = {"content": "<s>"}
PATIENCE = 5  # seconds of processor time: some releases loop for ever on a pattern
REFUSED_ARGUMENTS = re.compile("must have between|Too many positional|Unknown argument|exactly 1")


def field(number: int, *parts: bytes) -> bytes:
    """A protobuf field of under 128 bytes."""
    return bytes([number << 3 | 2, sum(map(len, parts))]) + b"".join(parts)


def identity_graph() -> bytes:
    int64 = field(2, field(1, b"\x08\x07"))
    node = field(1, field(1, b"input_ids"), field(2, b"logits"), field(4, b"Identity"))
    ports = field(11, field(1, b"input_ids"), int64), field(12, field(1, b"logits"), int64)
    return b"\x08\x07" + field(7, node, field(2, b"g"), *ports) + field(8, b"\x10\x0d")


class Runtime:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        model = {"type": "llama", "context_length": 8, "decoder": {"filename": "model.onnx"}}
        (folder / "genai_config.json").write_text(json.dumps({"model": model}))
        (folder / "model.onnx").write_bytes(identity_graph())
        self.model = genai.Model(str(folder))

    def load(self, files: Mapping[str, Any]) -> Any:
        for path in self.folder.glob("chat_template.*"):
            path.unlink()
        for name, value in {
            "tokenizer.json": BPE,
            "tokenizer_config.json": CONFIG,
            **files,
        }.items():
            (self.folder / name).write_text(value if isinstance(value, str) else json.dumps(value))
        return genai.Tokenizer(self.model)

    def refusal(self, tokenizer: Any = BPE, config: Any = CONFIG) -> str:
        try:
            self.load({"tokenizer.json": tokenizer, "tokenizer_config.json": config}).encode("a")
        except RuntimeError as error:
            return str(error)
        return ""

    def takes(self, tokenizer: Any = BPE, config: Any = CONFIG) -> bool:
        return not self.refusal(tokenizer, config)

    def render(self, template: str | None, files: Mapping[str, Any] | None = None) -> str:
        """The prompt, or the error after a NUL."""
        config = CONFIG if template is None else {**CONFIG, "chat_template": template}
        tokenizer = self.load({"tokenizer_config.json": config, **(files or {})})
        messages = json.dumps([{"role": "user", "content": "a"}])
        try:
            return str(tokenizer.apply_chat_template(messages=messages, add_generation_prompt=True))
        except (RuntimeError, AttributeError) as error:
            return f"\0{error}"

    def gives(self, template: str | None, text: str | None, files: Any = None) -> bool:
        prompt = self.render(template, files)
        return prompt.startswith("\0") if text is None else prompt == text


def library_strings() -> set[str]:
    libraries = Path(genai.__file__).parent.glob("*.so*")
    data = b"".join(path.read_bytes() for path in libraries if "genai" in path.name)
    return {text.decode() for text in re.findall(rb"[ -~]{4,400}(?=\0)", data)}


def classes(runtime: Runtime, names: list[str]) -> Iterator[Question]:
    unheard = {**CONFIG, "tokenizer_class": "UnheardTokenizer"}
    if confirmed([("any-class", partial(runtime.takes, BPE, unheard))]):
        yield "any-class", lambda: True
        names = [""]
    for name in names:
        config = {**CONFIG, "tokenizer_class": name} if name else SPECIAL
        yield f"bpe-class {name}", partial(runtime.takes, BPE, config)
        yield f"unigram-class {name}", partial(runtime.takes, UNIGRAM, config)


def config_forms(runtime: Runtime, keys: list[str]) -> Iterator[Question]:
    """Older releases want the special tokens all strings or all objects, so both are tried."""

    def refuses(tokenizer: Any, configs: list[Any], key: str, value: Any) -> bool:
        sound = [config for config in configs if runtime.takes(tokenizer, config)]
        return bool(sound) and not any(
            runtime.takes(tokenizer, {**config, key: value}) for config in sound
        )

    named = [CONFIG, {**CONFIG, **dict.fromkeys(SPECIAL, OBJECT)}]
    for key in keys:
        for kind, value in {**KINDS, "object": OBJECT}.items():
            yield f"refuses {key} {kind}", partial(refuses, BPE, named, key, value)
            yield f"classless-refuses {key} {kind}", partial(refuses, UNIGRAM, [{}], key, value)


def in_sequence(step: Any) -> Any:
    return {**BPE, "pre_tokenizer": {"type": "Sequence", "pretokenizers": [step]}}


def splitting(pattern: str) -> Any:
    return in_sequence({"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"})


def alternatives(strings: set[str]) -> set[str]:
    """Every run of alternatives in the library's patterns: a linker stores suffixes only once."""
    found: set[str] = set()
    for text in strings:
        if "\\p{" in text or "'s|" in text or "'[sS]" in text:
            parts = text.split("|")
            ends = range(len(parts) + 1)
            found |= {"|".join(parts[start:end]) for end in ends for start in range(end)}
    return found


def patterns(runtime: Runtime, strings: set[str], question: Any) -> Iterator[Question]:
    def is_built_in(alternative: str) -> bool:
        """A refusal quotes what is left of a pattern once the built-in parts are taken out."""
        refusal = runtime.refusal(splitting(alternative + r"|\p{Zz}"))
        return refusal.startswith("Invalid regex: \\p{Zz}")

    def is_invalid(pattern: str) -> bool:
        return runtime.refusal(splitting(pattern)).startswith("Invalid regex")

    for name in question["pre_tokenizers"]:
        yield f"pre-tokenizer {name}", partial(runtime.takes, in_sequence({"type": name}))
    yield "any-pre-tokenizer", partial(runtime.takes, in_sequence({"type": "Unheard"}))
    if not confirmed([("quotes the rest", partial(is_built_in, r"\p{N}"))]):
        return
    for name, pattern in question["pattern_forms"].items():
        yield f"refuses-pattern {name}", partial(is_invalid, pattern)
    for alternative in sorted(alternatives(strings)):
        yield f"alternative {alternative}", partial(is_built_in, alternative)


def sources(runtime: Runtime) -> Iterator[Question]:
    yield "templates", partial(runtime.gives, "a", "a")
    for name, value in {"jinja": "a", "json": {"chat_template": "a"}}.items():
        files = {f"chat_template.{name}": value}
        yield f"source chat_template.{name}", partial(runtime.gives, None, "a", files)
    commented = f"/* a */{json.dumps(CONFIG)}// b"
    yield "comments tokenizer_config.json", partial(runtime.takes, BPE, commented)
    files = {"chat_template.json": '/* a */{"chat_template": "a"}// b'}
    yield "comments chat_template.json", partial(runtime.gives, None, "a", files)
    config = {**CONFIG, "chat_template": "a", "tokenizer_class": "XLMRobertaTokenizer"}
    files = {"tokenizer.json": UNIGRAM, "tokenizer_config.json": config}
    yield "unigram-templates", partial(runtime.gives, None, "a", files)


def calls(runtime: Runtime, question: Any) -> Iterator[Question]:
    def answers(expression: str, refusals: re.Pattern[str]) -> bool:
        return not refusals.search(runtime.render("{{ " + expression + " }}"))

    def takes_any(call: str, lists: list[str]) -> bool:
        return any(answers(call.format(text.rstrip(", ")), REFUSED_ARGUMENTS) for text in lists)

    absent = re.compile("Unknown method|not callable|Unknown type for|Undefined (test|filter)")
    for name, (call, keywords) in question["calls"].items():
        if not answers(call.format(""), absent):
            continue
        yield name, lambda: True
        for count in range(5):
            yield f"{name}/{count}", partial(takes_any, call, ["'a', " * count])
        for key in keywords:
            yield f"{name}/{key}", partial(takes_any, call, [f"{key}='a'", f"'a', {key}='a'"])
    for name in question["tests"]:
        yield f"select {name}", partial(answers, f"[1] | select('{name}', 1)", absent)
        if name.isalpha():
            yield f"is {name}", partial(answers, f"1 is {name}", absent)


def confirmed(questions: list[Question]) -> list[str]:
    """Asks in a child, and goes on in another after a question that kills or hangs it."""
    answers = b""
    while len(answers) < len(questions):
        read, write = os.pipe()
        if not (child := os.fork()):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            try:
                for _, ask in questions[len(answers) :]:
                    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
                    os.write(write, b"y" if ask() else b"n")
            finally:
                os._exit(0)
        os.close(write)
        with open(read, "rb") as pipe:
            answers += pipe.read() + b"n"
        os.waitpid(child, 0)
    return [fact for (fact, _), answer in zip(questions, answers.decode()) if answer == "y"]  # noqa: B905


def without_compounds(facts: list[str]) -> list[str]:
    """Leaves out a run of alternatives that is only two built-in ones side by side."""
    known = set(facts)

    def is_compound(fact: str) -> bool:
        bars = [found.start() for found in re.finditer(r"\|", fact)]
        return any({fact[:at], f"alternative {fact[at + 1 :]}"} <= known for at in bars)

    return [fact for fact in facts if not is_compound(fact)]


def facts(folder: Path, question: Any) -> list[str]:
    try:
        runtime = Runtime(folder)
    except RuntimeError:
        return []
    if not confirmed([("loads", runtime.takes)]):
        return []
    strings = library_strings()
    names = {text for text in strings if re.fullmatch(r"[A-Z]\w+(Tokenizer|Backend)", text)}
    names |= set(question["classes"])
    questions = [
        *classes(runtime, ["", *sorted(names | {f"{name}Fast" for name in names})]),
        *config_forms(runtime, question["config_keys"]),
        *patterns(runtime, strings, question),
    ]
    found = confirmed(list(sources(runtime)))
    if "templates" in found:
        questions += calls(runtime, question)
        for name, (template, text) in question["forms"].items():
            questions.append((name, partial(runtime.gives, template, text)))
    return without_compounds(found + confirmed(questions))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        Path(sys.argv[1]).write_text(json.dumps(facts(Path(work), json.load(sys.stdin))))
