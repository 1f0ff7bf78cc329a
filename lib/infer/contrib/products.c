/* Products and look-ups with quantized or transposed weights. */
#include "infer/contrib/contrib.h"

enum {
    SMALLEST_BLOCK = 16
};

static struct pack_num require_bits(struct pack_op *op)
{
    struct pack_num bits = pack_op_int(op, "bits", 4);
    if (bits.origin && bits.value != 2 && bits.value != 4 && bits.value != 8)
        pack_op_fail(op, bits, PACK_NUM_UNKNOWN,
                     "has `bits` %" PRId64 ", where 2, 4 or 8 is expected", bits.value);
    return bits;
}

static struct pack_num require_block_size(struct pack_op *op, int64_t fallback)
{
    struct pack_num size = pack_op_int(op, "block_size", fallback);
    if (size.origin && (size.value < SMALLEST_BLOCK || (size.value & (size.value - 1))))
        pack_op_fail(op, size, PACK_NUM_UNKNOWN,
                     "has `block_size` %" PRId64 ", where a power of two from 16 up is expected",
                     size.value);
    return size;
}

static struct pack_num packed_bytes(struct pack_op *op, struct pack_num count, struct pack_num bits)
{
    return pack_num_ceil_div(op->arena, pack_num_mul(op->arena, count, bits), PACK_NUM(8));
}

/* A matrix, or the same numbers flat. */
static void require_matrix(struct pack_op *op, size_t input, struct pack_num rows,
                           struct pack_num columns)
{
    if (pack_op_input(op, input)->rank == 1)
        pack_op_require_shape(op, input, PACK_SHAPE(pack_num_mul(op->arena, rows, columns)));
    else
        pack_op_require_shape(op, input, PACK_SHAPE(rows, columns));
}

static void multiply(struct pack_op *op, struct pack_num depth, struct pack_num width)
{
    pack_op_require_rank(op, 0, 1, PACK_MAX_GRAPH_RANK);
    pack_op_require_size(op, 0, -1, depth, "`K`");
    pack_op_give_resized(op, 0, 0, -1, width);
}

static void mat_mul_n_bits(struct pack_op *op)
{
    enum {
        WEIGHTS = 1,
        SCALES,
        ZERO_POINTS,
        GROUPS,
        BIAS
    };
    struct pack_num bits = require_bits(op), block_size = require_block_size(op, 0);
    struct pack_num depth = pack_op_require_positive(op, "K", 0);
    struct pack_num width = pack_op_require_positive(op, "N", 0);
    multiply(op, depth, width);
    /* Weights that are empty are kept elsewhere, and prepacked ones have a provider's layout. */
    if (pack_dry_length(pack_op_input(op, WEIGHTS)) == 0 ||
        pack_op_flag(op, "weight_prepacked", false))
        return;
    struct pack_num blocks = pack_num_ceil_div(op->arena, depth, block_size);
    pack_op_require_shape(op, WEIGHTS,
                          PACK_SHAPE(width, blocks, packed_bytes(op, block_size, bits)));
    require_matrix(op, SCALES, width, blocks);
    bool are_packed = pack_op_input(op, ZERO_POINTS)->dtype == PACK_UINT8;
    require_matrix(op, ZERO_POINTS, width, are_packed ? packed_bytes(op, blocks, bits) : blocks);
    if (pack_num_differ(pack_op_size(op, GROUPS, 0), pack_num_mul(op->arena, blocks, block_size)))
        pack_op_require_shape(op, GROUPS, PACK_SHAPE(depth));
    pack_op_require_shape(op, BIAS, PACK_SHAPE(width));
}

static void mat_mul_bnb4(struct pack_op *op)
{
    if (!pack_op_flag(op, "transB", true))
        return;
    struct pack_num depth = pack_op_require_positive(op, "K", 0);
    multiply(op, depth, pack_op_require_positive(op, "N", 0));
}

enum {
    DATA,
    INDICES,
    DATA_SCALES,
    DATA_ZERO_POINTS
};

/* There is a scale for each block, and zero points are packed as the data is. */
static void require_block_scales(struct pack_op *op, int axis, struct pack_num per_element)
{
    int rank = pack_op_input(op, DATA)->rank;
    struct pack_num *sizes = pack_op_copy(op, pack_op_shape(op, DATA));
    sizes[axis] = pack_num_ceil_div(op->arena, pack_num_mul(op->arena, sizes[axis], per_element),
                                    require_block_size(op, 128));
    pack_op_require_shape(op, DATA_SCALES, (struct pack_nums){rank, sizes});
    sizes[axis] = pack_num_ceil_div(op->arena, sizes[axis], per_element);
    pack_op_require_shape(op, DATA_ZERO_POINTS, (struct pack_nums){rank, sizes});
}

/* An index out of range gives zeros, and is no failure. */
static void gather_block_quantized(struct pack_op *op)
{
    const struct pack_dry_tensor *data = pack_op_input(op, DATA);
    if (!pack_op_require_rank(op, DATA, 2, PACK_MAX_GRAPH_RANK))
        return;
    int gathered = pack_op_require_axis(op, pack_op_int(op, "gather_axis", 0), data->rank);
    int blocked = pack_op_require_axis(op, pack_op_int(op, "quantize_axis", 1), data->rank);
    struct pack_num per_element = PACK_NUM(1);
    if (data->dtype == PACK_UINT8) {
        per_element = pack_num_div(op->arena, PACK_NUM(8), require_bits(op));
        if (gathered != 0 || blocked != data->rank - 1)
            PACK_OP_REFUSE(op,
                           "needs `gather_axis` first and `quantize_axis` last, for uint8 data");
    }
    if (gathered < 0 || blocked < 0)
        return;
    if (data->dtype == PACK_UINT8 || data->dtype == PACK_INT4 || data->dtype == PACK_UINT4)
        require_block_scales(op, blocked, per_element);
    struct pack_num *sizes = pack_op_copy(op, pack_dry_shape(data));
    sizes[blocked] = pack_num_mul(op->arena, sizes[blocked], per_element);
    pack_op_give(op, 0,
                 pack_nums_splice(op->arena, (struct pack_nums){data->rank, sizes}, gathered, 1,
                                  pack_op_shape(op, INDICES)));
}

static void fused_mat_mul(struct pack_op *op)
{
    struct pack_nums left = pack_op_shape(op, 0), right = pack_op_shape(op, 1);
    if (pack_op_flag(op, "transBatchA", false) || pack_op_flag(op, "transBatchB", false))
        return;
    if (left.count < 2 || right.count < 2) {
        if (!pack_op_flag(op, left.count < 2 ? "transB" : "transA", false))
            pack_op_matmul(op);
        return;
    }
    int rows = pack_op_flag(op, "transA", false) ? -1 : -2;
    int columns = pack_op_flag(op, "transB", false) ? -2 : -1;
    pack_op_require_size(op, 1, -3 - columns, pack_op_size(op, 0, -3 - rows),
                         "the depth of the left matrix");
    struct pack_nums batch = pack_op_broadcast(op, (struct pack_nums){left.count - 2, left.items},
                                               (struct pack_nums){right.count - 2, right.items});
    struct pack_nums matrix = PACK_SHAPE(pack_op_size(op, 0, rows), pack_op_size(op, 1, columns));
    pack_op_give(op, 0, pack_nums_splice(op->arena, matrix, 0, 0, batch));
}

const struct pack_op_rule pack_contrib_product_rules[] = {
    {"MatMulNBits", mat_mul_n_bits},
    {"MatMulBnb4", mat_mul_bnb4},
    {"GatherBlockQuantized", gather_block_quantized},
    {"FusedMatMul TransposeMatMul", fused_mat_mul},
    {"DynamicQuantizeMatMul MatMulIntegerToFloat MatMulInteger16 GemmFastGelu", pack_op_matmul},
    {"QuantizeLinear DequantizeLinear", pack_op_same_shape},
    {0},
};
