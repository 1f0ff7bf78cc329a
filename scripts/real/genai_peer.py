"""Greedy generation with onnxruntime-genai: the oracle, and the peer in timings.

As a program, it prints the ids, the text and the decoding speed as JSON.
"""

from __future__ import annotations

import argparse
import importlib.util
import json
import os
import time
from dataclasses import asdict, dataclass
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read as the runtime loads

import onnxruntime_genai as og  # noqa: E402


@dataclass(frozen=True)
class Generation:
    prompt_tokens: list[int]
    tokens: list[int]
    text: str
    decode_tokens_per_second: float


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
        tokens, moments = [], []
        while not generator.is_done():
            generator.generate_next_token()
            tokens.append(int(generator.get_next_tokens()[0]))
            moments.append(time.perf_counter())
        speed = (len(tokens) - 1) / (moments[-1] - moments[0]) if len(tokens) > 1 else 0.0
        return Generation(prompt_tokens, tokens, self.tokenizer.decode(tokens), speed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path)
    parser.add_argument("--prompt", required=True)
    parser.add_argument("--max-tokens", type=int, default=16)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    generation = Peer(options.pack, options.threads).generate(options.prompt, options.max_tokens)
    print(json.dumps(asdict(generation)))


if __name__ == "__main__":
    main()
