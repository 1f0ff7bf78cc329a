"""Records what Jinja2 renders under Transformers' settings, for the `text` suite to replay."""

import argparse
import datetime
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from jinja2 import TemplateError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

Json = dict[str, Any]

SOURCES = Path(__file__).parents[2] / "testdata" / "templates"
NOW = datetime.datetime(2031, 3, 4, 5, 6, 7)  # the suite's clock says the same
LINE_FEED = "\u240a"  # stands for one in snippets.txt, which has a template on each line


class Generation(Extension):
    """`{% generation %}` marks an answer for training, and prints its body."""

    tags = {"generation"}

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.CallBlock(self.call_method("_body"), [], [], body).set_lineno(line)

    def _body(self, caller: Callable[[], str]) -> str:
        return caller()


def raise_exception(message: str) -> NoReturn:
    raise TemplateError(message)


def tojson(value: Any, ensure_ascii: bool = False, **options: Any) -> str:
    return json.dumps(value, ensure_ascii=ensure_ascii, **options)


def make_environment() -> ImmutableSandboxedEnvironment:
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[Generation, loopcontrols]
    )
    environment.filters["tojson"] = tojson
    environment.globals.update(raise_exception=raise_exception, strftime_now=NOW.strftime)
    return environment


def conversations() -> list[Json]:
    def turn(role: str, content: Any, **more: Any) -> Json:
        return {"role": role, "content": content, **more}

    question = turn("user", " What's in the <pack>, é 🦙?\n")
    answer = turn("assistant", "<think>\nLook.\n</think>\n\nThree graphs. ")
    picture = turn("user", [{"type": "image"}, {"type": "text", "text": "And this?"}])
    path = {"type": "string", "description": 'A "path"', "enum": ["a", "b"]}
    parameters = {"type": "object", "properties": {"path": path}, "required": ["path"]}
    function = {"name": "size", "description": "Measures a file.", "parameters": parameters}
    arguments = {"path": "a", "scale": 1.5, "deep": True, "skip": [None, 2]}
    call = {"id": "call00001", "type": "function"} | {
        "function": {"name": "size", "arguments": arguments}
    }
    used = [turn("assistant", "", tool_calls=[call]), turn("tool", "12", tool_call_id=call["id"])]
    shared = {"bos_token": "<s>", "eos_token": "</s>", "tools": None, "add_generation_prompt": True}
    variations: list[Json] = [
        {"messages": [question]},
        {"messages": [question, answer], "add_generation_prompt": False},
        {"messages": [turn("system", "Be brief."), question, answer, question]},
        {"messages": [picture], "enable_thinking": False},
        {"messages": [question, *used], "tools": [{"type": "function", "function": function}]},
    ]
    return [shared | variation for variation in variations]


def record(name: str, source: str, inputs: list[Json]) -> Json:
    """An output is null where Jinja2 raises."""
    outputs: list[str | None] = []
    try:
        template = make_environment().from_string(source)
    except TemplateError:
        return {"name": name, "source": source, "outputs": [None]}
    for variables in inputs:
        try:
            outputs.append(template.render(variables))
        except (TemplateError, TypeError, ValueError, ArithmeticError, AttributeError):
            outputs.append(None)
    return {"name": name, "source": source, "outputs": outputs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder for cases.json")
    parser.add_argument("files", type=Path, nargs="*", help="more templates")
    options = parser.parse_args()

    inputs = conversations()
    snippets = (SOURCES / "snippets.txt").read_text(encoding="utf-8").splitlines()
    cases = [
        record(f"snippet {number}", line.replace(LINE_FEED, "\n"), inputs[:1])
        for number, line in enumerate(snippets, 1)
    ]
    for path in [*sorted(SOURCES.glob("*.jinja")), *options.files]:
        cases.append(record(path.name, path.read_text(encoding="utf-8"), inputs))
    options.output.mkdir(parents=True, exist_ok=True)
    text = json.dumps({"inputs": inputs, "cases": cases}, indent=1, ensure_ascii=False)
    (options.output / "cases.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
