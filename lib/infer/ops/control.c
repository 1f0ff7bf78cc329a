/* Control flow: branches, loops, and calls of a file's own functions. */
#include "infer/walk.h"

enum {
    MOST_UNROLLED = 64 /* rounds of a loop that are evaluated one by one */
};

static struct pack_block *find_block(const struct pack_op *op, const char *attribute)
{
    struct pack_block *block = op->step->blocks;
    while (block && !pack_streq(block->attribute, attribute))
        block = block->next;
    return block;
}

static struct pack_dry_tensor only_type(struct pack_dry_tensor value)
{
    return (struct pack_dry_tensor){value.kind, value.dtype, .rank = PACK_UNKNOWN};
}

/* A value that has no type takes the one that its slot had. */
static void assign(struct pack_dry_tensor *slot, struct pack_dry_tensor value)
{
    if (!value.dtype && slot->dtype)
        value = (struct pack_dry_tensor){slot->kind, slot->dtype, .rank = value.rank,
                                         .dims = value.dims};
    *slot = value;
}

static void pass(struct pack_op *op, const struct pack_block *block, size_t input,
                 struct pack_dry_tensor value)
{
    if (input >= block->body->inputs.count)
        return;
    struct pack_dry_tensor *slot = &op->walk->values[block->first_slot + input];
    if (block->is_typed && (value.kind != slot->kind || value.dtype != slot->dtype))
        value = only_type(*slot);
    assign(slot, value);
}

/* Conditions are waived unless it is certain that the block runs. */
static bool run(struct pack_op *op, struct pack_block *block, bool is_certain)
{
    op->walk->doubts += !is_certain;
    bool ran = pack_walk_block(op->walk, block);
    op->walk->doubts -= !is_certain;
    return ran;
}

static struct pack_dry_tensor result(const struct pack_op *op, const struct pack_block *block,
                                     size_t output)
{
    return *pack_walk_result(op->walk, block, output);
}

static bool require_ports(struct pack_op *op, const struct pack_block *block, size_t inputs,
                          size_t outputs)
{
    if (!block)
        return false;
    const struct pack_graph_body *body = block->body;
    size_t required = 0;
    PACK_EACH (port, body->inputs)
        required += !port->has_initializer;
    if ((inputs != body->inputs.count && inputs != required) || body->outputs.count != outputs)
        PACK_OP_REFUSE(op, "needs `%s` to have %zu inputs and %zu outputs, but it has %zu and %zu",
                       block->attribute, inputs, outputs, body->inputs.count, body->outputs.count);
    return !op->has_failed;
}

static void require_one_type(struct pack_op *op, size_t output, struct pack_dry_tensor one,
                             struct pack_dry_tensor other, const char *where)
{
    if (op->walk->is_typing && one.dtype && other.dtype && one.dtype != other.dtype)
        pack_op_fail_types(op, PACK_FAILS_TYPE_MISMATCH, op->node->outputs.items[output],
                           "needs `%.200s` to have one type %s, but it is %s and %s",
                           op->node->outputs.items[output], where, pack_dtype_name(one.dtype),
                           pack_dtype_name(other.dtype));
}

void pack_op_call(struct pack_op *op)
{
    struct pack_block *function = op->step->blocks;
    for (size_t i = 0; i < op->input_count; i++)
        pass(op, function, i, *pack_op_input(op, i));
    if (!run(op, function, true))
        return;
    for (size_t i = 0; i < op->output_count; i++)
        assign(pack_op_output(op, i), result(op, function, i));
}

static void branch(struct pack_op *op)
{
    struct pack_block *yes = find_block(op, "then_branch"), *no = find_block(op, "else_branch");
    struct pack_num condition = pack_dry_uniform(pack_op_input(op, 0));
    pack_op_require_count(op, 0, PACK_NUM(1), "the condition");
    if (!require_ports(op, yes, 0, op->output_count) || !require_ports(op, no, 0, op->output_count))
        return;
    struct pack_block *taken = condition.value ? yes : no, *other = condition.value ? no : yes;
    /* A caller may choose either branch through an input. Any other unknown may guard a branch. */
    bool is_free = !condition.origin && op->walk->slots &&
                   pack_graph_input(op->walk->plan->graph, op->node->inputs.items[0]);
    if (!run(op, taken, condition.origin || is_free) ||
        ((!condition.origin || op->walk->is_typing) && !run(op, other, is_free)))
        return;
    for (size_t i = 0; i < op->output_count; i++) {
        struct pack_dry_tensor one = result(op, taken, i), second = result(op, other, i);
        require_one_type(op, i, one, second, "in both branches");
        assign(pack_op_output(op, i),
               condition.origin ? one : pack_dry_either(op->arena, &one, &second));
    }
}

/* Gives an output what `rounds` results of one shape make when they are stacked on a new axis. */
static void give_stacked(struct pack_op *op, size_t output, struct pack_dry_tensor each,
                         struct pack_num rounds, struct pack_num new_axis)
{
    assign(pack_op_output(op, output), only_type(each));
    int axis = each.rank == PACK_UNKNOWN ? PACK_UNKNOWN
                                         : pack_op_require_axis(op, new_axis, each.rank + 1);
    if (axis != PACK_UNKNOWN)
        pack_op_give(
            op, output,
            pack_nums_splice(op->arena, pack_dry_shape(&each), axis, 0, PACK_SHAPE(rounds)));
}

/* The values that a loop carries are kept in its first outputs. */
struct loop {
    struct pack_op *op;
    struct pack_block *body;
    size_t carried;
    struct pack_num goes_on;
};

static struct pack_dry_tensor scalar(struct pack_op *op, enum pack_dtype dtype,
                                     struct pack_num value)
{
    struct pack_dry_tensor tensor = {.dtype = dtype, .least = value, .most = value};
    pack_dry_settle(op->arena, &tensor);
    return tensor;
}

/* The kernel gives the round and the condition one axis if the body declares any. */
static bool run_round(struct loop *loop, struct pack_num round, bool is_certain)
{
    struct pack_op *op = loop->op;
    struct pack_dry_tensor counters[] = {scalar(op, PACK_INT64, round),
                                         scalar(op, PACK_BOOL, loop->goes_on)};
    for (size_t i = 0; i < PACK_COUNT_OF(counters); i++) {
        if (loop->body->body->inputs.items[i].type.rank != 0) {
            counters[i].rank = 1;
            counters[i].dims = pack_op_copy(op, PACK_SHAPE(PACK_NUM(1)));
        }
        pass(op, loop->body, i, counters[i]);
    }
    for (size_t i = 0; i < loop->carried; i++)
        pass(op, loop->body, 2 + i, *pack_op_output(op, i));
    return run(op, loop->body, is_certain);
}

static bool has_same_shape(const struct pack_dry_tensor *wide, const struct pack_dry_tensor *value)
{
    for (int axis = 0; axis < wide->rank; axis++)
        if (wide->dims[axis].origin &&
            !pack_num_is(pack_dry_size(value, axis), wide->dims[axis].value))
            return false;
    return wide->rank == PACK_UNKNOWN || wide->rank == value->rank;
}

/* Forgets what one more round changes in the carried values. Returns whether their shapes held. */
static bool widen(struct loop *loop)
{
    bool is_stable = true;
    loop->goes_on = PACK_NUM_UNKNOWN;
    for (size_t i = 0; i < loop->carried; i++) {
        struct pack_dry_tensor *value = pack_op_output(loop->op, i);
        *value = pack_dry_either(loop->op->arena, value, value);
    }
    if (!run_round(loop, PACK_NUM_UNKNOWN, false))
        return false;
    for (size_t i = 0; i < loop->carried; i++) {
        struct pack_dry_tensor *value = pack_op_output(loop->op, i),
                               next = result(loop->op, loop->body, 1 + i);
        require_one_type(loop->op, i, *value, next, "in every round");
        is_stable &= has_same_shape(value, &next);
        *value = pack_dry_either(loop->op->arena, value, &next);
    }
    return is_stable;
}

/* Evaluates the rounds that certainly run, up to a limit. Returns how many. */
static int64_t unroll(struct loop *loop, struct pack_num trips)
{
    struct pack_op *op = loop->op;
    int64_t round = 0;
    while (round < MOST_UNROLLED && pack_num_is(loop->goes_on, 1) &&
           pack_num_less(PACK_NUM(round), trips) && run_round(loop, PACK_NUM(round), true)) {
        for (size_t i = 0; i < loop->carried; i++) {
            struct pack_dry_tensor next = result(op, loop->body, 1 + i);
            require_one_type(op, i, *pack_op_output(op, i), next, "in every round");
            assign(pack_op_output(op, i), next);
        }
        loop->goes_on = pack_dry_uniform(pack_walk_result(op->walk, loop->body, 0));
        round++;
    }
    return round;
}

static void loop(struct pack_op *op)
{
    struct loop loop = {op, find_block(op, "body"), op->input_count > 2 ? op->input_count - 2 : 0,
                        PACK_NUM(1)};
    size_t outputs = op->output_count > loop.carried ? op->output_count : loop.carried;
    if (!require_ports(op, loop.body, 2 + loop.carried, 1 + outputs) || outputs > op->output_count)
        return;
    struct pack_num trips =
        pack_op_has_input(op, 0) ? pack_dry_uniform(pack_op_input(op, 0)) : PACK_NUM(INT64_MAX);
    if (pack_op_has_input(op, 1))
        loop.goes_on = pack_dry_uniform(pack_op_input(op, 1));
    for (size_t i = 0; i < loop.carried; i++)
        assign(pack_op_output(op, i), *pack_op_input(op, 2 + i));
    int64_t done = unroll(&loop, trips);
    bool has_ended = done && (pack_num_is(loop.goes_on, 0) || pack_num_is(trips, done));
    bool is_known = has_ended || widen(&loop) || widen(&loop);
    for (size_t i = 0; i < outputs; i++) {
        struct pack_dry_tensor each = result(op, loop.body, 1 + i);
        if (!is_known)
            assign(pack_op_output(op, i), only_type(each));
        else if (i >= loop.carried)
            give_stacked(op, i, each, has_ended ? PACK_NUM(done) : PACK_NUM_UNKNOWN, PACK_NUM(0));
    }
}

static struct pack_num listed_axis(struct pack_nums axes, size_t position)
{
    if (axes.count == PACK_UNKNOWN)
        return PACK_NUM_UNKNOWN;
    return position < (size_t)axes.count ? axes.items[position] : PACK_NUM(0);
}

/* One slice of an input along an axis, whose size must be that of the other scanned inputs. */
static struct pack_dry_tensor scanned(struct pack_op *op, size_t input, struct pack_num named,
                                      struct pack_num *rounds)
{
    struct pack_dry_tensor whole = *pack_op_input(op, input), slice = only_type(whole);
    int axis = pack_op_require_axis(op, named, whole.rank);
    if (axis == PACK_UNKNOWN)
        return slice;
    *rounds = pack_op_require_size(op, input, axis, *rounds, "the length of the scan");
    slice.rank = whole.rank - 1;
    slice.dims =
        pack_nums_splice(op->arena, pack_dry_shape(&whole), axis, 1, PACK_SCALAR_SHAPE).items;
    return slice;
}

/* Unlike other declared shapes, those of a scan's body are held to what it is given. */
static void require_declared_shapes(struct pack_op *op, const struct pack_block *body)
{
    for (size_t i = 0; i < op->input_count; i++) {
        const struct pack_graph_port *port = &body->body->inputs.items[i];
        struct pack_type given = pack_dry_type(op->arena, &op->walk->values[body->first_slot + i]);
        if (!pack_shapes_agree(&port->type, &given, PACK_UNKNOWN))
            PACK_OP_REFUSE(op, "gives its body %s for `%.200s`, which is declared as %s",
                           pack_type_format(op->arena, &given), port->name,
                           pack_type_format(op->arena, &port->type));
    }
}

/* In opset 8 a list of lengths comes first, and every operand has a batch axis. */
static void scan(struct pack_op *op)
{
    struct pack_block *body = find_block(op, "body");
    size_t first = op->since < 9, inputs = op->input_count - first;
    size_t states =
        inputs - (size_t)pack_op_require_int(op, "num_scan_inputs", 1, 1, (int64_t)inputs).value;
    if (!require_ports(op, body, inputs, op->output_count))
        return;
    struct pack_nums input_axes = pack_op_ints(op, "scan_input_axes"),
                     output_axes = pack_op_ints(op, "scan_output_axes");
    struct pack_num rounds = PACK_NUM_UNKNOWN;
    for (size_t i = 0; i < inputs; i++) {
        const struct pack_dry_tensor *input = pack_op_input(op, first + i);
        if (first)
            pass(op, body, i, only_type(*input));
        else if (i < states)
            pass(op, body, i, pack_dry_either(op->arena, input, input));
        else
            pass(op, body, i, scanned(op, i, listed_axis(input_axes, i - states), &rounds));
    }
    if (!first && !body->is_typed)
        require_declared_shapes(op, body);
    if (!run(op, body, pack_num_less(PACK_NUM(0), rounds)))
        return;
    for (size_t i = 0; i < op->output_count; i++) {
        struct pack_dry_tensor each = result(op, body, i);
        if (first || i < states)
            assign(pack_op_output(op, i),
                   first ? only_type(each) : pack_dry_either(op->arena, &each, &each));
        else
            give_stacked(op, i, each, rounds, listed_axis(output_axes, i - states));
    }
}

static void sequence_map(struct pack_op *op)
{
    struct pack_block *body = find_block(op, "body");
    if (!require_ports(op, body, op->input_count, op->output_count))
        return;
    for (size_t i = 0; i < op->input_count; i++) {
        struct pack_dry_tensor item = *pack_op_input(op, i);
        if (item.kind == PACK_KIND_SEQUENCE)
            item = (struct pack_dry_tensor){.dtype = item.dtype, .rank = PACK_UNKNOWN};
        pass(op, body, i, item);
    }
    run(op, body, false);
    for (size_t i = 0; i < op->output_count; i++)
        *pack_op_output(op, i) = (struct pack_dry_tensor){
            PACK_KIND_SEQUENCE, result(op, body, i).dtype, .rank = PACK_UNKNOWN};
}

const struct pack_op_rule pack_control_rules[] = {
    {"If", branch}, {"Loop", loop}, {"Scan", scan}, {"SequenceMap", sequence_map}, {0},
};
