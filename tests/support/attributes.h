/* The kinds of attribute that only tests give a node. Inline, since fuzz targets use them too. */
#ifndef PACK_TESTS_ATTRIBUTES_H
#define PACK_TESTS_ATTRIBUTES_H

#include "format/onnx/build.h"
#include "format/onnx/fields.h"
#include "format/onnx/wire.h"

static inline void test_onnx_ints(struct pack_arena *arena, struct pack_onnx_builder *builder,
                                  const char *name, const int64_t *values, size_t count)
{
    struct pack_buffer fields = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        pack_wire_put_int(&fields, ONNX_ATTRIBUTE_INTS, values[i]);
    pack_onnx_attribute(builder, name, PACK_ATTRIBUTE_INTS, &fields);
}

static inline void test_onnx_text(struct pack_arena *arena, struct pack_onnx_builder *builder,
                                  const char *name, const char *text)
{
    struct pack_buffer fields = {.arena = arena};
    pack_wire_put_text(&fields, ONNX_ATTRIBUTE_TEXT, text);
    pack_onnx_attribute(builder, name, PACK_ATTRIBUTE_STRING, &fields);
}

static inline void test_onnx_subgraph(struct pack_arena *arena, struct pack_onnx_builder *builder,
                                      const char *name, struct pack_onnx_builder *body)
{
    struct pack_buffer fields = {.arena = arena};
    struct pack_wire model = pack_wire_on_bytes(pack_onnx_finish(body));
    for (struct pack_wire_field field = {0}; pack_wire_next(&model, model.size, &field);) {
        if (field.tag == PACK_WIRE_MESSAGE(ONNX_MODEL_GRAPH))
            pack_wire_put_bytes(&fields, ONNX_ATTRIBUTE_GRAPH,
                                pack_wire_payload(&model, &field).data, field.value);
    }
    pack_onnx_attribute(builder, name, PACK_ATTRIBUTE_GRAPH, &fields);
}

#endif
