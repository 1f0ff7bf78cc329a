/* The tokenizer's ids against the table that they index. */
#include <inttypes.h>

#include "check/tokenizer/tokenizer.h"
#include "format/onnx/graph.h"

enum {
    MOST_ID_VALUES = 32 /* the ids, reshaped and cast, that are followed through a graph */
};

struct ids {
    const char *names[MOST_ID_VALUES];
    size_t count;
};

static bool holds_ids(const struct ids *ids, const char *value)
{
    for (size_t i = 0; i < ids->count; i++) {
        if (pack_streq(ids->names[i], value))
            return true;
    }
    return false;
}

/* A subgraph may use the initializers of the graphs around it. */
static const struct pack_graph_tensor *initializer_in(const struct pack_graph_body *body,
                                                      const char *name)
{
    for (; body; body = body->parent) {
        const struct pack_graph_tensor *tensor = pack_map_get(&body->initializer_index, name);
        if (tensor)
            return tensor;
    }
    return NULL;
}

static const struct pack_graph_tensor *table_in(const struct pack_graph_body *body, struct ids ids)
{
    PACK_EACH (node, body->nodes) {
        const char *first = pack_graph_operand(&node->inputs, 0);
        if (pack_starts_with(node->op, "Gather")) {
            if (holds_ids(&ids, pack_graph_operand(&node->inputs, 1)) &&
                pack_is_one_of(node->op, "Gather GatherBlockQuantized") &&
                !pack_graph_int(node, "axis", 0) && !pack_graph_int(node, "gather_axis", 0))
                return initializer_in(body, first);
        } else if (ids.count < MOST_ID_VALUES && holds_ids(&ids, first) &&
                   pack_is_one_of(node->op, "Reshape Cast Identity Flatten Squeeze Unsqueeze")) {
            ids.names[ids.count++] = pack_graph_operand(&node->outputs, 0);
        }
    }
    return NULL;
}

static const struct pack_graph_tensor *table_of(const struct pack_graph *graph, const char *input)
{
    if (graph->problem.kind != PACK_PROBLEM_NONE || !pack_graph_input(graph, input))
        return NULL;
    PACK_EACH (body, graph->bodies) {
        const struct pack_graph_tensor *table = table_in(*body, (struct ids){{input}, 1});
        if (table && table->type.rank == 2)
            return table;
    }
    return NULL;
}

struct pack_embedding pack_embedding_of(struct pack_arena *arena, const struct pack_parts *graphs,
                                        const char *input)
{
    struct pack_embedding largest = {PACK_UNKNOWN, NULL};
    PACK_EACH (part, *graphs) {
        struct pack_file *file = (*part)->graph;
        const struct pack_graph_tensor *table =
            pack_file_is_usable(file) ? table_of(pack_graph_read(file), input) : NULL;
        if (table && pack_type_extent(&table->type, 0) > largest.rows)
            largest = (struct pack_embedding){
                pack_type_extent(&table->type, 0),
                pack_format(arena, "the embedding table `%s` of `%s`", table->name, file->path)};
    }
    return largest;
}

/* The highest id of the framed prompt, if it is `rows` or more; else -1. */
static int64_t template_id_beyond(const struct pack_tokenizer_checker *checker, int64_t rows)
{
    struct pack_tokenizer *tokenizer;
    struct pack_ids ids = {0};
    struct pack_error error;
    if (!checker->prompt.data ||
        pack_tokenizer_load(checker->file, &tokenizer, &error) != PACK_OK ||
        pack_tokenizer_encode(checker->check->arena, tokenizer, checker->prompt, false, &ids,
                              &error) != PACK_OK)
        return -1;
    int64_t highest = -1;
    PACK_EACH (id, ids) {
        if (*id >= rows && *id > highest)
            highest = *id;
    }
    return highest;
}

/* Returns whether ordinary use gives an id beyond the table. */
static bool check_reachable(const struct pack_tokenizer_checker *checker,
                            struct pack_embedding table, struct pack_span span)
{
    int64_t id = pack_tokenizer_reachable_id(checker->tokenizer, table.rows);
    const bool from_template = id < 0;
    if (from_template)
        id = template_id_beyond(checker, table.rows);
    if (id < 0)
        return false;
    struct pack_sink *sink = checker->check->sink;
    struct pack_diag *diag = pack_report(
        sink, &pack_rule_tokenizer_beyond_embedding, from_template ? checker->template_span : span,
        "%s id %s of `%s`%s, but ids run from 0 to %" PRId64 ", by %s",
        from_template ? "the chat template puts" : "plain text can give",
        pack_describe_token(checker, id), checker->file->path,
        from_template ? " in every prompt" : "", table.rows - 1, table.from);
    if (!from_template)
        pack_diag_about(sink, diag, checker->file->path, NULL);
    return true;
}

void pack_check_tokenizer_width(const struct pack_tokenizer_checker *checker)
{
    struct pack_check *check = checker->check;
    const struct pack_vocabulary *vocabulary = &check->vocabulary;
    const struct pack_embedding logits = {vocabulary->width, vocabulary->width_from};
    struct pack_embedding table = pack_embedding_of(check->arena, checker->graphs, "input_ids");
    const bool is_seen = table.rows > 0 || !vocabulary->width_is_declared;
    if (table.rows <= 0)
        table = logits;
    const int64_t highest = pack_tokenizer_width(checker->tokenizer) - 1;
    const struct pack_span span = vocabulary->tokenizer_claim.line
                                      ? vocabulary->tokenizer_claim
                                      : PACK_FILE_SPAN(checker->file->path);
    const bool is_beyond_table = table.rows > 0 && highest >= table.rows;
    if (is_beyond_table && is_seen && check_reachable(checker, table, span))
        return;
    const struct pack_embedding passed = is_beyond_table ? table : logits;
    if (passed.rows > 0 && highest >= passed.rows)
        pack_report(check->sink, &pack_rule_tokenizer_wider_than_logits, span,
                    "`%s` has ids up to %s, but ids run from 0 to %" PRId64 ", by %s",
                    checker->file->path, pack_describe_token(checker, highest), passed.rows - 1,
                    passed.from);
}
