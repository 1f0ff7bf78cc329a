"""Small tokenizers, trained here, with the pipeline of each model family."""

import base64
import json
import struct
from typing import Any

from tokenizers import Tokenizer, pre_tokenizers, trainers

from samples import PROSE

Json = dict[str, Any]

MARK = "\u2581"
CONTRACTION = "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
LEAD = r"[^\r\n\p{L}\p{N}]?"
UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"


def step(kind: str, **fields: Any) -> Json:
    return {"type": kind, **fields}


def byte_level(use_regex: bool = True, prefix: bool = False) -> Json:
    return step("ByteLevel", add_prefix_space=prefix, trim_offsets=False, use_regex=use_regex)


def split(pattern: Json, behavior: str = "Isolated", invert: bool = False) -> Json:
    return step("Split", pattern=pattern, behavior=behavior, invert=invert)


def in_turn(*steps: Json) -> Json:
    return step("Sequence", pretokenizers=list(steps))


def by_words(digits: str) -> Json:
    pattern = rf"{CONTRACTION}|{LEAD}\p{{L}}+|{digits}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|{SPACES}"
    return in_turn(split({"Regex": pattern}), byte_level(use_regex=False))


def by_case(digits: str, ending: str, behavior: str, invert: bool) -> Json:
    words = f"{LEAD}{UPPER}*{LOWER}+{ending}|{LEAD}{UPPER}+{LOWER}*{ending}"
    pattern = rf"{words}|{digits}| ?[^\s\p{{L}}\p{{N}}]+[\r\n/]*|{SPACES}"
    return in_turn(split({"Regex": pattern}, behavior, invert), byte_level(use_regex=False))


def replace(old: str, new: str) -> Json:
    return step("Replace", pattern={"String": old}, content=new)


def metaspace(scheme: str, splits: bool) -> Json:
    return step("Metaspace", replacement=MARK, prepend_scheme=scheme, split=splits)


def template(before: list[int], after: list[int]) -> Json:
    def special(ids: list[int]) -> list[Json]:
        return [{"SpecialToken": {"id": str(each), "type_id": 0}} for each in ids]

    single = [*special(before), {"Sequence": {"id": "A", "type_id": 0}}, *special(after)]
    tokens = {str(i): {"id": str(i), "ids": [i], "tokens": [str(i)]} for i in before + after}
    return step("TemplateProcessing", single=single, pair=single, special_tokens=tokens)


def charsmap(rules: dict[str, str]) -> str:
    """A double-array trie in which each node has a block of 256 units to itself."""
    keys = sorted(key.encode() for key in rules)
    prefixes = sorted({key[:length] for key in keys for length in range(len(key) + 1)})
    block = {prefix: 256 * (index + 1) for index, prefix in enumerate(prefixes)}
    units = [0] * (256 * (len(prefixes) + 1))
    pool = b""
    for prefix in prefixes:
        label = prefix[-1] if prefix else 0
        position = block[prefix[:-1]] ^ label if prefix else 0
        units[position] = (position ^ block[prefix]) << 10 | (prefix in keys) << 8 | label
        if prefix in keys:
            units[block[prefix]] = 1 << 31 | len(pool)
            pool += rules[prefix.decode()].encode() + b"\0"
    packed = struct.pack(f"<I{len(units)}I", 4 * len(units), *units)
    return base64.b64encode(packed + pool).decode()


def added(content: str, *flags: str) -> Json:
    names = ("single_word", "lstrip", "rstrip", "normalized", "special")
    return {"id": 0, "content": content, **{name: name in flags for name in names}}


def _trainer(kind: str, size: int, spells_bytes: bool) -> Any:
    options = {"vocab_size": size, "special_tokens": ["<unk>", "<s>", "</s>"]}
    if kind == "Unigram":
        options["unk_token"] = "<unk>"
    if spells_bytes:
        options["initial_alphabet"] = pre_tokenizers.ByteLevel.alphabet()
    name = "BpeTrainer" if kind == "BPE" else f"{kind}Trainer"
    return getattr(trainers, name)(show_progress=False, **options)


def train(kind: str, stages: Json, tokens: list[Json], **options: Any) -> Json:
    """Ids 0 to 2 are `<unk>`, `<s>` and `</s>`. `options` go into the model."""
    spells_bytes = "ByteLevel" in json.dumps(stages.get("pre_tokenizer"))
    blank = {
        "BPE": step(kind, vocab={}, merges=[]),
        "Unigram": step(kind, vocab=[["<unk>", 0.0]], unk_id=0),
        "WordLevel": step(kind, vocab={}, unk_token="<unk>"),
        "WordPiece": step(
            kind,
            vocab={},
            unk_token="<unk>",
            continuing_subword_prefix="##",
            max_input_chars_per_word=12,
        ),
    }[kind]
    tokenizer = Tokenizer.from_str(json.dumps({"version": "1.0", **stages, "model": blank}))
    size = 340 if spells_bytes else 200
    tokenizer.train_from_iterator(PROSE.split(". "), _trainer(kind, size, spells_bytes))
    file: Json = json.loads(tokenizer.to_str())
    model = file["model"] | options
    bytes_ = [f"<0x{byte:02X}>" for byte in range(256)] if model.get("byte_fallback") else []
    words = bytes_ + (["\u0120question", "\u0120weights"] if model.get("ignore_merges") else [])
    for word in words:
        if kind == "Unigram":
            model["vocab"].append([word, -30.0])
        else:
            model["vocab"].setdefault(word, len(model["vocab"]))
    file |= {"model": model, "added_tokens": file["added_tokens"] + tokens}
    return dict(json.loads(Tokenizer.from_str(json.dumps(file)).to_str()))


def in_old_form(file: Json) -> Json:
    """With spaced merges, no model type, and the keys sorted so that merges come first."""
    model = {key: value for key, value in file["model"].items() if key != "type"}
    model["merges"] = ["#version: 0.2", *(" ".join(pair) for pair in model["merges"])]
    return dict(json.loads(json.dumps(file | {"model": model}, sort_keys=True)))


def byte_level_families() -> dict[str, Json]:
    def make(pre_tokenizer: Json, stages: Json, tokens: list[Json], **options: Any) -> Json:
        shared = {"pre_tokenizer": pre_tokenizer, "decoder": byte_level()}
        return train("BPE", shared | stages, tokens, **options)

    turns = [added("<|turn|>", "special"), added("<think>"), added("<|\u7d42|>", "special")]
    start = {"post_processor": step("Sequence", processors=[byte_level(), template([1], [])])}
    runs = [added("   ", "normalized"), added("  ", "normalized"), added("<m>", "lstrip")]
    ends = step("RobertaProcessing", cls=["<s>", 1], sep=["</s>", 2], trim_offsets=False)
    ends["add_prefix_space"] = True
    digits = step("Digits", individual_digits=True)
    both_sides = [added("<|turn|>", "special", "lstrip", "rstrip")]
    return {
        "qwen": make(by_words(r"\p{N}"), {"normalizer": step("NFC")}, turns),
        "llama3": make(by_words(r"\p{N}{1,3}"), start, turns, ignore_merges=True),
        "gpt2": in_old_form(make(byte_level(), {}, runs)),
        "roberta": make(byte_level(prefix=True), {"post_processor": ends}, runs[2:]),
        "smollm": make(in_turn(digits, byte_level()), {}, turns),
        "tekken": make(by_case(r"\p{N}", "", "Isolated", False), start, turns),
        "phi4": make(by_case(r"\p{N}{1,3}", CONTRACTION + "?", "Removed", True), {}, both_sides),
    }


def fallback_families() -> dict[str, Json]:
    def make(stages: Json, tokens: list[Json], strips: bool = True) -> Json:
        steps = [replace(MARK, " "), step("ByteFallback"), step("Fuse")]
        steps += [step("Strip", content=" ", start=1, stop=0)] if strips else []
        shared = {"post_processor": template([1], []), "decoder": step("Sequence", decoders=steps)}
        options = {"byte_fallback": True, "fuse_unk": True, "unk_token": "<unk>"}
        return train("BPE", shared | stages, tokens, **options)

    legacy = step("Sequence", normalizers=[step("Prepend", prepend=MARK), replace(" ", MARK)])
    roles = [added("<|user|>", "special", "rstrip"), added("<pad>", "normalized", "lstrip")]
    gemma = {
        "normalizer": replace(" ", MARK),
        "pre_tokenizer": split({"String": " "}, "MergedWithPrevious"),
    }
    runs = [added("\n"), added("\n\n"), added(MARK * 2), added("<turn>", "special")]
    return {
        "llama2": make({"normalizer": legacy}, [*roles, added("pack", "normalized")]),
        "mistral": make({"pre_tokenizer": metaspace("first", False)}, [added("[ASK]", "special")]),
        "gemma": make(gemma, runs, strips=False),
    }


def other_families() -> dict[str, Json]:
    bert = {
        "normalizer": step(
            "BertNormalizer", clean_text=True, handle_chinese_chars=True, lowercase=True
        ),
        "pre_tokenizer": step("BertPreTokenizer"),
        "post_processor": step("BertProcessing", cls=["<s>", 1], sep=["</s>", 2]),
        "decoder": step("WordPiece", prefix="##", cleanup=True),
    }
    rules = charsmap({"\t": " ", "e\u0301": "\xe9"})
    squeeze = step("Replace", pattern={"Regex": " {2,}"}, content=" ")
    t5 = {
        "normalizer": step(
            "Sequence", normalizers=[step("Precompiled", precompiled_charsmap=rules), squeeze]
        ),
        "pre_tokenizer": in_turn(step("WhitespaceSplit"), metaspace("always", True)),
        "post_processor": template([], [2]),
        "decoder": metaspace("always", True),
    }
    trim = step("Strip", strip_left=True, strip_right=True)
    plain = [step("NFKD"), step("StripAccents"), step("Lowercase"), trim]
    words = {"normalizer": step("Sequence", normalizers=plain), "pre_tokenizer": step("Whitespace")}
    pieces = {
        "normalizer": step("NFKC"),
        "pre_tokenizer": in_turn(
            step("Punctuation", behavior="Contiguous"),
            step("Digits", individual_digits=False),
            step("CharDelimiterSplit", delimiter="\n"),
        ),
        "decoder": step("Sequence", decoders=[step("ByteFallback"), step("Fuse"), squeeze]),
    }
    return {
        "bert": train("WordPiece", bert, [added("pack", "single_word", "normalized")]),
        "t5": train("Unigram", t5, []),
        "words": train("WordLevel", words, [added("el", "single_word")]),
        "unigram-bytes": train("Unigram", pieces, [], byte_fallback=True),
        "unknowns": train("BPE", {"normalizer": step("NFD")}, [], unk_token="<unk>", fuse_unk=True),
    }


def dialect_probes() -> dict[str, Json]:
    """One byte-level tokenizer for each construct that PCRE2 would read differently."""
    patterns = [
        *(r"\p{N}{1,3}+", r"^.|.$", r"(?m:e.)", r"\h+", r"\p{Han}+", r"\w+|\W", r"[\w']+"),
        *(r"\b", r"[^(\s|[.,!?])]+", r"e{,2}l", r"\d{2}?s", r"[\u0041-\u005A-]+", r"\s*"),
    ]
    behaviors = ["Isolated", "MergedWithNext", "MergedWithPrevious", "Contiguous", "Removed"]
    base = byte_level_families()["smollm"]
    probes = {}
    for index, pattern in enumerate(patterns):
        for behavior in behaviors:
            splitter = split({"Regex": pattern}, behavior, invert=index % 2 == 1)
            stages = in_turn(splitter, byte_level(use_regex=False, prefix=True))
            probes[f"dialect-{index}-{behavior}"] = base | {"pre_tokenizer": stages}
    return probes


def all_families() -> dict[str, Json]:
    return byte_level_families() | fallback_families() | other_families()
