/* The ports that `genai_config.json` names, or that its runtime looks for by default. */
#include "format/genai/ports.h"
#include "format/genai/providers.h"
#include "lower/lowerings.h"
#include "program/ports.h"

#define DECODERS "decoder draft mtp"
#define TEXT_INPUTS                                                                                \
    "input_ids attention_mask position_ids hidden_states current_sequence_length "                 \
    "past_sequence_length total_sequence_length"
#define EMBEDDED_INPUTS "inputs_embeds per_layer_inputs"
#define PAGED_INPUTS                                                                               \
    "cumulative_sequence_lengths past_sequence_lengths block_table block_table_windowed "          \
    "attention_metadata"

struct section {
    struct pack_arena *arena;
    const struct pack_genai_config *config;
    const struct pack_genai_graph *entry;
    struct pack_port_claims *claims;
    bool is_causal; /* a text decoder, of which it is known exactly how it is fed */
};

/* NULL unless the runtime loads it, and it can be read. Accepts a NULL entry. */
static const struct pack_graph *graph_of(const struct pack_genai_config *config,
                                         const struct pack_genai_graph *entry)
{
    return entry && entry->loaded
               ? pack_readable_graph(pack_file_find(config->directory, entry->filename.text))
               : NULL;
}

static bool is_supplied(const struct section *section, const char *key)
{
    return !section->is_causal || pack_is_one_of(key, TEXT_INPUTS) ||
           (pack_genai_is_multimodal(section->config) && pack_is_one_of(key, EMBEDDED_INPUTS)) ||
           (pack_genai_is_paged(section->config) && pack_is_one_of(key, PAGED_INPUTS));
}

/* The keys of the ports that the runtime cannot do without, separated by spaces. */
static const char *required_keys(const struct section *section, bool is_input)
{
    const struct pack_genai_config *config = section->config;
    const char *name = section->entry->section;
    if (config->kind == PACK_GENAI_TRANSDUCER)
        return "";
    /* An old config names the vision graph's output under another key. */
    if (!is_input && pack_node_path(section->entry->node, "outputs.visual_features"))
        return "visual_features";
    if (pack_is_one_of(name, DECODERS) && !is_input)
        return "logits";
    if (pack_is_one_of(name, DECODERS))
        return section->is_causal && pack_genai_is_multimodal(config) ? "inputs_embeds"
                                                                      : "input_ids";
    if (pack_streq(name, "embedding"))
        return is_input ? "input_ids" : "inputs_embeds per_layer_inputs";
    if (pack_is_one_of(name, "vision speech"))
        return is_input ? "pixel_values audio_embeds" : "image_features audio_features";
    if (pack_streq(name, "encoder") && pack_streq(config->type.text, "whisper"))
        return is_input ? "audio_features" : "encoder_hidden_states";
    if (pack_streq(name, "encoder"))
        return is_input ? "input_ids" : "encoder_outputs";
    return "";
}

/* Valid until the next is added. */
static struct pack_port_claim *add_claim(const struct section *section, bool is_input,
                                         const char *key)
{
    const char *name = pack_genai_naming_section(section->config, section->entry->section, key);
    const char *direction = is_input ? "inputs" : "outputs";
    struct pack_port_claim *claim = PACK_PUSH(section->arena, section->claims->ports);
    *claim = (struct pack_port_claim){
        .key = pack_format(section->arena, "%s.%s.%s", name, direction, key),
        .name = (is_input ? pack_genai_input : pack_genai_output)(section->config, name, key),
        .direction = is_input ? PACK_INWARD : PACK_OUTWARD,
        .need = PACK_CLAIM_IMPLIED,
        .is_default = !pack_node_get(
            pack_node_get(pack_node_get(section->config->model, name), direction), key),
        .is_template = pack_ends_with(key, "_names"),
    };
    return claim;
}

static void add_port(const struct section *section, bool is_input, const char *key)
{
    struct pack_port_claim *claim = add_claim(section, is_input, key);
    if (claim->is_template)
        return;
    /* These have no default, and the runtime insists on them once the config names them. */
    const char *asked =
        pack_genai_is_multimodal(section->config) ? "per_layer_inputs" : "hidden_states";
    bool is_wanted = claim->name.text && section->is_causal && pack_streq(key, asked);
    if (is_wanted || pack_is_one_of(key, required_keys(section, is_input)))
        claim->need = PACK_CLAIM_REQUIRED;
    else if (!claim->is_default)
        claim->need =
            section->is_causal && pack_is_one_of(key, "input_ids attention_mask position_ids")
                ? PACK_CLAIM_CUSTOMARY
                : PACK_CLAIM_STATED;
    /* An empty name switches off only a port that is optional. */
    if (claim->need == PACK_CLAIM_REQUIRED && !claim->name.text && !claim->is_default &&
        !pack_streq(key, "per_layer_inputs"))
        claim->name.text = "";
    if (section->is_causal && claim->need == PACK_CLAIM_REQUIRED && pack_streq(key, "input_ids")) {
        const char *embeds = pack_genai_input(section->config, "decoder", "inputs_embeds").text;
        claim->rival = (struct pack_claim_rival){
            embeds, "export it with its embedding layer, or use a multimodal type with an "
                    "`embedding` graph"};
    }
}

/* Keys and values are one set, and each other kind of state is one. */
static void add_states(const struct section *section)
{
    const struct pack_genai_config *config = section->config;
    struct pack_genai_states states = pack_genai_states(config, section->entry->section);
    for (size_t i = 0; i < states.count; i++) {
        int set = states.items[i].is_cache ? 1 : 2 + (int)i;
        add_claim(section, true, states.items[i].input_key)->set = set;
        add_claim(section, false, states.items[i].output_key)->set = set;
    }
    section->claims->needs_state =
        (section->is_causal && !pack_genai_cache_is_in_provider(config)) ||
        (pack_streq(config->type.text, "whisper") &&
         pack_streq(section->entry->section, "decoder"));
}

static void add_unnamed(const struct section *section, const char *port)
{
    PACK_APPEND(
        section->arena, section->claims->ports,
        (struct pack_port_claim){{port, section->claims->span}, .need = PACK_CLAIM_IMPLIED});
}

/* Each layer's cross-attention cache comes from the encoder. */
static void add_cross_cache(const struct section *section, const char *output_key,
                            const char *input_key)
{
    const struct pack_genai_config *config = section->config;
    struct pack_name present = pack_genai_output(config, "encoder", output_key);
    const char *past = pack_genai_input(config, "decoder", input_key).text;
    const struct pack_graph *decoder = graph_of(config, pack_genai_graph_of(config, "decoder"));
    PACK_EACH (port, *pack_graph_side(decoder, PACK_INWARD)) {
        int64_t layer = pack_template_match(past, port->name);
        if (layer >= 0 && pack_template_is_valid(present.text))
            PACK_APPEND(
                section->arena, section->claims->ports,
                (struct pack_port_claim){
                    {pack_template_expand(section->arena, present.text, layer), present.span},
                    PACK_OUTWARD,
                    .user = pack_format(section->arena, "the decoder needs for `%s`", port->name)});
    }
}

/* Only Qwen's processor makes a grid. Its default name is that of the others' sizes. */
static bool is_foreign(const struct section *section, const char *key)
{
    return pack_streq(key, "image_grid_thw") && !pack_genai_has_3d_positions(section->config) &&
           !pack_node_path(section->entry->node, "inputs.image_grid_thw");
}

static void claim_section(const struct section *section)
{
    const char *name = section->entry->section;
    if (pack_is_one_of(name, DECODERS))
        add_states(section);
    const struct pack_genai_port_key *row;
    for (size_t index = 0; (row = pack_genai_port_key_at(index)); index++) {
        bool is_input = pack_streq(row->direction, "inputs");
        if (!pack_is_one_of(name, row->sections) || is_foreign(section, row->key))
            continue;
        if (!is_input || is_supplied(section, row->key))
            add_port(section, is_input, row->key);
        else if (pack_ends_with(row->key, "_names"))
            add_claim(section, is_input, row->key)->name.text = NULL;
    }
    if (pack_streq(name, "encoder") && section->config->kind != PACK_GENAI_TRANSDUCER) {
        add_cross_cache(section, "cross_present_key_names", "cross_past_key_names");
        add_cross_cache(section, "cross_present_value_names", "cross_past_value_names");
    }
    if (pack_genai_cache_is_in_provider(section->config))
        add_unnamed(section, "beam_idx");
    PACK_EACH (port, section->claims->graph->main->inputs) {
        if (pack_genai_is_logits_limit(port->name))
            add_unnamed(section, port->name);
    }
    if (pack_streq(name, "vad"))
        section->claims->feeding = PACK_FED_IN_UNKNOWN_WAYS;
    else if (!section->is_causal && !pack_streq(name, "embedding") &&
             section->config->kind != PACK_GENAI_ENCODER_DECODER)
        section->claims->feeding = PACK_FED_BY_PROCESSOR;
}

static void claim_listed(const struct section *section, const char *direction)
{
    const struct pack_genai_graph *entry = section->entry;
    const struct pack_node *list = pack_node_get(entry->node, direction);
    struct pack_port_claim claim = {
        .key = pack_format(section->arena, "%s.pipeline.%.80s.%s", entry->section, entry->stage,
                           direction),
        .direction = pack_streq(direction, "inputs") ? PACK_INWARD : PACK_OUTWARD,
    };
    /* The first has no port, and stands for the list itself. */
    for (size_t i = 0; i <= pack_node_list_size(list); i++) {
        PACK_APPEND(section->arena, section->claims->ports, claim);
        claim.name = pack_node_name(pack_node_at(list, i));
    }
}

void pack_genai_claim_ports(struct pack_program *program, struct pack_file *config_file)
{
    const struct pack_genai_config *config = pack_genai_read(config_file);
    PACK_EACH (entry, config->graphs) {
        const struct pack_graph *graph = graph_of(config, entry);
        if (!graph)
            continue;
        struct section section = {
            .arena = program->arena,
            .config = config,
            .entry = entry,
            .claims = PACK_PUSH(program->arena, program->claims),
            .is_causal =
                pack_genai_is_causal(config) && pack_is_one_of(entry->section, "decoder draft"),
        };
        section.claims->graph = graph;
        section.claims->span = entry->filename.span;
        if (!entry->stage) {
            claim_section(&section);
            continue;
        }
        section.claims->feeding = PACK_FED_AS_LISTED;
        claim_listed(&section, "inputs");
        claim_listed(&section, "outputs");
    }
}
