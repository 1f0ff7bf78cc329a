#include "fixtures.h"

#include <inttypes.h>

#include "format/onnx/build.h"
#include "format/onnx/wire.h"

static void add_external_data(struct pack_onnx_builder *graph, const char *pack, const char *name,
                              const char *data)
{
    const char *slash = strrchr(name, '/');
    int folder = slash ? (int)(slash + 1 - name) : 0;
    char *rest;
    for (char *file = strtok_r(pack_strdup(test_arena, data), " ", &rest); file;
         file = strtok_r(NULL, " ", &rest)) {
        pack_onnx_external(graph, file, "float32[4]", file, 0, 16);
        test_resize(pack, pack_format(test_arena, "%.*s%s", folder, name, file), 16);
    }
}

static void add_decoder(struct pack_onnx_builder *graph)
{
    pack_onnx_input(graph, "input_ids", "int64[batch, length]");
    pack_onnx_input(graph, "past_key_values.0.key", "float32[batch, 2, past, 4]");
    pack_onnx_input(graph, "past_key_values.0.value", "float32[batch, 2, past, 4]");
    pack_onnx_output(graph, "logits", "float32[batch, length, 32]");
    pack_onnx_output(graph, "present.0.key", "float32[batch, 2, total, 4]");
    pack_onnx_output(graph, "present.0.value", "float32[batch, 2, total, 4]");
    static const float table[32][32] = {{1}};
    pack_onnx_initializer(graph, "table", "float32[32, 32]", table, sizeof table);
    pack_onnx_node(graph, "head", "Gather", "table,input_ids", "logits");
    static const int64_t heads[] = {0, 2, -1, 4};
    pack_onnx_initializer(graph, "rows", "float32[32, 8]", table, sizeof table / 4);
    pack_onnx_initializer(graph, "heads", "int64[4]", heads, sizeof heads);
    pack_onnx_node(graph, "embed", "Gather", "rows,input_ids", "embedded");
    pack_onnx_node(graph, "split", "Reshape", "embedded,heads", "new");
    pack_onnx_node(graph, "keys", "Concat", "past_key_values.0.key,new", "present.0.key");
    pack_onnx_int(graph, "axis", 2);
    pack_onnx_node(graph, "values", "Concat", "past_key_values.0.value,new", "present.0.value");
    pack_onnx_int(graph, "axis", 2);
}

void write_graph(const char *pack, const char *name, enum graph_kind kind, const char *data)
{
    static const struct {
        const char *input, *output, *op;
    } shapes[] = {
        [EMBEDDER] = {"input_ids", "inputs_embeds", "Relu"},
        [VISION] = {"pixel_values", "image_features", "Relu"},
        [NPU_VISION] = {"pixel_values", "image_features", "com.ryzenai:DynamicPad"},
        [DISPATCHER] = {"input_ids", "logits", "com.ryzenai:DynamicDispatch"},
        [PLAIN] = {"x", "y", "Relu"},
    };
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    if (kind == DECODER) {
        add_decoder(graph);
    } else {
        pack_onnx_input(graph, shapes[kind].input, "float32[n, 8]");
        pack_onnx_output(graph, shapes[kind].output, "float32[n, 8]");
        if (strchr(shapes[kind].op, ':'))
            pack_onnx_opset(graph, "com.ryzenai", 1);
        pack_onnx_node(graph, "only", shapes[kind].op, shapes[kind].input, shapes[kind].output);
    }
    if (data)
        add_external_data(graph, pack, name, data);
    test_write_bytes(pack, name, pack_onnx_finish(graph));
}

static void put_file(struct pack_buffer *state, uint32_t field, const char *name, uint64_t size)
{
    struct pack_buffer file = {.arena = test_arena};
    pack_wire_put_text(&file, 1, name);
    pack_wire_put_int(&file, 2, (int64_t)size);
    pack_wire_put_bytes(state, field, file.data, file.length);
}

void write_state(const char *pack, const char *stem, uint64_t size, uint64_t span_end)
{
    const char *slash = strrchr(stem, '/'), *name = slash ? slash + 1 : stem;
    struct pack_buffer state = {.arena = test_arena}, span = state, entry = state;
    pack_wire_put_int(&state, 1, 1);
    pack_wire_put_int(&state, 2, 4);
    pack_wire_put_int(&span, 1, 8);
    pack_wire_put_int(&span, 2, (int64_t)span_end - 8);
    pack_wire_put_text(&entry, 1, "matmul_0");
    pack_wire_put_bytes(&entry, 2, span.data, span.length);
    pack_wire_put_bytes(&state, 15, entry.data, entry.length);
    put_file(&state, 35, pack_format(test_arena, "%s.fconst", name), size);
    put_file(&state, 36, pack_format(test_arena, "%s.super", name), 0);
    put_file(&state, 41, pack_format(test_arena, "%s.ctrlpkt", name), 0);
    pack_wire_put_text(&state, 99, "a field of a later format");
    test_write_bytes(pack, pack_format(test_arena, "%s.state", stem),
                     (struct pack_slice){state.data, state.length});
}

void write_set(const char *pack, const char *stem, uint64_t size)
{
    write_state(pack, stem, size, size);
    test_resize(pack, pack_format(test_arena, "%s.fconst", stem), size);
    test_write(pack, pack_format(test_arena, "%s.super", stem), "");
    test_write(pack, pack_format(test_arena, "%s.ctrlpkt", stem), "");
}

void write_tensors(const char *pack, const char *name, const char *tensor, unsigned tile)
{
    const char *header = pack_format(
        test_arena, "{\"%s\":{\"dtype\":\"I8\",\"shape\":[2,%u],\"data_offsets\":[0,%u]}}", tensor,
        tile, 2 * tile);
    test_write_safetensors(pack, name, header, 2 * (size_t)tile);
}

void write_genai_pack(const char *pack, const char *folder)
{
    write_graph(pack, test_path(folder, "model.onnx"), DECODER, "model.onnx.data");
    test_write(
        pack, test_path(folder, "genai_config.json"),
        "{\"model\": {\"type\": \"llama\", \"vocab_size\": 32, \"context_length\": 64,\n"
        "  \"eos_token_id\": 1, \"pad_token_id\": 0,\n"
        "  \"decoder\": {\"filename\": \"model.onnx\", \"hidden_size\": 8, \"head_size\": 4,\n"
        "    \"num_attention_heads\": 2, \"num_key_value_heads\": 2,\n"
        "    \"num_hidden_layers\": 1}}}\n");
}

void write_pointer(const char *pack, const char *name, uint64_t size)
{
    test_write(pack, name,
               pack_format(test_arena,
                           "version https://git-lfs.github.com/spec/v1\noid sha256:" DIGEST
                           "\nsize %" PRIu64 "\n",
                           size));
}

static void release_list(void *list)
{
    pack_components_free(list);
}

static const struct pack_components *open_list(const char *pack)
{
    struct pack_components *list;
    enum pack_status status = pack_components_open(pack, PACK_COMPONENTS_ALL, &list);
    pack_arena_defer(test_arena, release_list, list);
    ck_assert_msg(status != PACK_FAILED, "%s", pack_components_error(list));
    return list;
}

const char *listing(const char *pack)
{
    const struct pack_components *list = open_list(pack);
    struct pack_buffer text = {.arena = test_arena};
    for (size_t i = 0; i < pack_components_count(list); i++) {
        const struct pack_component *component = pack_components_at(list, i);
        pack_buffer_printf(&text, "%s %s %s %s%s\n", component->name, component->role,
                           component->form, component->status,
                           component->variant_group ? " variant" : "");
    }
    return pack_buffer_text(&text);
}

const struct pack_component *component_named(const char *pack, const char *name)
{
    const struct pack_components *list = open_list(pack);
    const struct pack_component *component;
    for (size_t i = 0; (component = pack_components_at(list, i)); i++) {
        if (pack_streq(component->name, name))
            break;
    }
    ck_assert_msg(component != NULL, "no component `%s` in:\n%s", name, listing(pack));
    return component;
}

const char *words(const char *const *texts)
{
    struct pack_buffer text = {.arena = test_arena};
    for (size_t i = 0; texts[i]; i++)
        pack_buffer_printf(&text, "%s%s", i ? " " : "", texts[i]);
    return pack_buffer_text(&text);
}
