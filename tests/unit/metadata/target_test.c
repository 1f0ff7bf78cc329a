/* Reading targets, and holding capabilities and built-ins against them. */
#include "runtime/target.h"

#include "samples.h"

static struct pack_target target;

static enum pack_status add_file(const char *text)
{
    const char *directory = test_directory();
    test_write(directory, "target.json", text);
    return pack_target_add(test_arena, &target, test_path(directory, "target.json"), &test_error);
}

static const struct pack_sink *validate_for_target(const char *pack)
{
    return test_validate(pack,
                         &(struct pack_validate_options){.metadata_only = true, .target = &target});
}

TEST(releases_imply_limits)
{
    assert_ok(pack_target_add(test_arena, &target, "ort=1.20.1", &test_error));
    assert_ok(pack_target_add(test_arena, &target, "genai=0.11", &test_error));
    ck_assert(target.max_ir_version == 10 && target.max_opset == 21 && !target.limits_are_floors);
    ck_assert_str_eq(target.genai_version, "0.11");
    assert_ok(pack_target_add(test_arena, &target, "ort=1.40", &test_error));
    ck_assert(target.max_opset == 26 && target.limits_are_floors);
    ck_assert_int_lt(pack_release_compare("0.9", "0.11"), 0);
    ck_assert_int_eq(pack_release_compare("0.11", "0.11.0"), 0);
    ck_assert_str_eq(pack_lowest_ort_release(test_arena, 10, 22), "1.21");
    ck_assert_ptr_null(pack_lowest_ort_release(test_arena, 14, 1));
}

TEST(bad_targets_are_the_callers_fault)
{
    static const char *const texts[] = {"ort=",          "ort=1",       "ort=1.x", "ort=1.2",
                                        "genai=0.1.2.3", "absent.json", "."};
    for (size_t i = 0; i < PACK_COUNT_OF(texts); i++)
        ck_assert_int_eq(pack_target_add(test_arena, &target, texts[i], &test_error), PACK_FAILED);
    ck_assert_int_eq(add_file("{\"capabilites\": []}"), PACK_FAILED);
    assert_contains(test_error.message, "did you mean `capabilities`?");
    ck_assert_int_eq(add_file("{\"schema\": \"pack.target/2\"}"), PACK_FAILED);
    assert_contains(test_error.message, "newer");
    ck_assert_int_eq(add_file("{"), PACK_FAILED);
}

TEST(our_own_runtime_takes_the_samples)
{
    assert_ok(pack_target_add(test_arena, &target, "schemas/targets/pack-run.json", &test_error));
    assert_ok(pack_target_add(test_arena, &target, "pack-run", &test_error));
    expect_clean(validate_for_target(SAMPLES "/ranked.yaml"));
    expect_clean(test_validate(EXAMPLE_PACK, &(struct pack_validate_options){.target = &target}));
}

TEST(a_missing_builtin)
{
    assert_ok(add_file("{\"name\": \"tiny\", \"builtins\": [\"onnx-genai.telemetry\"]}"));
    expect_only(validate_for_target(SAMPLES "/ranked.yaml"), "component-builtin-not-offered",
                test_line_of(SAMPLES, "ranked.yaml", NULL, "abi: onnx-genai.image"),
                "target `tiny`");
}

TEST(needs_are_derived_where_nothing_lists_them)
{
    assert_ok(add_file("{\"capabilities\": [\"workflow_ssa\"]}"));
    expect_only(validate_for_target(SAMPLES "/current.yaml"), "capability-not-offered",
                test_line_of(SAMPLES, "current.yaml", NULL, "kind: emit"), "`typed_emit`");
}
