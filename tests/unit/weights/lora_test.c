/* Factors in each encoding, PEFT configs, and adapters that no document declares. */
#include "format/onnx/build.h"
#include "stored.h"

#define KEY "base_model.model.model.layers.0.self_attn.q_proj"

TEST(both_encodings_give_the_same_numbers)
{
    struct pack_check *check = check_of(EXAMPLE_PACK "/adapters/pirate");
    const struct pack_factors *json =
        pack_factors_from_json(test_arena, file_of(check, "adapter.json"), PACK_FACTOR_VALUES);
    const struct pack_factors *stored = pack_factors_from_safetensors(
        test_arena, file_of(check, "adapter_model.safetensors"), PACK_FACTOR_VALUES);
    ck_assert_uint_eq(json->pairs.count, 8);
    PACK_EACH (pair, json->pairs) {
        const struct pack_factor_pair *twin = pack_factors_find(stored, (*pair)->key);
        for (int side = 0; side < PACK_FACTOR_SIDES; side++) {
            ck_assert_uint_eq(twin->sides[side].count, (*pair)->sides[side].count);
            ck_assert_mem_eq(twin->sides[side].values, (*pair)->sides[side].values,
                             twin->sides[side].count * sizeof(float));
        }
    }
    ck_assert_str_eq(pack_factors_find(stored, "layers.0.self_attn.q_proj")->key, KEY);
    ck_assert_ptr_null(pack_factors_find(stored, "q_proj"));
    ck_assert_ptr_null(pack_factors_find(json, "layers.0.self_attn.q_proj"));
}

static const struct pack_peft *config_of(const char *text)
{
    const char *directory = test_directory();
    write_json(directory, "adapter_config.json", text);
    return pack_peft_read(file_of(check_of(directory), "adapter_config.json"));
}

TEST(the_first_matching_pattern_wins)
{
    const struct pack_peft *config = config_of(
        "{'r':4,'rank_pattern':{'layers.1.q':2,'q':3,'^head':5},'alpha_pattern':{'[kv]':1.5}}");
    ck_assert_double_eq(pack_peft_rank(config, "model.layers.1.q").value, 2);
    ck_assert_double_eq(pack_peft_rank(config, "model.layers.11.q").value, 3);
    ck_assert_double_eq(pack_peft_rank(config, "model.seq").value, 4);
    ck_assert_double_eq(pack_peft_rank(config, "head").value, 5);
    ck_assert_double_eq(pack_peft_rank(config, "model.head").value, 4);
    ck_assert_double_eq(pack_peft_alpha(config, "model.v").value, 1.5);
    ck_assert_double_eq(pack_peft_alpha(config, "model.q").value, 8);
}

TEST(target_modules)
{
    const struct pack_peft *list = config_of("{'target_modules':['q'],'exclude_modules':['1.q']}");
    ck_assert(pack_peft_targets(list, "layers.0.q"));
    ck_assert(!pack_peft_targets(list, "layers.0.seq") && !pack_peft_targets(list, "layers.1.q"));
    const struct pack_peft *pattern = config_of("{'target_modules':'layers.[0-9].q'}");
    ck_assert(pack_peft_targets(pattern, "layers.0.q") &&
              !pack_peft_targets(pattern, "m.layers.0.q"));
}

TEST(a_runaway_pattern_is_given_up)
{
    const struct pack_peft *config = config_of("{'rank_pattern':{'(a|aa|a*)+[bc]':2}}");
    pack_peft_rank(config,
                   "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!");
    ck_assert(pack_peft_gave_up(config));
}

static const struct {
    const char *command, *rule, *text;
} directories[] = {
    {"true", NULL, NULL},
    {"sed -i 's/\"r\"/\"use_dora\": true, \"newer_key\": 1, &/' adapter_config.json", NULL, NULL},
    {"sed -i 's/\"r\": 8/\"r\": 4/' adapter_config.json", "lora-rank-mismatch", "have rank 8"},
    {"sed -i 's/\"r\": 8/\"r\": \"8\"/' adapter_config.json", "lora-config-invalid", "`r`"},
    {"sed -i 's/\"r\"/\"rank_pattern\": {\"(\": 8}, &/' adapter_config.json", "lora-config-invalid",
     "regular"},
    {"sed -i 's/\"r\"/\"init_lora_weights\": \"olora\", &/' adapter_config.json",
     "lora-altered-base", "olora"},
    {"sed -i /q_proj/d adapter_config.json", "lora-module-untargeted", "q_proj"},
    {"mv adapter_model.safetensors adapter_model.bin", "lora-pickle", "adapter_model.bin"},
    {"rm adapter_model.safetensors", "file-missing", "adapter_model.safetensors"},
};

TEST_EACH(a_bare_peft_directory, PACK_COUNT_OF(directories))
{
    const char *directory = test_copy(EXAMPLE_PACK "/adapters/brief");
    test_shell(directory, directories[_i].command);
    struct pack_check *check = check_of(directory);
    pack_check_peft_directory(check, file_of(check, "."));
    if (directories[_i].rule)
        expect_only(check->sink, directories[_i].rule, 0, directories[_i].text);
    else
        expect_clean(check->sink);
}

/* The seed holds `q.a`, float32[2, 1], and `q.b`, float32[1, 3]. */
static const char *ort_adapter_directory(const char *second_input, const char *type)
{
    const char *directory = test_copy("tests/fuzz/seeds/ort_adapter");
    struct pack_onnx_builder *model = pack_onnx_begin(test_arena);
    pack_onnx_input(model, "q.a", "float32[2, rank]");
    pack_onnx_input(model, second_input, type);
    test_write_bytes(directory, "model.onnx", pack_onnx_finish(model));
    return directory;
}

static const struct pack_sink *examine_ort_adapter(const char *directory)
{
    struct pack_check *check = check_of(directory);
    pack_require_ort_adapter(check, file_of(check, "small.onnx_adapter"), (struct pack_span){0},
                             "the adapter", pack_graph_read(file_of(check, "model.onnx")));
    return check->sink;
}

TEST(an_ort_adapter_against_its_graph)
{
    expect_clean(examine_ort_adapter(ort_adapter_directory("q.b", "float32[rank, 3]")));
    expect_only(examine_ort_adapter(ort_adapter_directory("k.b", "float32[rank, 3]")),
                "lora-parameter-mismatch", 0, "`q.b` is no input");
    expect_only(examine_ort_adapter(ort_adapter_directory("q.b", "float32[rank, 4]")),
                "lora-parameter-mismatch", 0, "is float32[1, 3]");
}

TEST(a_cut_ort_adapter_is_refused)
{
    const char *directory = ort_adapter_directory("q.b", "float32[rank, 3]");
    for (size_t size = test_read(directory, "small.onnx_adapter").length - 8; size-- > 0;) {
        test_resize(directory, "small.onnx_adapter", size);
        expect_only(examine_ort_adapter(directory), "weights-malformed", 0, NULL);
    }
}
