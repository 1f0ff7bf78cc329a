/* Long prompts, on a causal model whose scores at a position follow from the sum of the ids so far.
 */
#include "program/prefill.h"
#include "toy.h"

enum {
    LENGTH = 3 * PACK_PROMPT_PIECE + 5
};

/* `extra` is an operator that reads the ids, and whose result goes nowhere. The best token is
 * the sum over 32. */
static const char *summing_pack(const char *extra, bool takes_pieces)
{
    float head[TOY_VOCABULARY], bias[TOY_VOCABULARY];
    for (int id = 0; id < TOY_VOCABULARY; id++) {
        head[id] = (float)id / 64;
        bias[id] = (float)-(id * id) / 4;
    }
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_input(graph, "input_ids", "int64[b, s]");
    pack_onnx_output(graph, "logits", "float32[b, s, 32]");
    pack_onnx_initializer(graph, "one", "int64[]", (int64_t[]){1}, sizeof(int64_t));
    pack_onnx_initializer(graph, "two", "int64[1]", (int64_t[]){2}, sizeof(int64_t));
    pack_onnx_initializer(graph, "first", "int64[1]", (int64_t[]){1}, sizeof(int64_t));
    pack_onnx_initializer(graph, "head", "float32[1, 32]", head, sizeof head);
    pack_onnx_initializer(graph, "bias", "float32[32]", bias, sizeof bias);
    pack_onnx_node(graph, "reals", "Cast", "input_ids", "reals");
    pack_onnx_int(graph, "to", PACK_FLOAT32);
    pack_onnx_node(graph, "extra", extra, "reals", "unused");
    pack_onnx_node(graph, "rows", "Unsqueeze", "reals,two", "rows");
    pack_onnx_node(graph, "column", "Unsqueeze", "rows,first", "column");
    static const char *const ports[][2] = {{"past_key_values.0.key", "present.0.key"},
                                           {"past_key_values.0.value", "present.0.value"}};
    for (size_t i = 0; i < PACK_COUNT_OF(ports); i++) {
        pack_onnx_input(graph, ports[i][0], "float32[b, 1, p, 1]");
        pack_onnx_output(graph, ports[i][1], "float32[b, 1, t, 1]");
        pack_onnx_node(graph, ports[i][1], "Concat",
                       pack_format(test_arena, "%s,column", ports[i][0]), ports[i][1]);
        pack_onnx_int(graph, "axis", 2);
    }
    pack_onnx_node(graph, "before", "ReduceSum", "past_key_values.0.key,two", "before");
    pack_onnx_int(graph, "keepdims", 0);
    if (!takes_pieces) { /* The new positions must be all of them, or one. */
        pack_onnx_node(graph, "mask", "Add", "present.0.key,column", "mask");
        pack_onnx_output(graph, "mask", "float32[b, 1, t, 1]");
    }
    pack_onnx_node(graph, "running", "CumSum", "rows,one", "running");
    pack_onnx_node(graph, "sums", "Add", "running,before", "sums");
    pack_onnx_node(graph, "product", "MatMul", "sums,head", "scores");
    pack_onnx_node(graph, "biased", "Add", "bias,scores", "logits");
    const char *pack = test_directory();
    test_write_bytes(pack, "model.onnx", pack_onnx_finish(graph));
    toy_write_config(pack, "llama", "", "");
    test_replace(pack, "genai_config.json", "context_length", ": ", ": 10");
    return pack;
}

struct seen {
    size_t loads, calls, positions;
};

static void count_load(void *context, struct pack_event event)
{
    ((struct seen *)context)->loads += pack_streq(event.text, "loading");
}

static void count_call(void *context, struct pack_event event)
{
    ((struct seen *)context)->calls += pack_streq(event.text, "calling");
}

/* Every id is 1. */
static enum pack_status check_scores(void *context, const float *scores, size_t count,
                                     struct pack_error *error)
{
    (void)error;
    struct seen *seen = context;
    ck_assert_int_eq(count, TOY_VOCABULARY);
    ck_assert_float_eq(scores[16], (float)++seen->positions / 4 - 64);
    return PACK_OK;
}

static struct pack_executor *executor_of(const char *pack, struct pack_validation **out_validation)
{
    struct pack_executor_options options = {.backend = pack_backend_load(test_arena, NULL)};
    assert_ok(pack_validate(test_arena, pack, PACK_NEW(test_arena, struct pack_validate_options),
                            out_validation, &test_error));
    return pack_executor_create(test_arena, *out_validation, &options);
}

static enum pack_status read_prompt(struct pack_executor *executor,
                                    struct pack_run_observer observer)
{
    struct pack_request request = PACK_REQUEST_INIT;
    struct pack_ids *row = PACK_PUSH(test_arena, request.token_rows);
    for (int i = 0; i < LENGTH; i++)
        PACK_APPEND(test_arena, *row, 1);
    request.max_tokens = 1;
    struct pack_result result = {0};
    PACK_TRY(pack_executor_run(test_arena, executor, &request, &observer, &result, &test_error));
    ck_assert_int_eq(result.generations.items[0].tokens.items[0], LENGTH / 32);
    return PACK_OK;
}

TEST_EACH(only_a_causal_graph_is_fed_in_pieces, 4)
{
    static const struct {
        const char *extra;
        bool takes_pieces;
        size_t calls;
    } cases[] = {
        {"Trilu", true, 4}, {"Identity", true, 1}, {"ReduceMax", true, 1}, {"Trilu", false, 3}};
    struct pack_validation *validation;
    struct seen seen = {0};
    assert_ok(
        read_prompt(executor_of(summing_pack(cases[_i].extra, cases[_i].takes_pieces), &validation),
                    (struct pack_run_observer){&seen, .notify = count_call}));
    ck_assert_int_eq(seen.calls, cases[_i].calls);
}

TEST(the_head_is_found_behind_what_works_on_each_position)
{
    struct pack_validation *validation;
    executor_of(summing_pack("Trilu", true), &validation);
    const struct pack_program *program = validation->loaded->units.items[0]->programs.items[0];
    ck_assert_str_eq(
        pack_prefill_head_input(program, pack_map_get(&program->component_index, "text")), "sums");
}

TEST(graphs_are_loaded_again_only_for_every_logit)
{
    struct pack_validation *validation;
    struct pack_executor *executor = executor_of(summing_pack("Trilu", true), &validation);
    struct seen seen = {0};
    struct pack_run_observer plain = {&seen, .notify = count_load}, scoring = plain;
    scoring.logits = check_scores;
    assert_ok(read_prompt(executor, plain));
    assert_ok(read_prompt(executor, plain));
    ck_assert_int_eq(seen.loads, 1);
    assert_ok(read_prompt(executor, scoring));
    assert_ok(read_prompt(executor, plain));
    ck_assert_int_eq(seen.loads, 2);
    ck_assert_int_eq(seen.positions, LENGTH);
}

static void cancel(void *executor, struct pack_event event)
{
    if (pack_streq(event.text, "calling"))
        pack_executor_cancel(executor);
}

TEST(cancelling_ends_one_request)
{
    struct pack_validation *validation;
    struct pack_executor *executor = executor_of(summing_pack("Trilu", true), &validation);
    ck_assert_int_eq(read_prompt(executor, (struct pack_run_observer){executor, .notify = cancel}),
                     PACK_FAILED);
    ck_assert_str_eq(test_error.message, "the run was cancelled");
    assert_ok(read_prompt(executor, (struct pack_run_observer){0}));
}
