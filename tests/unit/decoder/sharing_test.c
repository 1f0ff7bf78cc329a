/* One buffer for past and present, on a one-layer GroupQueryAttention model. */
#include "toy.h"

enum {
    WIDTH = 32
};

static void add_random(struct pack_onnx_builder *graph, const char *name, uint64_t seed)
{
    float values[TOY_VOCABULARY * WIDTH];
    for (size_t i = 0; i < PACK_COUNT_OF(values); i++)
        values[i] = (float)(test_random(&seed) % 2001) / 1000 - 1;
    pack_onnx_initializer(graph, name, "float32[32, 32]", values, sizeof values);
}

static const char *attention_pack(bool measures_past)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_opset(graph, "com.microsoft", 1);
    pack_onnx_input(graph, "input_ids", "int64[b, s]");
    pack_onnx_input(graph, "attention_mask", "int32[b, t]");
    pack_onnx_input(graph, "past_key_values.0.key", "float32[b, 1, p, 32]");
    pack_onnx_input(graph, "past_key_values.0.value", "float32[b, 1, p, 32]");
    pack_onnx_output(graph, "logits", "float32[b, s, 32]");
    pack_onnx_output(graph, "present.0.key", "float32[b, 1, t, 32]");
    pack_onnx_output(graph, "present.0.value", "float32[b, 1, t, 32]");
    static const char *const tables[][2] = {{"queries", "q"}, {"keys", "k"}, {"values", "v"}};
    for (size_t i = 0; i < PACK_COUNT_OF(tables); i++) {
        add_random(graph, tables[i][0], i + 1);
        pack_onnx_node(graph, tables[i][1], "Gather",
                       pack_format(test_arena, "%s,input_ids", tables[i][0]), tables[i][1]);
    }
    pack_onnx_initializer(graph, "one", "int32[1]", (int32_t[]){1}, sizeof(int32_t));
    pack_onnx_node(graph, "total", "ReduceSum", "attention_mask", "total");
    pack_onnx_int(graph, "keepdims", 0);
    pack_onnx_node(graph, "last", "Sub", "total,one", "last");
    pack_onnx_node(graph, "attention", "com.microsoft:GroupQueryAttention",
                   "q,k,v,past_key_values.0.key,past_key_values.0.value,last,total",
                   "logits,present.0.key,present.0.value");
    pack_onnx_int(graph, "num_heads", 1);
    pack_onnx_int(graph, "kv_num_heads", 1);
    if (measures_past)
        pack_onnx_node(graph, "shape", "Shape", "past_key_values.0.key", "shape");

    const char *pack = test_directory();
    test_write_bytes(pack, "model.onnx", pack_onnx_finish(graph));
    toy_write_config(pack, "llama", "", "");
    test_replace(pack, "genai_config.json", NULL, "\"head_size\": 1", "\"head_size\": 32");
    return pack;
}

static size_t count_shared(const char *pack)
{
    struct pack_validation *validation;
    assert_ok(pack_validate(test_arena, pack, &(struct pack_validate_options){0}, &validation,
                            &test_error));
    const struct pack_program *program = validation->loaded->units.items[0]->programs.items[0];
    return program->groups.count ? program->groups.items[0].aliases.count : 0;
}

/* Two rows of one prompt: the second must not see the buffer of the first. */
static struct pack_result generate(const char *pack)
{
    struct pack_request request = PACK_REQUEST_INIT;
    request.ignore_end = true;
    for (int row = 0; row < 2; row++) {
        struct pack_ids *ids = PACK_PUSH(test_arena, request.token_rows);
        PACK_APPEND(test_arena, *ids, 7);
        PACK_APPEND(test_arena, *ids, 19);
    }
    struct toy_run run = toy_run(pack, request, NULL);
    assert_ok(run.status);
    return run.result;
}

TEST(a_shared_buffer_gives_the_tokens_of_a_growing_cache)
{
    const char *pack = attention_pack(false);
    ck_assert_uint_eq(count_shared(pack), 0);
    struct pack_ids grown = generate(pack).generations.items[0].tokens;
    ck_assert_uint_eq(grown.count, 10);

    test_replace(pack, "genai_config.json", NULL, "false", "true");
    ck_assert_uint_eq(count_shared(pack), 2);
    struct pack_result shared = generate(pack);
    PACK_EACH (generation, shared.generations) {
        ck_assert_uint_eq(generation->tokens.count, grown.count);
        ck_assert_mem_eq(generation->tokens.items, grown.items, grown.count * sizeof *grown.items);
    }
}

TEST(a_cache_that_another_node_reads_is_not_shared)
{
    const char *pack = attention_pack(true);
    test_replace(pack, "genai_config.json", NULL, "false", "true");
    ck_assert_uint_eq(count_shared(pack), 0);
}
