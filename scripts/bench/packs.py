"""Makes the packs that the benchmarks run on. One that is already there is kept.

Usage: packs.py DIR
"""

from __future__ import annotations

import json
import shutil
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random

from tokenizers import Tokenizer, decoders, models, pre_tokenizers

import adapters
import workflow
from decoders import Architecture, Decoder
from policies import Geometry

END = "<|endoftext|>"
TEMPLATE = (
    "{% for m in messages %}{{ m.role }}: {{ m.content }}{{ eos_token }}{% endfor %}"
    "{% if add_generation_prompt %}assistant: {% endif %}"
)
QWEN2_5_1_5B = Architecture(Geometry(28, 2, 128, 151936, 4096, "float16", False), 12, 8960)
SMOLLM2_135M = Architecture(Geometry(30, 3, 64, 49152, 8192, "float32", False), 9, 1536)


def write_tokenizer(pack: Path, size: int) -> None:
    """Byte-level BPE with random merges of letters. The end token has the last id."""
    random = Random(0)
    vocabulary = {
        byte: index for index, byte in enumerate(sorted(pre_tokenizers.ByteLevel.alphabet()))
    }
    pieces = list("Ġabcdefghijklmnopqrstuvwxyz")
    merges: list[tuple[str, str]] = []
    while len(vocabulary) < size - 1:
        left, right = random.choice(pieces), pieces[random.randrange(min(len(pieces), 99))]
        if left + right not in vocabulary and len(left + right) <= 10:
            vocabulary[left + right] = len(vocabulary)
            pieces.append(left + right)
            merges.append((left, right))
    tokenizer = Tokenizer(models.BPE(vocabulary, merges))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens([END])
    tokenizer.save(str(pack / "tokenizer.json"))
    tokens = {f"{kind}_token": END for kind in ("bos", "eos", "unk")}
    settings = {"tokenizer_class": "GPT2Tokenizer", "chat_template": TEMPLATE, **tokens}
    (pack / "tokenizer_config.json").write_text(json.dumps(settings))


def noise(decoder: Decoder, rank: int) -> adapters.Adapter:
    normal = decoder.random.normal
    factors = {
        target.id: (
            normal(0, 0.02, (rank, target.input_features)),
            normal(0, 0.02, (target.output_features, rank)),
        )
        for target in decoder.targets
    }
    return adapters.Adapter("noise", rank, rank, factors)


def write_workflow(pack: Path, layers: int, inline: bool = False) -> None:
    geometry = replace(QWEN2_5_1_5B.geometry, layers=layers)
    decoder = Decoder(replace(QWEN2_5_1_5B, geometry=geometry))
    decoder.save(pack, inline)
    write_tokenizer(pack, geometry.vocab)
    workflow.write(pack, geometry, [geometry.vocab - 1], decoder.targets, [noise(decoder, 2)])


def write_genai(pack: Path) -> None:
    geometry, decoder = SMOLLM2_135M.geometry, Decoder(SMOLLM2_135M)
    decoder.save(pack)
    write_tokenizer(pack, geometry.vocab)
    adapters.write(pack, noise(decoder, 16))
    model = {
        "type": "llama",
        "vocab_size": geometry.vocab,
        "context_length": geometry.context,
        **{f"{kind}_token_id": geometry.vocab - 1 for kind in ("bos", "eos", "pad")},
        "decoder": {
            "filename": "model.onnx",
            "hidden_size": SMOLLM2_135M.hidden,
            "head_size": geometry.head_size,
            "num_attention_heads": SMOLLM2_135M.heads,
            "num_key_value_heads": geometry.kv_heads,
            "num_hidden_layers": geometry.layers,
        },
    }
    search = {"max_length": geometry.context, "past_present_share_buffer": True}
    (pack / "genai_config.json").write_text(json.dumps({"model": model, "search": search}))


WRITERS: dict[str, Callable[[Path], None]] = {
    "full": lambda pack: write_workflow(pack, 28),
    "inline": lambda pack: write_workflow(pack, 11, inline=True),
    "layers280": lambda pack: write_workflow(pack, 280),
    "int4": write_genai,
}


def main(folder: Path) -> None:
    for name, write in WRITERS.items():
        if (folder / name).exists():
            continue
        print(f"making {folder / name}", flush=True)
        partial = folder / f"{name}.partial"
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        write(partial)
        partial.rename(folder / name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
