#!/usr/bin/env python3
"""Builds the example pack. Usage: make_example.py testdata/example

Needs the packages in scripts/requirements.txt, and takes about a minute.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import onnx

import model
import train
import workflow

CHAT_TEMPLATE = (
    "{% for message in messages %}<|{{ message.role }}|>{{ message.content }}"
    "{% if message.role == 'assistant' %}{{ eos_token }}{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}<|assistant|>{% endif %}"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path)
    pack: Path = parser.parse_args().pack
    pack.mkdir(parents=True, exist_ok=True)

    tokenizer = train.tokenizer()
    tokenizer.save(str(pack / "tokenizer.json"))
    config = {"eos_token": train.END, "chat_template": CHAT_TEMPLATE}
    (pack / "tokenizer_config.json").write_text(json.dumps(config, indent=2) + "\n")

    trainer = train.Trainer(tokenizer)
    weights = trainer.base()
    decoder = model.Decoder(weights)
    (pack / "model.onnx.data").unlink(missing_ok=True)  # onnx appends to it
    onnx.save(
        decoder.model(),
        pack / "model.onnx",
        save_as_external_data=True,
        location="model.onnx.data",
        size_threshold=2048,
    )
    loras = [trainer.adapter(name, weights, decoder.targets) for name in ("pirate", "brief")]
    end_ids = tokenizer.encode(train.END).ids
    workflow.write(pack, model.GEOMETRY, end_ids, decoder.targets, loras)


if __name__ == "__main__":
    main()
