/* Records failures, one for each cause. */
#include <string.h>

#include "infer/walk.h"

enum {
    MOST_FAILURES = 16,
    MOST_COMPARED = 1000, /* later failures are all counted with the first */
};

static bool share_origin(struct pack_num left, struct pack_num right)
{
    struct pack_origin_list ones = pack_num_origins(left), others = pack_num_origins(right);
    for (size_t i = 0; i < ones.count; i++)
        for (size_t j = 0; j < others.count; j++)
            if (ones.items[i] == others.items[j])
                return true;
    return false;
}

static bool share_operand(const struct pack_graph_node *left, const struct pack_graph_node *right)
{
    enum {
        COMPARED = 8
    };
    for (size_t i = 0; i < left->inputs.count && i < COMPARED; i++)
        for (size_t j = 0; j < right->inputs.count && j < COMPARED; j++)
            if (*left->inputs.items[i] && left->inputs.items[i] == right->inputs.items[j])
                return true;
    return false;
}

/* One wrong type spreads through a graph along paths that no size records, so all failures of types
 * count as one. */
static bool have_one_cause(const struct pack_failure *first, const struct pack_failure *later,
                           bool in_one_way)
{
    if (first->kind != PACK_FAILS_CONDITION && later->kind != PACK_FAILS_CONDITION)
        return true;
    if (!first->node || !later->node || first->is_cpu_only > later->is_cpu_only)
        return false;
    /* A wrong rank spreads too, and is held against no number. */
    if (first->value && later->value && !first->expected.origin && !later->expected.origin)
        return true;
    return (in_one_way && first->node->op == later->node->op) ||
           share_operand(first->node, later->node) || share_origin(first->found, later->found) ||
           share_origin(first->found, later->expected) ||
           share_origin(first->expected, later->found) ||
           share_origin(first->expected, later->expected);
}

/* NULL if the failure is counted with an earlier one. Else it still needs its text. */
static struct pack_failure *record(struct pack_walk *walk, struct pack_failure failure,
                                   const char *format)
{
    size_t count = walk->result.failures.count;
    walk->failure_count++;
    for (size_t i = 0; i < count; i++) {
        struct pack_failure *first = &walk->result.failures.items[i];
        if (i + 1 == MOST_FAILURES || walk->failure_count > MOST_COMPARED ||
            have_one_cause(first, &failure, walk->formats.items[i] == format)) {
            first->more += first->node != failure.node;
            return NULL;
        }
    }
    failure.body = walk->block->body;
    PACK_APPEND(walk->arena, walk->formats, format);
    PACK_APPEND(walk->arena, walk->result.failures, failure);
    return &walk->result.failures.items[count];
}

static struct pack_failure *record_for(struct pack_op *op, struct pack_failure failure,
                                       const char *format)
{
    bool is_waived = op->has_failed || (op->walk->doubts && failure.kind == PACK_FAILS_CONDITION);
    op->has_failed = true;
    failure.node = op->step->source;
    failure.is_cpu_only = op->is_cpu_only && failure.kind == PACK_FAILS_CONDITION;
    return is_waived ? NULL : record(op->walk, failure, format);
}

PACK_PRINTF(3, 0)
static void write_text(struct pack_arena *arena, struct pack_failure *failure, const char *format,
                       va_list arguments)
{
    if (failure)
        failure->text = pack_vformat(arena, format, arguments);
}

void pack_op_fail(struct pack_op *op, struct pack_num found, struct pack_num expected,
                  const char *format, ...)
{
    struct pack_failure failure = {PACK_FAILS_CONDITION, .found = found, .expected = expected};
    va_list arguments;
    va_start(arguments, format);
    write_text(op->arena, record_for(op, failure, format), format, arguments);
    va_end(arguments);
}

void pack_op_fail_input(struct pack_op *op, size_t input, struct pack_num found,
                        struct pack_num expected, const char *format, ...)
{
    struct pack_failure failure = {PACK_FAILS_CONDITION, .found = found, .expected = expected,
                                   .value = pack_graph_operand(&op->node->inputs, input)};
    struct pack_failure *kept = record_for(op, failure, format);
    va_list arguments;
    va_start(arguments, format);
    write_text(op->arena, kept, format, arguments);
    va_end(arguments);
    if (kept)
        kept->text =
            pack_format(op->arena, "needs %s to %s", pack_op_describe(op, input), kept->text);
}

void pack_op_fail_types(struct pack_op *op, enum pack_failure_kind kind, const char *value,
                        const char *format, ...)
{
    struct pack_failure failure = {kind, .value = value};
    va_list arguments;
    va_start(arguments, format);
    write_text(op->arena, record_for(op, failure, format), format, arguments);
    va_end(arguments);
}

void pack_walk_fail_declaration(struct pack_walk *walk, const char *value, const char *format, ...)
{
    struct pack_failure failure = {PACK_FAILS_DECLARED_TYPE, .value = value};
    va_list arguments;
    va_start(arguments, format);
    write_text(walk->arena, record(walk, failure, format), format, arguments);
    va_end(arguments);
}
