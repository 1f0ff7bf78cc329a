/* Metastate sets, their caches and recipes, and `config.json`. */
#include "fixtures.h"

static const char *compiled_pack(void)
{
    const char *pack = test_directory();
    write_set(pack, TOKEN_SET, 1024);
    test_write(pack, "config.json",
               "{\"hidden_size\": 1152, \"limit\": Infinity, \"text_config\": {\n"
               "\"hidden_size\": 8,\n\"num_key_value_heads\": 2, \"head_dim\": 4}}");
    test_write(
        pack, ".cache/Token_meta.json",
        "{\"tensor_map\": {\"w\": {\"file_name\": \".cache\\\\w_0.const\", \"file_size\": 9},\n"
        "\"past_key_values.0.key\": {\"shape\": [1, 2, 4096, 4]}}}");
    expect_clean(test_validate(pack, NULL));
    return pack;
}

static const struct {
    const char *command, *rule, *text;
} damages[] = {
    {"truncate -s -1 *.fconst", "compiled-size-mismatch", "1023 bytes"},
    {"echo >> " TOKEN_SET ".super", "compiled-size-mismatch", "records 0"},
    {"rm *.ctrlpkt", "file-missing", ".ctrlpkt"},
    {"rm *.fconst", "file-missing", ".fconst"},
    {"rm *.state", "file-missing", ".state"},
    {"truncate -s 30 *.state", "compiled-state-unreadable", "cut short"},
    {"truncate -s 0 *.state", "compiled-state-unreadable", "names no file"},
    {"truncate -s 30 .cache/*.json", "compiled-cache-missing", NULL},
    {"sed -i 's/1, 2, 4096/1, 8, 4096/' .cache/*.json", "compiled-cache-mismatch", "heads` 8"},
    {"sed -i 's/4096, 4/4096, 64/' .cache/*.json", "compiled-cache-mismatch", "`head_size` 64"},
    {"echo , >> config.json", "layout-config-unreadable", NULL},
};

TEST_EACH(damage_gives_one_finding, PACK_COUNT_OF(damages))
{
    const char *pack = compiled_pack();
    test_shell(pack, damages[_i].command);
    expect_only(test_validate(pack, NULL), damages[_i].rule, 0, damages[_i].text);
}

TEST(span_beyond_its_buffer)
{
    const char *pack = compiled_pack();
    write_state(pack, TOKEN_SET, 1024, 1025);
    expect_only(test_validate(pack, NULL), "compiled-span-outside", 0, "`matmul_0`");
}

TEST(constants_alone_are_incomplete_and_contents_are_never_vouched_for)
{
    const char *pack = test_directory();
    test_resize(pack, TOKEN_SET ".fconst", 64);
    ck_assert_str_eq(listing(pack), "text text compiled incomplete\n");
    write_set(pack, TOKEN_SET, 64);
    const struct pack_sink *sink = test_validate(pack, NULL);
    ck_assert_uint_eq(sink->unchecked.count, 1);
    assert_contains(sink->unchecked.items[0].what, "contents of metastate sets");
}

TEST(renamed_set_is_broken)
{
    const char *pack = test_directory();
    write_set(pack, "dd_metastate_Llm_Token_a", 64);
    test_shell(pack, "for end in state fconst super ctrlpkt; do "
                     "mv dd_metastate_Llm_Token_a.$end dd_metastate_Llm_Token_b.$end; done");
    ck_assert_str_eq(listing(pack), "text text compiled incomplete\n");
    expect_only(test_validate(pack, NULL), "compiled-set-renamed", 0, "Token_a.fconst");
}

TEST(lost_hidden_cache)
{
    const char *pack = compiled_pack();
    write_graph(pack, "fusion.onnx", DISPATCHER, NULL);
    size_t warnings = pack_sink_count(test_validate(pack, NULL), PACK_WARNING);
    test_shell(pack, "rm -r .cache");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_finding(sink, "compiled-cache-missing", 0, "DynamicDispatch");
    ck_assert_uint_eq(pack_sink_count(sink, PACK_WARNING), warnings + 1);
}

TEST(strategy_is_parsed_and_reported)
{
    const char *pack = compiled_pack();
    write_graph(pack, "tower/vision.onnx", VISION, NULL);
    test_write(pack, "tower/vision_strategy.yaml",
               "options: {vision_padding_mask: false, size_buckets: [1024, 4096]}\n"
               "passes: [dynamic_pad, {name: mha_to_sd_mha}]\n");
    const struct pack_diag *diag =
        expect_only(test_validate(pack, NULL), "compiled-strategy-found", 0, "`mha_to_sd_mha`");
    assert_contains(diag->message, "`4096`");
    assert_contains(diag->message, "`vision_padding_mask` false");
    test_write(pack, "tower/vision_strategy.yaml", "passes: [dynamic_pad\n");
    expect_only(test_validate(pack, NULL), "compiled-strategy-unreadable", 0, NULL);
}

TEST(vision_width_is_compared_with_the_nested_text_config)
{
    const char *pack = compiled_pack();
    write_graph(pack, "tower/vision.onnx", VISION, NULL);
    static const struct mutation wider = {"layout-vision-width", NULL,     "\"hidden_size\": 8",
                                          "\"hidden_size\": 16", "8 wide", NULL};
    expect_mutation(pack, "config.json", &wider, NULL);
    write_graph(pack, "tower/vision.onnx", NPU_VISION, NULL);
    ck_assert_int_eq(expect_finding(test_validate(pack, NULL), wider.rule, 2, NULL)->severity,
                     PACK_ERROR);
}
