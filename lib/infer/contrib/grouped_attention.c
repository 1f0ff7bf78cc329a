/* Attention whose heads share keys and values: GroupQueryAttention, and its sparse and paged
 * forms. */
#include <strings.h>

#include "infer/contrib/contrib.h"

/* The operands of GroupQueryAttention. The other forms begin with the same five. */
enum {
    QUERY,
    KEY,
    VALUE,
    PAST_KEY,
    PAST_VALUE,
    LAST_POSITIONS,
    TOTAL_LENGTH,
    COSINES,
    SINES,
    POSITIONS,
    BIAS,
    SINKS,
    KEY_SCALE,
    VALUE_SCALE,
    QUERY_NORM,
    KEY_NORM,
    QUERY_LENGTHS
};

enum {
    SPARSE_TOTAL_LENGTH = 7,
    SPARSE_LENGTHS,
    SPARSE_COSINES
};

enum {
    PAGED_OFFSETS = 5,
    PAGED_PAST_LENGTHS,
    PAGED_BLOCK_TABLE,
    PAGED_COSINES
};

struct heads {
    struct pack_num count, shared_count, size;
};

/* Without a key, the query holds the keys and values too. */
static struct heads split_heads(struct pack_op *op, int rank)
{
    struct heads heads = {pack_op_require_positive(op, "num_heads", 0),
                          pack_op_require_positive(op, "kv_num_heads", 0), PACK_NUM_UNKNOWN};
    if (pack_num_leaves_remainder(heads.count, heads.shared_count))
        pack_op_fail(op, heads.count, heads.shared_count,
                     "has `num_heads` %" PRId64 ", which is no multiple of `kv_num_heads` %" PRId64,
                     heads.count.value, heads.shared_count.value);
    pack_op_require_rank(op, QUERY, rank, rank);
    pack_op_require_pair(op, KEY, "`key` and `value`");
    if (pack_op_has_input(op, KEY)) {
        heads.size = pack_num_div(op->arena, pack_op_size(op, QUERY, -1), heads.count);
    } else {
        struct pack_num shared = pack_num_mul(op->arena, PACK_NUM(2), heads.shared_count);
        heads.size = pack_op_require_multiple(op, QUERY, rank - 1,
                                              pack_num_add(op->arena, heads.count, shared),
                                              "`num_heads` and twice `kv_num_heads`");
    }
    if (pack_num_leaves_remainder(heads.size, PACK_NUM(8)))
        pack_op_fail_input(op, QUERY, heads.size, PACK_NUM_UNKNOWN,
                           "give heads whose size is a multiple of 8, not %" PRId64,
                           heads.size.value);
    pack_op_require_rank(op, KEY, rank, rank);
    pack_op_require_size(op, KEY, 0, pack_op_size(op, QUERY, 0), "as the query has");
    pack_op_require_size(op, KEY, rank - 1, pack_num_mul(op->arena, heads.shared_count, heads.size),
                         "`kv_num_heads` times the head size");
    pack_op_require_shape(op, VALUE, pack_op_shape(op, KEY));
    return heads;
}

static void give_mixed(struct pack_op *op, struct heads heads, int rank)
{
    struct pack_num *sizes = pack_op_give_rank(op, 0, rank);
    for (int axis = 0; axis < rank - 1; axis++)
        sizes[axis] = pack_op_size(op, QUERY, axis);
    sizes[rank - 1] = pack_num_mul(op->arena, heads.count, heads.size);
}

static void require_tables(struct pack_op *op, size_t cosines, struct heads heads,
                           struct pack_num total)
{
    pack_op_require_pair(op, cosines, "`cos_cache` and `sin_cache`");
    if (pack_num_is(pack_op_int(op, "do_rotary", 0), 1))
        pack_op_require_present(op, cosines, "cos_cache", "for `do_rotary`");
    if (!pack_op_has_input(op, cosines))
        return;
    pack_op_require_shape(op, cosines + 1, pack_op_shape(op, cosines));
    pack_op_require_rank(op, cosines, 2, PACK_MAX_GRAPH_RANK);
    if (pack_num_leaves_remainder(heads.size, PACK_NUM(16)))
        pack_op_fail_input(op, QUERY, heads.size, PACK_NUM_UNKNOWN,
                           "give heads whose size is a multiple of 16 to rotate, not %" PRId64,
                           heads.size.value);
    struct pack_num width = pack_op_size(op, cosines, 1);
    struct pack_num half = pack_num_div(op->arena, heads.size, PACK_NUM(2));
    if (pack_num_less(half, width) || pack_num_leaves_remainder(width, PACK_NUM(8)))
        pack_op_fail_input(op, cosines, width, half,
                           "have a multiple of 8 on axis 1, up to half the head size");
    pack_op_require_rows(op, cosines, PACK_NUM_UNKNOWN,
                         pack_num_sub(op->arena, total, PACK_NUM(1)));
}

static void require_caches(struct pack_op *op, struct heads heads)
{
    pack_op_require_pair(op, PAST_KEY, "`past_key` and `past_value`");
    for (size_t past = PAST_KEY; past <= PAST_VALUE; past++) {
        pack_op_require_rank(op, past, 4, 4);
        pack_op_require_size(op, past, 0, pack_op_size(op, QUERY, 0), "the batch size");
        pack_op_require_size(op, past, 1, heads.shared_count, "`kv_num_heads`");
        pack_op_require_size(op, past, 3, heads.size, "the head size");
    }
    pack_op_require_size(op, PAST_VALUE, 2, pack_op_size(op, PAST_KEY, 2), "as the keys have");
}

/* A cache that drops its oldest positions keeps its length. */
static struct pack_num sliding_length(struct pack_op *op)
{
    struct pack_num window = pack_op_require_positive(op, "local_window_size", -1);
    struct pack_num capacity = pack_op_size(op, PAST_KEY, 2);
    pack_op_require_present(op, PAST_KEY, "past_key", "for `sliding_window_cache`");
    if (pack_num_less(capacity, window))
        pack_op_fail_input(op, PAST_KEY, capacity, window,
                           "hold the %" PRId64 " positions of `local_window_size`", window.value);
    return capacity;
}

/* A cache either has room for all positions already, or grows by exactly the new ones. */
static struct pack_num growing_length(struct pack_op *op, struct pack_num total,
                                      struct pack_num added)
{
    struct pack_num past = pack_op_size(op, PAST_KEY, 2);
    if (pack_num_less(total, pack_num_max(added, PACK_NUM(1))))
        pack_op_fail(op, total, added, "gets %" PRId64 " new positions, but a total of %" PRId64,
                     added.value, total.value);
    if (pack_num_less(past, total) && pack_num_differ(pack_num_add(op->arena, past, added), total))
        pack_op_fail_input(op, PAST_KEY, past, total,
                           "have room for %" PRId64 " positions, or hold the %" PRId64
                           " before the new ones",
                           total.value, pack_num_sub(op->arena, total, added).value);
    return pack_op_has_input(op, PAST_KEY) ? pack_num_max(past, total) : total;
}

/* Only a first prompt may be padded, and so end before its new positions do. */
static void require_last_positions(struct pack_op *op, struct pack_num added, struct pack_num total,
                                   struct pack_num end)
{
    const struct pack_dry_tensor *last = pack_op_input(op, LAST_POSITIONS);
    bool is_early = pack_num_less(last->least, PACK_NUM(0)) ||
                    (pack_num_less(added, total) &&
                     pack_num_less(last->least, pack_num_sub(op->arena, added, PACK_NUM(1))));
    struct pack_num found = is_early ? last->least : last->most;
    if (is_early || (end.origin && found.origin && found.value >= end.value))
        pack_op_fail_input(op, LAST_POSITIONS, found, total,
                           "give the last position of each sequence, not %" PRId64, found.value);
}

static struct pack_num present_length(struct pack_op *op, struct pack_num total)
{
    struct pack_num batch = pack_op_size(op, QUERY, 0), length = pack_op_size(op, QUERY, 1);
    struct pack_num added = pack_op_has_input(op, KEY) ? pack_op_size(op, KEY, 1) : length;
    /* A layer that reads the cache of another adds nothing to it. */
    if (!pack_num_is(added, 0))
        pack_op_require_size(op, KEY, 1, length, "as the query has");
    pack_op_require_rank(op, LAST_POSITIONS, 1, PACK_MAX_GRAPH_RANK);
    pack_op_require_count(op, LAST_POSITIONS, batch, "the batch size");
    if (pack_op_has_input(op, QUERY_LENGTHS))
        return pack_op_size(op, PAST_KEY, 2);
    if (pack_num_less(PACK_NUM(1), batch) && pack_num_less(PACK_NUM(1), length) &&
        pack_num_differ(length, total))
        pack_op_fail(op, batch, PACK_NUM(1), "continues only one sequence by several tokens");
    bool slides = pack_num_is(pack_op_int(op, "sliding_window_cache", 0), 1);
    struct pack_num present = slides ? sliding_length(op) : growing_length(op, total, added);
    /* A sliding cache takes no padded prompt. */
    require_last_positions(op, added, slides ? PACK_NUM(INT64_MAX) : total,
                           slides ? PACK_NUM_UNKNOWN : present);
    return present;
}

static void require_cache_scales(struct pack_op *op, struct heads heads, struct pack_num bits)
{
    const char *kind = pack_op_text(op, "k_quant_type", "NONE");
    bool per_channel = !strcasecmp(kind, "PER_CHANNEL");
    bool quantized = per_channel || !strcasecmp(kind, "PER_TENSOR");
    if (strcasecmp(kind, pack_op_text(op, "v_quant_type", "NONE")) != 0)
        PACK_OP_REFUSE(op, "needs `k_quant_type` and `v_quant_type` to be the same");
    if (quantized ? bits.value != 4 && bits.value != 8 : bits.value != 0)
        pack_op_fail(op, bits, PACK_NUM_UNKNOWN,
                     "has `kv_cache_bit_width` %" PRId64 ", where `k_quant_type` calls for %s",
                     bits.value, quantized ? "4 or 8" : "0");
    struct pack_num channels = pack_num_mul(op->arena, heads.shared_count, heads.size);
    for (size_t scale = KEY_SCALE; quantized && scale <= VALUE_SCALE; scale++) {
        pack_op_require_present(op, scale, scale == KEY_SCALE ? "k_scale" : "v_scale",
                                "for a quantized cache");
        pack_op_require_count(op, scale, per_channel ? channels : PACK_NUM(1), "by `k_quant_type`");
    }
}

static void require_cpu_support(struct pack_op *op, struct heads heads, struct pack_num bits)
{
    op->is_cpu_only = true;
    require_cache_scales(op, heads, bits);
    if (pack_op_has_input(op, QUERY_NORM) || pack_op_has_input(op, KEY_NORM))
        PACK_OP_REFUSE(op, "normalizes its queries and keys, which the CPU kernel cannot");
    if (pack_num_is(pack_op_require_int(op, "causal", 1, 0, 1), 0))
        pack_op_require_int(op, "local_window_size", -1, -1, -1);
}

static void group_query_attention(struct pack_op *op)
{
    struct heads heads = split_heads(op, 3), stored = heads;
    struct pack_num bits = pack_op_int(op, "kv_cache_bit_width", 0);
    if (pack_num_is(bits, 4))
        stored.size = pack_num_ceil_div(op->arena, heads.size, PACK_NUM(2));
    require_caches(op, stored);
    pack_op_require_scalar(op, TOTAL_LENGTH);
    struct pack_num batch = pack_op_size(op, QUERY, 0), length = pack_op_size(op, QUERY, 1);
    struct pack_num total = pack_dry_uniform(pack_op_input(op, TOTAL_LENGTH));
    struct pack_num present = present_length(op, total);

    require_tables(op, COSINES, heads, total);
    pack_op_require_rank(op, POSITIONS, 2, PACK_MAX_GRAPH_RANK);
    pack_op_require_size(op, POSITIONS, 0, batch, "the batch size");
    struct pack_nums scores = PACK_SHAPE(batch, heads.count, length, total);
    pack_op_require_attention_bias(op, BIAS, scores);
    pack_op_require_shape(op, SINKS, PACK_SHAPE(heads.count));
    if (pack_op_has_output(op, 1) != pack_op_has_output(op, 2))
        PACK_OP_REFUSE(op, "gives only one of `present_key` and `present_value`");
    require_cpu_support(op, heads, bits);

    give_mixed(op, heads, 3);
    /* Like ONNX Runtime, this learns no size of a cache that the past leaves open, so that the
     * sizes which an output declares are still enforced. */
    for (size_t output = 1; output <= 2; output++) {
        if (pack_op_has_input(op, PAST_KEY))
            pack_op_give_resized(op, output, PAST_KEY + output - 1, 2, present);
        else
            pack_op_give(op, output, PACK_SHAPE(batch, heads.shared_count, present, stored.size));
    }
    pack_op_give(op, 3, scores);
    pack_op_hold(op, scores);
}

static void sparse_attention(struct pack_op *op)
{
    struct heads heads = split_heads(op, 3);
    struct pack_num total = pack_dry_uniform(pack_op_input(op, SPARSE_TOTAL_LENGTH));
    require_caches(op, heads);
    pack_op_require_scalar(op, SPARSE_TOTAL_LENGTH);
    pack_op_require_count(op, SPARSE_LENGTHS, pack_op_size(op, QUERY, 0), "the batch size");
    require_tables(op, SPARSE_COSINES, heads, total);
    struct pack_num capacity = pack_op_size(op, PAST_KEY, 2);
    if (pack_num_less(capacity, total))
        pack_op_fail_input(op, PAST_KEY, capacity, total, "have room for %" PRId64 " positions",
                           total.value);
    give_mixed(op, heads, 3);
    pack_op_give_like(op, 1, PAST_KEY);
    pack_op_give_like(op, 2, PAST_VALUE);
}

/* Its caches are [blocks, block size, heads, head size], and are written in place. */
static void paged_attention(struct pack_op *op)
{
    pack_op_require_rank(op, PAST_KEY, 4, 4);
    pack_op_require_rank(op, PAGED_OFFSETS, 1, 1);
    pack_op_require_rank(op, PAGED_BLOCK_TABLE, 2, 2);
    pack_op_require_shape(op, PAGED_PAST_LENGTHS,
                          PACK_SHAPE(pack_op_size(op, PAGED_BLOCK_TABLE, 0)));
    pack_op_give_like(op, 1, PAST_KEY);
    pack_op_give_like(op, 2, PAST_VALUE);
    /* A latent cache has no values, and gives heads of a size of their own. */
    if (!pack_op_has_input(op, PAST_VALUE)) {
        pack_op_give_rank(op, 0, 2)[0] = pack_op_size(op, QUERY, 0);
        return;
    }
    struct heads heads = split_heads(op, 2);
    pack_op_require_size(op, PAST_KEY, 2, heads.shared_count, "`kv_num_heads`");
    if (pack_dtype_is_float(pack_op_input(op, PAST_KEY)->dtype))
        pack_op_require_size(op, PAST_KEY, 3, heads.size, "the head size");
    pack_op_require_shape(op, PAST_VALUE, pack_op_shape(op, PAST_KEY));
    require_tables(op, PAGED_COSINES, heads, PACK_NUM_UNKNOWN);
    give_mixed(op, heads, 2);
}

const struct pack_op_rule pack_grouped_attention_rules[] = {
    {"GroupQueryAttention", group_query_attention},
    {"SparseAttention", sparse_attention},
    {"PagedAttention", paged_attention},
    {0},
};
