"""Compares pack with onnxruntime-genai on changed image processors and images of any size.

Usage: processors.py PACK_BINARY testdata/vision [COUNT]

Where the runtime generates, `run` must give its ids. Where it fails on an ordinary photograph,
`validate` must find an error.
"""

from __future__ import annotations

import json
import multiprocessing
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from PIL import Image

import vision

Transforms = list[tuple[str, dict[str, Any]]]

VALUES: list[Any] = [
    0,
    1,
    2,
    14,
    16,
    32,
    48,
    4000,
    0.5,
    32.0,
    True,
    "LINEAR",
    "LANCZOS",
    "BGR",
    "x",
]
VALUES += [[0.1, 0.2, 0.3], [1, 1, 1], [0.5], [2, 0, 1], [2, 1, 0]]
KEYS = {
    "DecodeImage": ["color_space"],
    "Resize": ["width", "height", "interpolation", "keep_aspect_ratio", "min_pixels", "size"],
    "Rescale": ["rescale_factor"],
    "Normalize": ["mean", "std", "qwen3_vl"],
    "Permute3D": ["dims"],
    "PatchImage": ["patch_size", "merge_size", "temporal_patch_size"],
}
EXTRAS: Transforms = [
    ("ConvertRGB", {}),
    ("CenterCrop", {"width": 32, "height": 32}),
    ("Resize", {"width": 84, "height": 56, "interpolation": "LINEAR"}),
]


def change(random: Random, transforms: Transforms) -> Transforms:
    """Keeps bytes and floats apart, since the runtime reads any memory when they are mixed up."""
    changed, place = list(transforms), random.randrange(len(transforms))
    kind, attributes = changed[place]
    choice = random.random()
    if choice < 0.45 and kind in KEYS:
        changed[place] = kind, attributes | {random.choice(KEYS[kind]): random.choice(VALUES)}
    elif choice < 0.6 and kind != "Rescale" and len(changed) > 2:
        del changed[place]
    elif choice < 0.8:
        changed.insert(1, random.choice(EXTRAS))
    return changed


def write_image(random: Random, folder: Path) -> Path:
    """No JPEG: the two decoders differ on subsampled colours."""
    size = [random.choice([random.randint(60, 700), 14 * random.randint(5, 21)]) for _ in range(2)]
    noise = np.random.default_rng(random.getrandbits(32)).integers(0, 256, (9, 9, 4), np.uint8)
    mode = random.choice(["RGB", "L", "RGBA"])
    path = folder / f"{size[0]}x{size[1]}-{mode}.png"
    Image.fromarray(noise).convert(mode).resize((size[0], size[1])).save(path)
    return path


def ask_runtime(pack: Path, image: Path) -> tuple[int, list[int]] | str:
    """In a process of its own, which may crash."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        future = process.submit(vision.record, pack, image)
        if future.exception():
            return str(future.exception())
        return future.result()["prompt_length"], future.result()["tokens"]


def ask_pack(binary: str, pack: Path, image: Path) -> tuple[int, list[int]] | str:
    request = ["--image", str(image), "--prompt", vision.PROMPT, "--max-tokens", "8"]
    output = subprocess.run([binary, "run", pack, *request, "--json"], capture_output=True).stdout
    result = json.loads(output)
    if "error" in result:
        return str(result["error"])
    generation = result["generations"][0]
    tokens = generation["tokens"][: -1 if generation["finish"] == "eos" else None]
    return len(generation["prompt_tokens"]), tokens


def agrees(binary: str, source: Path, random: Random, scratch: Path) -> bool:
    family = random.choice(list(vision.TRANSFORMS))
    pack = Path(shutil.copytree(source / family, scratch / family))
    transforms = change(random, vision.TRANSFORMS[family])
    vision.write_json(pack / "processor_config.json", vision.processor_config(transforms))
    image = write_image(random, scratch)
    theirs, ours = ask_runtime(pack, image), ask_pack(binary, pack, image)
    refused = subprocess.run([binary, "validate", pack], capture_output=True).returncode == 1
    if refused if isinstance(theirs, str) else ours == theirs and not refused:
        return True
    print(f"{family} {image.name} {transforms}\n  runtime: {theirs}\n  pack: {ours}")
    return False


def main(binary: str, source: str, count: str = "200") -> None:
    agreed = 0
    for seed in range(int(count)):
        with tempfile.TemporaryDirectory() as scratch:
            agreed += agrees(binary, Path(source), Random(seed), Path(scratch))
    print(f"processors: {agreed} of {count} agree")
    sys.exit(agreed != int(count))


if __name__ == "__main__":
    main(*sys.argv[1:])
