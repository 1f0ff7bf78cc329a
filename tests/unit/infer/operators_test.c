/* The operators of the default domain, a node at a time. `make test-nodes` holds them to ONNX
 * Runtime on many more. */
#include "evaluate.h"

struct node {
    const char *operator_and_attributes;
    const char *inputs[5]; /* one with elements is stored */
    const char *outcome;
};

static const char *outcome_of_node(const struct node *node)
{
    struct pack_buffer listing = {.arena = test_arena}, names = listing;
    pack_buffer_puts(&listing, "opset 24\n");
    for (size_t i = 0; i < PACK_COUNT_OF(node->inputs) && node->inputs[i]; i++) {
        pack_buffer_printf(&listing, "%s in%zu %s\n",
                           pack_ends_with(node->inputs[i], "]") ? "input" : "stored", i,
                           node->inputs[i]);
        pack_buffer_printf(&names, "%sin%zu", i ? "," : "", i);
    }
    const char *text = node->operator_and_attributes;
    int length = (int)strcspn(text, " ");
    pack_buffer_printf(&listing, "%.*s %s y%s", length, text, names.data, text + length);
    return outcome_of(listing.data);
}

static const struct node sound[] = {
    {"Add", {"float32[2, 1, 3]", "float32[n, 1]"}, "float32[2, ?, 3]"},
    {"Add", {"float32[n]", "float32[1]"}, "float32[?]"},
    {"Sub", {"int64[2] 5 7", "int64[] 2"}, "int64[2] = [3, 5]"},
    {"Mul", {"int64[] 9223372036854775807", "int64[] 2"}, "int64[] = [?]"},
    {"Add", {"int32[] 2147483647", "int32[] 1"}, "int32[] = [?]"},
    {"Div", {"int64[2] -7 7", "int64[2] 2 0"}, "int64[2] = [-3, ?]"},
    {"Mod", {"int64[2] -7 7", "int64[] 3"}, "int64[2] = [2, 1]"},
    {"Equal", {"int64[2, 1] 1 2", "int64[2] 2 1"}, "bool[2, 2] = [0, 1, 1, 0]"},
    {"Where", {"bool[2] 1 0", "int64[] 4", "int64[2] 5 6"}, "int64[2] = [4, 6]"},
    {"Neg", {"int64[2] 1 -2"}, "int64[2] = [-1, 2]"},
    {"Clip", {"int64[3] -4 2 9", "int64[] 0", "int64[] 5"}, "int64[3] = [0, 2, 5]"},
    {"Cast to=7", {"float32[2] 2.9 -1.5"}, "int64[2] = [2, -1]"},
    {"Cast to=2", {"int64[2] 300 7"}, "uint8[2] = [?, 7]"},
    {"DequantizeLinear block_size=32", {"int8[4, 64]", "float16[4, 2]"}, "float16[4, 64]"},
    {"QuantizeLinear", {"float32[4]", "float32[]"}, "uint8[4]"},
    {"ConstantOfShape", {"int64[2] 2 300"}, "float32[2, 300]"},
    {"Range", {"int64[] 9", "int64[] 2", "int64[] -3"}, "int64[3] = [9, 6, 3]"},
    {"Range", {"int64[] 5", "int64[] 4096", "int64[] 1"}, "int64[4091] from 5 to 4095"},
    {"Range", {"float32[] 0", "float32[] 1", "float32[] 0.25"}, "float32[4]"},
    {"Shape start=1", {"float32[2, n, 5]"}, "int64[2] = [?, 5]"},
    {"Size", {"float32[2, 3]"}, "int64[] = [6]"},
    {"Reshape", {"float32[n, m, 12]", "int64[4] 0 0 -1 4"}, "float32[?, ?, 3, 4]"},
    {"Reshape", {"float32[n, 12]", "int64[2] 7 5"}, "float32[7, 5]"},
    {"Reshape", {"float32[0, 4]", "int64[2] -1 3"}, "float32[0, 3]"},
    {"Flatten axis=-1", {"float32[2, 3, 4]"}, "float32[6, 4]"},
    {"Squeeze", {"float32[1, 3, 1]"}, "float32[3]"},
    {"Squeeze", {"float32[1, n]"}, "float32"},
    {"Unsqueeze", {"float32[2, 3]", "int64[2] -1 0"}, "float32[1, 2, 3, 1]"},
    {"Transpose", {"int64[2, 3] 1 2 3 4 5 6"}, "int64[3, 2] = [1, 4, 2, 5, 3, 6]"},
    {"Expand", {"int64[2, 1] 4 5", "int64[2] 1 2"}, "int64[2, 2] = [4, 4, 5, 5]"},
    {"Tile", {"float32[2, n]", "int64[2] 3 2"}, "float32[6, ?]"},
    {"Concat axis=1",
     {"int64[2, 1] 1 2", "int64[2, 2] 3 4 5 6"},
     "int64[2, 3] = [1, 3, 4, 2, 5, 6]"},
    {"Concat axis=1", {"float32[9, 0]", "float32[4, 3]"}, "float32[4, 3]"},
    {"Slice",
     {"int64[4] 1 2 3 4", "int64[1] -1", "int64[1] -9223372036854775808", "int64[1] 0",
      "int64[1] -2"},
     "int64[2] = [4, 2]"},
    {"Slice", {"float32[n, 10]", "int64[1] 3", "int64[1] 99", "int64[1] -1"}, "float32[?, 7]"},
    {"Pad", {"float32[2, 3]", "int64[4] 0 1 2 -1"}, "float32[4, 3]"},
    {"Gather", {"float32[10, 8]", "int64[n, 3]"}, "float32[?, 3, 8]"},
    {"Gather axis=1", {"int64[2, 2] 1 2 3 4", "int64[] -1"}, "int64[2] = [2, 4]"},
    {"GatherND", {"float32[2, 3, 4]", "int64[5, 2]"}, "float32[5, 4]"},
    {"OneHot axis=0", {"int64[3]", "int64[] 5", "float32[2]"}, "float32[5, 3]"},
    {"NonZero", {"float32[2, 3]"}, "int64[2, ?]"},
    {"ReduceSum keepdims=0", {"int64[2, 2] 1 2 3 4", "int64[1] 1"}, "int64[2] = [3, 7]"},
    {"ReduceMean", {"float32[2, 3]", "int64[1] -1"}, "float32[2, 1]"},
    {"ReduceMean keepdims=2", {"float32[2, 3]", "int64[1] -1"}, "float32[2]"},
    {"ReduceMax keepdims=0", {"int64[3] 1 7 3"}, "int64[] = [7]"},
    {"ArgMax axis=1 keepdims=0", {"float32[2, 3]"}, "int64[2]"},
    {"CumSum", {"int64[2, 2] 1 2 3 4", "int64[] 1"}, "int64[2, 2] = [1, 3, 3, 7]"},
    {"MatMul", {"float32[5, 1, 2, 3]", "float32[7, 3, 4]"}, "float32[5, 7, 2, 4]"},
    {"MatMul", {"float32[3]", "float32[3, 4]"}, "float32[4]"},
    {"Gemm transA=1 transB=1", {"float32[3, 2]", "float32[4, 3]", "float32[4]"}, "float32[2, 4]"},
    {"Einsum equation=...ij,jk->...ki", {"float32[7, 2, 3]", "float32[3, 4]"}, "float32[7, 4, 2]"},
    {"LayerNormalization", {"float32[2, 8]", "float32[8]"}, "float32[2, 8]"},
    {"Conv pads=1,1 strides=2,",
     {"float32[1, 80, 3000]", "float32[384, 80, 3]"},
     "float32[1, 384, 1500]"},
    {"ConvTranspose pads=4,4 strides=8,",
     {"float32[1, 4, 10]", "float32[4, 2, 16]"},
     "float32[1, 2, 80]"},
    {"MaxPool kernel_shape=2, strides=2, ceil_mode=1", {"float32[1, 1, 5]"}, "float32[1, 1, 3]"},
    {"GlobalAveragePool", {"float32[1, 3, n, m]"}, "float32[1, 3, 1, 1]"},
    {"Resize", {"float32[1, 7]", "float32[0]", "float32[2] 1 1.5"}, "float32[1, 10]"},
    {"DepthToSpace blocksize=2", {"float32[1, 8, 2, 3]"}, "float32[1, 2, 4, 6]"},
    {"LSTM hidden_size=3 direction=bidirectional",
     {"float32[n, 1, 5]", "float32[2, 12, 5]", "float32[2, 12, 3]"},
     "float32[?, 2, 1, 3]"},
    {"STFT", {"float32[1, 128, 1]", "int64[] 8", "float32[16]"}, "float32[1, 15, 9, 2]"},
    {"Attention q_num_heads=4 kv_num_heads=2",
     {"float32[1, 3, 32]", "float32[1, 5, 16]", "float32[1, 5, 8]"},
     "float32[1, 3, 16]"},
};

TEST_EACH(a_sound_node_gives_its_result, PACK_COUNT_OF(sound))
{
    ck_assert_str_eq(outcome_of_node(&sound[_i]), sound[_i].outcome);
}

static const struct node faulty[] = {
    {"Add", {"float32[2, 3]", "float32[4]"}, "3 is not 4"},
    {"Add", {"float32[2]", "float16[2]"}, "needs operands of one type"},
    {"BitShift direction=UP", {"uint8[2]", "uint8[2]"}, "one of `LEFT` and `RIGHT`"},
    {"Softmax axis=2", {"float32[2, 3]"}, "names axis 2"},
    {"Cast to=99", {"float32[2]"}, "`to` to be at most"},
    {"DequantizeLinear", {"int8[4, 64]", "float32[4]"}, "have the shape [64]"},
    {"ConstantOfShape", {"int64[1] -2"}, "would give the shape [-2]"},
    {"Range", {"int64[] 0", "int64[] 4", "int64[] 0"}, "a step other than 0"},
    {"Reshape", {"float32[n, m, 12]", "int64[4] 0 0 5 4"}, "the shape [0, 0, 5, 4]"},
    {"Reshape", {"float32[3, 4]", "int64[2] -1 5"}, "the shape [-1, 5]"},
    {"Reshape", {"float32[3, 4]", "int64[2] -1 -1"}, "only one size may be -1"},
    {"Squeeze", {"float32[2, 3]", "int64[1] 0"}, "have 1 on axis 0"},
    {"Unsqueeze", {"float32[2]", "int64[2] 0 0"}, "names an axis twice"},
    {"Transpose perm=0,0", {"float32[2, 3]"}, "each axis once"},
    {"Transpose perm=0,2,1", {"float32[2, 3]"}, "have 3 axes"},
    {"Expand", {"float32[3]", "int64[1] 2"}, "3 is not 2"},
    {"Concat axis=1", {"float32[2, 3]", "float32[4, 3]"}, "have 2 on axis 0"},
    {"Slice", {"float32[4]", "int64[1] 0", "int64[2] 1 1"}, "1 start, but 2 ends"},
    {"Split axis=1", {"float32[2, 6]", "int64[1] 5"}, "of the sizes [5]"},
    {"Pad", {"float32[2, 3]", "int64[2] 0 1"}, "needs 4 pads"},
    {"Trilu", {"float32[3]"}, "at least 2 axes"},
    {"Gather", {"float32[10, 8]", "int64[2] 3 10"}, "reads index 10"},
    {"Gather", {"float32[10, 8]", "int64[2] 3 -11"}, "reads index -11"},
    {"GatherElements axis=1", {"float32[2, 3]", "int64[3, 3]"}, "at most 2 on axis 0"},
    {"ScatterND", {"float32[4, 8]", "int64[2, 1]", "float32[2, 7]"}, "have the shape [2, 8]"},
    {"TensorScatter",
     {"float32[1, 8, 4]", "float32[1, 2, 4]", "int64[1] 7"},
     "at least 9 on axis 1"},
    {"MatMul", {"float32[2, 3]", "float32[4, 5]"}, "inner sizes are 3 and 4"},
    {"Gemm", {"float32[2, 3]", "float32[3, 4]", "float32[2]"}, "broadcast to [2, 4]"},
    {"Einsum equation=ij,jk", {"float32[2, 3]", "float32[4, 4]"}, "as its label has elsewhere"},
    {"SimplifiedLayerNormalization", {"float32[2, 8]", "float32[4]"}, "broadcast to [2, 8]"},
    {"InstanceNormalization",
     {"float32[1, 3, 8]", "float32[3]", "float32[4]"},
     "have the shape [3]"},
    {"Conv", {"float32[1, 128, n]", "float32[384, 80, 3]"}, "have 80 on axis 1"},
    {"Conv", {"float32[1, 1, 2]", "float32[1, 1, 5]"}, "hold a whole window"},
    {"Resize", {"float32[1, 7]", "float32[0]", "float32[0]", "int64[1] 3"}, "one for each axis"},
    {"DepthToSpace blocksize=2", {"float32[1, 6, 2, 3]"}, "a multiple of 4"},
    {"GRU hidden_size=3",
     {"float32[n, 1, 5]", "float32[1, 12, 5]", "float32[1, 9, 3]"},
     "have the shape [1, 9, 5]"},
    {"Attention",
     {"float32[1, 4, 3, 8]", "float32[1, 3, 5, 8]", "float32[1, 3, 5, 8]"},
     "3 key heads among 4"},
    {"RotaryEmbedding",
     {"float32[1, 2, 1, 8]", "float32[24, 4]", "float32[24, 4]", "int64[1, 1] 24"},
     "reads index 24"},
};

TEST_EACH(a_faulty_node_names_its_condition, PACK_COUNT_OF(faulty))
{
    assert_contains(outcome_of_node(&faulty[_i]), faulty[_i].outcome);
}
