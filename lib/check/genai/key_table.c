/* The table of keys. */
#include "check/genai/key_table.h"

#include "format/genai/ports.h"

#define KEY(scopes_, shape_, names_, ...)                                                          \
    {                                                                                              \
        .scopes = scopes_, .names = names_, .shape = PACK_KEY_##shape_, __VA_ARGS__                \
    }
#define DECODERS "decoder draft"
#define WITH_PORTS DECODERS " encoder embedding vision speech joiner mtp"
#define STAGES "decoder_stage vision_stage"
#define PLAIN_OPTIONS "a string option directly in `session_options`"

static const struct pack_genai_key keys[] = {
    KEY("root", OBJECT, "model search", ),
    KEY("root", OBJECT, "engine", .since = "0.11.0"),
    KEY("root", OBJECT, "speculative", .since = PACK_GENAI_NEWEST),

    KEY("model", STRING, "type", ),
    KEY("model", STRING, "tokenizer_dir", .since = "0.15.0"),
    KEY("model", INTEGER,
        "vocab_size context_length bos_token_id pad_token_id sep_token_id "
        "decoder_start_token_id", ),
    KEY("model", INTEGER_OR_LIST, "eos_token_id", ),
    KEY("model", INTEGER, "image_token_id video_token_id vision_start_token_id", .since = "0.12.0"),
    KEY("model", INTEGER, "audio_token_id boa_token_id", .since = "0.14.0"),
    KEY("model", INTEGER, "bot_token_id eot_token_id bor_token_id eor_token_id", .since = "0.15.0"),
    KEY("model", INTEGER,
        "num_mels fft_size hop_length win_length subsampling_factor left_context conv_context "
        "pre_encode_cache_size sample_rate chunk_samples blank_id max_symbols_per_step "
        "left_context_samples right_context_samples",
        .since = "0.12.2"),
    KEY("model", NUMBER, "preemph log_eps norm_eps", .since = "0.12.2"),
    KEY("model", INTEGERS, "tdt_durations", .since = "0.12.2"),
    KEY("model", OBJECT, "decoder", ),
    KEY("model", OBJECT, "embedding vision", .since = "0.3.0"),
    KEY("model", OBJECT, "speech", .since = "0.7.0"),
    KEY("model", OBJECT, "encoder", .since = "0.9.0"),
    KEY("model", OBJECT, "joiner", .since = "0.12.2"),
    KEY("model", OBJECT, "vad", .since = "0.13.0"),
    KEY("model", OBJECT, "draft mtp", .since = PACK_GENAI_NEWEST),
    KEY("model", OBJECT, "prompt_templates", .scope = "strings", .since = "0.5.1",
        .dropped = "0.8.0", .instead = "the tokenizer's chat template"),
    KEY("model", OBJECT, "encoder_decoder_init", .scope = "strings", .dropped = "0.9.0",
        .instead = "`encoder`"),

    KEY(WITH_PORTS " vad " STAGES, STRING, "filename", ),
    KEY(WITH_PORTS, OBJECT, "inputs outputs", ),
    KEY("embedding vision speech", OBJECT, "session_options", .since = "0.11.0"),
    KEY(DECODERS " encoder joiner vad mtp " STAGES, OBJECT, "session_options", ),
    KEY(WITH_PORTS " vad " STAGES, OBJECT, "run_options", .scope = "strings", .since = "0.11.0"),
    KEY(DECODERS " encoder", INTEGER, "hidden_size num_attention_heads", ),
    KEY(DECODERS " encoder mtp", INTEGER, "num_hidden_layers num_key_value_heads head_size", ),
    KEY(DECODERS, STRINGS, "layer_types", .since = "0.14.0"),
    KEY(DECODERS, INTEGER, "conv_cache_size", .since = "0.14.0"),
    KEY(DECODERS, OBJECT, "sliding_window", .since = "0.6.0"),
    KEY(DECODERS, OBJECT_OR_LIST, "pipeline", .scope = "decoder_stages", .since = "0.5.0"),
    KEY(DECODERS " mtp", OBJECTS, "shared_initializers", .since = PACK_GENAI_NEWEST),
    KEY("mtp", STRING, "main_hidden_states", ),
    KEY("vision speech", STRING, "config_filename adapter_filename", .since = "0.7.0"),
    KEY("vision", OBJECT_OR_LIST, "pipeline", .scope = "vision_stages", .since = "0.11.3"),
    KEY("vision", INTEGER, "spatial_merge_size", .since = "0.12.0"),
    KEY("vision", NUMBER, "tokens_per_second", .since = "0.12.0"),
    KEY("vision", INTEGER, "patch_size", .since = "0.12.2"),
    KEY("vision", INTEGER, "window_size", .since = "0.13.0"),
    KEY("vision", INTEGER, "num_visual_tokens", .since = "0.14.0"),
    KEY("vad", NUMBER, "threshold", ),
    KEY("vad", INTEGER, "silence_duration_ms prefix_padding_ms", ),

    KEY("sliding_window", INTEGER, "window_size pad_value", ),
    KEY("sliding_window", STRING, "alignment", .since = "0.7.0"),
    KEY("sliding_window", BOOL, "slide_key_value_cache", .since = "0.7.0"),
    KEY("sliding_window", BOOL, "slide_inputs", .since = "0.9.0"),
    KEY("sliding_window", INTEGERS, "layers", .since = "0.11.0"),
    KEY("sliding_window", INTEGER, "cache_slack", .since = PACK_GENAI_NEWEST),

    KEY("shared_initializers", STRING, "name data_file offset length", ),
    KEY("shared_initializers", INTEGER, "data_type", ),
    KEY("shared_initializers", INTEGERS, "shape", ),

    KEY("decoder_stages", OBJECT, "*", .scope = "decoder_stage"),
    KEY("vision_stages", OBJECT, "*", .scope = "vision_stage"),
    KEY(STAGES, STRINGS, "inputs outputs", ),
    KEY("decoder_stage", OBJECT, "output_names_forwarder", .scope = "strings"),
    KEY("decoder_stage", BOOL, "run_on_prompt run_on_token_gen", ),
    KEY("decoder_stage", INTEGER, "reset_session_idx", .since = "0.7.0"),
    KEY("decoder_stage", BOOL, "is_lm_head", .since = "0.11.0"),
    KEY("decoder_stage", BOOL, "inherit_session_options", .since = PACK_GENAI_NEWEST),
    KEY("vision_stage", BOOL, "run_on_cpu", ),

    KEY("session_options", STRING, "log_id enable_profiling", ),
    KEY("session_options", INTEGER,
        "intra_op_num_threads inter_op_num_threads log_severity_level log_verbosity_level", ),
    KEY("session_options", BOOL, "enable_cpu_mem_arena enable_mem_pattern", ),
    KEY("session_options", STRING, "graph_optimization_level", .since = "0.7.0"),
    KEY("session_options", STRING, "custom_ops_library", .since = "0.8.0"),
    KEY("session_options", OBJECTS, "provider_options", ),
    KEY("session_options", STRING, "ep_context_embed_mode ep_context_file_path", .since = "0.4.0"),
    KEY("session_options", BOOL,
        "ep_context_enable disable_cpu_ep_fallback disable_quant_qdq enable_quant_qdq_cleanup",
        .since = "0.4.0", .dropped = "0.11.0", .instead = PLAIN_OPTIONS),
    KEY("session_options", BOOL, "use_env_allocators", .since = "0.5.0", .dropped = "0.11.0",
        .instead = PLAIN_OPTIONS),
    KEY("session_options", OBJECT, "config_entries", .scope = "strings", .since = "0.8.0",
        .dropped = "0.11.0",
        .instead = "string options directly in `session_options`, or under their provider"),
    KEY("session_options", STRING, "custom_allocator external_data_file", .since = "0.11.0",
        .vendor = true),
    KEY("session_options", STRING, "*", .since = "0.11.0"),
    KEY("provider_options", OBJECT, "*", .scope = "provider"),
    KEY("provider", OBJECT, "device_filtering_options", .since = "0.10.0"),
    KEY("provider strings", STRING, "*", ),
    KEY("device_filtering_options", STRING, "hardware_device_type", ),
    KEY("device_filtering_options", NUMBER, "hardware_device_id hardware_vendor_id", ),

    KEY("search", BOOL, "do_sample early_stopping past_present_share_buffer", ),
    KEY("search", INTEGER,
        "max_length min_length num_beams num_return_sequences top_k no_repeat_ngram_size", ),
    KEY("search", NUMBER,
        "top_p temperature repetition_penalty length_penalty diversity_penalty", ),
    KEY("search", INTEGER, "random_seed", .since = "0.3.0"),
    KEY("search", INTEGER, "batch_size", .since = "0.6.0"),
    KEY("search", INTEGER, "chunk_size", .since = "0.11.0"),
    KEY("search", NUMBER, "blank_penalty", .since = "0.14.0"),

    KEY("speculative", INTEGER, "max_draft_tokens ngram_size min_adaptive_k", ),
    KEY("speculative", BOOL, "ngram_chained_lookup cooldown", ),
    KEY("engine", OBJECT, "dynamic_batching static_batching", ),
    KEY("dynamic_batching static_batching", INTEGER, "max_batch_size", ),
    KEY("dynamic_batching", INTEGER, "block_size num_blocks max_scheduled_tokens", ),
    KEY("dynamic_batching", NUMBER, "gpu_utilization_factor", ),
};

const struct pack_genai_key *pack_genai_key_at(size_t index)
{
    return index < PACK_COUNT_OF(keys) ? &keys[index] : NULL;
}
