/* ONNX Runtime's errors, in the forms that it gives them. */
#include "run/ort/message.h"
#include "support/test.h"

static const char *const cases[][2] = {
    {"Non-zero status code returned while running Reshape node. Name:'pairs' Status Message: "
     "/src/core/reshape_helper.h:47 onnxruntime::ReshapeHelper::ReshapeHelper(const "
     "onnxruntime::TensorShape&, bool) input_shape_size == size was false. The sizes differ.\n",
     "The sizes differ, in Reshape node `pairs`"},
    {"Non-zero status code returned while running If node. Name:'outer' Status Message: Non-zero "
     "status code returned while running Gather node. Name:'' Status Message: index 9 is too high",
     "index 9 is too high, in a Gather node"},
    {"Load model from /tmp/m.onnx failed:/src/model.cc:181 virtual std::map<int, int> "
     "onnxruntime::Model::Load(int) const [with T = float] The version is too new",
     "The version is too new"},
    {"Exception during initialization: tensor.cc:12 Unpack size == 4 was false. ",
     "size == 4 was false"},
    {"[ONNXRuntimeError] : 1 : FAIL : Reading w failed. utils.cc:7 Read ok was false. It ends "
     "(early)",
     "Reading w failed. It ends (early)"},
    {"Got invalid dimensions for input: x.1 index: 1",
     "Got invalid dimensions for input: x.1 index: 1"},
};

TEST_EACH(the_cause_comes_first, PACK_COUNT_OF(cases))
{
    pack_ort_explain(cases[_i][0], &test_error);
    ck_assert_str_eq(test_error.message, pack_format(test_arena, "ONNX Runtime: %s", cases[_i][1]));
}
