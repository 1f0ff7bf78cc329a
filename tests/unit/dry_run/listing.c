#include "listing.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/shape.h"
#include "format/onnx/build.h"
#include "runtime/target.h"

static void add_stored(struct pack_onnx_builder *builder, const char *name, char *rest)
{
    char *elements = strchr(rest, ']') + 1;
    const char *spelt = pack_strndup(test_arena, rest, (size_t)(elements - rest));
    struct pack_type type = pack_type_parse(test_arena, spelt);
    uint64_t count;
    ck_assert(pack_type_elements(&type, &count));
    size_t width = pack_dtype_bits(type.dtype) / 8;
    char *data = pack_alloc(test_arena, count + 1, width);
    for (size_t i = 0; i < count && *elements; i++) {
        int64_t element = strtoll(elements, &elements, 10);
        memcpy(data + i * width, &element, width);
    }
    pack_onnx_initializer(builder, name, spelt, data, count * width);
}

static void add_attribute(struct pack_onnx_builder *builder, char *value)
{
    const char *name = strsep(&value, "=");
    int64_t numbers[8];
    size_t count = 0;
    if (pack_parse_int(value, numbers)) {
        pack_onnx_int(builder, name, numbers[0]);
    } else if (strchr(value, ',')) {
        for (const char *item; (item = strsep(&value, ",")) && *item;)
            numbers[count++] = strtoll(item, NULL, 10);
        pack_onnx_ints(builder, name, numbers, count);
    } else {
        pack_onnx_text(builder, name, value);
    }
}

static void add_line(struct pack_onnx_builder *builder, char *rest)
{
    const char *head = strsep(&rest, " "), *second = strsep(&rest, " ");
    if (pack_is_one_of(head, "input output")) {
        (*head == 'i' ? pack_onnx_input : pack_onnx_output)(builder, second, rest);
    } else if (pack_streq(head, "stored")) {
        add_stored(builder, second, rest);
    } else {
        const char *outputs = strsep(&rest, " ");
        pack_onnx_node(builder, pack_strndup(test_arena, outputs, strcspn(outputs, ",")),
                       *head == ':' ? pack_format(test_arena, "com.microsoft%s", head) : head,
                       second, outputs);
        for (char *attribute; (attribute = strsep(&rest, " "));)
            add_attribute(builder, attribute);
    }
}

static struct pack_slice build_graph(const char *listing)
{
    struct pack_onnx_builder *builder = pack_onnx_begin(test_arena);
    pack_onnx_opset(builder, "com.microsoft", 1);
    char *rest = pack_strdup(test_arena, listing);
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (*line)
            add_line(builder, line);
    }
    return pack_onnx_finish(builder);
}

/* Sets `*old` to NULL once it has been found. */
static const char *replace(const char *text, const char **old, const char *replacement)
{
    const char *place = *old ? strstr(text, *old) : NULL;
    if (!place)
        return text;
    const char *rest = place + strlen(*old);
    *old = NULL;
    return pack_format(test_arena, "%.*s%s%s", (int)(place - text), text, replacement, rest);
}

const char *listing_write(const struct listed_pack *pack, const struct edit *edit)
{
    struct edit left = edit ? *edit : (struct edit){0};
    const char *directory = test_directory();
    for (size_t i = 0; i < PACK_COUNT_OF(pack->files) && pack->files[i].name; i++) {
        const char *name = pack->files[i].name;
        const char *text = replace(pack->files[i].text, &left.old, left.replacement);
        text = replace(text, &left.other_old, left.other_replacement);
        if (pack_ends_with(name, ".onnx"))
            test_write_bytes(directory, name, build_graph(text));
        else
            test_write(directory, name, test_requote(text));
    }
    ck_assert_msg(!left.old && !left.other_old, "`%s` is not in the pack",
                  left.old ? left.old : left.other_old);
    return directory;
}

/* The packs have no tokenizer, which is of no concern here. */
static const struct pack_sink *validate(const char *directory)
{
    static const struct pack_target cpu = {.provider = PACK_PROVIDER_CPU};
    struct pack_sink *sink = PACK_NEW(test_arena, struct pack_sink);
    const struct pack_sink *all =
        test_validate(directory, &(struct pack_validate_options){.target = &cpu});
    PACK_EACH (diag, all->diags) {
        if (!pack_starts_with((*diag)->rule->id, "tokenizer-"))
            PACK_APPEND(test_arena, sink->diags, *diag);
    }
    sink->arena = test_arena;
    return sink;
}

void expect_edit(const struct edit *edit)
{
    expect_clean(validate(listing_write(edit->pack, NULL)));
    const char *directory = listing_write(edit->pack, edit);
    const char *first = edit->pack->files[0].name;
    if (edit->rule)
        expect_only(validate(directory), edit->rule,
                    edit->at ? test_line_of(directory, first, NULL, test_requote(edit->at)) : 0,
                    edit->text);
    else
        expect_clean(validate(directory));
}
