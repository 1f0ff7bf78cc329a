#include "runtime/target.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/number.h"
#include "doc/document.h"
#include "doc/schema.h"

#define PACK_MAX_TARGET_BYTES PACK_MIB /* bytes of a target file */

static const char own_target[] = "pack-run", target_format[] = "pack.target/";

int pack_release_compare(const char *left, const char *right)
{
    for (int part = 0; part < 3; part++) {
        char *left_end, *right_end;
        unsigned long ours = strtoul(left, &left_end, 10), theirs = strtoul(right, &right_end, 10);
        if (ours != theirs)
            return ours < theirs ? -1 : 1;
        left = left_end + (*left_end == '.');
        right = right_end + (*right_end == '.');
    }
    return 0;
}

static bool is_release(const char *text)
{
    for (int part = 1; part <= 3; part++) {
        size_t digits = strspn(text, PACK_DIGITS);
        if (!digits || text[digits] != '.')
            return digits && !text[digits] && part > 1;
        text += digits + 1;
    }
    return false;
}

static const struct pack_node *ort_releases(struct pack_arena *arena)
{
    return pack_node_get(
        pack_json_parse(arena, "runtimes.json", pack_embedded("runtimes.json")).root,
        "onnxruntime");
}

static const char *release_of(const struct pack_node *row)
{
    return pack_node_text(pack_node_get(row, "release"));
}

const char *pack_lowest_ort_release(struct pack_arena *arena, int64_t ir_version, int64_t opset)
{
    const struct pack_node *rows = ort_releases(arena), *row;
    for (size_t i = 0; (row = pack_node_at(rows, i)); i++) {
        if (ir_version <= pack_node_int(pack_node_get(row, "max_ir_version"), 0) &&
            opset <= pack_node_int(pack_node_get(row, "max_opset"), 0))
            return release_of(row);
    }
    return NULL;
}

static enum pack_status set_ort(struct pack_arena *arena, struct pack_target *target,
                                const char *release, struct pack_error *error)
{
    const struct pack_node *rows = ort_releases(arena), *row = NULL;
    for (size_t i = 0; i < rows->count; i++) {
        if (pack_release_compare(release_of(rows->items[i]), release) <= 0)
            row = rows->items[i];
    }
    if (!row)
        return pack_fail(error, PACK_FAILED,
                         "the limits of ONNX Runtime %s are not known; the oldest known is %s",
                         release, release_of(rows->items[0]));
    target->ort_version = release;
    target->max_ir_version = pack_node_int(pack_node_get(row, "max_ir_version"), 0);
    target->max_opset = pack_node_int(pack_node_get(row, "max_opset"), 0);
    target->limits_are_floors = pack_node_bool(pack_node_get(row, "at_least"), false);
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

static void set_limit(struct pack_target *target, int64_t *field, const struct pack_node *limit)
{
    if (!limit)
        return;
    *field = (int64_t)pack_node_real(limit, 0);
    target->limits_are_floors = false;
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
    if (pack_node_get(root, "ort"))
        PACK_TRY(set_ort(arena, target, pack_node_get(root, "ort")->text, error));
    if (pack_node_get(root, "genai"))
        target->genai_version = pack_node_get(root, "genai")->text;
    set_limit(target, &target->max_ir_version, pack_node_get(root, "max_ir_version"));
    set_limit(target, &target->max_opset, pack_node_get(root, "max_opset"));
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
                         "target `%s`: %s; a target is `ort=VERSION`, `genai=VERSION`, `%s` or a "
                         "JSON file",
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
    if (pack_streq(text, own_target))
        return add_document(arena, target, text, pack_embedded("targets/pack-run.json"), error);
    bool is_ort = pack_starts_with(text, "ort=");
    if (!is_ort && !pack_starts_with(text, "genai="))
        return add_file(arena, target, text, error);
    const char *release = strchr(text, '=') + 1;
    release += *release == 'v';
    if (!is_release(release))
        return pack_fail(error, PACK_FAILED, "target `%s`: expected a release such as `%s`", text,
                         is_ort ? "ort=1.20" : "genai=0.11");
    set_name(arena, target, text);
    if (is_ort)
        return set_ort(arena, target, release, error);
    target->genai_version = release;
    return PACK_OK;
}
