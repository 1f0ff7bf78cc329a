/* The port names of each section against its graph: ports that are named but absent, and inputs
 * that nothing feeds. */
#include "check/genai/genai.h"
#include "check/port_side.h"

#define TEXT_INPUTS                                                                                \
    "input_ids attention_mask position_ids hidden_states current_sequence_length "                 \
    "past_sequence_length total_sequence_length"
#define EMBEDDED_INPUTS "inputs_embeds per_layer_inputs"
#define PAGED_INPUTS                                                                               \
    "cumulative_sequence_lengths past_sequence_lengths block_table block_table_windowed "          \
    "attention_metadata"

struct audit {
    struct pack_genai_check *genai;
    const struct pack_genai_graph *entry;
    struct pack_side inputs, outputs;
    bool is_causal; /* a text decoder, of which we know exactly how it is fed */
};

/* A key of the section that names one port. */
struct claim {
    const char *key;
    struct pack_name name;
    struct pack_side *side;
    bool stated;
};

static bool is_supplied(const struct audit *audit, const char *key)
{
    const struct pack_genai_config *config = audit->genai->config;
    return !audit->is_causal || pack_is_one_of(key, TEXT_INPUTS) ||
           (pack_genai_is_multimodal(config) && pack_is_one_of(key, EMBEDDED_INPUTS)) ||
           (pack_genai_is_paged(config) && pack_is_one_of(key, PAGED_INPUTS));
}

static bool is_required(const struct audit *audit, const struct claim *claim)
{
    const struct pack_genai_config *config = audit->genai->config;
    const char *section = audit->entry->section;
    const char *inputs = "", *outputs = "";
    if (config->kind == PACK_GENAI_TRANSDUCER)
        return false;
    if (pack_is_one_of(section, "decoder draft mtp")) {
        inputs =
            audit->is_causal && pack_genai_is_multimodal(config) ? "inputs_embeds" : "input_ids";
        outputs = "logits";
    } else if (pack_streq(section, "embedding")) {
        inputs = "input_ids";
        outputs = "inputs_embeds per_layer_inputs";
    } else if (pack_is_one_of(section, "vision speech")) {
        inputs = "pixel_values audio_embeds";
        outputs = "image_features audio_features";
    } else if (pack_streq(section, "encoder")) {
        bool hears = pack_streq(config->type.text, "whisper");
        inputs = hears ? "audio_features" : "input_ids";
        outputs = hears ? "encoder_hidden_states" : "encoder_outputs";
    }
    /* An old config names the vision graph's output under another key. */
    if (pack_node_path(audit->entry->node, "outputs.visual_features"))
        outputs = "visual_features";
    return pack_is_one_of(claim->key, claim->side->is_input ? inputs : outputs);
}

static bool in_doubt(const struct audit *audit, const struct pack_side *side, const char *key)
{
    return pack_genai_in_doubt(audit->genai, "model.%s.%ss.%s", audit->entry->section,
                               pack_side_noun(side), key);
}

static struct pack_diag *report_missing(struct audit *audit, const struct pack_side *side,
                                        const char *key, struct pack_name name)
{
    const char *noun = pack_side_noun(side);
    const struct pack_node *ports =
        pack_node_get(audit->entry->node, side->is_input ? "inputs" : "outputs");
    return pack_report(audit->genai->sink, &pack_rule_genai_port_missing, name.span,
                       "`%s` has no %s `%s`, which `%s.%ss.%s` names%s", side->graph->file->path,
                       noun, name.text, audit->entry->section, noun, key,
                       pack_node_get(ports, key) ? "" : " by default");
}

static void check_required(struct audit *audit, const struct claim *claim)
{
    struct pack_diag *diag = report_missing(audit, claim->side, claim->key, claim->name);
    const char *embeds = pack_genai_input(audit->genai->config, "decoder", "inputs_embeds").text;
    if (audit->is_causal && pack_streq(claim->key, "input_ids") &&
        pack_side_take(claim->side, embeds)) {
        diag->message = pack_format(audit->genai->arena,
                                    "%s; it takes `%s`, which nothing feeds under type `%s`",
                                    diag->message, embeds, audit->genai->config->type.text);
        pack_diag_help(audit->genai->sink, diag,
                       "export it with its embedding layer, or use a multimodal type with an "
                       "`embedding` graph");
    } else {
        pack_side_explain(claim->side, diag, claim->name.text);
    }
}

/* The runtime feeds such a port only if it is there, so its absence matters only if the graph has
 * it under another name. */
static void check_optional(struct audit *audit, const struct claim *claim)
{
    struct pack_sink *sink = audit->genai->sink;
    struct pack_side *side = claim->side;
    const struct pack_graph_port *usual = pack_side_find(side, claim->key);
    const char *meant = usual && !side->accounted[usual - side->ports->items]
                            ? pack_side_take(side, claim->key)->name
                            : pack_side_take_nearest(side, claim->name.text);
    if (meant && side->is_input) {
        pack_diag_help(sink, report_missing(audit, side, claim->key, claim->name),
                       "did you mean `%s`?", meant);
        return;
    }
    struct pack_diag *diag =
        pack_report(sink, &pack_rule_genai_port_unused, claim->name.span,
                    "`%s` has no %s `%s`; the runtime does without it", side->graph->file->path,
                    pack_side_noun(side), claim->name.text);
    if (!audit->is_causal || !pack_is_one_of(claim->key, "input_ids attention_mask position_ids")) {
        diag->severity = PACK_WARNING;
        diag->message = pack_format(audit->genai->arena, "`%s` has no %s `%s`, which `%s` names",
                                    side->graph->file->path, pack_side_noun(side), claim->name.text,
                                    claim->key);
    }
}

static bool next_claim(struct audit *audit, size_t *index, struct claim *out_claim)
{
    const struct pack_genai_config *config = audit->genai->config;
    const char *section = audit->entry->section;
    for (const struct pack_genai_port_key *row; (row = pack_genai_port_key_at((*index)++));) {
        bool is_input = pack_streq(row->direction, "inputs");
        if (!pack_is_one_of(section, row->sections) || (is_input && !is_supplied(audit, row->key)))
            continue;
        *out_claim = (struct claim){
            .key = row->key,
            .name = (is_input ? pack_genai_input : pack_genai_output)(config, section, row->key),
            .side = is_input ? &audit->inputs : &audit->outputs,
            .stated = pack_node_get(pack_node_get(audit->entry->node, row->direction), row->key),
        };
        if (out_claim->name.text)
            return true;
    }
    return false;
}

/* Reports the first layer that has one port of a state but not its partner. */
static void check_partners(struct audit *audit, const struct pack_side *side,
                           struct pack_name pattern, struct pack_side *other_side,
                           struct pack_name other, struct pack_map *reported)
{
    struct pack_arena *arena = audit->genai->arena;
    PACK_EACH (port, *side->ports) {
        int64_t layer = pack_template_match(pattern.text, port->name);
        const char *partner = layer < 0 ? NULL : pack_template_expand(arena, other.text, layer);
        if (!partner || pack_side_find(other_side, partner))
            continue;
        if (pack_map_add(arena, reported, other.text)) {
            struct pack_diag *diag =
                pack_report(audit->genai->sink, &pack_rule_genai_port_missing, other.span,
                            "`%s` has `%s`, but no %s `%s` to go with it", side->graph->file->path,
                            port->name, pack_side_noun(other_side), partner);
            pack_side_explain(other_side, diag, partner);
        }
        return;
    }
}

/* Whether the template names any port. One that names none is reported. */
static bool check_template_used(struct audit *audit, struct pack_side *side, const char *key,
                                struct pack_name pattern)
{
    if (pack_side_take_layers(side, pattern.text))
        return true;
    pack_side_explain(side, report_missing(audit, side, key, pattern), pattern.text);
    return false;
}

/* A graph without a single port of the cache is one mistake, not four. */
static void report_no_cache(struct audit *audit, const struct pack_genai_state *keys)
{
    const struct pack_genai_config *config = audit->genai->config;
    struct pack_name combined = pack_genai_input(config, audit->entry->section, "past_names");
    if (config->kind != PACK_GENAI_COMBINED && pack_side_take_layers(&audit->inputs, combined.text))
        pack_report(
            audit->genai->sink, &pack_rule_genai_cache_layout, config->type.span,
            "`%s` keeps keys and values in one tensor, `%s`, and only type `gpt2` feeds that",
            audit->inputs.graph->file->path, combined.text);
    else
        check_template_used(audit, &audit->inputs, keys->input_key, keys->input);
}

static bool needs_cache(const struct audit *audit)
{
    const struct pack_genai_config *config = audit->genai->config;
    return (audit->is_causal && !pack_genai_cache_is_in_provider(config)) ||
           (pack_streq(config->type.text, "whisper") &&
            pack_streq(audit->entry->section, "decoder"));
}

static bool cache_in_doubt(const struct audit *audit)
{
    return in_doubt(audit, &audit->inputs, "past_names") ||
           in_doubt(audit, &audit->inputs, "past_key_names") ||
           in_doubt(audit, &audit->inputs, "past_value_names") ||
           in_doubt(audit, &audit->inputs, "past_conv_names") ||
           in_doubt(audit, &audit->outputs, "present_names") ||
           in_doubt(audit, &audit->outputs, "present_key_names") ||
           in_doubt(audit, &audit->outputs, "present_value_names") ||
           in_doubt(audit, &audit->outputs, "present_conv_names");
}

static bool check_pairs(struct audit *audit, const struct pack_genai_states *states)
{
    struct pack_map reported = {0};
    for (size_t i = 0; i < states->count; i++) {
        const struct pack_genai_state *state = &states->items[i];
        check_partners(audit, &audit->inputs, state->input, &audit->outputs, state->output,
                       &reported);
        check_partners(audit, &audit->outputs, state->output, &audit->inputs, state->input,
                       &reported);
    }
    /* Keys go with values, and a hybrid layer's two states with each other. */
    for (size_t i = 0; (i | 1) < states->count; i++)
        check_partners(audit, &audit->inputs, states->items[i].input, &audit->inputs,
                       states->items[i ^ 1].input, &reported);
    return reported.count == 0;
}

/* Whether the ports of the state are as the config says, so that others are strays. */
static bool check_states(struct audit *audit)
{
    struct pack_genai_states states =
        pack_genai_states(audit->genai->arena, audit->genai->config, audit->entry->section);
    if (cache_in_doubt(audit))
        return false;
    size_t found[PACK_COUNT_OF(states.items)], total = 0;
    for (size_t i = 0; i < states.count; i++) {
        found[i] = pack_side_take_layers(&audit->inputs, states.items[i].input.text) +
                   pack_side_take_layers(&audit->outputs, states.items[i].output.text);
        total += found[i];
    }
    if (!total && states.count && states.items[0].input_key && needs_cache(audit)) {
        report_no_cache(audit, &states.items[0]);
        return false;
    }
    bool whole = true;
    for (size_t i = 0; i < states.count; i++) {
        const struct pack_genai_state *state = &states.items[i];
        bool expected = found[i] || (state->is_cache && (i ^ 1) < states.count && found[i ^ 1]);
        if (!state->input_key || !expected)
            continue;
        whole &= check_template_used(audit, &audit->inputs, state->input_key, state->input);
        whole &= check_template_used(audit, &audit->outputs, state->output_key, state->output);
    }
    return whole && check_pairs(audit, &states);
}

static void report_unfed(struct audit *audit)
{
    struct pack_genai_check *genai = audit->genai;
    struct pack_strings rest = pack_side_rest(&audit->inputs);
    if (!rest.count)
        return;
    struct pack_diag *diag =
        pack_report(genai->sink, &pack_rule_genai_unfed_input, audit->entry->filename.span,
                    "nothing feeds input%s %s of `%s`", pack_plural(rest.count),
                    pack_quote_list(genai->arena, &rest, 4), audit->inputs.graph->file->path);
    /* The media processors may supply tensors that the config has no key for. */
    if (!audit->is_causal && !pack_streq(audit->entry->section, "embedding") &&
        genai->config->kind != PACK_GENAI_ENCODER_DECODER)
        diag->severity = PACK_WARNING;
    if (pack_streq(rest.items[0], "use_cache_branch"))
        pack_diag_help(genai->sink, diag,
                       "this is a merged Optimum decoder, which ONNX Runtime GenAI cannot drive; "
                       "export the model with its model builder");
}

static void check_section(struct audit *audit)
{
    struct claim claim;
    for (size_t index = 0; next_claim(audit, &index, &claim);) {
        if (!pack_ends_with(claim.key, "_names"))
            pack_side_take(claim.side, claim.name.text);
        else if (!audit->is_causal)
            pack_side_take_layers(claim.side, claim.name.text);
    }
    if (pack_genai_cache_is_in_provider(audit->genai->config))
        pack_side_take(&audit->inputs, "beam_idx");
    PACK_EACH (port, *audit->inputs.ports) {
        if (pack_genai_is_logits_limit(port->name))
            pack_side_take(&audit->inputs, port->name);
    }
    if (pack_is_one_of(audit->entry->section, "decoder draft mtp") && !check_states(audit)) {
        audit->genai->layers_in_doubt = true;
        pack_side_excuse_layers(&audit->inputs);
        pack_side_excuse_layers(&audit->outputs);
    }
    bool doubted = false;
    for (size_t index = 0; next_claim(audit, &index, &claim);) {
        if (pack_ends_with(claim.key, "_names") || pack_side_find(claim.side, claim.name.text))
            continue;
        if (in_doubt(audit, claim.side, claim.key))
            doubted = true;
        else if (is_required(audit, &claim))
            check_required(audit, &claim);
        else if (claim.stated)
            check_optional(audit, &claim);
    }
    if (!doubted && !pack_streq(audit->entry->section, "vad"))
        report_unfed(audit);
}

void pack_genai_check_ports(struct pack_genai_check *genai)
{
    PACK_EACH (entry, genai->config->graphs) {
        const struct pack_graph *graph = pack_genai_loaded(genai, entry);
        if (!graph || entry->stage)
            continue;
        struct audit audit = {
            .genai = genai,
            .entry = entry,
            .inputs = pack_side_of(genai->check, graph, true),
            .outputs = pack_side_of(genai->check, graph, false),
            .is_causal = pack_genai_is_causal(genai->config) &&
                         pack_is_one_of(entry->section, "decoder draft"),
        };
        check_section(&audit);
    }
}
