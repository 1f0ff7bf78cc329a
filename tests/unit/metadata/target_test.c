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

TEST(targets_add_up)
{
    assert_ok(pack_target_add(test_arena, &target, "ort=1.20.1", &test_error));
    assert_ok(pack_target_add(test_arena, &target, "genai=v0.11", &test_error));
    assert_ok(pack_target_add(test_arena, &target, "provider=CUDA", &test_error));
    assert_ok(pack_target_add(test_arena, &target, "onnx-genai=0.1.0.dev6", &test_error));
    ck_assert_int_eq(pack_target_ort(&target), PACK_RELEASE(1, 20, 1));
    ck_assert_int_eq(pack_target_genai(&target), PACK_RELEASE(0, 11, 0));
    ck_assert_int_eq(target.provider, PACK_PROVIDER_CUDA);
    ck_assert_str_eq(target.onnx_genai, "0.1.0.dev6");
    ck_assert(!pack_target_is_past_ort(&target) && !pack_target_is_past_genai(&target));
    assert_ok(pack_target_add(test_arena, &target, "ort=9.0", &test_error));
    ck_assert(pack_target_is_past_ort(&target) && !pack_target_is_past_ort(NULL));
}

TEST(bad_targets_are_the_callers_fault)
{
    static const char *const texts[] = {"ort=",    "ort=1",         "ort=1.x",
                                        "ort=1.2", "genai=0.1.2.3", "absent.json",
                                        ".",       "provider=tpu",  "onnx-genai=new"};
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
