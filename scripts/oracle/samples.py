"""Seeded random text, made of what tokenizers most often disagree on."""

import random

PROSE = (
    "A pack holds the graphs, the weights and the tokenizer of a model. It's checked before "
    "it is run, and they'll say what they've found: 3 errors in 1024 files!\n\n"
    "    def answer(question):\n        return question.strip() + '?'\n"
    "Le modèle répond à la question. Das Modell prüft die Größe. Модель отвечает на вопрос. "
    "Mô hình trả lời câu hỏi. 模型回答问题。モデルは質問に答える。모델이 답한다. 🦙🙂 "
    "मॉडल उत्तर देता है। النموذج يجيب"
)

AWKWARD = [
    *(" ", "  ", "   ", "\n", "\n\n", "\r\n", "\t", " \n ", "\0", "\x0b", "\x1c", "\x7f"),
    *("\x85", "\xa0", "\xad", "\u180e", "\u2003", "\u200b", "\u200d", "\u2028", "\u3000"),
    *("\ufeff", "\ufffd", "\u2581", "\u0120", "'s", "'S", "'LL", "'\u017f", "n't", "\u2019s"),
    *("1", "12345", "\xb2", "\xbd", "\u0663", "\u2167", "_", "-", "--", "/", "##", "...", "$"),
    *("e\u0301", "\u0323\u0307", "\u0307\u0323", "\u0344", "\u212b", "\ufb01", "\uff21"),
    *("\u0130", "\u03a3", "\xdf", "\u01c5", "\u1100\u1161\u11a8", "\uac00\u11a7", "\u0958"),
    *("\U0001f469\u200d\U0001f4bb", "\U0001f1eb\U0001f1f7", "\u2764\ufe0f", "<0x41>"),
    *("CamelCase", "UPPER"),
]
RECENT = ["\u1c89", "\U00031350", "\U00011f50", "\u1ac1", "\u32ff"]

BLOCKS = [(0x20, 0x7F), (0x80, 0x800), (0x800, 0xD800), (0xE000, 0x20000), (0x20000, 0x110000)]


def _fragment(rng: random.Random, tokens: list[str], settled: bool) -> str:
    roll = rng.random()
    if roll < 0.35:
        start = rng.randrange(len(PROSE))
        return PROSE[start : start + rng.randint(1, 16)]
    if roll < 0.7:
        return rng.choice(AWKWARD if settled else AWKWARD + RECENT)
    if roll < 0.8 and tokens:
        return rng.choice(tokens)
    low, high = (0x20, 0x500) if settled else rng.choice(BLOCKS)
    return "".join(chr(rng.randrange(low, high)) for _ in range(rng.randint(1, 3)))


def random_text(rng: random.Random, tokens: list[str], settled: bool) -> str:
    """Mixes in `tokens`. A `settled` text has no character of a recent Unicode version."""
    return "".join(_fragment(rng, tokens, settled) for _ in range(rng.randint(0, 12)))


def long_text(rng: random.Random, settled: bool) -> str:
    """With runs that are longer than a pattern may first look ahead."""
    return "".join(_fragment(rng, [], settled) * rng.choice([1, 1, 1, 300]) for _ in range(60))
