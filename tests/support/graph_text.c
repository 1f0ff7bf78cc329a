#include "support/graph_text.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/type.h"
#include "format/onnx/build.h"
#include "support/attributes.h"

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
        if (type.dtype == PACK_FLOAT32)
            memcpy(data + i * width, &(float){strtof(elements, &elements)}, width);
        else
            memcpy(data + i * width, &(int64_t){strtoll(elements, &elements, 10)}, width);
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
    } else if (strspn(value, PACK_DIGITS ",-") == strlen(value)) {
        for (const char *item; (item = strsep(&value, ",")) && *item;)
            numbers[count++] = strtoll(item, NULL, 10);
        test_onnx_ints(test_arena, builder, name, numbers, count);
    } else {
        test_onnx_text(test_arena, builder, name, value);
    }
}

static void add_node(struct pack_onnx_builder *builder, const char *op, const char *inputs,
                     char *rest)
{
    const char *outputs = strsep(&rest, " ");
    pack_onnx_node(builder, pack_strndup(test_arena, outputs, strcspn(outputs, ",")),
                   *op == ':' ? pack_format(test_arena, "com.microsoft%s", op) : op, inputs,
                   outputs);
    for (char *attribute; (attribute = strsep(&rest, " ")) && *attribute;)
        add_attribute(builder, attribute);
}

static struct pack_onnx_builder *read_graph(char **lines)
{
    struct pack_onnx_builder *builder = pack_onnx_begin(test_arena);
    pack_onnx_opset(builder, "com.microsoft", 1);
    for (char *rest; (rest = strsep(lines, "\n")) && !pack_streq(rest, "end");) {
        const char *head = strsep(&rest, " "), *second = strsep(&rest, " ");
        if (pack_is_one_of(head, "input output"))
            (*head == 'i' ? pack_onnx_input : pack_onnx_output)(builder, second, rest ? rest : "");
        else if (pack_streq(head, "value"))
            pack_onnx_declare(builder, ONNX_GRAPH_VALUE_INFO, second, rest);
        else if (pack_streq(head, "stored"))
            add_stored(builder, second, rest);
        else if (pack_streq(head, "opset"))
            pack_onnx_opset(builder, "", strtol(second, NULL, 10));
        else if (pack_streq(head, "graph"))
            test_onnx_subgraph(test_arena, builder, second, read_graph(lines));
        else if (*head)
            add_node(builder, head, second, rest);
    }
    return builder;
}

struct pack_slice test_graph_from_text(const char *listing)
{
    char *lines = pack_strdup(test_arena, listing);
    return pack_onnx_finish(read_graph(&lines));
}
