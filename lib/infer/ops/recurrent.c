/* Recurrent layers. They differ in how many gates their weights hold. */
#include "infer/op.h"

enum {
    X,
    WEIGHTS,
    RECURRENCE,
    BIAS,
    LENGTHS,
    FIRST_HIDDEN,
    FIRST_CELL,
    PEEPHOLES,
};

static void recur(struct pack_op *op, int64_t gates)
{
    const char *direction =
        pack_op_require_text(op, "direction", "forward", "forward reverse bidirectional");
    struct pack_num ways = PACK_NUM(pack_streq(direction, "bidirectional") ? 2 : 1);
    struct pack_num hidden = pack_op_require_int(op, "hidden_size", 0, 1, INT64_MAX);
    struct pack_num rows = pack_num_mul(op->arena, hidden, PACK_NUM(gates));
    struct pack_num steps = pack_op_size(op, X, 0), batch = pack_op_size(op, X, 1);
    pack_op_require_int(op, "layout", 0, 0, 0); /* no kernel takes the batch first */
    pack_op_require_rank(op, X, 3, 3);
    pack_op_require_shape(op, WEIGHTS, PACK_SHAPE(ways, rows, pack_op_size(op, X, 2)));
    pack_op_require_shape(op, RECURRENCE, PACK_SHAPE(ways, rows, hidden));
    pack_op_require_shape(op, BIAS, PACK_SHAPE(ways, pack_num_mul(op->arena, rows, PACK_NUM(2))));
    pack_op_require_shape(op, LENGTHS, PACK_SHAPE(batch));
    pack_op_require_shape(op, PEEPHOLES,
                          PACK_SHAPE(ways, pack_num_mul(op->arena, hidden, PACK_NUM(3))));
    struct pack_nums state = PACK_SHAPE(ways, batch, hidden);
    pack_op_require_shape(op, FIRST_HIDDEN, state);
    pack_op_require_shape(op, FIRST_CELL, state);
    pack_op_give(op, 0, PACK_SHAPE(steps, ways, batch, hidden));
    pack_op_give(op, 1, state);
    pack_op_give(op, 2, state);
    op->is_cpu_only = true;
    if (pack_op_input(op, X)->dtype == PACK_FLOAT64) /* a kernel is registered, and fails */
        pack_op_fail_input(op, X, PACK_NUM_UNKNOWN, PACK_NUM_UNKNOWN, "be float32 or float16");
}

static void rnn(struct pack_op *op)
{
    recur(op, 1);
}

static void gru(struct pack_op *op)
{
    recur(op, 3);
}

static void lstm(struct pack_op *op)
{
    recur(op, 4);
}

const struct pack_op_rule pack_recurrent_rules[] = {
    {"RNN", rnn}, {"GRU", gru}, {"LSTM", lstm}, {0}};
