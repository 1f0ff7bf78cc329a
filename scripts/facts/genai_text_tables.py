"""lib/runtime/genai_text_facts.def: the tokenizers and chat templates that each release takes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import jinja2.filters
import jinja2.tests

import tables
import wheels

PROBE = Path(__file__).with_name("genai_text_probe.py")

# Names that the linker may have stored as the tail of a longer one, or that are compared in code.
CLASSES = "Llama Roberta Bert T5 Marian ChatGLM Whisper PreTrained"
CONFIG_KEYS = """bos_token eos_token unk_token pad_token add_bos_token add_eos_token
    clean_up_tokenization_spaces model_max_length chat_template"""
PRE_TOKENIZERS = """BertPreTokenizer ByteLevel CharDelimiterSplit Digits FixedLength Metaspace
    Punctuation Sequence Split UnicodeScripts Whitespace WhitespaceSplit"""
PATTERN_FORMS = {
    "(?m": "(?m:a)",
    "(?x": "(?x:a)",
    "(?-": "(?-i:a)",
    "(?<": "(?<!b)a",
    "(?>": "(?>a)",
    "(?i": "(?i:a)",
    "(?#": "(?#b)a",
    r"\p{": r"\p{Han}|a",
    r"\P{": r"\P{Han}",
    r"\x{": r"\x{61}",
    "{,": "a{,2}",
    "unbalanced": "(a",
    "wide range": "[a-é]",
}
KEYWORDS = {
    "tojson": "indent ensure_ascii separators sort_keys",
    "default": "default_value boolean",
    "join": "d attribute",
    "indent": "width first blank",
    "sort": "reverse case_sensitive attribute",
    "dictsort": "reverse case_sensitive by",
    "unique": "case_sensitive attribute",
    "int": "default",
    "trim": "chars",
    "split": "sep maxsplit",
    "map": "attribute default",
}

# A template for each form that lib/text/template/ asks about, and what Transformers makes of it:
# None if it fails.
FORMS: dict[str, tuple[str, str | None]] = {
    "x.0": ("{{ [1].0 }}", "1"),
    "f().x": ("{{ namespace(x=1).x }}", "1"),
    "[x,]": ("{{ [1,] }}", "[1]"),
    "x, y": ("{% for x in 1, 2 %}{{ x }}{% endfor %}", "12"),
    "x < y < z": ("{{ 1 < 2 < 3 }}", "True"),
    "x is test y": ("{{ 1 is equalto 1 }}", "True"),
    "x is sameas y": ("{{ true is sameas true }}", "True"),
    "text % x": ("{{ '%s' % 'a' }}", "a"),
    "undefined | length": ("{{ x | length }}", "0"),
    "undefined | list": ("{{ x | list }}", "[]"),
    "text | list": ("{{ 'a' | list }}", "['a']"),
    "startswith((x, y))": ("{{ 'a'.startswith(('a', 'b')) }}", "True"),
    "{% for (x, y) %}": ("{% for (x, y) in [[1, 2]] %}{{ x }}{% endfor %}", "1"),
    "{% set x | filter %}": ("{% set x | trim %} a{% endset %}{{ x }}", "a"),
    "{% tag: %}": ("{% if 1: %}a{% endif %}", "a"),
    "{%+ +%}": ("{%+ if 1 +%}a{% endif %}", "a"),
    "{% if %}": ("{% if 1 %}a{% endif %}", "a"),
    "{% for %}": ("{% for x in [1] %}a{% endfor %}", "a"),
    "{% set %}": ("{% set x = 1 %}a", "a"),
    "{% macro %}": ("{% macro f() %}a{% endmacro %}{{ f() }}", "a"),
    "{% filter %}": ("{% filter trim %} a{% endfilter %}", "a"),
    "{% generation %}": ("{% generation %}a{% endgeneration %}", "a"),
    "{% break %}": ("{% for x in [1, 2] %}a{% break %}{% endfor %}", "a"),
    "{% continue %}": ("{% for x in [1] %}a{% continue %}b{% endfor %}", "a"),
    "{% raw %}": ("{% raw %}a{% endraw %}", "a"),
    "{% with %}": ("{% with x = 1 %}a{% endwith %}", "a"),
    "{% call %}": ("{% macro f() %}{{ caller() }}{% endmacro %}{% call f() %}a{% endcall %}", "a"),
    "trim_blocks": ("{% if 1 %}\na{% endif %}", "a"),
    "lstrip_blocks": (" {% if 1 %}a{% endif %}", "a"),
    "plain line ends": ("a\r\nb", "a\nb"),
    "numeric escapes": (r"{{ '\u0061' }}", "a"),
    "text subscripts": ("{{ 'ab'[0] }}", "a"),
    "sequence test": ("{{ 'a' is sequence }}", "True"),
    "strict addition": ("{{ 'a' + x }}", None),
    "strict tojson": ("{{ x | tojson }}", None),
    "printed none": ("{{ none }}", "None"),
    "scope of a turn": ("{% for x in [1, 2] %}{{ y }}{% set y = 1 %}{% endfor %}a", "a"),
    "variable tools": ("{{ tools is defined }}", "True"),
    "variable documents": ("{{ documents is defined }}", "True"),
    **{
        f"variable {role}_token": (f"{{{{ {role}_token }}}}", "<s>")
        for role in ("bos", "eos", "unk", "pad")
    },
}


def calls() -> dict[str, tuple[str, list[str]]]:
    """Every filter, method and function that Transformers offers, with a call to try."""
    found = {f"|{name}": f"'a' | {name}({{}})" for name in jinja2.filters.FILTERS}
    for kind, value in {"text": "a", "map": {"a": 1}, "list": [1]}.items():
        receiver = repr(value).replace("{", "{{").replace("}", "}}")
        methods = [name for name in dir(value) if not name.startswith("_")]
        found |= {f"{kind}.{name}": f"{receiver}.{name}({{}})" for name in methods}
    functions = ["range", "dict", "namespace", "raise_exception", "strftime_now"]
    found |= {f"(){name}": f"{name}({{}})" for name in functions}
    return {
        name: (call, KEYWORDS.get(name.lstrip("|").split(".")[-1], "").split())
        for name, call in found.items()
    }


def generate(releases: Mapping[str, str]) -> str:
    """`releases` gives, for each release of onnxruntime-genai, the onnxruntime to run it on."""
    question = {
        "classes": [f"{name}Tokenizer" for name in CLASSES.split()],
        "config_keys": CONFIG_KEYS.split(),
        "pre_tokenizers": PRE_TOKENIZERS.split(),
        "pattern_forms": PATTERN_FORMS,
        "calls": calls(),
        "tests": sorted(jinja2.tests.TESTS),
        "forms": FORMS,
    }
    answers = {
        release: wheels.ask(PROBE, {"onnxruntime-genai": release, "onnxruntime": ort}, question)
        for release, ort in releases.items()
    }
    groups: dict[tables.Lifetime, list[str]] = defaultdict(list)
    answered = {release: facts for release, facts in answers.items() if facts}
    for fact, lifetimes in sorted(tables.lifetimes(answered).items()):
        for lifetime in lifetimes:
            groups[lifetime].append(fact)
    rows = [
        f"{{{tables.literal(lifetime)},\n"
        + "\n".join(tables.literal(fact + "\n").replace("??", r"?\?") for fact in facts)
        + "},\n"
        for lifetime, facts in sorted(groups.items())
    ]
    return tables.BANNER + "".join(rows)
