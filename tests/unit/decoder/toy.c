/* Builds and runs the toy decoder. */
#include "toy.h"
#include "support/attributes.h"

static const int prompt[] = {3, 1, 4};

static void node(struct pack_onnx_builder *graph, const char *op, const char *inputs,
                 const char *output)
{
    pack_onnx_node(graph, output, op, inputs, output);
}

static void cast(struct pack_onnx_builder *graph, const char *input, const char *output,
                 enum pack_dtype dtype)
{
    node(graph, "Cast", input, output);
    pack_onnx_int(graph, "to", dtype);
}

/* To a float32 scalar. */
static void reduce(struct pack_onnx_builder *graph, const char *op, const char *input,
                   const char *output)
{
    const char *real = pack_format(test_arena, "%s/real", output);
    cast(graph, input, real, PACK_FLOAT32);
    node(graph, op, real, output);
    pack_onnx_int(graph, "keepdims", 0);
}

static void integers(struct pack_onnx_builder *graph, const char *name, const int64_t *values,
                     size_t count)
{
    pack_onnx_initializer(graph, name, pack_format(test_arena, "int64[%zu]", count), values,
                          count * sizeof *values);
}

static void add_growing_cache(struct pack_onnx_builder *graph, enum toy_cache cache,
                              const char *kind)
{
    const char *past = pack_format(test_arena, "past_key_values.0.%s", kind);
    const char *present = pack_format(test_arena, "present.0.%s", kind);
    pack_onnx_output(graph, present, "float32[b, 1, t, 1]");
    if (cache == TOY_FIRST) {
        node(graph, "Identity", "column", present);
        return;
    }
    pack_onnx_input(graph, past,
                    cache == TOY_SYMBOLIC ? "float32[b, heads, p, size]" : "float32[b, 1, p, 1]");
    node(graph, "Concat", pack_format(test_arena, "%s,column", past), present);
    pack_onnx_int(graph, "axis", 2);
}

static void add_combined_cache(struct pack_onnx_builder *graph)
{
    pack_onnx_input(graph, "past_0", "float32[2, b, 1, p, 1]");
    pack_onnx_output(graph, "present_0", "float32[2, b, 1, t, 1]");
    integers(graph, "twice", (int64_t[]){2, 1, 1, 1, 1}, 5);
    node(graph, "Expand", "column,twice", "both");
    node(graph, "Concat", "past_0,both", "present_0");
    pack_onnx_int(graph, "axis", 3);
    node(graph, "ReduceMean", "present_0", "mean");
    test_onnx_ints(test_arena, graph, "axes", (int64_t[]){0}, 1);
    reduce(graph, "ReduceSum", "mean", "sum");
}

static void add_hybrid_state(struct pack_onnx_builder *graph)
{
    pack_onnx_input(graph, "past_key_values.1.conv_state", "float32[b, 1, 2]");
    pack_onnx_input(graph, "past_key_values.1.recurrent_state", "float32[b, 1]");
    pack_onnx_output(graph, "present.1.conv_state", "float32[b, 1, 2]");
    pack_onnx_output(graph, "present.1.recurrent_state", "float32[b, 1]");
    node(graph, "Identity", "past_key_values.1.conv_state", "present.1.conv_state");
    reduce(graph, "ReduceSum", "column", "added");
    node(graph, "Add", "past_key_values.1.recurrent_state,added", "present.1.recurrent_state");
    reduce(graph, "ReduceSum", "present.1.recurrent_state", "sum");
}

/* A wrong index or length would overwrite a slot, or make a range of the wrong size. */
static void add_static_cache(struct pack_onnx_builder *graph)
{
    pack_onnx_input(graph, "write_at", "int64[b]");
    pack_onnx_input(graph, "filled", "int64[b]");
    node(graph, "Squeeze", "write_at", "from");
    node(graph, "Squeeze", "filled", "to");
    pack_onnx_initializer(graph, "stride", "int64[]", (int64_t[]){1}, sizeof(int64_t));
    node(graph, "Range", "from,to,stride", "range");
    node(graph, "Reshape", "range,upright", "slots");
    static const char *const ports[][2] = {{"keys", "new_keys"}, {"values", "new_values"}};
    for (size_t i = 0; i < 2; i++) {
        pack_onnx_input(graph, ports[i][0], "float32[b, 1, 8, 1]");
        pack_onnx_output(graph, ports[i][1], "float32[b, 1, 8, 1]");
        node(graph, "ScatterElements", pack_format(test_arena, "%s,slots,column", ports[i][0]),
             ports[i][1]);
        pack_onnx_int(graph, "axis", 2);
    }
    reduce(graph, "ReduceSum", "new_keys", "sum");
}

static void add_sum(struct pack_onnx_builder *graph, enum toy_cache cache)
{
    if (cache == TOY_NO_CACHE) {
        reduce(graph, "ReduceSum", "column", "sum");
    } else if (cache == TOY_COMBINED) {
        add_combined_cache(graph);
    } else if (cache == TOY_STATIC) {
        add_static_cache(graph);
    } else {
        add_growing_cache(graph, cache, "key");
        add_growing_cache(graph, cache, "value");
        if (cache == TOY_HYBRID)
            add_hybrid_state(graph);
        else
            reduce(graph, "ReduceSum", "present.0.value", cache == TOY_MERGED ? "cached" : "sum");
    }
    if (cache == TOY_MERGED) {
        pack_onnx_input(graph, "use_cache_branch", "bool[1]");
        reduce(graph, "ReduceSum", "column", "fresh");
        node(graph, "Where", "use_cache_branch,cached,fresh", "sum");
    }
}

void toy_write(const char *directory, const char *name, struct toy toy)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    const char *integer = toy.narrow ? "int32" : "int64";
    const char *source = toy.embedded ? "inputs_embeds" : "input_ids";
    pack_onnx_input(graph, source,
                    toy.embedded ? "float32[b, s, 1]"
                                 : pack_format(test_arena, "%s[b, s]", integer));
    pack_onnx_input(graph, "attention_mask", pack_format(test_arena, "%s[b, t]", integer));
    pack_onnx_input(graph, "position_ids",
                    pack_format(test_arena, "%s[%sb, s]", integer,
                                toy.embedded && !toy.flat_positions ? "3, " : ""));
    pack_onnx_output(graph, "logits", toy.narrow ? "float16[b, 1, 32]" : "float32[b, 1, 32]");
    integers(graph, "upright", (int64_t[]){1, 1, -1, 1}, 4);
    cast(graph, source, "reals", PACK_FLOAT32);
    node(graph, "Reshape", "reals,upright", "column");
    add_sum(graph, toy.cache);

    reduce(graph, "ReduceSum", "attention_mask", "length");
    reduce(graph, "ReduceMax", "position_ids", "last");
    node(graph, "Sum", "sum,length,last", "total");
    cast(graph, "total", "whole", PACK_INT64);
    int64_t ids[TOY_VOCABULARY];
    for (int id = 0; id < TOY_VOCABULARY; id++)
        ids[id] = id;
    pack_onnx_initializer(graph, "ids", "int64[1, 1, 32]", ids, sizeof ids);
    integers(graph, "vocabulary", (int64_t[]){TOY_VOCABULARY}, 1);
    node(graph, "Mod", "whole,vocabulary", "next");
    node(graph, "Equal", "ids,next", "picked");
    cast(graph, "picked", "logits", toy.narrow ? PACK_FLOAT16 : PACK_FLOAT32);
    test_write_bytes(directory, name, pack_onnx_finish(graph));
}

/* Any feature that it were given would lengthen the sequence. */
void toy_write_embedding(const char *directory, const char *name)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "input_ids", "int64[b, s]");
    pack_onnx_input(graph, "image_features", "float32[n, 1]");
    pack_onnx_output(graph, "inputs_embeds", "float32[b, s, 1]");
    integers(graph, "shape", (int64_t[]){1, -1, 1}, 3);
    integers(graph, "rows", (int64_t[]){-1, 1}, 2);
    cast(graph, "input_ids", "reals", PACK_FLOAT32);
    node(graph, "Reshape", "reals,rows", "text");
    node(graph, "Concat", "image_features,text", "joined");
    pack_onnx_int(graph, "axis", 0);
    node(graph, "Reshape", "joined,shape", "inputs_embeds");
    test_write_bytes(directory, name, pack_onnx_finish(graph));
}

void toy_write_config(const char *directory, const char *type, const char *model,
                      const char *decoder)
{
    char *text = pack_format(test_arena,
                             "{'model': {%s 'type': '%s', 'vocab_size': 32, 'context_length': 12,"
                             " 'eos_token_id': 31, 'decoder': {%s 'filename': 'model.onnx',"
                             " 'num_hidden_layers': 1, 'num_key_value_heads': 1, 'head_size': 1}},"
                             " 'search': {'past_present_share_buffer': false}}",
                             model, type, decoder);
    test_write(directory, "genai_config.json", test_requote(text));
}

struct toy_run toy_run(const char *directory, struct pack_request request, const char *component)
{
    struct pack_executor_options options = {component, pack_backend_load(test_arena, NULL)};
    if (!request.token_rows.count) {
        struct pack_ids *row = PACK_PUSH(test_arena, request.token_rows);
        for (size_t i = 0; i < PACK_COUNT_OF(prompt); i++)
            PACK_APPEND(test_arena, *row, prompt[i]);
    }
    struct pack_validation *validation;
    assert_ok(pack_validate(test_arena, directory, &(struct pack_validate_options){0}, &validation,
                            &test_error));
    struct toy_run run = {0};
    run.status =
        pack_executor_run(test_arena, pack_executor_create(test_arena, validation, &options),
                          &request, &(struct pack_run_observer){0}, &run.result, &test_error);
    return run;
}

struct pack_result expect_toy_tokens(const char *directory, const char *component, int64_t budget,
                                     size_t count)
{
    struct pack_request request = PACK_REQUEST_INIT;
    request.max_tokens = budget;
    struct toy_run run = toy_run(directory, request, component);
    assert_ok(run.status);
    const struct pack_ids *tokens = &run.result.generations.items[0].tokens;
    ck_assert_uint_eq(tokens->count, count);
    int sum = prompt[0] + prompt[1] + prompt[2], length = 3;
    PACK_EACH (token, *tokens) {
        int expected = (sum + length + length - 1) % TOY_VOCABULARY;
        ck_assert_int_eq(*token, expected);
        sum += expected;
        length++;
    }
    return run.result;
}
