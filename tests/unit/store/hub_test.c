/* The parts of the hub store that need no server. tests/cli/hub.t has the rest. */
#include "store/hub/address.h"
#include "store/hub/strides.h"
#include "support/test.h"

static const char *const addresses[][4] = {
    {"hf://a/b", "a/b", "main", ""},
    {"hf://a/b.c-d/", "a/b.c-d", "main", ""},
    {"hf://a/b@v1.0/cpu//int4/", "a/b", "v1.0", "cpu/int4"},
    {"hf://a/b@refs/pr/12/onnx", "a/b", "refs/pr/12", "onnx"},
    {"hf://a/b@feature%2Fx/at@home", "a/b", "feature/x", "at@home"},
    {"hf://"},
    {"hf://a"},
    {"hf://a/"},
    {"hf://../b"},
    {"hf://a/b@"},
    {"hf://a/b?x"},
    {"hf://a/b@..%2F..%2Ftoken"},
    {"hf://a/b/c/../../d"},
};

TEST_EACH(address_has_its_parts_or_is_refused, PACK_COUNT_OF(addresses))
{
    const char *const *row = addresses[_i];
    struct pack_hub_address address;
    enum pack_status status = pack_hub_parse_address(test_arena, row[0], &address, &test_error);
    ck_assert_int_eq(status, row[1] ? PACK_OK : PACK_FAILED);
    if (status == PACK_OK) {
        ck_assert_str_eq(address.repository, row[1]);
        ck_assert_str_eq(address.revision, row[2]);
        ck_assert_str_eq(address.folder, row[3]);
    }
}

TEST(jumps_are_predicted_once_a_layer_repeats)
{
    static const uint64_t jumps[] = {50000, 70000, 90000, 50003, 70001};
    struct pack_strides strides = {0};
    uint64_t at = 0, landings[4];
    for (size_t i = 0; i < PACK_COUNT_OF(jumps); i++) {
        pack_strides_note(&strides, at += jumps[i]);
        ck_assert_uint_eq(pack_strides_predict(&strides, landings, 4), i < 3 ? 0 : i - 2);
    }
    ck_assert_uint_eq(landings[0], at + 90000);
    ck_assert_uint_eq(landings[1], at + 90000 + 50003);
}
