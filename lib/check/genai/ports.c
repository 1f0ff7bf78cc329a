/* The config's port names against its graphs, under the rules of this layout. */
#include "check/genai/genai.h"
#include "runtime/target.h"

#define SLIDING_IS_OPTIONAL PACK_RELEASE(0, 9, 0) /* from which both of its keys exist */

static bool in_doubt(void *genai, const char *key)
{
    return pack_genai_in_doubt(genai, "model.%s", key);
}

/* Under any other type, the templates of keys and values would all miss. */
static void check_combined_cache(struct pack_genai_check *genai)
{
    const struct pack_genai_config *config = genai->config;
    const struct pack_graph *graph = pack_genai_section_graph(genai, "decoder");
    const char *combined = pack_genai_input(config, "decoder", "past_names").text;
    if (!graph || config->kind == PACK_GENAI_COMBINED || !pack_template_is_valid(combined) ||
        !pack_graph_input(graph, pack_template_expand(genai->arena, combined, 0)))
        return;
    pack_report(genai->sink, &pack_rule_genai_cache_layout, config->type.span,
                "`%s` keeps keys and values in one tensor, `%s`, and only type `gpt2` feeds that",
                graph->file->path, combined);
    pack_map_add(genai->arena, &genai->reported_keys, "model.decoder.inputs.past_names");
}

static void report_sliding(struct pack_genai_check *genai, const char *key, const char *consequence)
{
    const struct pack_node *decoder = genai->config->decoder;
    const struct pack_node *value = pack_node_get(pack_node_get(decoder, "sliding_window"), key);
    struct pack_diag *diag =
        pack_report(genai->sink, &pack_rule_genai_invalid_value,
                    (value ? value : pack_node_key(decoder, "sliding_window"))->span,
                    "`%s` is true%s, %s", key, value ? "" : " by default", consequence);
    pack_diag_help(genai->sink, diag, "set it to false, as the model builder does");
}

/* Sliding on the host is for graphs that were compiled for a fixed window, with a quantized cache.
 */
static void check_sliding(struct pack_genai_check *genai)
{
    const struct pack_node *decoder = genai->config->decoder;
    const struct pack_node *window = pack_node_get(decoder, "sliding_window");
    const struct pack_state *cache = genai->program->geometry->states.items;
    if (!window || !cache || cache->kind != PACK_STATE_CACHE ||
        !pack_dtype_is_float(cache->dtype) || genai->config->kind == PACK_GENAI_PIPELINE ||
        pack_genai_is_paged(genai->config) ||
        pack_node_list_size(pack_node_path(decoder, "session_options.provider_options")))
        return;
    if (pack_node_bool(pack_node_get(window, "slide_key_value_cache"), true) &&
        !pack_genai_in_doubt(genai, "model.%s.sliding_window.slide_key_value_cache",
                             genai->config->decoder_key))
        report_sliding(genai, "slide_key_value_cache",
                       pack_format(genai->arena, "which needs a cache of uint8, but `%s` is %s",
                                   cache->input.text, pack_dtype_name(cache->dtype)));
    else if (pack_node_bool(pack_node_get(window, "slide_inputs"), true) &&
             !pack_genai_in_doubt(genai, "model.%s.sliding_window.slide_inputs",
                                  genai->config->decoder_key) &&
             cache->sizes[cache->sequence_axis].value == PACK_UNKNOWN)
        report_sliding(genai, "slide_inputs",
                       "so the tokens and the mask are padded to fixed lengths, but the graph's "
                       "cache has none");
}

/* Gives whether the ports are whole. */
static bool check_decoder(struct pack_genai_check *genai)
{
    const struct pack_port_rules rules = {
        .missing = &pack_rule_genai_port_missing,
        .unused = &pack_rule_genai_port_unused,
        .unfed = &pack_rule_genai_unfed_input,
        .state = &pack_rule_genai_state_type,
        .in_doubt = in_doubt,
        .context = genai,
    };
    if (!pack_check_ports(genai->check, genai->program, &rules))
        return false;
    pack_genai_check_geometry(genai);
    if (pack_target_genai(genai->check->options->target) >= SLIDING_IS_OPTIONAL)
        check_sliding(genai);
    return true;
}

/* The decoder's program has the claims on every graph, and the draft's only its own states. */
void pack_genai_check_ports(struct pack_genai_check *genai)
{
    check_combined_cache(genai);
    if (!check_decoder(genai) || !genai->config->draft || !genai->check->loaded_unit->draft)
        return;
    struct pack_genai_check draft = *genai;
    draft.config = genai->config->draft;
    draft.program = genai->check->loaded_unit->draft;
    check_decoder(&draft);
}
