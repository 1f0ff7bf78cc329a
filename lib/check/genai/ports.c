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

struct checker {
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

static bool is_supplied(const struct checker *checker, const char *key)
{
    const struct pack_genai_config *config = checker->genai->config;
    return !checker->is_causal || pack_is_one_of(key, TEXT_INPUTS) ||
           (pack_genai_is_multimodal(config) && pack_is_one_of(key, EMBEDDED_INPUTS)) ||
           (pack_genai_is_paged(config) && pack_is_one_of(key, PAGED_INPUTS));
}

static bool is_required(const struct checker *checker, const struct claim *claim)
{
    const struct pack_genai_config *config = checker->genai->config;
    const char *section = checker->entry->section;
    const char *inputs = "", *outputs = "";
    if (config->kind == PACK_GENAI_TRANSDUCER)
        return false;
    if (pack_is_one_of(section, "decoder draft mtp")) {
        inputs =
            checker->is_causal && pack_genai_is_multimodal(config) ? "inputs_embeds" : "input_ids";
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
    if (pack_node_path(checker->entry->node, "outputs.visual_features"))
        outputs = "visual_features";
    return pack_is_one_of(claim->key, claim->side->is_input ? inputs : outputs);
}

static bool in_doubt(const struct checker *checker, const struct pack_side *side, const char *key)
{
    return pack_genai_in_doubt(checker->genai, "model.%s.%ss.%s", checker->entry->section,
                               pack_side_noun(side), key);
}

static struct pack_diag *report_missing(struct checker *checker, const struct pack_side *side,
                                        const char *key, struct pack_name name)
{
    const char *noun = pack_side_noun(side);
    const struct pack_node *ports =
        pack_node_get(checker->entry->node, side->is_input ? "inputs" : "outputs");
    return pack_report(checker->genai->sink, &pack_rule_genai_port_missing, name.span,
                       "`%s` has no %s `%s`, which `%s.%ss.%s` names%s", side->graph->file->path,
                       noun, name.text, checker->entry->section, noun, key,
                       pack_node_get(ports, key) ? "" : " by default");
}

static void check_required(struct checker *checker, const struct claim *claim)
{
    struct pack_diag *diag = report_missing(checker, claim->side, claim->key, claim->name);
    const char *embeds = pack_genai_input(checker->genai->config, "decoder", "inputs_embeds").text;
    if (checker->is_causal && pack_streq(claim->key, "input_ids") &&
        pack_side_take(claim->side, embeds)) {
        diag->message = pack_format(checker->genai->arena,
                                    "%s; it takes `%s`, which nothing feeds under type `%s`",
                                    diag->message, embeds, checker->genai->config->type.text);
        pack_diag_help(checker->genai->sink, diag,
                       "export it with its embedding layer, or use a multimodal type with an "
                       "`embedding` graph");
    } else {
        pack_side_explain(claim->side, diag, claim->name.text);
    }
}

/* The runtime feeds such a port only if it is there, so its absence matters only if the graph has
 * it under another name. */
static void check_optional(struct checker *checker, const struct claim *claim)
{
    struct pack_sink *sink = checker->genai->sink;
    struct pack_side *side = claim->side;
    const struct pack_graph_port *usual = pack_side_find(side, claim->key);
    const char *meant = usual && !side->accounted[usual - side->ports->items]
                            ? pack_side_take(side, claim->key)->name
                            : pack_side_take_nearest(side, claim->name.text);
    if (meant && side->is_input) {
        pack_diag_help(sink, report_missing(checker, side, claim->key, claim->name),
                       "did you mean `%s`?", meant);
        return;
    }
    struct pack_diag *diag =
        pack_report(sink, &pack_rule_genai_port_unused, claim->name.span,
                    "`%s` has no %s `%s`; the runtime does without it", side->graph->file->path,
                    pack_side_noun(side), claim->name.text);
    if (!checker->is_causal ||
        !pack_is_one_of(claim->key, "input_ids attention_mask position_ids")) {
        diag->severity = PACK_WARNING;
        diag->message = pack_format(checker->genai->arena, "`%s` has no %s `%s`, which `%s` names",
                                    side->graph->file->path, pack_side_noun(side), claim->name.text,
                                    claim->key);
    }
}

static bool next_claim(struct checker *checker, size_t *index, struct claim *out_claim)
{
    const struct pack_genai_config *config = checker->genai->config;
    const char *section = checker->entry->section;
    for (const struct pack_genai_port_key *row; (row = pack_genai_port_key_at((*index)++));) {
        bool is_input = pack_streq(row->direction, "inputs");
        if (!pack_is_one_of(section, row->sections) ||
            (is_input && !is_supplied(checker, row->key)))
            continue;
        *out_claim = (struct claim){
            .key = row->key,
            .name = (is_input ? pack_genai_input : pack_genai_output)(config, section, row->key),
            .side = is_input ? &checker->inputs : &checker->outputs,
            .stated = pack_node_get(pack_node_get(checker->entry->node, row->direction), row->key),
        };
        if (out_claim->name.text)
            return true;
    }
    return false;
}

/* Reports the first layer that has one port of a state but not its partner. */
static void check_partners(struct checker *checker, const struct pack_side *side,
                           struct pack_name pattern, struct pack_side *other_side,
                           struct pack_name other, struct pack_map *reported)
{
    struct pack_arena *arena = checker->genai->arena;
    PACK_EACH (port, *side->ports) {
        int64_t layer = pack_template_match(pattern.text, port->name);
        const char *partner = layer < 0 ? NULL : pack_template_expand(arena, other.text, layer);
        if (!partner || pack_side_find(other_side, partner))
            continue;
        if (pack_map_add(arena, reported, other.text)) {
            struct pack_diag *diag =
                pack_report(checker->genai->sink, &pack_rule_genai_port_missing, other.span,
                            "`%s` has `%s`, but no %s `%s` to go with it", side->graph->file->path,
                            port->name, pack_side_noun(other_side), partner);
            pack_side_explain(other_side, diag, partner);
        }
        return;
    }
}

/* Whether the template names any port. One that names none is reported. */
static bool check_template_used(struct checker *checker, struct pack_side *side, const char *key,
                                struct pack_name pattern)
{
    if (pack_side_take_layers(side, pattern.text))
        return true;
    pack_side_explain(side, report_missing(checker, side, key, pattern), pattern.text);
    return false;
}

/* A graph without a single port of the cache is one mistake, not four. */
static void report_no_cache(struct checker *checker, const struct pack_genai_state *keys)
{
    const struct pack_genai_config *config = checker->genai->config;
    struct pack_name combined = pack_genai_input(config, checker->entry->section, "past_names");
    if (config->kind != PACK_GENAI_COMBINED &&
        pack_side_take_layers(&checker->inputs, combined.text))
        pack_report(
            checker->genai->sink, &pack_rule_genai_cache_layout, config->type.span,
            "`%s` keeps keys and values in one tensor, `%s`, and only type `gpt2` feeds that",
            checker->inputs.graph->file->path, combined.text);
    else
        check_template_used(checker, &checker->inputs, keys->input_key, keys->input);
}

static bool needs_cache(const struct checker *checker)
{
    const struct pack_genai_config *config = checker->genai->config;
    return (checker->is_causal && !pack_genai_cache_is_in_provider(config)) ||
           (pack_streq(config->type.text, "whisper") &&
            pack_streq(checker->entry->section, "decoder"));
}

static bool cache_in_doubt(const struct checker *checker)
{
    return in_doubt(checker, &checker->inputs, "past_names") ||
           in_doubt(checker, &checker->inputs, "past_key_names") ||
           in_doubt(checker, &checker->inputs, "past_value_names") ||
           in_doubt(checker, &checker->inputs, "past_conv_names") ||
           in_doubt(checker, &checker->outputs, "present_names") ||
           in_doubt(checker, &checker->outputs, "present_key_names") ||
           in_doubt(checker, &checker->outputs, "present_value_names") ||
           in_doubt(checker, &checker->outputs, "present_conv_names");
}

static bool check_pairs(struct checker *checker, const struct pack_genai_states *states)
{
    struct pack_map reported = {0};
    for (size_t i = 0; i < states->count; i++) {
        const struct pack_genai_state *state = &states->items[i];
        check_partners(checker, &checker->inputs, state->input, &checker->outputs, state->output,
                       &reported);
        check_partners(checker, &checker->outputs, state->output, &checker->inputs, state->input,
                       &reported);
    }
    /* Keys go with values, and a hybrid layer's two states with each other. */
    for (size_t i = 0; (i | 1) < states->count; i++)
        check_partners(checker, &checker->inputs, states->items[i].input, &checker->inputs,
                       states->items[i ^ 1].input, &reported);
    return reported.count == 0;
}

/* Whether the ports of the state are as the config says, so that others are strays. */
static bool check_states(struct checker *checker)
{
    struct pack_genai_states states =
        pack_genai_states(checker->genai->arena, checker->genai->config, checker->entry->section);
    if (cache_in_doubt(checker))
        return false;
    size_t found[PACK_COUNT_OF(states.items)], total = 0;
    for (size_t i = 0; i < states.count; i++) {
        found[i] = pack_side_take_layers(&checker->inputs, states.items[i].input.text) +
                   pack_side_take_layers(&checker->outputs, states.items[i].output.text);
        total += found[i];
    }
    if (!total && states.count && states.items[0].input_key && needs_cache(checker)) {
        report_no_cache(checker, &states.items[0]);
        return false;
    }
    bool whole = true;
    for (size_t i = 0; i < states.count; i++) {
        const struct pack_genai_state *state = &states.items[i];
        bool expected = found[i] || (state->is_cache && (i ^ 1) < states.count && found[i ^ 1]);
        if (!state->input_key || !expected)
            continue;
        whole &= check_template_used(checker, &checker->inputs, state->input_key, state->input);
        whole &= check_template_used(checker, &checker->outputs, state->output_key, state->output);
    }
    return whole && check_pairs(checker, &states);
}

static void report_unfed(struct checker *checker)
{
    struct pack_genai_check *genai = checker->genai;
    struct pack_strings rest = pack_side_rest(&checker->inputs);
    if (!rest.count)
        return;
    struct pack_diag *diag =
        pack_report(genai->sink, &pack_rule_genai_unfed_input, checker->entry->filename.span,
                    "nothing feeds input%s %s of `%s`", pack_plural(rest.count),
                    pack_quote_list(genai->arena, &rest, 4), checker->inputs.graph->file->path);
    /* The media processors may supply tensors that the config has no key for. */
    if (!checker->is_causal && !pack_streq(checker->entry->section, "embedding") &&
        genai->config->kind != PACK_GENAI_ENCODER_DECODER)
        diag->severity = PACK_WARNING;
    if (pack_streq(rest.items[0], "use_cache_branch"))
        pack_diag_help(genai->sink, diag,
                       "this is a merged Optimum decoder, which ONNX Runtime GenAI cannot drive; "
                       "export the model with its model builder");
}

static void check_section(struct checker *checker)
{
    struct claim claim;
    for (size_t index = 0; next_claim(checker, &index, &claim);) {
        if (!pack_ends_with(claim.key, "_names"))
            pack_side_take(claim.side, claim.name.text);
        else if (!checker->is_causal)
            pack_side_take_layers(claim.side, claim.name.text);
    }
    if (pack_genai_cache_is_in_provider(checker->genai->config))
        pack_side_take(&checker->inputs, "beam_idx");
    PACK_EACH (port, *checker->inputs.ports) {
        if (pack_genai_is_logits_limit(port->name))
            pack_side_take(&checker->inputs, port->name);
    }
    if (pack_is_one_of(checker->entry->section, "decoder draft mtp") && !check_states(checker)) {
        checker->genai->layers_in_doubt = true;
        pack_side_excuse_layers(&checker->inputs);
        pack_side_excuse_layers(&checker->outputs);
    }
    bool doubted = false;
    for (size_t index = 0; next_claim(checker, &index, &claim);) {
        if (pack_ends_with(claim.key, "_names") || pack_side_find(claim.side, claim.name.text))
            continue;
        if (in_doubt(checker, claim.side, claim.key))
            doubted = true;
        else if (is_required(checker, &claim))
            check_required(checker, &claim);
        else if (claim.stated)
            check_optional(checker, &claim);
    }
    if (!doubted && !pack_streq(checker->entry->section, "vad"))
        report_unfed(checker);
}

void pack_genai_check_ports(struct pack_genai_check *genai)
{
    PACK_EACH (entry, genai->config->graphs) {
        const struct pack_graph *graph = pack_genai_loaded(genai, entry);
        if (!graph || entry->stage)
            continue;
        struct checker checker = {
            .genai = genai,
            .entry = entry,
            .inputs = pack_side_of(genai->check, graph, true),
            .outputs = pack_side_of(genai->check, graph, false),
            .is_causal = pack_genai_is_causal(genai->config) &&
                         pack_is_one_of(entry->section, "decoder draft"),
        };
        check_section(&checker);
    }
}
