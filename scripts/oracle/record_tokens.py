"""Records what Hugging Face's `tokenizers` makes of random text, for the `text` suite to replay."""

import argparse
import json
import random
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from families import Json, all_families, dialect_probes
from samples import long_text, random_text

PUBLISHED = [
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "openai-community/gpt2",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "google-t5/t5-small",
    "google-bert/bert-base-uncased",
]

# These take character properties from tables of yet other Unicode versions.
UNSETTLED_STEPS = ("Bert", "StripAccents", "Lowercase", "Punctuation", "Precompiled")


def record_case(tokenizer: Tokenizer, rng: random.Random, text: str) -> Json:
    """Shuffled ids are decoded too, since a model can produce any sequence."""
    ids = tokenizer.encode(text).ids
    shuffled = [*rng.sample(ids, min(len(ids), 8)), rng.randrange(tokenizer.get_vocab_size() + 9)]
    return {
        "text": text,
        "ids": ids,
        "decoded": tokenizer.decode(ids, skip_special_tokens=True),
        "shuffled": shuffled,
        "shuffled_decoded": tokenizer.decode(shuffled, skip_special_tokens=False),
    }


def record(directory: Path, source: str, count: int, seed: int) -> None:
    tokenizer = Tokenizer.from_str(source)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    file = json.loads(source)
    tokens = [token["content"] for token in file["added_tokens"]]
    stages = json.dumps([file.get("normalizer"), file.get("pre_tokenizer")])
    settled = any(f'"type": "{name}' in stages for name in UNSETTLED_STEPS)
    rng = random.Random(f"{seed} {directory.name}")
    texts = [random_text(rng, tokens, settled) for _ in range(count)]
    texts += [long_text(rng, settled) for _ in range(count // 100)]
    cases = [record_case(tokenizer, rng, text) for text in texts]
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "tokenizer.json").write_text(source, encoding="utf-8")
    lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
    (directory / "cases.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="gets a folder for each tokenizer")
    parser.add_argument("files", type=Path, nargs="*", help="more tokenizer.json files")
    parser.add_argument("--texts", type=int, default=24, help="for each tokenizer")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--all", action="store_true", help="add dialect probes and published files")
    options = parser.parse_intermixed_args()

    files = all_families() | (dialect_probes() if options.all else {})
    for name, file in files.items():
        source = json.dumps(file, ensure_ascii=False, separators=(",", ":")) + "\n"
        count = options.texts // 10 if name.startswith("dialect") else options.texts
        record(options.output / name, source, count, options.seed)
    paths = {path.parent.name: path for path in options.files}
    for model in PUBLISHED if options.all else []:
        paths[model.split("/")[1]] = Path(hf_hub_download(model, "tokenizer.json"))
    for name, path in paths.items():
        record(options.output / name, path.read_text(encoding="utf-8"), options.texts, options.seed)


if __name__ == "__main__":
    main()
