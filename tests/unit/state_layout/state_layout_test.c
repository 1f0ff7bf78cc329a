/* `STATE_LAYOUT.json` against the files beside it. */
#include <inttypes.h>

#include "store/digest.h"
#include "support/findings.h"

/* Two layers of hidden size 4 and inner size 6, and a vocabulary of 512. */
enum {
    H = 4,
    I = 6,
    V = 512,
};

struct weights {
    struct pack_buffer header, inventory;
    uint64_t bytes;
};

static void add(struct weights *file, const char *prefix, const char *name, int rows, int columns)
{
    const char *comma = file->bytes ? "," : "";
    const char *shape = columns ? pack_format(test_arena, "[%d,%d]", rows, columns)
                                : pack_format(test_arena, "[%d]", rows);
    uint64_t end = file->bytes + (uint64_t)rows * (uint64_t)(columns ? columns : 1) * 4;
    pack_buffer_printf(&file->header,
                       "%s\"%s%s\":{\"dtype\":\"F32\",\"shape\":%s,\"data_offsets\":[%" PRIu64
                       ",%" PRIu64 "]}",
                       comma, prefix, name, shape, file->bytes, end);
    pack_buffer_printf(&file->inventory, "%s\n\"%s%s\": %s", comma, prefix, name, shape);
    file->bytes = end;
}

static const struct {
    const char *name;
    int rows, columns;
} layer_tensors[] = {
    {"attn_norm.weight", H, 0}, {"attn.Wqkv.weight", 3 * H, H}, {"attn.Wo.weight", H, H},
    {"mlp_norm.weight", H, 0},  {"mlp.Wi.weight", 2 * I, H},    {"mlp.Wo.weight", H, I},
};

static void add_stack(struct weights *file, const char *layers, const char *norm)
{
    for (int i = 1; i < 12; i++)
        add(file, pack_format(test_arena, "%s.%d.", layers, i / 6), layer_tensors[i % 6].name,
            layer_tensors[i % 6].rows, layer_tensors[i % 6].columns);
    add(file, norm, ".weight", H, 0);
}

static void write_weights(const char *pack)
{
    static const char *const names[] = {"encoder/model", "choice_encoder", "score_encoder",
                                        "decision_heads"};
    static const char *const groups[] = {"encoder", "choice_suffix", "score_suffix", "head"};
    static const char *const kinds[] = {"choice", "noul", "score"};
    struct weights files[4];
    for (int i = 0; i < 4; i++)
        files[i] = (struct weights){{.arena = test_arena}, {.arena = test_arena}, 0};
    add(&files[0], "embeddings.", "tok_embeddings.weight", V, H);
    add(&files[0], "embeddings.", "norm.weight", H, 0);
    add_stack(&files[0], "layers", "final_norm");
    add_stack(&files[1], "choice_blocks", "choice_final_norm");
    add_stack(&files[2], "score_blocks", "score_final_norm");
    add(&files[3], "type_embedding", ".weight", 3, H);
    for (int i = 0; i < 3; i++) { /* two tensors with the parameters of a real head */
        add(&files[3], pack_format(test_arena, "heads.%s", kinds[i]), ".0.weight", 25 * H + 30, H);
        add(&files[3], pack_format(test_arena, "scorers.%s", kinds[i]), ".3.bias", 1, 0);
    }
    struct pack_buffer inventory = {.arena = test_arena};
    for (int i = 0; i < 4; i++) {
        const char *header = pack_format(test_arena, "{%s}", files[i].header.data);
        const char *path = pack_format(test_arena, "native/%s.safetensors", names[i]);
        test_write_safetensors(pack, path, header, files[i].bytes);
        pack_buffer_printf(&inventory, "\"%s_shapes\": {%s},\n", groups[i],
                           files[i].inventory.data);
    }
    test_write(pack, "native/INVENTORY.json",
               pack_format(test_arena, "{%s\"counts\": {\"unique_tensors\": 45}}", inventory.data));
}

#define LAYOUT "native/STATE_LAYOUT.json"

static const char *sound_pack(void)
{
    const char *pack = test_directory();
    struct pack_buffer copies = {.arena = test_arena};
    for (int i = 1; i < 12; i++)
        pack_buffer_printf(&copies, "\"score_blocks.%d.%s\": \"encoder.layers.%d.%s\",\n", i / 6,
                           layer_tensors[i % 6].name, i / 6, layer_tensors[i % 6].name);
    test_write(
        pack, LAYOUT,
        pack_format(test_arena,
                    "{\"arm\": \"all2\",\n\"training_arm\": \"S2\",\n"
                    "\"trainability_policy\": \"score_private_all2_and_head\",\n"
                    "\"type_embedding_frozen\": true,\n\"choice_and_noul_heads_frozen\": true,\n"
                    "\"shared_encoder_storage\": \"encoder.layers + encoder.final_norm; kept\",\n"
                    "\"score_shared_prefix_layers\": 0,\n\"counts\": {\n"
                    "\"unique_tensors\": 45,\n\"unique_parameters\": 4491,\n"
                    "\"frozen_tensors\": 31,\n\"frozen_parameters\": 3682,\n"
                    "\"trainable_tensors\": 14,\n\"trainable_parameters\": 809,\n"
                    "\"score_suffix_tensors\": 12,\n\"score_suffix_parameters\": 288,\n"
                    "\"shared_encoder_tensors\": 14,\n\"integrated_choice_suffix_tensors\": 12,\n"
                    "\"type_and_head_tensors\": 7},\n\"score_suffix_copy_map\": {\n%s"
                    "\"score_final_norm.weight\": \"encoder.final_norm.weight\"}}\n",
                    copies.data));
    write_weights(pack);
    test_write(pack, "native/decision_config.json",
               "{\"arm\": \"all2\",\n\"parameters\": 4491,\n"
               "\"type_order\": [\"choice\", \"noul\", \"score\"]}");
    test_write(pack, "native/encoder/config.json",
               "{\"hidden_size\": 4,\n\"intermediate_size\": 6,\n\"num_hidden_layers\": 2,\n"
               "\"vocab_size\": 512}");
    test_write_bytes(pack, "native/tokenizer/tokenizer.json",
                     test_read(EXAMPLE_PACK, "tokenizer.json"));
    return pack;
}

#define CONTRADICTION "statelayout-count-contradiction"
#define COPY_MAP "statelayout-copy-map"
#define MISMATCH "statelayout-mismatch"
#define UNEXPECTED "statelayout-unexpected"

static const struct mutation alone[] = {
    {"statelayout-malformed", "frozen_tensors", "31", "-31", NULL, NULL},
    {"statelayout-malformed", "type_embedding_frozen", "true", "\"yes\"", NULL, NULL},
    {"statelayout-malformed", NULL, "\"training_arm\"", "\"arm\": \"all2\", \"training_arm\"",
     "arm", NULL},
    {CONTRADICTION, "unique_tensors", "45", "46", "is 45", NULL},
    {CONTRADICTION, "frozen_parameters", "3682", "9223372036854775807", "overflows",
     "unique_parameters"},
    {CONTRADICTION, "type_and_head", "7", "8", "is 46", "unique_tensors"},
    {CONTRADICTION, "score_suffix_parameters", "288", "5000", "more than", NULL},
    {CONTRADICTION, NULL, "\"score_blocks.1.mlp.Wi.weight\": \"encoder.layers.1.mlp.Wi.weight\",",
     "", "11 entries", "score_suffix_copy_map"},
    {COPY_MAP, NULL, "encoder.layers.1.mlp.Wi", "choice_blocks.1.mlp.Wi", "source", NULL},
    {COPY_MAP, NULL, "score_blocks.1.mlp.Wi", "encoder.layers.1.mlp.Wi", "destination", NULL},
    {COPY_MAP, NULL, "encoder.layers.1.mlp.Wi", "encoder.layers.1.mlp.Wo", "different", NULL},
    {COPY_MAP, NULL, "encoder.layers.1.mlp.Wi", "encoder.layers.0.mlp.Wi", "expected layer 1",
     NULL},
    {COPY_MAP, NULL, "1.mlp.Wi.weight\": \"encoder.layers.1",
     "3.mlp.Wi.weight\": \"encoder.layers.3", "without gaps", NULL},
    {UNEXPECTED, NULL, "S2", "S24", "2 layers", NULL},
    {UNEXPECTED, NULL, "1.mlp.Wi.weight\": \"encoder.layers.1.mlp.Wi",
     "1.x.weight\": \"encoder.layers.1.x", "has no", "score_suffix_copy_map"},
    {UNEXPECTED, "score_suffix_parameters", "288", "289", "hidden size", "trainable_parameters"},
    {UNEXPECTED, NULL, "14,\n\"integrated_choice_suffix_tensors\": 12",
     "13,\n\"integrated_choice_suffix_tensors\": 13", "as many", "integrated_choice"},
};

TEST_EACH(the_file_alone, PACK_COUNT_OF(alone))
{
    expect_mutation(sound_pack(), LAYOUT, &alone[_i],
                    &(struct pack_validate_options){.metadata_only = true});
}

static const struct {
    const char *file;
    struct mutation mutation;
} beside[] = {
    {LAYOUT, {MISMATCH, "frozen_tensors", "31", "30", "have 31", NULL}},
    {LAYOUT, {MISMATCH, NULL, "encoder.layers +", "encoder.blocks +", "`encoder.blocks`", NULL}},
    {LAYOUT, {MISMATCH, NULL, "all2", "all3", "decision_config.json", NULL}},
    {LAYOUT,
     {MISMATCH, NULL, "1.mlp.Wi.weight\": \"encoder.layers.1.mlp.Wi",
      "1.x.weight\": \"encoder.layers.1.x", "no weight file", NULL}},
    {"native/decision_config.json", {MISMATCH, NULL, "4491", "4490", "have 4491", NULL}},
    {"native/decision_config.json", {MISMATCH, NULL, "\"noul\", ", "", "3 rows", NULL}},
    {"native/encoder/config.json", {MISMATCH, NULL, "4", "8", "`hidden_size`", NULL}},
    {"native/encoder/config.json", {MISMATCH, "layers", "2", "3", "has 2", NULL}},
    {"native/INVENTORY.json", {MISMATCH, "unique_tensors", "45", "44", "have 45", NULL}},
    {"native/INVENTORY.json",
     {"statelayout-tensor", NULL, "[512,4]", "[4,512]", "shape [4, 512]", NULL}},
    {"native/INVENTORY.json",
     {"statelayout-tensor", NULL, "heads.noul", "heads.bool", "no tensor", NULL}},
};

TEST_EACH(the_files_beside_it, PACK_COUNT_OF(beside))
{
    expect_mutation(sound_pack(), beside[_i].file, &beside[_i].mutation, NULL);
}

TEST(a_tensor_of_another_type_is_refused)
{
    const char *pack = sound_pack();
    test_replace(pack, "native/score_encoder.safetensors", NULL, "F32", "I32");
    expect_only(test_validate(pack, NULL), "statelayout-tensor", 0, "is I32, expected F32");
}

TEST(stacks_must_mirror_each_other)
{
    const char *pack = sound_pack();
    test_replace(pack, "native/choice_encoder.safetensors", NULL, "[4,6]", "[6,4]");
    test_replace(pack, "native/INVENTORY.json", "choice_blocks", "[4,6]", "[6,4]");
    const struct pack_diag *diag =
        expect_only(test_validate(pack, NULL), "statelayout-tensor", 0, "counterpart");
    ck_assert_str_eq(diag->span.file, "native/choice_encoder.safetensors");
}

TEST(digests_are_compared_only_under_deep)
{
    const char *pack = sound_pack(), *name = "native/score_encoder.safetensors";
    const struct pack_validate_options deep = {.deep = true};
    struct pack_slice bytes = test_read(pack, name);
    test_write(pack, "native/MANIFEST.json",
               pack_format(test_arena,
                           "{\"files\": {\"score_encoder.safetensors\": {\n\"bytes\": %zu,\n"
                           "\"sha256\": \"%s\"}}}",
                           bytes.length, pack_digest_bytes(test_arena, PACK_SHA256, bytes)));
    /* The weights are holes, which a deep validation warns of. */
    ck_assert_uint_eq(pack_sink_count(test_validate(pack, &deep), PACK_ERROR), 0);
    ((char *)bytes.data)[bytes.length - 4] = 1;
    test_write_bytes(pack, name, bytes);
    expect_clean(test_validate(pack, NULL));
    expect_finding(test_validate(pack, &deep), "statelayout-manifest", 3, "SHA-256");
    test_replace(pack, "native/MANIFEST.json", NULL, "\"bytes\": ", "\"bytes\": 1");
    expect_only(test_validate(pack, NULL), "statelayout-manifest", 2, "bytes");
    test_resize(pack, name, bytes.length - 1);
    expect_only(test_validate(pack, NULL), "weights-cut", 0, NULL);
}

TEST(a_layout_without_counts_is_unknown_not_broken)
{
    const char *pack = sound_pack();
    test_write(pack, LAYOUT, "{}");
    expect_clean(test_validate(pack, NULL));
}

TEST(a_layout_in_a_subfolder_is_checked)
{
    const char *pack = sound_pack();
    test_replace(pack, LAYOUT, "frozen_tensors", "31", "30");
    test_shell(pack, "mkdir model && mv native model");
    expect_only(test_validate(pack, NULL), MISMATCH, 0, "have 31");
}

TEST(a_missing_weight_file_is_listed_as_incomplete)
{
    const char *pack = sound_pack();
    test_shell(pack, "rm native/score_encoder.safetensors");
    struct pack_components *list;
    ck_assert_int_eq(pack_components_open(pack, 0, &list), PACK_OK);
    ck_assert_uint_eq(pack_components_count(list), 4);
    ck_assert_str_eq(pack_components_at(list, 1)->name, "score_encoder");
    ck_assert_str_eq(pack_components_at(list, 1)->status, "incomplete");
    pack_components_free(list);
    expect_only(test_validate(pack, NULL), "file-missing", 0, "score_encoder");
}

static const char *described_pack(void)
{
    const char *pack = sound_pack();
    test_write(pack, "native/tokenizer/tokenizer_config.json", "{}");
    test_write(pack, "config.json",
               "{\"runtime_family\": \"vela-encoder\", \"format_version\": 1,\n"
               "\"model_config\": \"native/decision_config.json\",\n"
               "\"tokenizer\": {\"config\": \"native/tokenizer/tokenizer_config.json\"}}");
    expect_clean(test_validate(pack, NULL));
    return pack;
}

static const struct {
    const char *command, *missing;
} losses[] = {
    {"rm -r native", "`native`"},
    {"rm " LAYOUT, "STATE_LAYOUT.json"},
    {"rm native/tokenizer/tokenizer_config.json", "tokenizer_config.json"},
};

TEST_EACH(what_the_descriptor_names_is_required, PACK_COUNT_OF(losses))
{
    const char *pack = described_pack();
    test_shell(pack, losses[_i].command);
    expect_only(test_validate(pack, NULL), "file-missing", 0, losses[_i].missing);
}

TEST(a_newer_descriptor_is_not_judged)
{
    const char *pack = described_pack();
    test_replace(pack, "config.json", "format_version", "1", "2");
    const struct pack_sink *sink = test_validate(pack, NULL);
    expect_clean(sink);
    ck_assert(sink->undetermined);
}
