#include "unit/media/call.h"

#include "lower/workflow/lowering.h"

enum {
    MOST_PORTS = 8
};

const struct pack_node *parse_yaml(const char *text)
{
    const struct pack_node *root = pack_yaml_parse(test_arena, "test", pack_text_of(text)).root;
    ck_assert_ptr_nonnull(root);
    return root;
}

struct pack_call *begin_call(const char *settings, const char *outputs)
{
    struct pack_program *program = PACK_NEW(test_arena, struct pack_program);
    struct pack_invoke *invoke = PACK_NEW(test_arena, struct pack_invoke);
    invoke->component = PACK_NEW(test_arena, struct pack_stage);
    const struct pack_node *root = parse_yaml(settings);
    struct pack_lowering lowering = {.arena = test_arena};
    program->image = pack_lower_preprocessing(&lowering, pack_node_get(root, "image"));
    program->audio = pack_lower_preprocessing(&lowering, pack_node_get(root, "audio"));
    invoke->component->parameters = pack_lower_pairs(&lowering, root);
    for (char *rest = pack_strdup(test_arena, outputs); rest;) {
        struct pack_binding *binding = PACK_PUSH(test_arena, invoke->outputs);
        binding->port.text = binding->ref.name.text = strsep(&rest, " ");
    }
    struct pack_call *call = PACK_NEW(test_arena, struct pack_call);
    *call = (struct pack_call){
        .arena = test_arena,
        .scratch = test_arena,
        .program = program,
        .invoke = invoke,
        .inputs = PACK_NEW_ARRAY(test_arena, struct pack_tensor *, MOST_PORTS),
        .outputs = PACK_NEW_ARRAY(test_arena, struct pack_tensor *, MOST_PORTS),
        .error = &test_error,
    };
    return call;
}

void give(struct pack_call *call, const char *port, struct pack_tensor *tensor)
{
    struct pack_invoke *invoke = (struct pack_invoke *)call->invoke;
    call->inputs[invoke->inputs.count] = tensor;
    PACK_PUSH(test_arena, invoke->inputs)->port.text = port;
}

struct pack_tensor *tensor_of(const char *type, const double *values)
{
    struct pack_type parsed = pack_type_parse(test_arena, type);
    int64_t dims[PACK_MAX_RANK];
    for (int axis = 0; axis < parsed.rank; axis++)
        dims[axis] = parsed.dims[axis].size;
    struct pack_tensor *tensor = pack_tensor_create(test_arena, parsed.dtype, parsed.rank, dims);
    for (size_t i = 0; values && i < tensor->count; i++)
        pack_tensor_set_real(tensor, i, values[i]);
    return tensor;
}

struct pack_tensor *tensor_of_file(struct pack_slice file)
{
    struct pack_tensor *tensor =
        tensor_of(pack_format(test_arena, "uint8[%zu]", file.length), NULL);
    memcpy(tensor->data, file.data, file.length);
    return tensor;
}

const char *show(const struct pack_tensor *tensor)
{
    ck_assert_ptr_nonnull(tensor);
    struct pack_buffer text = {.arena = test_arena};
    pack_buffer_puts(&text, pack_tensor_describe(test_arena, tensor));
    for (size_t i = 0; i < tensor->count && i < 64; i++)
        pack_buffer_printf(&text, " %g", pack_tensor_real(tensor, i));
    return text.data;
}
