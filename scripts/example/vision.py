"""Writes a tiny vision-language pack of each family, and what onnxruntime-genai makes of it.

Usage: vision.py testdata/vision
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from PIL import Image
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from graph import Graph

WIDTH = 8
SPECIAL = [
    *("<|endoftext|>", "<|user|>", "<|assistant|>"),
    *("<start_of_image>", "<image_soft_token>", "<end_of_image>"),
    *("<|vision_start|>", "<|image_pad|>", "<|vision_end|>"),
]
IDS = {token: 256 + index for index, token in enumerate(SPECIAL)}
VOCABULARY = 256 + len(SPECIAL)
TEMPLATE = (
    "{% for m in messages %}<|{{ m['role'] }}|>{{ m['content'] }}"
    "{% if m['role'] == 'assistant' %}<|endoftext|>{% endif %}{% endfor %}"
    "{% if add_generation_prompt %}<|assistant|>{% endif %}"
)
PROMPT = "What is it?"
IMAGES = {"wide.png": (75, 41), "tall.png": (23, 58)}
HALVES = [0.5, 0.5, 0.5]

DECODE = ("DecodeImage", {"color_space": "RGB"})
TRANSFORMS: dict[str, list[tuple[str, dict[str, Any]]]] = {
    "phi3v": [DECODE, ("Phi3ImageTransform", {"num_crops": 4, "num_img_tokens": 144})],
    "gemma3": [
        DECODE,
        ("Resize", {"interpolation": "CUBIC", "width": 32, "height": 32, "keep_aspect_ratio": 0}),
        ("Rescale", {}),
        ("Normalize", {"mean": HALVES, "std": HALVES}),
        ("Permute3D", {"dims": [2, 0, 1]}),
    ],
    "qwen2_5_vl": [
        DECODE,
        ("ConvertRGB", {}),
        ("Resize", {"smart_resize": 1, "min_pixels": 3136, "max_pixels": 6272}),
        ("Rescale", {"rescale_factor": 1 / 255}),
        ("Normalize", {"qwen2_5_vl": 1}),
        ("PatchImage", {"patch_size": 14, "temporal_patch_size": 2, "merge_size": 2}),
    ],
}
MARKERS = {
    "phi3v": "<|image_1|>\n",
    "gemma3": "<start_of_image>",
    "qwen2_5_vl": "<|vision_start|><|image_pad|><|vision_end|>",
}


def random(seed: int, *shape: int) -> np.ndarray:
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def sample_pixels(graph: Graph, pixels: str, tokens: Any) -> str:
    """Each token's features are WIDTH pixel values, from all over the tensor."""
    flat = graph.op("Reshape", pixels, [-1])
    places = graph.op("Mul", graph.count_to(graph.op("Mul", tokens, [WIDTH])), 7919)
    picked = graph.op("Gather", flat, graph.op("Mod", places, graph.extent(flat, 0)))
    return graph.op("Reshape", picked, [-1, WIDTH])


def vision(family: str) -> Graph:
    graph = Graph("vision")
    if family == "gemma3":
        pixels = graph.input("pixel_values", "float32", "images", 3, 32, 32)
        features = graph.op("Unsqueeze", sample_pixels(graph, pixels, [256]), [0])
        graph.output(features, "image_features", "float32", "images", 256, WIDTH)
        return graph
    if family == "phi3v":
        pixels = graph.input("pixel_values", "float32", "images", "crops", 3, 336, 336)
        crops = graph.op("Div", graph.input("image_sizes", "int64", "images", 2), 336)
        tiles = graph.op("Mul", graph.op("ReduceProd", crops, [1], keepdims=0), 144)
        rows = graph.op("Mul", graph.op("Gather", crops, 0, axis=1), 12)
        tokens = graph.op("Add", graph.op("Add", tiles, rows), 144 + 1 + 12)
    else:
        pixels = graph.input("pixel_values", "float32", "patches", 1176)
        grid = graph.input("image_grid_thw", "int64", "images", 3)
        tokens = graph.op("Div", graph.op("ReduceProd", grid, [1], keepdims=0), 4)
    graph.output(sample_pixels(graph, pixels, tokens), "image_features", "float32", "n", WIDTH)
    return graph


def embedding(family: str) -> Graph:
    graph = Graph("embedding")
    ids = graph.input("input_ids", "int64", "batch", "sequence")
    rows: list[int | str] = ["images", "n"] if family == "gemma3" else ["n"]
    features = graph.input("image_features", "float32", *rows, WIDTH)
    image_id = {"gemma3": IDS["<image_soft_token>"], "phi3v": -1}.get(family, IDS["<|image_pad|>"])
    is_image = graph.op("Equal", ids, image_id)
    spare = graph.weight("spare", random(0, 1, WIDTH))
    table = graph.op("Concat", spare, graph.op("Flatten", features, axis=-1), axis=0)
    places = graph.op("CumSum", graph.cast(is_image, "int64"), 1)
    seen = graph.op("Gather", table, graph.op("Mod", places, graph.extent(table, 0)))
    read = graph.op("Gather", graph.weight("table", random(1, VOCABULARY, WIDTH)), ids)
    mixed = graph.op("Where", graph.op("Unsqueeze", is_image, [2]), seen, read)
    graph.output(mixed, "inputs_embeds", "float32", "batch", "sequence", WIDTH)
    return graph


def decoder(family: str) -> Graph:
    """Scores the next token from every embedding so far, each turned by its positions."""
    graph = Graph("decoder")
    embeds = graph.input("inputs_embeds", "float32", "batch", "sequence", WIDTH)
    graph.input("attention_mask", "int64", "batch", "total")
    axes = [3] if family == "qwen2_5_vl" else []
    positions = graph.input("position_ids", "int64", *axes, "batch", "sequence")
    column = graph.op("Unsqueeze", graph.cast(positions, "float32"), [-1])
    angles = graph.op("Mul", column, graph.weight("speeds", random(2, 3, 1, 1, WIDTH)))
    turns = graph.op("Cos", graph.op("ReduceSum", angles, [0], keepdims=0))
    new = graph.op("Unsqueeze", graph.op("Mul", embeds, turns), [1])
    for kind in ("key", "value"):
        past = graph.input(f"past_key_values.0.{kind}", "float32", "batch", 1, "past", WIDTH)
        present = graph.op("Concat", past, new, axis=2)
        graph.output(present, f"present.0.{kind}", "float32", "batch", 1, "total", WIDTH)
    history = graph.op("Sin", graph.op("ReduceSum", present, [2], keepdims=0))
    head = graph.weight("head", random(3, WIDTH, VOCABULARY))
    logits = graph.op("MatMul", graph.op("Add", history, turns), head)
    graph.output(logits, "logits", "float32", "batch", "sequence", VOCABULARY)
    return graph


def genai_config(family: str) -> dict[str, Any]:
    end = IDS["<|endoftext|>"]
    sizes = {"hidden_size": WIDTH, "head_size": WIDTH, "num_hidden_layers": 1}
    heads = {"num_attention_heads": 1, "num_key_value_heads": 1}
    model: dict[str, Any] = {
        "type": family,
        "vocab_size": VOCABULARY,
        "context_length": 4096,
        **{f"{kind}_token_id": end for kind in ("bos", "eos", "pad")},
        "decoder": {"filename": "decoder.onnx", **sizes, **heads},
        "embedding": {"filename": "embedding.onnx"},
        "vision": {"filename": "vision.onnx", "config_filename": "processor_config.json"},
    }
    if family == "qwen2_5_vl":
        model["vision"]["inputs"] = {"image_grid_thw": "image_grid_thw"}
        model["image_token_id"] = IDS["<|image_pad|>"]
        model["vision_start_token_id"] = IDS["<|vision_start|>"]
    return {"model": model, "search": {"max_length": 4096, "past_present_share_buffer": False}}


def processor_config(transforms: list[tuple[str, dict[str, Any]]]) -> dict[str, Any]:
    operations = [
        {"operation": {"name": f"step{i}", "type": kind, **({"attrs": attrs} if attrs else {})}}
        for i, (kind, attrs) in enumerate(transforms)
    ]
    return {"processor": {"name": "pixels", "transforms": operations}}


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, indent=1) + "\n")


def write_pack(pack: Path, family: str) -> None:
    pack.mkdir(parents=True, exist_ok=True)
    for graph in (vision(family), embedding(family), decoder(family)):
        onnx.save(graph.model(), pack / f"{graph.name}.onnx")
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({byte: index for index, byte in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(SPECIAL)
    tokenizer.save(str(pack / "tokenizer.json"), pretty=False)
    tokens = {f"{kind}_token": SPECIAL[0] for kind in ("bos", "eos", "unk")}
    settings = {"tokenizer_class": "GPT2Tokenizer", "chat_template": TEMPLATE, **tokens}
    write_json(pack / "tokenizer_config.json", settings)
    write_json(pack / "genai_config.json", genai_config(family))
    write_json(pack / "processor_config.json", processor_config(TRANSFORMS[family]))


def write_image(path: Path, width: int, height: int) -> None:
    y, x = np.mgrid[:height, :width]
    Image.fromarray(np.uint8(np.dstack([x * 3, y * 4, (x // 5 + y // 7) % 2 * 255]))).save(path)


def record(pack: Path, image: Path) -> dict[str, Any]:
    """The weights of the digest depend on an element's place, so that it notices any order."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime_genai as og

    model = og.Model(str(pack))
    text = f"<|user|>{MARKERS[pack.name]}{PROMPT}<|assistant|>"
    inputs = model.create_multimodal_processor()(text, images=og.Images.open(str(image)))
    pixels, prompt = inputs["pixel_values"].as_numpy(), inputs["input_ids"].as_numpy().size
    settings = og.GeneratorParams(model)
    settings.set_search_options(max_length=prompt + 8)
    generator = og.Generator(model, settings)
    generator.set_inputs(inputs)
    while not generator.is_done():
        generator.generate_next_token()
    return {
        "shape": pixels.shape,
        "digest": round(float(pixels.ravel() @ (np.arange(pixels.size) % 251 / 125 - 1)), 4),
        "prompt_length": prompt,
        "tokens": generator.get_sequence(0)[prompt:].tolist(),
    }


def main(folder: Path) -> None:
    for family in TRANSFORMS:
        write_pack(folder / family, family)
    for name, size in IMAGES.items():
        write_image(folder / name, *size)
    expected = {
        family: {name: record(folder / family, folder / name) for name in IMAGES}
        for family in TRANSFORMS
    }
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
