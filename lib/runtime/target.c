#include "runtime/target.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/number.h"
#include "doc/document.h"
#include "doc/schema.h"
#include "runtime/genai.h"

#define PACK_MAX_TARGET_BYTES PACK_MIB /* bytes of a target file */

static const char own_target[] = "pack-run", target_format[] = "pack.target/";

int32_t pack_target_ort(const struct pack_target *target)
{
    return target && target->ort ? target->ort : pack_ort_newest();
}

int32_t pack_target_genai(const struct pack_target *target)
{
    return target && target->genai ? target->genai : pack_genai_newest();
}

/* Releases within a series add nothing. */
bool pack_target_is_past_ort(const struct pack_target *target)
{
    return pack_release_series(pack_target_ort(target)) > pack_ort_newest();
}

bool pack_target_is_past_genai(const struct pack_target *target)
{
    return pack_release_series(pack_target_genai(target)) > pack_genai_newest();
}

/* Each of these returns whether the value has the form that its key takes. */

static bool set_ort(struct pack_target *target, const char *value)
{
    target->ort = pack_release_parse(value + (*value == 'v'));
    return target->ort;
}

static bool set_genai(struct pack_target *target, const char *value)
{
    target->genai = pack_release_parse(value + (*value == 'v'));
    return target->genai;
}

/* A Python package's version: a release, and perhaps a suffix such as `.dev6` or `rc1`. */
static bool set_onnx_genai(struct pack_target *target, const char *value)
{
    value += *value == 'v';
    size_t major = strspn(value, PACK_DIGITS);
    target->onnx_genai = value;
    return major && value[major] == '.' && strspn(value + major + 1, PACK_DIGITS) &&
           !value[strspn(value, PACK_DIGITS ".abcdeoprstv")];
}

static bool set_provider(struct pack_target *target, const char *value)
{
    target->provider = pack_provider_from_name(value);
    return target->provider != PACK_PROVIDER_OTHER;
}

static const struct setting {
    const char *key, *member; /* as an argument, and in a file */
    const char *expected;
    bool (*set)(struct pack_target *target, const char *value);
} settings[] = {
    {"ort=", "ort", "a release such as `ort=1.20`", set_ort},
    {"genai=", "genai", "a release such as `genai=0.11`", set_genai},
    {"onnx-genai=", "onnx_genai", "a version such as `onnx-genai=0.1.0.dev6`", set_onnx_genai},
    {"provider=", "provider", "`provider=cpu` or `provider=cuda`", set_provider},
};

static enum pack_status apply(struct pack_arena *arena, struct pack_target *target,
                              const struct setting *setting, const char *value,
                              struct pack_error *error)
{
    if (!setting->set(target, value))
        return pack_fail(error, PACK_FAILED, "target `%s%s`: expected %s", setting->key, value,
                         setting->expected);
    if (target->ort && target->ort < pack_ort_oldest())
        return pack_fail(error, PACK_FAILED,
                         "the limits of ONNX Runtime %s are not known; the oldest known is %s",
                         value, pack_release_format(arena, pack_ort_oldest()));
    return PACK_OK;
}

static void set_name(struct pack_arena *arena, struct pack_target *target, const char *name)
{
    target->name = target->name ? pack_format(arena, "%s, %s", target->name, name) : name;
}

static void set_list(struct pack_arena *arena, const struct pack_strings **field,
                     const struct pack_node *list)
{
    if (!list)
        return;
    struct pack_strings *names = PACK_NEW(arena, struct pack_strings);
    for (size_t i = 0; i < list->count; i++)
        PACK_APPEND(arena, *names, list->items[i]->text);
    *field = names;
}

static void set_limit(int64_t *field, const struct pack_node *limit)
{
    if (limit)
        *field = (int64_t)pack_node_real(limit, 0);
}

static enum pack_status add_document(struct pack_arena *arena, struct pack_target *target,
                                     const char *path, struct pack_slice text,
                                     struct pack_error *error)
{
    struct pack_document document = pack_json_parse(arena, path, text);
    const struct pack_node *root = document.root;
    if (pack_problem_status(&document.problem, error) != PACK_OK)
        return PACK_FAILED;
    const char *format = pack_node_text(pack_node_get(root, "schema"));
    uint64_t version;
    if (pack_starts_with(format, target_format) &&
        pack_parse_uint(format + strlen(target_format), &version) && version > 1)
        return pack_fail(error, PACK_FAILED, "%s: `%s` is newer than this release reads", path,
                         format);
    PACK_TRY(pack_schema_require(arena, "target.schema.json", document.root, error));
    const char *name = pack_node_text(pack_node_get(root, "name"));
    set_name(arena, target, name ? name : path);
    for (size_t i = 0; i < PACK_COUNT_OF(settings); i++) {
        const char *value = pack_node_text(pack_node_get(root, settings[i].member));
        if (value)
            PACK_TRY(apply(arena, target, &settings[i], value, error));
    }
    set_limit(&target->max_ir_version, pack_node_get(root, "max_ir_version"));
    set_limit(&target->max_opset, pack_node_get(root, "max_opset"));
    set_list(arena, &target->domains, pack_node_get(root, "domains"));
    set_list(arena, &target->capabilities, pack_node_get(root, "capabilities"));
    set_list(arena, &target->builtins, pack_node_get(root, "builtins"));
    return PACK_OK;
}

/* The user's own file, which may be a pipe, so it does not go through a store. */
static enum pack_status add_file(struct pack_arena *arena, struct pack_target *target,
                                 const char *path, struct pack_error *error)
{
    char *bytes = pack_block_resize(arena, NULL, PACK_MAX_TARGET_BYTES + 1);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return pack_fail(error, PACK_FAILED,
                         "target `%s`: %s; a target is `ort=VERSION`, `genai=VERSION`, "
                         "`onnx-genai=VERSION`, `provider=NAME`, `%s` or a JSON file",
                         path, strerror(errno), own_target);
    size_t length = fread(bytes, 1, PACK_MAX_TARGET_BYTES + 1, file);
    int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure)
        return pack_fail(error, PACK_FAILED, "target `%s`: %s", path, strerror(failure));
    if (length > PACK_MAX_TARGET_BYTES)
        return pack_fail(error, PACK_FAILED, "target `%s` is beyond the limit of %s", path,
                         pack_format_size(arena, PACK_MAX_TARGET_BYTES));
    return add_document(arena, target, path, (struct pack_slice){bytes, length}, error);
}

enum pack_status pack_target_add(struct pack_arena *arena, struct pack_target *target,
                                 const char *text, struct pack_error *error)
{
    if (pack_streq(text, own_target)) {
        target->is_own_runner = true;
        return add_document(arena, target, text, pack_embedded("targets/pack-run.json"), error);
    }
    for (size_t i = 0; i < PACK_COUNT_OF(settings); i++) {
        if (!pack_starts_with(text, settings[i].key))
            continue;
        set_name(arena, target, text);
        return apply(arena, target, &settings[i], text + strlen(settings[i].key), error);
    }
    return add_file(arena, target, text, error);
}
