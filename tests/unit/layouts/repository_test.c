/* Exports, model packages and download caches. */
#include "fixtures.h"
#include "runtime/target.h"

static const struct pack_validate_options deep = {.deep = true};
static const struct pack_validate_options documents_only = {.metadata_only = true};

static const char *genai_pack(void)
{
    const char *pack = test_directory();
    write_genai_pack(pack, ".");
    expect_clean(test_validate(pack, NULL));
    return pack;
}

TEST(export_left_no_genai_config)
{
    const char *pack = genai_pack();
    test_shell(pack, "rm genai_config.json");
    const char *rule = "layout-no-genai-config";
    ck_assert_int_eq(expect_only(test_validate(pack, NULL), rule, 0, "bare ONNX")->severity,
                     PACK_WARNING);
    struct pack_target target = {0};
    assert_ok(pack_target_add(test_arena, &target, "genai=0.11", &test_error));
    struct pack_validate_options options = {.target = &target};
    ck_assert_int_eq(expect_only(test_validate(pack, &options), rule, 0, NULL)->severity,
                     PACK_ERROR);
}

TEST(tower_that_the_config_does_not_name)
{
    const char *pack = genai_pack();
    write_graph(pack, "tower/x.onnx", VISION, NULL);
    const char *rule = "layout-unnamed-component";
    ck_assert_int_eq(expect_only(test_validate(pack, NULL), rule, 0, "`tower`")->severity,
                     PACK_WARNING);
    write_graph(pack, "tower/x.onnx", PLAIN, NULL);
    ck_assert_int_eq(expect_only(test_validate(pack, NULL), rule, 0, NULL)->severity, PACK_NOTE);
}

static const struct {
    const char *command, *text;
} misnamings[] = {
    {"mv model.onnx.data model.onnx_data", "did you mean `model.onnx_data`?"},
    {"mv model.onnx Model.onnx", "did you mean `Model.onnx`?"},
    {"sed -i 's,\"model.onnx,\"sub/model.onnx,' genai_config.json", "did you mean `model.onnx`?"},
};

TEST_EACH(misnamed_file_gives_one_finding, PACK_COUNT_OF(misnamings))
{
    const char *pack = genai_pack();
    test_shell(pack, misnamings[_i].command);
    expect_only(test_validate(pack, NULL), "file-missing", 0, misnamings[_i].text);
}

TEST(configs_of_different_models)
{
    const char *pack = genai_pack();
    test_write(pack, "config.json", "{\"hidden_size\": 3,\n\"text_config\": {\"hidden_size\": 8}}");
    static const struct mutation other = {"layout-config-mismatch", NULL, "8", "16", "16", NULL};
    expect_mutation(pack, "config.json", &other, NULL);
}

TEST_EACH(a_graph_judged_alone_knows_of_the_manifest_beside_it, 3)
{
    static const char *const extensions[] = {"yaml", "yml", "json"};
    const char *pack = test_directory();
    write_graph(pack, "model.onnx", DECODER, NULL);
    test_write(pack, pack_format(test_arena, "inference_metadata.%s", extensions[_i]), "{}");
    const struct pack_sink *sink =
        test_validate(pack_format(test_arena, "%s/model.onnx", pack), NULL);
    PACK_EACH (diag, sink->diags)
        ck_assert_str_ne((*diag)->rule->id, "layout-no-genai-config");
    test_shell(pack, "rm inference_metadata.*");
    expect_finding(test_validate(pack_format(test_arena, "%s/model.onnx", pack), NULL),
                   "layout-no-genai-config", 0, NULL);
}

TEST(metadata_only_without_a_document_does_not_pass)
{
    const char *pack = test_directory();
    expect_only(test_validate(pack, &documents_only), "layout-no-components", 0, NULL);
    test_write(pack, "model.onnx", "not even a graph");
    const struct pack_sink *sink = test_validate(pack, &documents_only);
    expect_only(sink, "layout-no-documents", 0, NULL);
    ck_assert(sink->undetermined);
    test_shell(pack, "mv model.onnx model.ort");
    expect_only(test_validate(pack, &documents_only), "layout-no-documents", 0, NULL);
}

static const struct {
    const char *setting, *data, *text;
} chunks[] = {
    {"2", "model_q4.onnx_data model_q4.onnx_data_1", NULL},
    {"{\"model\": true}", "model_q4.onnx_data", NULL},
    {"{\"model\": 3, \"model_q4.onnx\": 1}", "model_q4.onnx_data", NULL},
    {"false", NULL, NULL},
    {"true", "model_q4.onnx_data model_q4.onnx_data_1", "never fetches `model_q4.onnx_data_1`"},
    {"{\"model.onnx\": 1}", "model_q4.onnx_data", "gives 0"},
    {"2", "model_q4.onnx_data", "fails to fetch `model_q4.onnx_data_1`"},
    {"true", "model_q4.onnx.data", "keeps its data in `model_q4.onnx.data`"},
};

TEST_EACH(data_chunks_agree_with_the_count, PACK_COUNT_OF(chunks))
{
    const char *pack = test_directory();
    write_graph(pack, "onnx/model_q4.onnx", DECODER, chunks[_i].data);
    test_write(pack, "config.json",
               pack_format(test_arena,
                           "{\"transformers.js_config\": {\n\"use_external_data_format\": %s}}",
                           chunks[_i].setting));
    if (chunks[_i].text)
        expect_only(test_validate(pack, NULL), "layout-data-chunks", 2, chunks[_i].text);
    else
        expect_clean(test_validate(pack, NULL));
}

static const char *model_package(void)
{
    const char *pack = test_directory();
    write_genai_pack(pack, "cpu");
    write_genai_pack(pack, "gpu");
    test_write(pack, "manifest.json",
               "{\"schema_version\": \"1.3\",\n"
               "\"components\": {\"model\": {\"variants\": {\n"
               "\"cpu\": {\"ep\": \"CPUExecutionProvider\", \"device\": \"cpu\",\n"
               "  \"executor_info\": {\"ort\": {\"model_file\": \"model.onnx\"}}},\n"
               "\"cuda\": {\"ep\": \"CUDAExecutionProvider\", \"variant_directory\": \"gpu\"}}}}}");
    return pack;
}

static const struct mutation manifests[] = {
    {"ortpackage-invalid", NULL, "\"components\"", "\"licence\": 1, \"components\"", "licence",
     NULL},
    {"ortpackage-invalid", NULL, "\"schema_version\": \"1.3\",", "", "schema_version", NULL},
    {"ortpackage-invalid", NULL, "\"1.3\",", "\"1.3\",,", NULL, NULL},
    {"ortpackage-invalid", "device", "cpu", "tpu", "tpu", NULL},
    {"ortpackage-unknown-key", NULL, "\"device\"", "\"colour\"", "colour", NULL},
    {"ortpackage-provider", NULL, "CUDAExecutionProvider", "cuda", "`cuda`", NULL},
    {"ortpackage-not-portable", NULL, "\"gpu\"", "\"cpu/../gpu\"", "portable", NULL},
    {"ortpackage-genai", NULL, "CUDAExec", "CPUExec", "compatibility", NULL},
    {"file-missing", NULL, "\"gpu\"", "\"npu\"", "variant `cuda`", NULL},
    {"file-missing", NULL, "model.onnx", "other.onnx", "other.onnx", NULL},
};

TEST_EACH(package_manifest, PACK_COUNT_OF(manifests))
{
    expect_mutation(model_package(), "manifest.json", &manifests[_i], NULL);
}

TEST(package_of_a_newer_major_version_is_undetermined)
{
    const char *pack = model_package();
    test_replace(pack, "manifest.json", NULL, "1.3", "2.0");
    ck_assert(test_validate(pack, NULL)->undetermined);
}

TEST(package_component_in_a_folder_of_its_own)
{
    const char *pack = test_directory();
    write_genai_pack(pack, "model/cpu");
    write_graph(pack, "model/npu/model.onnx", DECODER, NULL);
    test_write(pack, "manifest.json",
               "{\"schema_version\": \"1.0\", \"components\": {\"model\": \"model\"}}");
    test_write(pack, "model/component.json", "{\"variants\": {\"cpu\": {},\n\"npu\": {}}}");
    expect_only(test_validate(pack, NULL), "ortpackage-genai", 2, "`npu` has no");
    expect_clean(test_validate(pack, &documents_only));
}

TEST(shared_asset_digest)
{
    const char *pack = model_package();
    test_write(pack, "asset/sub/b.txt", "b\n");
    test_write(pack, "asset/sub.txt", "a\n");
    test_shell(pack, "mkdir shared_assets && mv asset shared_assets/sha256-$(cd asset && "
                     "sha256sum sub.txt sub/b.txt | sha256sum | cut -c-64)");
    expect_clean(test_validate(pack, &deep));
    test_shell(pack, "cd shared_assets/* && echo c > sub.txt");
    expect_clean(test_validate(pack, NULL));
    expect_only(test_validate(pack, &deep), "ortpackage-digest-mismatch", 0, NULL);
    test_shell(pack, "cd shared_assets/* && ln -s sub.txt alias.txt");
    expect_only(test_validate(pack, NULL), "ortpackage-not-portable", 0, "alias.txt");
}

#define SNAPSHOT "snapshots/9f1c0de"

/* The config goes by its Git id, and the other files by their SHA-256. */
static const char *cache_entry(void)
{
    const char *entry = test_path(test_directory(), "models--org--name");
    test_shell("/", pack_format(test_arena, "mkdir '%s'", entry));
    write_genai_pack(entry, SNAPSHOT);
    test_write(entry, "refs/main", "9f1c0de");
    test_shell(entry, "mkdir blobs && cd " SNAPSHOT " && for file in *; do case $file in "
                      "*.json) id=$( (printf 'blob %d\\0' $(wc -c <$file); cat $file) | sha1sum);; "
                      "*) id=$(sha256sum <$file);; esac; id=${id%% *}; "
                      "mv $file ../../blobs/$id && ln -s ../../blobs/$id $file; done");
    return entry;
}

TEST(cache_entry_and_snapshot_list_as_the_pack_does)
{
    const char *entry = cache_entry(), *snapshot = test_path(entry, SNAPSHOT);
    ck_assert_str_eq(listing(entry), "text text onnx complete\n");
    ck_assert_str_eq(listing(snapshot), "text text onnx complete\n");
    ck_assert_uint_eq(component_named(entry, "text")->bytes,
                      component_named(genai_pack(), "text")->bytes);
    expect_clean(test_validate(entry, &deep));
    expect_clean(test_validate(snapshot, &deep));
    test_shell(entry, "cp -a " SNAPSHOT " snapshots/abcdef0");
    ck_assert_str_eq(listing(entry), "9f1c0de text onnx complete variant\n"
                                     "abcdef0 text onnx complete variant\n");
}

TEST(second_hop_into_the_shared_store)
{
    const char *entry = cache_entry();
    test_shell(entry, "mkdir -p ../blobs/ab && for blob in blobs/*; do mv $blob ../blobs/ab && "
                      "ln -s ../../blobs/ab/${blob#*/} $blob; done");
    ck_assert_str_eq(listing(entry), "text text onnx complete\n");
    ck_assert_uint_eq(pack_sink_count(test_validate(test_path(entry, SNAPSHOT), &deep), PACK_ERROR),
                      0);
}

static const struct {
    const char *command, *rule, *text;
} cache_faults[] = {
    {"echo part > blobs/0a1b.incomplete", "hub-download-unfinished", "0a1b"},
    {"echo 1234567 > refs/main", "hub-snapshot-missing", "1234567"},
    {"rm $(realpath " SNAPSHOT "/model.onnx.data)", "file-dangling-link", "model.onnx.data"},
    {"ln -s ../../blobs/00 " SNAPSHOT "/README.md", "file-dangling-link", "README.md"},
    {"printf x | dd of=" SNAPSHOT "/model.onnx.data conv=notrunc status=none",
     "hub-digest-mismatch", "model.onnx.data"},
    {"echo >> " SNAPSHOT "/genai_config.json", "hub-digest-mismatch", "genai_config.json"},
    {"cp -L " SNAPSHOT "/model.onnx .. && ln -sf ../../../model.onnx " SNAPSHOT, "file-outside",
     "model.onnx"},
};

TEST_EACH(cache_fault_gives_one_finding, PACK_COUNT_OF(cache_faults))
{
    const char *entry = cache_entry();
    test_shell(entry, cache_faults[_i].command);
    expect_only(test_validate(entry, &deep), cache_faults[_i].rule, 0, cache_faults[_i].text);
}
