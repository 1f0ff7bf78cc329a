"""Every architecture of the GenAI model builder that Transformers has, at a tiny size."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

VOCABULARY = 320
CONTEXT = 128
SPECIAL_TOKENS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
TEXT = {
    "vocab_size": VOCABULARY,
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "max_position_embeddings": CONTEXT,
    "pad_token_id": 0,
    "bos_token_id": 1,
    "eos_token_id": 2,
    "tie_word_embeddings": False,
    "initializer_range": 0.2,
}
SLIDING = {"sliding_window": 8, "layer_types": ["sliding_attention", "full_attention"]}
EXPERTS = {"num_experts_per_tok": 2, "moe_intermediate_size": 64}
CONVOLUTION = {"layer_types": ["conv", "full_attention"], "block_multiple_of": 32}
THREE_AXES = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [2, 3, 3]}
LINEAR_ATTENTION = {
    "head_dim": 64,
    "layer_types": ["linear_attention", "full_attention"],
    "linear_key_head_dim": 16,
    "linear_value_head_dim": 16,
    "linear_num_key_heads": 2,
    "linear_num_value_heads": 4,
    "rope_parameters": THREE_AXES | {"mrope_interleaved": True, "partial_rotary_factor": 0.25},
}
LONG_ROPE = {
    "original_max_position_embeddings": 32,
    "rope_parameters": {
        "rope_type": "longrope",
        "type": "longrope",
        "rope_theta": 1e4,
        "short_factor": [1.0] * 8,
        "long_factor": [2.0] * 8,
    },
}
GEMMA4 = SLIDING | {
    "global_head_dim": 32,
    "num_global_key_value_heads": 1,
    "attention_k_eq_v": True,
    "hidden_size_per_layer_input": 0,
    "tie_word_embeddings": True,
}
GEMMA4_EXPERTS = {"enable_moe_block": True, "num_experts": 4, "top_k_experts": 2}
GEMMA3_FORMER = {
    "rope_parameters": {"rope_type": "default", "rope_theta": 1e6},
    "rope_local_base_freq": 1e4,
}
GEMMA4_FORMER = {
    "allow_global_per_layer_attribute_access": True,
    "global_head_dim": 32,
    "num_global_key_value_heads": 1,
}
TOWER = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1}
VISION = TOWER | {"num_attention_heads": 2, "image_size": 32, "patch_size": 8}
QWEN_VISION = TOWER | {"depth": 1, "num_heads": 2, "out_hidden_size": 64}


@dataclass(frozen=True)
class Architecture:
    """A class of Transformers, and what its config needs beyond TEXT."""

    class_name: str
    text: dict[str, Any] = field(default_factory=dict)
    vision: dict[str, Any] | None = None
    # Keys that the builder reads, and that Transformers has since moved.
    former_keys: dict[str, Any] = field(default_factory=dict)


ARCHITECTURES = {
    "llama": Architecture("LlamaForCausalLM"),
    "llama-tied": Architecture("LlamaForCausalLM", {"tie_word_embeddings": True}),
    "ernie": Architecture("Ernie4_5ForCausalLM"),
    "gemma": Architecture("GemmaForCausalLM"),
    "gemma2": Architecture("Gemma2ForCausalLM", SLIDING),
    "gemma3": Architecture("Gemma3ForCausalLM", SLIDING, None, GEMMA3_FORMER),
    "gemma3-vl": Architecture("Gemma3ForConditionalGeneration", SLIDING, VISION, GEMMA3_FORMER),
    "gemma4": Architecture(
        "Gemma4ForConditionalGeneration", GEMMA4 | EXPERTS | GEMMA4_EXPERTS, VISION, GEMMA4_FORMER
    ),
    "gemma4-unified": Architecture(
        "Gemma4UnifiedForConditionalGeneration", GEMMA4, {}, GEMMA4_FORMER
    ),
    "gptoss": Architecture("GptOssForCausalLM", SLIDING | EXPERTS | {"num_local_experts": 4}),
    "granite": Architecture("GraniteForCausalLM"),
    "granite-moe": Architecture(
        "GraniteMoeHybridForCausalLM",
        EXPERTS
        | {"num_local_experts": 4, "shared_intermediate_size": 64, "mamba_n_heads": 8}
        | {"layer_types": ["attention"] * 2, "position_embedding_type": "rope"},
    ),
    "hunyuan": Architecture("HunYuanDenseV1ForCausalLM"),
    "lfm2": Architecture("Lfm2ForCausalLM", CONVOLUTION),
    "lfm2-moe": Architecture(
        "Lfm2MoeForCausalLM", CONVOLUTION | EXPERTS | {"num_experts": 4, "num_dense_layers": 1}
    ),
    "lfm2-vl": Architecture("Lfm2VlForConditionalGeneration", CONVOLUTION, VISION),
    "mistral": Architecture("MistralForCausalLM", {"sliding_window": None}),
    "mistral-sliding": Architecture("MistralForCausalLM", {"sliding_window": 8}),
    "mistral3": Architecture("Mistral3ForConditionalGeneration", {"sliding_window": None}, VISION),
    "nemotron": Architecture("NemotronForCausalLM", {"head_dim": 32}),
    "olmo": Architecture("OlmoForCausalLM"),
    "phi": Architecture("PhiForCausalLM", {"num_attention_heads": 2, "head_dim": 32}),
    "phi3": Architecture("Phi3ForCausalLM", {"original_max_position_embeddings": CONTEXT}),
    "phi3-long": Architecture("Phi3ForCausalLM", LONG_ROPE),
    "qwen2": Architecture("Qwen2ForCausalLM"),
    "qwen25-vl": Architecture(
        "Qwen2_5_VLForConditionalGeneration", {"rope_parameters": THREE_AXES}, QWEN_VISION
    ),
    "qwen3": Architecture("Qwen3ForCausalLM"),
    "qwen3-vl": Architecture(
        "Qwen3VLForConditionalGeneration", {"rope_parameters": THREE_AXES}, QWEN_VISION
    ),
    "qwen35": Architecture("Qwen3_5ForConditionalGeneration", LINEAR_ATTENTION, QWEN_VISION),
    "qwen35-moe": Architecture(
        "Qwen3_5MoeForConditionalGeneration",
        LINEAR_ATTENTION | EXPERTS | {"num_experts": 4, "shared_expert_intermediate_size": 64},
        QWEN_VISION,
    ),
    "smollm3": Architecture("SmolLM3ForCausalLM"),
}


def save_tokenizer(folder: Path) -> None:
    """Byte-level BPE, trained on a few words."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY,
        special_tokens=SPECIAL_TOKENS,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([TEMPLATE, " ".join(TEXT)], trainer)
    pad, start, end = SPECIAL_TOKENS
    transformers.GPT2Tokenizer(
        tokenizer_object=tokenizer,
        pad_token=pad,
        unk_token=pad,
        bos_token=start,
        eos_token=end,
        chat_template=TEMPLATE,
        model_max_length=CONTEXT,
    ).save_pretrained(folder)


def add_mxfp4_experts(path: Path) -> None:
    """The builder takes the experts of GPT-OSS as they are published: 32 four-bit codes a block."""
    tensors = load_file(path)
    for name in [name for name in tensors if name.endswith(("gate_up_proj", "down_proj"))]:
        experts, inputs, outputs = tensors[name].shape
        blocks = (experts, outputs, inputs // 32)
        tensors[f"{name}_blocks"] = torch.randint(256, (*blocks, 16), dtype=torch.uint8)
        tensors[f"{name}_scales"] = torch.full(blocks, 123, dtype=torch.uint8)
    save_file(tensors, path, {"format": "pt"})


def save_checkpoint(architecture: Architecture, folder: Path) -> None:
    """Seeded random weights, with the tokenizer."""
    model_class = getattr(transformers, architecture.class_name)
    settings = TEXT | architecture.text
    if architecture.vision is not None:
        settings = {"text_config": settings, "vision_config": architecture.vision or None}
    torch.manual_seed(0)
    model_class(model_class.config_class(**settings)).save_pretrained(folder)
    if architecture.class_name == "GptOssForCausalLM":
        add_mxfp4_experts(folder / "model.safetensors")
    save_tokenizer(folder)
