/* `model.io` against itself and against its graph. */
#include "lower/model_io.h"

#include <inttypes.h>

#include "check/port_side.h"
#include "diag/rules/io.def"

enum content {
    ANYTHING,
    INTEGERS,
    REALS
};

static const struct field {
    const char *path;
    bool is_input;
    enum content content;
} fields[] = {
    {"token_input", true, INTEGERS},
    {"inputs_embeds_input", true, REALS},
    {"attention_mask_input", true, ANYTHING},
    {"position_ids_input", true, INTEGERS},
    {"encoder_hidden_states_input", true, REALS},
    {"static_cache.write_indices_input", true, INTEGERS},
    {"static_cache.kv_sequence_length_input", true, INTEGERS},
    {"logits_output", false, REALS},
    {"hidden_output", false, REALS},
};

/* A port that `model.io` names. */
struct claim {
    const char *field;
    struct pack_name name;
    bool is_input;
    enum content content;
};

/* An output that comes back as an input. */
struct pair {
    struct pack_name input, output;
    bool grows;
};

struct checker {
    struct pack_check *check;
    const struct pack_node *model, *io;
    struct pack_span span;
    PACK_VEC(struct claim) claims;
    PACK_VEC(struct pair) pairs;
    struct pack_map named[2]; /* outputs and inputs, each to its first claim's node */
    bool incomplete;          /* a fault has been reported that leaves an input unnamed */
    const struct pack_graph *graph;
};

static void add_claim(struct checker *checker, const struct field *field,
                      const struct pack_node *node)
{
    struct pack_check *check = checker->check;
    struct pack_name name = pack_node_name(node);
    if (!name.text)
        return;
    const struct pack_node *first = pack_map_get(&checker->named[field->is_input], name.text);
    if (first) {
        struct pack_diag *diag =
            pack_report(check->sink, &pack_rule_io_port_repeated, name.span,
                        "`%s` names `%s`, which `model.io` already uses", field->path, name.text);
        pack_diag_relate(check->sink, diag, first->span, "first named here");
        checker->incomplete = true;
        return;
    }
    pack_map_put(check->arena, &checker->named[field->is_input], name.text, node);
    PACK_APPEND(check->arena, checker->claims,
                (struct claim){field->path, name, field->is_input, field->content});
}

static void add_pair(struct checker *checker, const struct pack_node *input,
                     const struct pack_node *output, bool grows)
{
    PACK_APPEND(checker->check->arena, checker->pairs,
                (struct pair){pack_node_name(input), pack_node_name(output), grows});
}

static void gather_lists(struct checker *checker, const struct pack_io_lists *lists)
{
    const struct pack_node *inputs = pack_node_path(checker->io, lists->inputs);
    const struct pack_node *outputs = pack_node_path(checker->io, lists->outputs);
    size_t input_count = pack_node_list_size(inputs), output_count = pack_node_list_size(outputs);
    bool is_own = lists->kind != PACK_STATE_CROSS_CACHE; /* else the outputs are the encoder's */
    for (size_t i = 0; i < input_count; i++)
        add_claim(checker, &(struct field){lists->inputs, true, ANYTHING}, inputs->items[i]);
    for (size_t i = 0; i < output_count && is_own; i++)
        add_claim(checker, &(struct field){lists->outputs, false, ANYTHING}, outputs->items[i]);
    for (size_t i = 0; input_count == output_count && i < input_count && is_own; i++)
        add_pair(checker, inputs->items[i], outputs->items[i], lists->kind == PACK_STATE_CACHE);
    if (input_count == output_count || checker->io->tainted)
        return;
    pack_report(checker->check->sink, &pack_rule_io_list_length, (outputs ? outputs : inputs)->span,
                "`%s` names %zu port%s and `%s` %zu, but they are paired by position",
                lists->inputs, input_count, pack_plural(input_count), lists->outputs, output_count);
    checker->incomplete = true;
}

static void check_static_layers(struct checker *checker)
{
    const struct pack_node *keys = pack_node_path(checker->io, "static_cache.key_cache_inputs");
    const struct pack_node *values = pack_node_path(checker->io, "static_cache.value_cache_inputs");
    if (checker->incomplete || !keys || !values || keys->count == values->count)
        return;
    pack_report(checker->check->sink, &pack_rule_io_list_length, values->span,
                "`static_cache` has keys for %zu layer%s and values for %zu", keys->count,
                pack_plural(keys->count), values->count);
    checker->incomplete = true;
}

static void gather(struct checker *checker)
{
    for (size_t i = 0; i < PACK_COUNT_OF(fields); i++)
        add_claim(checker, &fields[i], pack_node_path(checker->io, fields[i].path));
    for (size_t i = 0; pack_io_lists_at(i); i++)
        gather_lists(checker, pack_io_lists_at(i));
    check_static_layers(checker);
    const struct pack_node *pairs = pack_node_get(checker->io, "state_pairs");
    for (size_t i = 0; i < pack_node_list_size(pairs); i++) {
        const struct pack_node *input = pack_node_get(pairs->items[i], "input");
        const struct pack_node *output = pack_node_get(pairs->items[i], "output");
        add_claim(checker, &(struct field){"state_pairs", true, ANYTHING}, input);
        add_claim(checker, &(struct field){"state_pairs", false, ANYTHING}, output);
        add_pair(checker, input, output, false);
    }
    /* A port may be both optional and the holder of a role. */
    const struct pack_node *optional = pack_node_get(checker->io, "optional_inputs");
    for (size_t i = 0; i < pack_node_map_size(optional); i++) {
        if (!pack_map_get(&checker->named[true], optional->keys[i]->text))
            add_claim(checker, &(struct field){"optional_inputs", true, ANYTHING},
                      optional->keys[i]);
    }
}

static void check_claim(struct checker *checker, const struct claim *claim, struct pack_side *side)
{
    struct pack_check *check = checker->check;
    const struct pack_graph_port *port = pack_side_find(side, claim->name.text);
    if (!port) {
        struct pack_diag *diag =
            pack_report(check->sink, &pack_rule_io_port_missing, claim->name.span,
                        "`%s` has no %s `%s`, which `%s` names", checker->graph->file->path,
                        pack_side_noun(side), claim->name.text, claim->field);
        pack_side_explain(side, diag, claim->name.text);
        return;
    }
    enum pack_dtype dtype = port->type.dtype;
    bool fits = claim->content == ANYTHING || !dtype ||
                (claim->content == INTEGERS ? pack_dtype_is_integer(dtype)
                                            : pack_dtype_is_float(dtype) || dtype == PACK_FLOAT64);
    if (!fits)
        pack_report(check->sink, &pack_rule_io_port_type, claim->name.span,
                    "`%s` of `%s` is %s, but `%s` holds %s", port->name, checker->graph->file->path,
                    pack_type_format(check->arena, &port->type), claim->field,
                    claim->content == INTEGERS ? "integers" : "floating-point numbers");
}

static void check_unnamed(struct checker *checker, const struct pack_side *inputs)
{
    struct pack_check *check = checker->check;
    struct pack_strings rest = pack_side_rest(inputs), unfed = {0};
    PACK_EACH (name, rest) {
        const char *field = pack_model_io_usual_field(*name);
        if (!field || pack_node_get(checker->io, field)) {
            PACK_APPEND(check->arena, unfed, *name);
            continue;
        }
        struct pack_diag *diag =
            pack_report(check->sink, &pack_rule_io_unfed_input, checker->span,
                        "`model.io` does not name input `%s` of `%s`, so a runtime has to guess",
                        *name, checker->graph->file->path);
        diag->severity = PACK_WARNING;
        pack_diag_help(check->sink, diag, "add `%s: %s`", field, *name);
    }
    if (unfed.count)
        pack_report(check->sink, &pack_rule_io_unfed_input, checker->span,
                    "nothing feeds input%s %s of `%s`", pack_plural(unfed.count),
                    pack_quote_list(check->arena, &unfed, 4), checker->graph->file->path);
}

static void check_pair(struct checker *checker, const struct pair *pair)
{
    struct pack_check *check = checker->check;
    const struct pack_graph_port *input = pack_graph_input(checker->graph, pair->input.text);
    const struct pack_graph_port *output = pack_graph_output(checker->graph, pair->output.text);
    if (!input || !output)
        return;
    bool sequence_first =
        pack_streq(pack_node_text(pack_node_get(checker->io, "kv_layout")), "seq_major_bsnh");
    int sequence = sequence_first ? 1 : input->type.rank - 2;
    if (!pack_port_comes_back(input, output, pair->grows ? sequence : PACK_UNKNOWN))
        pack_report(check->sink, &pack_rule_io_state_mismatch, pair->output.span,
                    "`%s` of `%s` is %s, but it comes back as `%s`, which is %s", output->name,
                    checker->graph->file->path, pack_type_format(check->arena, &output->type),
                    input->name, pack_type_format(check->arena, &input->type));
}

/* The graph is believed, so a size that disagrees only misleads. Sizes may vary by layer. */
static void check_attention_size(struct checker *checker, const char *key, int axis)
{
    const struct pack_node *stated = pack_node_get(pack_node_get(checker->model, "attention"), key);
    const struct pack_graph_port *odd = NULL;
    PACK_EACH (pair, checker->pairs) {
        const struct pack_graph_port *port = pack_graph_input(checker->graph, pair->input.text);
        if (!port || !pair->grows || port->type.rank != 4)
            continue;
        int64_t size = pack_type_extent(&port->type, axis);
        if (size == PACK_UNKNOWN || size == pack_node_int(stated, size))
            return;
        odd = odd ? odd : port;
    }
    if (odd)
        pack_report(checker->check->sink, &pack_rule_io_size_mismatch, stated->span,
                    "`%s` is %s, but `%s` of `%s` is %s", key, stated->text, odd->name,
                    checker->graph->file->path,
                    pack_type_format(checker->check->arena, &odd->type));
}

static void check_geometry(struct checker *checker)
{
    const struct pack_node *layout = pack_node_get(checker->io, "kv_layout");
    if (!layout || layout->kind == PACK_NODE_STRING) {
        check_attention_size(checker, "num_kv_heads",
                             pack_streq(pack_node_text(layout), "seq_major_bsnh") ? 2 : 1);
        check_attention_size(checker, "head_dim", -1);
    }
    const char *name = pack_node_text(pack_node_get(checker->io, "logits_output"));
    const struct pack_graph_port *logits =
        pack_graph_output(checker->graph, name ? name : "logits");
    int64_t width = logits ? pack_type_extent(&logits->type, -1) : PACK_UNKNOWN;
    if (width == PACK_UNKNOWN || !pack_dtype_is_float(logits->type.dtype))
        return;
    struct pack_check *check = checker->check;
    check->vocabulary.width = width;
    check->vocabulary.width_is_declared = false;
    check->vocabulary.width_from =
        pack_format(check->arena, "the logits of `%s`", checker->graph->file->path);
    const struct pack_node *stated = pack_node_get(checker->model, "vocab_size");
    if (pack_node_int(stated, 0) > width)
        pack_report(check->sink, &pack_rule_io_size_mismatch, stated->span,
                    "`vocab_size` is %s, but %s are %" PRId64 " wide", stated->text,
                    check->vocabulary.width_from, width);
}

static void check_graph(struct checker *checker)
{
    struct pack_side sides[] = {pack_side_of(checker->check, checker->graph, false),
                                pack_side_of(checker->check, checker->graph, true)};
    PACK_EACH (claim, checker->claims)
        pack_side_take(&sides[claim->is_input], claim->name.text);
    pack_side_take(&sides[true],
                   pack_node_text(pack_node_get(checker->io, "audio_features_input")));
    PACK_EACH (claim, checker->claims)
        check_claim(checker, claim, &sides[claim->is_input]);
    PACK_EACH (pair, checker->pairs)
        check_pair(checker, pair);
    if (!checker->incomplete)
        check_unnamed(checker, &sides[true]);
    check_geometry(checker);
}

void pack_check_model_io(struct pack_check *check)
{
    const struct pack_metadata *metadata = check->program->metadata;
    struct checker checker = {.check = check, .io = pack_model_io(metadata)};
    if (!checker.io || checker.io->rejected || check->program->workflow)
        return;
    checker.model = pack_node_get(metadata->root, "model");
    checker.span = pack_node_key(checker.model, "io")->span;
    checker.incomplete = checker.io->tainted;
    gather(&checker);
    if (check->options->metadata_only)
        return;
    struct pack_strings rivals = pack_model_io_rivals(check->inventory, check->unit);
    if (rivals.count) {
        pack_not_checked(check->sink, "model.io against its graph",
                         "it names no file, and there is no `model.onnx` among %s",
                         pack_quote_list(check->arena, &rivals, 4));
        return;
    }
    checker.graph = pack_require_graph(check, pack_bare_decoder(check->unit), checker.span,
                                       "the graph of `model.io`");
    if (checker.graph)
        check_graph(&checker);
}
