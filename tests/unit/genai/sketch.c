/* Writes sketches out, and checks what one defect in them gives. */
#include "sketch.h"

#include "format/onnx/build.h"
#include "runtime/target.h"

static struct pack_slice build_graph(const char *signature)
{
    struct pack_onnx_builder *builder = pack_onnx_begin(test_arena);
    char *rest = pack_strdup(test_arena, signature);
    const char *first = NULL;
    bool is_output = false;
    for (char *type; (type = strsep(&rest, " "));) {
        if (!strchr(type, ':')) {
            is_output |= pack_streq(type, "->");
            continue;
        }
        const char *name = strsep(&type, ":"), *source = strchr(type, '+');
        type[strcspn(type, "+")] = '\0';
        first = first ? first : name;
        (is_output ? pack_onnx_output : pack_onnx_input)(builder, name, type);
        if (!is_output && !pack_starts_with(name, "unread"))
            pack_onnx_node(builder, pack_format(test_arena, "%s/reader", name), "Identity", name,
                           pack_format(test_arena, "%s/read", name));
        if (!is_output)
            continue;
        /* Squeezing the result of NonZero gives a value of which no size is known. */
        const char *found = pack_format(test_arena, "%s/found", name);
        const char *hidden = pack_format(test_arena, "%s/source", name);
        const char *typed = source ? pack_format(test_arena, "%s/new", name) : name;
        pack_onnx_node(builder, found, "NonZero", first, found);
        pack_onnx_node(builder, hidden, "Squeeze", found, hidden);
        pack_onnx_node(builder, typed, "Cast", hidden, typed);
        pack_onnx_int(builder, "to", pack_type_parse(test_arena, type).dtype);
        if (source) { /* "type+input" extends that input */
            pack_onnx_node(builder, name, "Concat",
                           pack_format(test_arena, "%s,%s", source + 1, typed), name);
            pack_onnx_int(builder, "axis", 2);
        }
    }
    return pack_onnx_finish(builder);
}

static char *edit(const char *text, const struct defect *defect)
{
    const char *place = strstr(text, defect->old);
    ck_assert_msg(place != NULL, "`%s` is not in the sketch", defect->old);
    return pack_format(test_arena, "%.*s%s%s", (int)(place - text), text, defect->replacement,
                       place + strlen(defect->old));
}

const char *sketch_write(const struct sketch *sketch, const struct defect *defect)
{
    const char *directory = test_directory();
    for (size_t i = 0; i < PACK_COUNT_OF(sketch->files) && sketch->files[i].name; i++) {
        const char *name = sketch->files[i].name, *text = sketch->files[i].text;
        if (defect && (defect->file ? pack_streq(defect->file, name) : i == 0)) {
            if (!defect->replacement)
                continue;
            text = edit(text, defect);
        }
        if (pack_ends_with(name, ".onnx"))
            test_write_bytes(directory, name, build_graph(text));
        else
            test_write(directory, name, test_requote(text));
    }
    return directory;
}

void expect_defect(const struct defect *defect)
{
    struct pack_target target = {0};
    struct pack_validate_options options = {.target = defect->target ? &target : NULL};
    if (defect->target)
        assert_ok(pack_target_add(test_arena, &target, defect->target, &test_error));
    expect_clean(test_validate(sketch_write(defect->sketch, NULL), NULL));

    const char *directory = sketch_write(defect->sketch, defect);
    const struct pack_sink *sink = test_validate(directory, &options);
    if (!defect->rule) {
        expect_clean(sink);
        return;
    }
    uint32_t line = 0;
    if (defect->at)
        line =
            test_line_of(directory, defect->sketch->files[0].name, NULL, test_requote(defect->at));
    const struct pack_diag *diag = expect_only(sink, defect->rule, line, defect->text);
    const enum pack_severity severities[] = {diag->rule->severity, PACK_WARNING, PACK_ERROR};
    ck_assert_int_eq(diag->severity, severities[defect->severity]);
}
