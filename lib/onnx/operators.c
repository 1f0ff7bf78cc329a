/* The operators of the default domain, with those that ONNX Runtime adds to it. */
#include "onnx/operators.h"

#include <stdlib.h>
#include <string.h>

/* In byte order. Opsets below 8 count as the first, since ONNX Runtime starts at 7. */
/* clang-format off */
static const struct pack_operator operators[] = {
    {"Abs", 1}, {"Acos", 1}, {"Acosh", 9}, {"Add", 1}, {"Affine", 1}, {"AffineGrid", 20},
    {"And", 1}, {"ArgMax", 1}, {"ArgMin", 1}, {"Asin", 1}, {"Asinh", 9}, {"Atan", 1}, {"Atanh", 9},
    {"Attention", 23}, {"AveragePool", 1}, {"BatchNormalization", 1}, {"Bernoulli", 15},
    {"BitCast", 26}, {"BitShift", 11}, {"BitwiseAnd", 18}, {"BitwiseNot", 18}, {"BitwiseOr", 18},
    {"BitwiseXor", 18}, {"BlackmanWindow", 17}, {"Cast", 1}, {"CastLike", 15}, {"Ceil", 1},
    {"Celu", 12}, {"CenterCropPad", 18}, {"Clip", 1}, {"Col2Im", 18}, {"Compress", 9},
    {"Concat", 1}, {"ConcatFromSequence", 11}, {"Constant", 1}, {"ConstantOfShape", 9}, {"Conv", 1},
    {"ConvInteger", 10}, {"ConvTranspose", 1}, {"Cos", 1}, {"Cosh", 9}, {"Crop", 1},
    {"CumProd", 26}, {"CumSum", 11}, {"DFT", 17}, {"DeformConv", 19}, {"DepthToSpace", 1},
    {"DequantizeLinear", 10}, {"Det", 11}, {"DisentangledAttention_TRT", 1}, {"Div", 1},
    {"Dropout", 1}, {"DynamicQuantizeLinear", 11}, {"DynamicSlice", 1}, {"EfficientNMS_TRT", 1},
    {"Einsum", 12}, {"Elu", 1}, {"Equal", 1}, {"Erf", 9}, {"Exp", 1}, {"Expand", 8}, {"EyeLike", 9},
    {"Flatten", 1}, {"Floor", 1}, {"GRU", 1}, {"GRUUnit", 1}, {"Gather", 1}, {"GatherElements", 11},
    {"GatherND", 11}, {"Gelu", 20}, {"Gemm", 1}, {"GivenTensorFill", 1}, {"GlobalAveragePool", 1},
    {"GlobalLpPool", 1}, {"GlobalMaxPool", 1}, {"Greater", 1}, {"GreaterOrEqual", 12},
    {"GridSample", 16}, {"GroupNormalization", 18}, {"HammingWindow", 17}, {"HannWindow", 17},
    {"HardSigmoid", 1}, {"HardSwish", 14}, {"Hardmax", 1}, {"Identity", 1}, {"If", 1},
    {"ImageDecoder", 20}, {"ImageScaler", 1}, {"InstanceNormalization", 1}, {"IsInf", 10},
    {"IsNaN", 9}, {"LRN", 1}, {"LSTM", 1}, {"LayerNormalization", 1}, {"LeakyRelu", 1}, {"Less", 1},
    {"LessOrEqual", 12}, {"Log", 1}, {"LogSoftmax", 1}, {"Loop", 1}, {"LpNormalization", 1},
    {"LpPool", 1}, {"MatMul", 1}, {"MatMulInteger", 10}, {"Max", 1}, {"MaxPool", 1},
    {"MaxRoiPool", 1}, {"MaxUnpool", 9}, {"Mean", 1}, {"MeanVarianceNormalization", 1},
    {"MelWeightMatrix", 17}, {"MemcpyFromHost", 1}, {"MemcpyToHost", 1}, {"Min", 1}, {"Mish", 18},
    {"Mod", 10}, {"Mul", 1}, {"MultilevelCropAndResize_TRT", 1}, {"Multinomial", 1}, {"Neg", 1},
    {"NegativeLogLikelihoodLoss", 12}, {"NonMaxSuppression", 10}, {"NonZero", 9}, {"Not", 1},
    {"OneHot", 9}, {"Optional", 15}, {"OptionalGetElement", 15}, {"OptionalHasElement", 15},
    {"Or", 1}, {"PRelu", 1}, {"Pad", 1}, {"ParametricSoftplus", 1}, {"Pow", 1},
    {"PyramidROIAlign_TRT", 1}, {"QLinearConv", 10}, {"QLinearMatMul", 10}, {"QuantizeLinear", 10},
    {"RMSNormalization", 23}, {"RNN", 1}, {"RandomNormal", 1}, {"RandomNormalLike", 1},
    {"RandomUniform", 1}, {"RandomUniformLike", 1}, {"Range", 11}, {"Reciprocal", 1},
    {"ReduceL1", 1}, {"ReduceL2", 1}, {"ReduceLogSum", 1}, {"ReduceLogSumExp", 1}, {"ReduceMax", 1},
    {"ReduceMean", 1}, {"ReduceMin", 1}, {"ReduceProd", 1}, {"ReduceSum", 1},
    {"ReduceSumSquare", 1}, {"RegexFullMatch", 20}, {"Relu", 1}, {"Reshape", 1}, {"Resize", 10},
    {"ReverseSequence", 10}, {"RoiAlign", 10}, {"RotaryEmbedding", 23}, {"Round", 11}, {"STFT", 17},
    {"Scale", 1}, {"ScaledTanh", 1}, {"Scan", 8}, {"Scatter", 9}, {"ScatterElements", 11},
    {"ScatterND", 11}, {"Selu", 1}, {"SequenceAt", 11}, {"SequenceConstruct", 11},
    {"SequenceEmpty", 11}, {"SequenceErase", 11}, {"SequenceInsert", 11}, {"SequenceLength", 11},
    {"SequenceMap", 17}, {"Shape", 1}, {"Shrink", 9}, {"Sigmoid", 1}, {"Sign", 9},
    {"SimplifiedLayerNormalization", 1}, {"Sin", 1}, {"Sinh", 9}, {"Size", 1}, {"Slice", 1},
    {"Softmax", 1}, {"SoftmaxCrossEntropyLoss", 12}, {"Softplus", 1}, {"Softsign", 1},
    {"SpaceToDepth", 1}, {"Split", 1}, {"SplitToSequence", 11}, {"Sqrt", 1}, {"Squeeze", 1},
    {"StringConcat", 20}, {"StringNormalizer", 10}, {"StringSplit", 20}, {"Sub", 1}, {"Sum", 1},
    {"Swish", 24}, {"Tan", 1}, {"Tanh", 1}, {"TensorScatter", 24}, {"TfIdfVectorizer", 9},
    {"ThresholdedRelu", 1}, {"Tile", 1}, {"TopK", 1}, {"Transpose", 1}, {"Trilu", 14},
    {"Unique", 11}, {"Unsqueeze", 1}, {"Upsample", 1}, {"Where", 9}, {"Xor", 1},
};
/* clang-format on */

const struct pack_operator *pack_operator_at(size_t index)
{
    return index < PACK_COUNT_OF(operators) ? &operators[index] : NULL;
}

static int compare_name(const void *name, const void *item)
{
    return strcmp(name, ((const struct pack_operator *)item)->name);
}

const struct pack_operator *pack_operator_find(const char *name)
{
    return bsearch(name, operators, PACK_COUNT_OF(operators), sizeof *operators, compare_name);
}
