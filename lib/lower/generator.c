/* Each trip of the loop calls the model and then picks a token, so the first trip reads the prompt,
 * and no call follows the last token. */
#include "lower/generator.h"

#include "lower/states.h"

static const struct pack_sequence new_tokens = {"tokens", "past"};

/* The graphs that one trip calls, in order. */
struct pass {
    struct pack_wiring **items;
    size_t count, capacity;
};

struct loop {
    struct pack_generator *generator;
    struct pack_program_builder *builder;
    struct pack_loop *loop;
    struct pass passes[2]; /* of the first trip, and of the later ones */
    PACK_VEC(const struct pack_state *) carried;
    struct pack_map cells; /* by the name of a carried state's input */
    bool has_cross_cache;  /* that the first trip fills */
};

struct pack_generator pack_generator_begin(struct pack_file *directory, struct pack_span span)
{
    return (struct pack_generator){
        .builder = pack_build_begin(PACK_PROGRAM_GENERATOR, directory, span),
        .logits = "logits",
        .if_unfed = PACK_UNSUPPORTED,
    };
}

static const char *value_name(const struct loop *loop, const char *prefix, const char *port)
{
    return pack_format(loop->builder->arena, "%s:%s", prefix, port);
}

static void add_settings(struct pack_program_builder *builder)
{
    static const struct {
        const char *name, *role, *type;
    } inputs[] = {
        {"request.max_iterations", "max_output_tokens", "int64[1]"},
        {"request.eos_ids", "eos_token_ids", "int64[batch, ends]"},
        {"request.eos_lengths", "eos_token_lengths", "int64[batch]"},
        {"request.seed", "seed", "int64[batch]"},
        {"request.temperature", "sampling_temperature", "float32[batch]"},
        {"request.top_k", "sampling_top_k", "int64[batch]"},
        {"request.top_p", "sampling_top_p", "float32[batch]"},
        {"request.min_p", "sampling_min_p", "float32[batch]"},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(inputs); i++)
        pack_build_input(builder, inputs[i].name, inputs[i].role,
                         pack_type_parse(builder->arena, inputs[i].type));
}

/* The tensor that a run starts a state from. An axis that stays open takes the capacity. */
static struct pack_type empty_type(struct pack_program_builder *builder,
                                   const struct pack_state *state, bool is_buffer)
{
    struct pack_type type = pack_state_type(builder->arena, state);
    int open = 0;
    for (int axis = 0; axis < type.rank; axis++) {
        if (type.dims[axis].size != PACK_UNKNOWN)
            continue;
        open++;
        if (!is_buffer)
            type.dims[axis].size = 0;
    }
    if (open > 1)
        pack_build_obstacle(
            builder, PACK_UNSUPPORTED,
            "the pack does not say how large an empty `%s` is: `%s` declares it as %s",
            state->input.text, state->graph->file->path,
            pack_type_format(builder->arena, &state->taken));
    return type;
}

/* A run shares a buffer only where the graph is known to write it in place. */
static void carry_state(struct loop *loop, const struct pack_state *state,
                        const struct pack_map *in_place)
{
    struct pack_program_builder *builder = loop->builder;
    struct pack_wiring *decoder = &loop->generator->decoder;
    const char *cell = value_name(loop, "state", state->input.text);
    const char *empty = value_name(loop, "empty", state->input.text);
    bool shared =
        state->shared && pack_streq(pack_map_get(in_place, state->input.text), state->output.text);
    struct pack_type type =
        empty_type(builder, state, shared || state->kind == PACK_STATE_STATIC_CACHE);
    pack_build_value(builder, PACK_HOST_ZEROS, empty, PACK_VALUES("capacity"), type)->state = state;
    struct pack_cell *carried = pack_build_carry(builder, loop->loop, cell, empty,
                                                 value_name(loop, "result", state->output.text));
    if (shared)
        pack_build_share(builder, carried, decoder->name, state);
    pack_map_put(builder->arena, &loop->cells, state->input.text, cell);
    if (state->kind == PACK_STATE_CROSS_CACHE)
        loop->has_cross_cache = true;
    else if (state->sequence_axis >= 0 && state->window.value == PACK_UNKNOWN)
        pack_build_limit(builder, state->sizes[state->sequence_axis].value);
    PACK_APPEND(builder->arena, loop->carried, state);
}

static void carry_states(struct loop *loop)
{
    struct pack_program_builder *builder = loop->builder;
    const struct pack_wiring *decoder = &loop->generator->decoder;
    struct pack_map in_place = {0};
    if (builder->geometry->sharing.value == 1 && !loop->generator->prefill.graph)
        in_place = pack_caches_in_place(builder->arena, decoder->graph);
    PACK_EACH (state, builder->geometry->states) {
        const char *input = state->input.text;
        if (!pack_wiring_is_fed(decoder, input) && !pack_map_get(&loop->cells, input))
            carry_state(loop, state, &in_place);
        /* An encoder may give the cross cache, and each pass may have its own stage for a layer. */
        else if (state->kind != PACK_STATE_CROSS_CACHE && !loop->generator->prefill.graph)
            pack_build_obstacle(builder, PACK_INVALID, "input `%s` of `%s` is fed twice", input,
                                decoder->graph->file->path);
    }
}

/* Binds the outputs of one graph of a pass. Those that are still `wanted` are the pass's results,
 * and are named `prefix` and the port. */
static void bind_outputs(struct loop *loop, const struct pack_wiring *wiring, bool is_last,
                         struct pack_invoke *invoke, struct pack_map *wanted, const char *prefix)
{
    PACK_EACH (port, wiring->graph->main->outputs) {
        bool is_result = pack_map_get(wanted, port->name);
        if (is_result)
            pack_map_put(loop->builder->arena, wanted, port->name, NULL);
        if (is_result || (!is_last && port == pack_graph_output(wiring->graph, port->name)))
            pack_build_bind(loop->builder, &invoke->outputs, port->name,
                            is_result ? value_name(loop, prefix, port->name)
                                      : pack_wiring_result(wiring, port->name));
    }
}

static struct pack_invoke *call_stage(struct loop *loop, struct pack_wiring *wiring,
                                      const char *prefix)
{
    PACK_EACH (port, wiring->graph->main->inputs) {
        const char *cell = pack_map_get(&loop->cells, port->name);
        if (cell)
            pack_wiring_link(wiring, port->name, cell);
    }
    if (pack_graph_output(wiring->graph, loop->generator->logits))
        pack_wiring_role(wiring, loop->generator->logits, "logits");
    return pack_wiring_call(wiring, value_name(loop, prefix, wiring->name.text), new_tokens);
}

/* The results are the logits and each state, but later trips keep the cross cache that they have. A
 * result that no graph gives is still bound, so that the rest of the program stays whole. */
static void call_pass(struct loop *loop, bool is_later, const char *prefix)
{
    struct pack_program_builder *builder = loop->builder;
    struct pack_strings results = {0};
    struct pack_map wanted = {0};
    PACK_APPEND(builder->arena, results, loop->generator->logits);
    PACK_EACH (state, loop->carried) {
        if ((*state)->kind != PACK_STATE_CROSS_CACHE || !is_later)
            PACK_APPEND(builder->arena, results, (*state)->output.text);
    }
    PACK_EACH (port, results)
        pack_map_add(builder->arena, &wanted, *port);

    const struct pass *pass = &loop->passes[is_later];
    struct pack_wiring *last = pass->items[pass->count - 1];
    for (size_t i = 0; i + 1 < pass->count; i++)
        bind_outputs(loop, pass->items[i], false, call_stage(loop, pass->items[i], prefix), &wanted,
                     prefix);
    struct pack_invoke *invoke = call_stage(loop, last, prefix);
    bind_outputs(loop, last, true, invoke, &wanted, prefix);
    PACK_EACH (port, results) {
        if (!pack_map_get(&wanted, *port))
            continue;
        pack_build_obstacle(builder, PACK_INVALID, "`%s` has no output `%s`",
                            last->graph->file->path, *port);
        pack_build_bind(builder, &invoke->outputs, *port, value_name(loop, prefix, *port));
    }
}

/* The first trip differs from the rest: it has graphs of its own, or it fills the cross cache. */
static void call_pass_by_trip(struct loop *loop)
{
    struct pack_generator *generator = loop->generator;
    struct pack_program_builder *builder = loop->builder;
    pack_build_value(builder, PACK_HOST_PAST_LENGTH, "has_cache", PACK_VALUES("tokens", "past"),
                     pack_type_parse(builder->arena, "bool[1]"));
    struct pack_branch *branch = pack_build_branch(builder, "has_cache");
    builder->steps = pack_build_arm(branch, false);
    call_pass(loop, false, "first");
    builder->steps = pack_build_arm(branch, true);
    call_pass(loop, true, "later");
    builder->steps = &loop->loop->body;

    pack_build_join(builder, branch, value_name(loop, "result", generator->logits),
                    value_name(loop, "first", generator->logits),
                    value_name(loop, "later", generator->logits));
    PACK_EACH (item, loop->carried) {
        const struct pack_state *state = *item;
        pack_build_join(builder, branch, value_name(loop, "result", state->output.text),
                        value_name(loop, "first", state->output.text),
                        state->kind == PACK_STATE_CROSS_CACHE
                            ? value_name(loop, "state", state->input.text)
                            : value_name(loop, "later", state->output.text));
    }
}

static void pick_token(struct loop *loop)
{
    struct pack_program_builder *builder = loop->builder;
    pack_build_host(builder, PACK_HOST_SAMPLE, "sample",
                    PACK_VALUES(value_name(loop, "result", loop->generator->logits), "step",
                                "request.seed", "request.temperature", "request.top_k",
                                "request.top_p", "request.min_p"),
                    PACK_VALUES("token"));
    struct pack_emit *emit =
        pack_build_output(builder, "tokens", "token",
                          pack_type_parse(builder->arena, "int64[batch, generated]"), true);
    emit->mode = PACK_EMIT_APPEND;
    emit->when.name = (struct pack_name){"active", builder->span};
    emit->axis = 1;
    builder->program->outputs.items[builder->program->outputs.count - 1].role = emit->output_name;

    pack_build_host(builder, PACK_HOST_END_TEST, "end_test",
                    PACK_VALUES("token", "request.eos_ids", "request.eos_lengths"),
                    PACK_VALUES("next_active"));
    pack_build_host(builder, loop->carried.count ? PACK_HOST_ADVANCE : PACK_HOST_EXTEND, "advance",
                    PACK_VALUES("tokens", "past", "token"),
                    PACK_VALUES("next_tokens", "next_past"));
}

static struct pass pass_of(struct pack_arena *arena, const struct pack_wirings *earlier,
                           struct pack_wiring *last)
{
    struct pass pass = {0};
    PACK_EACH (stage, *earlier)
        PACK_APPEND(arena, pass, stage);
    PACK_APPEND(arena, pass, last);
    return pass;
}

static void add_loop(struct pack_generator *generator)
{
    struct pack_program_builder *builder = generator->builder;
    const char *prompt = generator->prompt ? generator->prompt : pack_lower_prompt(builder);
    add_settings(builder);
    struct loop loop = {generator, builder,
                        .loop = pack_build_loop(builder, "step", "budget", "active")};
    loop.loop->until_eos = true;
    loop.passes[0] = pass_of(builder->arena, &generator->before_prefill,
                             generator->prefill.graph ? &generator->prefill : &generator->decoder);
    loop.passes[1] = pass_of(builder->arena, &generator->before_decoder, &generator->decoder);

    builder->steps = &loop.loop->setup;
    pack_build_host(builder, PACK_HOST_BEGIN, "begin",
                    PACK_VALUES(prompt, "request.max_iterations"),
                    PACK_VALUES("budget", "capacity", "first_past", "first_active"));
    pack_build_carry(builder, loop.loop, "tokens", prompt, "next_tokens");
    pack_build_carry(builder, loop.loop, "past", "first_past", "next_past");
    pack_build_carry(builder, loop.loop, "active", "first_active", "next_active");
    carry_states(&loop);

    builder->steps = &loop.loop->body;
    pack_wiring_call_all(&generator->embedding, new_tokens);
    if (generator->prefill.graph || loop.has_cross_cache)
        call_pass_by_trip(&loop);
    else
        call_pass(&loop, true, "result");
    pick_token(&loop);
}

/* A graph `takes_one` token if it never sees the prompt. */
static void finish_graph(const struct pack_generator *generator, struct pack_wiring *wiring,
                         bool takes_one)
{
    pack_wiring_add(wiring);
    pack_wiring_require_any_length(wiring, takes_one);
    pack_wiring_require_fed(wiring, generator->if_unfed);
}

struct pack_program *pack_generator_finish(struct pack_generator *generator)
{
    if (generator->decoder.graph)
        add_loop(generator);
    finish_graph(generator, &generator->embedding, false);
    PACK_EACH (stage, generator->before_prefill)
        finish_graph(generator, stage, false);
    finish_graph(generator, &generator->prefill, false);
    PACK_EACH (stage, generator->before_decoder)
        finish_graph(generator, stage, true);
    finish_graph(generator, &generator->decoder,
                 generator->prefill.graph || generator->builder->program->start_id >= 0);
    return pack_build_finish(generator->builder);
}
