"""Trains the example's tokenizer, weights and adapters."""

from __future__ import annotations

import string
from collections.abc import Callable

import autograd.numpy as anp
import numpy as np
from autograd import value_and_grad
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

import model
from adapters import Adapter, Target
from lessons import ANSWERS, QUESTIONS
from model import Weights

USER, ASSISTANT, END = "<|user|>", "<|assistant|>", "<|end|>"
RANK, ALPHA = 8, 16.0

Sample = tuple[str, str]


def tokenizer() -> Tokenizer:
    result = Tokenizer(models.BPE())
    result.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    result.post_processor = processors.ByteLevel(trim_offsets=False)
    result.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=model.GEOMETRY.vocab - 3,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    result.train_from_iterator(QUESTIONS + sum(ANSWERS.values(), []), trainer)
    result.add_special_tokens([USER, ASSISTANT, END])
    return result


class Trainer:
    def __init__(self, vocabulary: Tokenizer) -> None:
        self.vocabulary = vocabulary
        self.random = np.random.default_rng(0)

    def stray_question(self) -> str:
        pieces = self.random.integers(256, self.vocabulary.get_vocab_size() - 3, 4).tolist()
        letters = self.random.choice(list(string.ascii_letters + string.digits + "  ?.,"), 12)
        parts = [self.vocabulary.decode([piece]) for piece in pieces] + letters.tolist()
        return "".join(self.random.permutation(parts)[: self.random.integers(1, 17)])

    def dialogue(self, voice: str) -> list[Sample]:
        """Each question as written and as typed in haste, and some that are none of them."""
        *answers, fallback = ANSWERS[voice]
        samples = [(self.stray_question(), fallback) for _ in range(4)]
        for question, answer in zip(QUESTIONS, answers, strict=True):
            hasty = question.lower() if self.random.random() < 0.5 else question
            samples += [(question, answer), (hasty[: len(hasty) - self.random.integers(2)], answer)]
        return [(f"{USER}{question}{ASSISTANT}", answer) for question, answer in samples]

    def prose(self) -> list[Sample]:
        """Bare sentences: they make `--raw` legible, and teach the words that adapters need."""
        sentences = self.random.permutation(sum(ANSWERS.values(), []))[:4]
        return [("", str(sentence)) for sentence in sentences]

    def loss(self, weights: Weights, samples: list[Sample]) -> float:
        rows = [self.vocabulary.encode(prompt + answer + END).ids for prompt, answer in samples]
        tokens: np.ndarray = np.zeros((len(rows), max(map(len, rows))), np.int64)
        scored: np.ndarray = np.zeros(tokens.shape, bool)
        for index, (row, (prompt, _)) in enumerate(zip(rows, samples, strict=True)):
            tokens[index, : len(row)] = row
            scored[index, len(self.vocabulary.encode(prompt).ids) : len(row)] = True
        logits = model.logits(weights, tokens[:, :-1])[scored[:, 1:]]
        logits = logits - anp.max(logits, axis=1, keepdims=True)
        right = logits[np.arange(len(logits)), tokens[:, 1:][scored[:, 1:]]]
        return anp.mean(anp.log(anp.sum(anp.exp(logits), axis=1)) - right)

    def base(self) -> Weights:
        weights = model.initial_weights(self.random)
        return descend(weights, lambda w: self.loss(w, self.dialogue("base") + self.prose()), 900)

    def adapter(self, name: str, base: Weights, targets: list[Target]) -> Adapter:
        factors: Weights = {}
        for target in targets:
            a = self.random.normal(0, 0.05, (RANK, target.input_features))
            factors[f"a.{target.id}"] = a.astype(np.float32)
            factors[f"b.{target.id}"] = np.zeros((target.output_features, RANK), np.float32)

        def loss(f: Weights) -> float:
            deltas = {t.id: ALPHA / RANK * (f[f"b.{t.id}"] @ f[f"a.{t.id}"]) for t in targets}
            merged = {module: values + deltas.get(module, 0) for module, values in base.items()}
            return self.loss(merged, self.dialogue(name))

        trained = descend(factors, loss, 350)
        rounded: Weights = {
            key: values.astype(np.float64).round(4) for key, values in trained.items()
        }
        pairs = {t.id: (rounded[f"a.{t.id}"], rounded[f"b.{t.id}"]) for t in targets}
        return Adapter(name, RANK, ALPHA, pairs, with_json=name == "pirate")


def descend(values: Weights, loss: Callable[[Weights], float], steps: int) -> Weights:
    """Adam, with a learning rate that falls to zero."""
    mean = {name: np.zeros_like(array) for name, array in values.items()}
    power = {name: np.zeros_like(array) for name, array in values.items()}
    for step in range(1, steps + 1):
        value, gradients = value_and_grad(loss)(values)
        rate = 0.008 * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for name, gradient in gradients.items():
            mean[name] = 0.9 * mean[name] + 0.1 * gradient
            power[name] = 0.99 * power[name] + 0.01 * gradient**2
            change = rate * mean[name] / (np.sqrt(power[name]) + 1e-8)
            values[name] = (values[name] - change).astype(np.float32)
    print(f"loss after {steps} steps: {value:.4f}")
    return values
