#include "run/media/program.h"

#include "media/limits.h"

enum pack_status pack_media_begin(struct pack_call *call, const char *kind, const char *known_ops,
                                  const struct pack_preprocessing *program,
                                  struct pack_slice *out_encoded)
{
    if (!program)
        return pack_fail(call->error, PACK_INVALID, "the pack has no `preprocessing.%s`", kind);
    PACK_EACH (transform, program->transforms) {
        const char *op = PACK_WORD_OR(transform, op, "");
        if (!pack_is_one_of(op, known_ops))
            return pack_fail(call->error, PACK_UNSUPPORTED,
                             "the %s transform `%s` is not implemented", kind, op);
    }
    const struct pack_tensor *encoded = pack_call_input(call, "encoded");
    if (!encoded || encoded->dtype != PACK_UINT8)
        return pack_fail(call->error, PACK_INVALID, "input `encoded` must be a file as uint8");
    *out_encoded = (struct pack_slice){encoded->data, encoded->count};
    return PACK_OK;
}

const struct pack_media_step *pack_media_transform(const struct pack_preprocessing *program,
                                                   const char *ops)
{
    PACK_EACH (transform, program->transforms) {
        if (pack_is_one_of(transform->op, ops))
            return transform;
    }
    return NULL;
}

enum pack_status pack_media_output(struct pack_call *call, const struct pack_media_result *output,
                                   int rank, const int64_t *dims, struct pack_tensor **out_tensor)
{
    const char *name = output->name;
    enum pack_dtype dtype = output->dtype;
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
