/* Encoder-decoder models. The toy's next token is the sum of the source, the length of its mask and
 * the decoder's own tokens, modulo the vocabulary; each other token scores less the further off it
 * is. From the source 3, 1, 4 and the start token 2, it gives 13, 26, 20, 8. */
#include "support/findings.h"
#include "toy.h"

#define PAST_SELF "past_key_values.0.decoder.key"
#define PAST_CROSS "past_key_values.0.encoder.key"
#define PRESENT_SELF "present.0.decoder.key"
#define PRESENT_CROSS "present.0.encoder.key"

enum half {
    FIRST,
    LATER,
    MERGED
};

static void node(struct pack_onnx_builder *graph, const char *op, const char *inputs,
                 const char *output)
{
    pack_onnx_node(graph, output, op, inputs, output);
}

/* As float32, in the shape that the initializer `shape` holds. */
static void reshape(struct pack_onnx_builder *graph, const char *input, const char *shape,
                    const char *output)
{
    const char *real = pack_format(test_arena, "%s/real", output);
    node(graph, "Cast", input, real);
    pack_onnx_int(graph, "to", PACK_FLOAT32);
    node(graph, "Reshape", pack_format(test_arena, "%s,%s", real, shape), output);
}

static struct pack_onnx_builder *begin(void)
{
    struct pack_onnx_builder *graph = pack_onnx_begin(test_arena);
    pack_onnx_initializer(graph, "flat", "int64[1]", (int64_t[]){-1}, sizeof(int64_t));
    pack_onnx_initializer(graph, "rows", "int64[3]", (int64_t[]){1, -1, 1}, 3 * sizeof(int64_t));
    pack_onnx_initializer(graph, "cache", "int64[4]", (int64_t[]){1, 1, -1, 1},
                          4 * sizeof(int64_t));
    return graph;
}

/* Scores the tokens by their distance from the sum of every element of the `terms`. */
static struct pack_slice finish(struct pack_onnx_builder *graph, const char *terms,
                                const char *type)
{
    struct pack_strings names = pack_words(test_arena, terms);
    struct pack_buffer flattened = {.arena = test_arena};
    PACK_EACH (name, names) {
        reshape(graph, *name, "flat", pack_format(test_arena, "%s/flat", *name));
        pack_buffer_printf(&flattened, "%s%s/flat", flattened.length ? "," : "", *name);
    }
    node(graph, "Concat", flattened.data, "terms");
    pack_onnx_int(graph, "axis", 0);
    node(graph, "ReduceSum", "terms", "sum");
    float ids[TOY_VOCABULARY], vocabulary = TOY_VOCABULARY;
    for (int id = 0; id < TOY_VOCABULARY; id++)
        ids[id] = (float)id;
    pack_onnx_initializer(graph, "ids", type, ids, sizeof ids);
    pack_onnx_initializer(graph, "vocabulary", "float32[]", &vocabulary, sizeof vocabulary);
    node(graph, "Mod", "sum,vocabulary", "next");
    pack_onnx_int(graph, "fmod", 1);
    node(graph, "Sub", "ids,next", "offset");
    node(graph, "Abs", "offset", "distance");
    node(graph, "Neg", "distance", "logits");
    pack_onnx_output(graph, "logits", type);
    return pack_onnx_finish(graph);
}

static struct pack_slice build_encoder(const char *output, enum pack_dtype dtype)
{
    struct pack_onnx_builder *graph = begin();
    pack_onnx_input(graph, "input_ids", "int64[b, n]");
    pack_onnx_input(graph, "attention_mask", "int64[b, n]");
    pack_onnx_output(graph, output, pack_format(test_arena, "%s[b, n, 1]", pack_dtype_name(dtype)));
    node(graph, "Mul", "input_ids,attention_mask", "masked");
    reshape(graph, "masked", "rows", "states");
    node(graph, "Cast", "states", output);
    pack_onnx_int(graph, "to", dtype);
    return pack_onnx_finish(graph);
}

/* As in Optimum's, the cross cache that a merged decoder gives is right on the first trip only. */
static void add_cross_output(struct pack_onnx_builder *graph, enum half half)
{
    pack_onnx_input(graph, "encoder_hidden_states", "float32[b, n, 1]");
    pack_onnx_output(graph, PRESENT_CROSS, "float32[b, 1, n, 1]");
    reshape(graph, "encoder_hidden_states", "cache", half == MERGED ? "cross" : PRESENT_CROSS);
    if (half != MERGED)
        return;
    pack_onnx_input(graph, "use_cache_branch", "bool[1]");
    node(graph, "Sub", "cross,cross", "nothing");
    node(graph, "Where", "use_cache_branch,nothing,cross", PRESENT_CROSS);
}

static struct pack_slice build_decoder(enum half half)
{
    static const char *const cross[] = {PRESENT_CROSS, PAST_CROSS, PRESENT_CROSS " " PAST_CROSS};
    struct pack_onnx_builder *graph = begin();
    pack_onnx_input(graph, "input_ids", "int64[b, s]");
    pack_onnx_input(graph, "encoder_attention_mask", "int64[b, n]");
    pack_onnx_output(graph, PRESENT_SELF, "float32[b, 1, t, 1]");
    reshape(graph, "input_ids", "cache", half == FIRST ? PRESENT_SELF : "new");
    if (half != FIRST) {
        pack_onnx_input(graph, PAST_SELF, "float32[b, 1, p, 1]");
        pack_onnx_input(graph, PAST_CROSS, "float32[b, 1, m, 1]");
        node(graph, "Concat", PAST_SELF ",new", PRESENT_SELF);
        pack_onnx_int(graph, "axis", 2);
    }
    if (half != LATER)
        add_cross_output(graph, half);
    return finish(
        graph, pack_format(test_arena, "encoder_attention_mask %s %s", PRESENT_SELF, cross[half]),
        "float32[1, 1, 32]");
}

/* `settings` are further keys of `generation_config.json`, each followed by a comma. */
static const char *optimum_pack(const char *settings)
{
    const char *pack = test_directory();
    test_write_bytes(pack, "encoder_model.onnx", build_encoder("last_hidden_state", PACK_FLOAT32));
    test_write_bytes(pack, "decoder_model.onnx", build_decoder(FIRST));
    test_write_bytes(pack, "decoder_with_past_model.onnx", build_decoder(LATER));
    test_write_bytes(pack, "decoder_model_merged.onnx", build_decoder(MERGED));
    test_write(pack, "config.json", "{\"model_type\": \"t5\", \"n_positions\": 2}");
    test_write(pack, "generation_config.json",
               test_requote(pack_format(test_arena, "{%s 'decoder_start_token_id': 2}", settings)));
    return pack;
}

static struct pack_result expect_tokens(const char *pack, const char *component,
                                        const char *expected)
{
    struct pack_request request = PACK_REQUEST_INIT;
    request.max_tokens = 4;
    struct toy_run run = toy_run(pack, request, component);
    assert_ok(run.status);
    struct pack_buffer found = {.arena = test_arena};
    PACK_EACH (token, run.result.generations.items[0].tokens)
        pack_buffer_printf(&found, "%s%d", found.length ? " " : "", (int)*token);
    ck_assert_str_eq(found.data, expected);
    ck_assert_uint_eq(run.result.generations.items[0].prompt.count, 3);
    return run.result;
}

TEST(the_merged_decoder_is_preferred_and_keeps_its_first_cross_cache)
{
    struct pack_result result = expect_tokens(optimum_pack(""), NULL, "13 26 20 8");
    ck_assert_uint_eq(result.used.count, 2);
    ck_assert_str_eq(result.used.items[1], "decoder_model_merged");
}

TEST(the_split_decoder_gives_the_same_when_it_is_named)
{
    const char *pack = optimum_pack("");
    ck_assert_uint_eq(expect_tokens(pack, "decoder_model", "13 26 20 8").used.count, 3);
    ck_assert_uint_eq(expect_tokens(pack, "decoder_with_past_model", "13 26 20 8").used.count, 3);
}

TEST(an_encoder_of_another_precision_is_cast_for_the_decoder)
{
    const char *pack = optimum_pack("");
    test_write_bytes(pack, "encoder_model.onnx", build_encoder("last_hidden_state", PACK_FLOAT16));
    expect_tokens(pack, NULL, "13 26 20 8");
}

static const char *const rules[][2] = {
    {"'eos_token_id': 26,", "13 26"},
    {"'forced_bos_token_id': 1,", "1 14 28 24"},
    {"'forced_decoder_ids': [[1, null], [2, 0]],", "13 0 26 20"},
    {"'suppress_tokens': [25, 26],", "13 27 21 10"},
    {"'bad_words_ids': [[25], [26], [27, 1]],", "13 27 21 10"},
    {"'begin_suppress_tokens': [12, 13, 27],", "14 27 22 12"},
    {"'lang_to_id': {'<|en|>': 5, '<|fr|>': 15}, 'task_to_id': {'translate': 6, 'transcribe': 7},"
     " 'no_timestamps_token_id': 9, 'suppress_tokens': [7], 'begin_suppress_tokens': [11, 12],",
     "15 7 9 13"},
};

TEST_EACH(the_generation_config_forces_and_forbids_tokens, PACK_COUNT_OF(rules))
{
    expect_tokens(optimum_pack(rules[_i][0]), NULL, rules[_i][1]);
}

/* Its state sums the tokens in each of three slots, and the terms include the step. */
static struct pack_slice build_marian_decoder(void)
{
    struct pack_onnx_builder *graph = begin();
    pack_onnx_input(graph, "input_ids", "int64[b]");
    pack_onnx_input(graph, "encoder_hidden_states", "float32[b, n, 1]");
    pack_onnx_input(graph, "encoder_attention_mask", "int32[b, n]");
    pack_onnx_input(graph, "rnn_states_prev", "float32[3, b, 1]");
    pack_onnx_input(graph, "past_key_values_length", "int64[1]");
    pack_onnx_output(graph, "rnn_states", "float32[3, b, 1]");
    reshape(graph, "input_ids", "rows", "new");
    node(graph, "Add", "rnn_states_prev,new", "rnn_states");
    return finish(graph,
                  "encoder_hidden_states encoder_attention_mask rnn_states past_key_values_length",
                  "float32[1, 32]");
}

/* The source is 3, 1, 4 and the end id 5: 13 + 4 + 3 * 2 gives 23. */
TEST(marian_reads_the_source_with_its_end_id_and_carries_its_state)
{
    const char *pack = test_directory();
    test_write_bytes(pack, "encoder.onnx", build_encoder("encoder_outputs", PACK_FLOAT32));
    test_write_bytes(pack, "decoder.onnx", build_marian_decoder());
    test_write(pack, "genai_config.json",
               test_requote("{'model': {'type': 'marian-ssru', 'vocab_size': 32,"
                            " 'context_length': 12, 'bos_token_id': 2, 'eos_token_id': 5,"
                            " 'pad_token_id': 31, 'decoder': {'filename': 'decoder.onnx'},"
                            " 'encoder': {'filename': 'encoder.onnx', 'hidden_size': 1}}}"));
    expect_tokens(pack, NULL, "23 29 21 21");
}

/* A graph with the inputs `input_ids` and `input`, both of which it gives back under other names.
 */
static struct pack_slice build_stub(const char *input, const char *output, enum pack_dtype dtype)
{
    struct pack_onnx_builder *graph = begin();
    pack_onnx_input(graph, "input_ids", "int64[b, s]");
    pack_onnx_input(graph, input, "float32[b, 1, p, 1]");
    pack_onnx_output(graph, output,
                     pack_format(test_arena, "%s[b, 1, t, 1]", pack_dtype_name(dtype)));
    node(graph, "Cast", input, output);
    pack_onnx_int(graph, "to", dtype);
    return finish(graph, "input_ids", "float32[1, 1, 32]");
}

static const struct {
    const char *input, *output;
    enum pack_dtype dtype;
    const char *rule, *text;
} stubs[] = {
    {"past_key_values.0.key", "presents.0.key", PACK_FLOAT32, "decoder-port-missing",
     "did you mean `presents.0.key`"},
    {"mask", "present.0.key", PACK_FLOAT32, "decoder-unfed-input", "`mask`"},
    {"past_key_values.0.key", "present.0.key", PACK_FLOAT16, "decoder-state-mismatch", "float16"},
};

TEST_EACH(the_ports_of_an_optimum_decoder_are_those_of_its_loader, PACK_COUNT_OF(stubs))
{
    const char *pack = test_directory();
    test_write(pack, "config.json", "{\"architectures\": [\"LlamaForCausalLM\"]}");
    toy_write(pack, "model.onnx", (struct toy){.cache = TOY_SEPARATE});
    expect_clean(test_validate(pack, NULL));
    test_write_bytes(pack, "model.onnx",
                     build_stub(stubs[_i].input, stubs[_i].output, stubs[_i].dtype));
    expect_only(test_validate(pack, NULL), stubs[_i].rule, 0, stubs[_i].text);
}

TEST(the_first_half_of_a_decoder_must_give_every_cache_of_the_second)
{
    const char *pack = optimum_pack("");
    expect_clean(test_validate(pack, NULL));
    struct pack_onnx_builder *graph = begin();
    pack_onnx_input(graph, "input_ids", "int64[b, s]");
    add_cross_output(graph, FIRST);
    test_write_bytes(pack, "decoder_model.onnx", finish(graph, "input_ids", "float32[1, 1, 32]"));
    expect_only(test_validate(pack, NULL), "decoder-port-missing", 0, PRESENT_SELF);
}
