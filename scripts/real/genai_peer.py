"""Greedy generation with onnxruntime-genai: the oracle, and the peer in timings.

As a program, it continues a list of ids and prints its timing as `pack run --json` does.
"""

from __future__ import annotations

import argparse
import importlib.util
import json
import os
import time
from dataclasses import dataclass
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as the runtime loads

import onnxruntime_genai as og  # noqa: E402


@dataclass(frozen=True)
class Generation:
    prompt_tokens: list[int]
    tokens: list[int]
    text: str


def runtime_library() -> Path:
    """The ONNX Runtime that onnxruntime-genai loads, for `pack run --ort-lib`."""
    package = importlib.util.find_spec("onnxruntime")
    assert package is not None and package.origin is not None
    return next(Path(package.origin).parent.glob("capi/libonnxruntime.so.*"))


class Peer:
    def __init__(self, pack: Path, threads: int) -> None:
        config = og.Config(str(pack))
        options = {"session_options": {"intra_op_num_threads": threads}}
        config.overlay(json.dumps({"model": {"decoder": options}}))
        self.model = og.Model(config)
        self.tokenizer = og.Tokenizer(self.model)

    def generate(self, prompt: str, max_tokens: int) -> Generation:
        """Answers one user turn. The tokens include the end token, if one came."""
        turn = json.dumps([{"role": "user", "content": prompt}])
        framed = self.tokenizer.apply_chat_template(turn, add_generation_prompt=True)
        return self.continue_ids(self.tokenizer.encode(framed).tolist(), max_tokens)

    def continue_ids(self, prompt_tokens: list[int], max_tokens: int) -> Generation:
        settings = og.GeneratorParams(self.model)
        settings.set_search_options(do_sample=False, max_length=len(prompt_tokens) + max_tokens)
        generator = og.Generator(self.model, settings)
        generator.append_tokens(prompt_tokens)
        tokens = []
        while not generator.is_done():
            generator.generate_next_token()
            tokens.append(int(generator.get_next_tokens()[0]))
        return Generation(prompt_tokens, tokens, self.tokenizer.decode(tokens))

    def time(self, prompt_tokens: list[int], count: int) -> dict[str, float]:
        """With the pack's own search settings, but for going on past an end token."""
        settings = og.GeneratorParams(self.model)
        settings.set_search_options(min_length=len(prompt_tokens) + count)
        start, moments = time.perf_counter(), []
        generator = og.Generator(self.model, settings)
        generator.append_tokens(prompt_tokens)
        for _ in range(count):
            generator.generate_next_token()
            moments.append(time.perf_counter())
        return {
            "first_token_seconds": moments[0] - start,
            "decode_tokens_per_second": (count - 1) / (moments[-1] - moments[0]),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path)
    parser.add_argument("--tokens", required=True)
    parser.add_argument("--max-tokens", type=int, default=16)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    prompt_tokens = [int(word) for word in options.tokens.split(",")]
    timing = Peer(options.pack, options.threads).time(prompt_tokens, options.max_tokens)
    print(json.dumps({"timing": timing}))


if __name__ == "__main__":
    main()
