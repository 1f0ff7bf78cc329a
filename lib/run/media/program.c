#include "run/media/program.h"

#include "media/limits.h"

const char *pack_media_text(const struct pack_node *node, const char *key, const char *fallback)
{
    const char *text = pack_node_text(pack_node_get(node, key));
    return text ? text : fallback;
}

enum pack_status pack_media_begin(struct pack_call *call, const char *kind, const char *known_ops,
                                  const struct pack_node **out_program,
                                  struct pack_slice *out_encoded)
{
    const struct pack_node *program = pack_node_get(call->program->preprocessing, kind);
    if (!program)
        return pack_fail(call->error, PACK_INVALID, "the pack has no `preprocessing.%s`", kind);
    const struct pack_node *transforms = pack_node_get(program, "transforms");
    for (size_t i = 0; i < pack_node_list_size(transforms); i++) {
        const char *op = pack_media_text(transforms->items[i], "op", "");
        if (!pack_is_one_of(op, known_ops))
            return pack_fail(call->error, PACK_UNSUPPORTED,
                             "the %s transform `%s` is not implemented", kind, op);
    }
    const struct pack_tensor *encoded = pack_call_input(call, "encoded");
    if (!encoded || encoded->dtype != PACK_UINT8)
        return pack_fail(call->error, PACK_INVALID, "input `encoded` must be a file as uint8");
    *out_program = program;
    *out_encoded = (struct pack_slice){encoded->data, encoded->count};
    return PACK_OK;
}

const struct pack_node *pack_media_find(const struct pack_node *program, const char *list,
                                        const char *key, const char *words)
{
    const struct pack_node *items = pack_node_get(program, list);
    for (size_t i = 0; i < pack_node_list_size(items); i++) {
        if (pack_is_one_of(pack_media_text(items->items[i], key, NULL), words))
            return items->items[i];
    }
    return NULL;
}

enum pack_status pack_media_output(struct pack_call *call, const struct pack_node *output, int rank,
                                   const int64_t *dims, struct pack_tensor **out_tensor)
{
    const char *name = pack_media_text(output, "name", "");
    enum pack_dtype dtype = pack_dtype_from_name(pack_media_text(output, "dtype", NULL));
    size_t count;
    if (!pack_tensor_supports(dtype))
        return pack_fail(call->error, PACK_UNSUPPORTED, "`%s` cannot be made as %s", name,
                         pack_dtype_name(dtype));
    if (!pack_shape_count(rank, dims, &count) || count > PACK_MAX_MEDIA_ELEMENTS)
        return pack_fail(call->error, PACK_INVALID, "`%s` would exceed the limit of %d elements",
                         name, PACK_MAX_MEDIA_ELEMENTS);
    PACK_EACH (binding, call->invoke->outputs) {
        if (pack_streq(binding->ref.name.text, name)) {
            *out_tensor = pack_tensor_create(call->arena, dtype, rank, dims);
            pack_call_output(call, binding->port.text, *out_tensor);
            return PACK_OK;
        }
    }
    return pack_fail(call->error, PACK_INVALID, "no output port defines `%s`", name);
}
