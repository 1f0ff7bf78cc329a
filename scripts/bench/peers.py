"""The programs that pack is timed against. Each prints one JSON object.

Usage: peers.py tokenize PACK TEXT | session PACK COUNT
"""

from __future__ import annotations

import json
import sys
import time

# Imports sit in the functions, so that a peer's process pays only for its own.


def tokenize(pack: str, text: str) -> dict[str, object]:
    """Leaves out Python's start and the import."""
    from tokenizers import Tokenizer

    start = time.perf_counter()
    tokens = Tokenizer.from_file(f"{pack}/tokenizer.json").encode(text).ids
    return {"seconds": time.perf_counter() - start, "tokens": tokens}


def session(pack: str, count: str) -> dict[str, object]:
    """Greedy generation on a session with default options."""
    import numpy as np
    import onnxruntime

    model = onnxruntime.InferenceSession(f"{pack}/model.onnx")
    feed: dict[str, np.ndarray] = {
        port.name: np.zeros([1, port.shape[1], 0, port.shape[3]], np.float16)
        for port in model.get_inputs()
        if port.name.startswith("past_key_values")
    }
    names = [port.name for port in model.get_outputs()]
    tokens, seen = [1, 2, 3, 4], 0
    for _ in range(int(count)):
        feed["input_ids"] = np.array([tokens[seen:]])
        feed["attention_mask"] = np.ones([1, len(tokens)], np.int64)
        results = dict(zip(names, model.run(names, feed), strict=True))
        seen = len(tokens)
        tokens.append(int(results.pop("logits")[0, -1].argmax()))
        feed |= {name.replace("present", "past_key_values"): v for name, v in results.items()}
    return {"tokens": tokens}


if __name__ == "__main__":
    kind, *arguments = sys.argv[1:]
    print(json.dumps(tokenize(*arguments) if kind == "tokenize" else session(*arguments)))
