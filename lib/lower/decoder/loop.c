/* Turns a plan into a program. Each trip of its one loop calls the model and then picks a token, so
 * the first trip reads the prompt, and no call follows the last token. */
#include "lower/decoder/plan.h"

#include <string.h>

static struct pack_name named(const struct pack_decoding *plan, const char *text)
{
    return (struct pack_name){text, plan->decoder.span};
}

static struct pack_ref ref(const struct pack_decoding *plan, const char *text)
{
    return (struct pack_ref){.name = named(plan, text)};
}

/* `rows` says whether axis 0 holds the requests. */
static struct pack_contract contract(const struct pack_decoding *plan, struct pack_type type,
                                     bool rows)
{
    return (struct pack_contract){
        .type = type,
        .dtype = named(plan, pack_dtype_name(type.dtype)),
        .span = plan->decoder.span,
        .layout = rows ? PACK_LAYOUT_ALIGNED : PACK_LAYOUT_SHARED,
        .axis = rows ? 0 : PACK_UNKNOWN,
        .factor = 1,
    };
}

static void add_interface(struct pack_decoding *plan)
{
    static const struct {
        const char *name, *role, *type;
    } inputs[] = {
        {"request.input_ids", "prompt_tokens", "int64[batch, prompt]"},
        {"request.max_iterations", "max_output_tokens", "int64[1]"},
        {"request.eos_ids", "eos_token_ids", "int64[batch, ends]"},
        {"request.eos_lengths", "eos_token_lengths", "int64[batch]"},
        {"request.seed", "seed", "int64[batch]"},
        {"request.temperature", "sampling_temperature", "float32[batch]"},
        {"request.top_k", "sampling_top_k", "int64[batch]"},
        {"request.top_p", "sampling_top_p", "float32[batch]"},
        {"request.min_p", "sampling_min_p", "float32[batch]"},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(inputs); i++) {
        struct pack_type type = pack_type_parse(plan->arena, inputs[i].type);
        struct pack_input input = {
            .self = ref(plan, inputs[i].name),
            .contract = contract(plan, type, pack_streq(type.dims[0].symbol, "batch")),
            .role = named(plan, inputs[i].role),
            .source = PACK_SOURCE_REQUEST,
            .required = true,
        };
        PACK_APPEND(plan->arena, plan->program->inputs, input);
    }
    struct pack_output output = {
        .name = named(plan, "tokens"),
        .role = named(plan, "tokens"),
        .contract = contract(plan, pack_type_parse(plan->arena, "int64[batch, generated]"), true),
        .ragged = true,
    };
    PACK_APPEND(plan->arena, plan->program->outputs, output);
}

static struct pack_step *add_step(struct pack_decoding *plan, struct pack_steps *steps,
                                  enum pack_step_kind kind)
{
    struct pack_step *step = PACK_PUSH(plan->arena, *steps);
    step->kind = kind;
    step->span = plan->decoder.span;
    return step;
}

static void bind(struct pack_decoding *plan, struct pack_bindings *bindings, const char *port,
                 const char *value)
{
    PACK_APPEND(plan->arena, *bindings,
                (struct pack_binding){.port = named(plan, port), .ref = ref(plan, value)});
}

/* `pairs` is "port=value port=value". */
static void bind_all(struct pack_decoding *plan, struct pack_bindings *bindings, const char *pairs)
{
    char *rest = pack_strdup(plan->arena, pairs);
    for (char *port; (port = strsep(&rest, "=")) && rest;)
        bind(plan, bindings, port, strsep(&rest, " "));
}

/* Adds a component of its own for the step; the result is valid until the next is added. */
static struct pack_stage *add_host_step(struct pack_decoding *plan, struct pack_steps *steps,
                                        const char *name, const char *abi, const char *inputs,
                                        const char *outputs)
{
    struct pack_stage *stage = PACK_PUSH(plan->arena, plan->program->components);
    stage->name = named(plan, pack_format(plan->arena, "host.%s", name));
    stage->implementation = PACK_IMPL_BUILTIN;
    stage->abi = named(plan, abi);
    stage->abi_version = named(plan, "1");
    struct pack_invoke *invoke = &add_step(plan, steps, PACK_STEP_INVOKE)->invoke;
    invoke->component_name = stage->name;
    bind_all(plan, &invoke->inputs, inputs);
    bind_all(plan, &invoke->outputs, outputs);
    return stage;
}

/* A host step that makes the value `name`, of `type`. */
static void add_value(struct pack_decoding *plan, struct pack_steps *steps, const char *name,
                      const char *abi, struct pack_type type)
{
    const char *inputs =
        pack_streq(abi, PACK_HOST_ZEROS) ? "capacity=capacity" : "tokens=tokens past=past";
    struct pack_stage *stage = add_host_step(plan, steps, name, abi, inputs, "");
    bind(plan, &steps->items[steps->count - 1].invoke.outputs, "value", name);
    PACK_APPEND(plan->arena, stage->outputs,
                (struct pack_port){named(plan, "value"), contract(plan, type, false)});
}

static const char *value_name(struct pack_decoding *plan, const char *prefix, const char *port)
{
    return pack_format(plan->arena, "%s:%s", prefix, port);
}

/* Makes the graph's inputs and calls it; the caller binds the outputs. */
static struct pack_invoke *add_call(struct pack_decoding *plan, struct pack_steps *steps,
                                    const struct pack_decoding_graph *graph)
{
    struct pack_invoke invoke = {.component_name = {graph->name, graph->span}};
    PACK_EACH (port, graph->graph->main->inputs) {
        const struct pack_decoding_feed *feed = pack_map_get(&graph->feeds, port->name);
        if (!feed)
            continue;
        const char *value;
        if (feed->step) {
            value = value_name(plan, value_name(plan, "for", graph->name), port->name);
            add_value(plan, steps, value, feed->step, feed->type);
        } else if (feed->source) {
            value = value_name(plan, "embedded", feed->source);
        } else {
            value = value_name(plan, "state", port->name);
        }
        bind(plan, &invoke.inputs, port->name, value);
    }
    struct pack_stage stage = {
        .name = invoke.component_name,
        .artifact = {graph->graph->file->path, graph->span},
        .graph = graph->graph,
    };
    PACK_APPEND(plan->arena, plan->program->components, stage);
    struct pack_step *step = add_step(plan, steps, PACK_STEP_INVOKE);
    step->span = graph->span;
    step->invoke = invoke;
    return &step->invoke;
}

static void add_embedding(struct pack_decoding *plan, struct pack_steps *steps)
{
    struct pack_invoke *invoke = add_call(plan, steps, &plan->embedding);
    PACK_EACH (port, plan->embedding.graph->main->outputs)
        bind(plan, &invoke->outputs, port->name, value_name(plan, "embedded", port->name));
}

/* The decoder's results are its logits, and then each state. */
static const char *result_port(const struct pack_decoding *plan, size_t index)
{
    return index ? plan->states.items[index - 1].output : plan->logits;
}

static void add_decoder(struct pack_decoding *plan, struct pack_steps *steps,
                        const struct pack_decoding_graph *graph, const char *prefix)
{
    struct pack_invoke *invoke = add_call(plan, steps, graph);
    for (size_t i = 0; i <= plan->states.count; i++)
        bind(plan, &invoke->outputs, result_port(plan, i),
             value_name(plan, prefix, result_port(plan, i)));
}

static void add_split_decoder(struct pack_decoding *plan, struct pack_steps *steps)
{
    static const char *const keys[] = {"false", "true"};
    const struct pack_decoding_graph *graphs[] = {&plan->prefill, &plan->decoder};
    add_value(plan, steps, "has_cache", PACK_HOST_PAST_LENGTH,
              pack_type_parse(plan->arena, "bool[1]"));
    struct pack_branch *branch = &add_step(plan, steps, PACK_STEP_BRANCH)->branch;
    branch->predicate = ref(plan, "has_cache");
    for (size_t arm = 0; arm < 2; arm++) {
        struct pack_steps holder = {0};
        struct pack_step *sequence = add_step(plan, &holder, PACK_STEP_SEQUENCE);
        add_decoder(plan, &sequence->sequence, graphs[arm], keys[arm]);
        PACK_APPEND(plan->arena, branch->arms, (struct pack_arm){named(plan, keys[arm]), sequence});
    }
    for (size_t i = 0; i <= plan->states.count; i++) {
        struct pack_phi *phi = PACK_PUSH(plan->arena, branch->phis);
        phi->self = ref(plan, value_name(plan, "result", result_port(plan, i)));
        phi->sources = PACK_NEW_ARRAY(plan->arena, struct pack_ref, 2);
        for (size_t arm = 0; arm < 2; arm++)
            phi->sources[arm] = ref(plan, value_name(plan, keys[arm], result_port(plan, i)));
    }
}

static void add_body(struct pack_decoding *plan, struct pack_steps *body)
{
    if (plan->embedding.graph)
        add_embedding(plan, body);
    if (plan->prefill.graph)
        add_split_decoder(plan, body);
    else
        add_decoder(plan, body, &plan->decoder, "result");

    add_host_step(plan, body, "sample", PACK_HOST_SAMPLE,
                  "step=step seed=request.seed temperature=request.temperature "
                  "top_k=request.top_k top_p=request.top_p min_p=request.min_p",
                  "token=token");
    bind(plan, &body->items[body->count - 1].invoke.inputs, "logits",
         value_name(plan, "result", plan->logits));
    add_step(plan, body, PACK_STEP_EMIT)->emit = (struct pack_emit){
        .output_name = named(plan, "tokens"),
        .mode = PACK_EMIT_APPEND,
        .value = ref(plan, "token"),
        .when = ref(plan, "active"),
        .axis = 1,
    };
    add_host_step(plan, body, "end_test", PACK_HOST_END_TEST,
                  "token=token eos_ids=request.eos_ids eos_lengths=request.eos_lengths",
                  "active=next_active");
    add_host_step(plan, body, "advance", plan->states.count ? PACK_HOST_ADVANCE : PACK_HOST_EXTEND,
                  "tokens=tokens past=past token=token", "tokens=next_tokens past=next_past");
}

/* The cells have no stated type: the graphs check what they are given. */
static void carry(struct pack_decoding *plan, struct pack_loop *loop, const char *name,
                  const char *initial, const char *next)
{
    struct pack_cell cell = {
        .name = named(plan, name),
        .initializer = named(plan, initial),
        .contract = contract(plan, PACK_TYPE_UNKNOWN, false),
        .axis = PACK_UNKNOWN,
    };
    PACK_APPEND(plan->arena, plan->program->cells, cell);
    PACK_APPEND(plan->arena, loop->carries,
                (struct pack_carry){.self = ref(plan, name), .next = ref(plan, next)});
}

static void add_states(struct pack_decoding *plan, struct pack_loop *loop)
{
    struct pack_group shared = {
        .name = named(plan, "cache"),
        .aliasing = named(plan, "required"),
        .sequence_axis = PACK_UNKNOWN,
    };
    PACK_EACH (state, plan->states) {
        const char *cell = value_name(plan, "state", state->input);
        const char *empty = value_name(plan, "empty", state->input);
        add_value(plan, &loop->setup, empty, PACK_HOST_ZEROS, state->type);
        carry(plan, loop, cell, empty, value_name(plan, "result", state->output));
        if (!state->shared)
            continue;
        plan->program->cells.items[plan->program->cells.count - 1].group_name = shared.name;
        struct pack_alias alias = {
            .component_name = named(plan, plan->decoder.name),
            .cell_name = named(plan, cell),
            .input = named(plan, state->input),
            .output = named(plan, state->output),
            .layer = PACK_UNKNOWN,
        };
        PACK_APPEND(plan->arena, shared.aliases, alias);
    }
    if (shared.aliases.count)
        PACK_APPEND(plan->arena, plan->program->groups, shared);
}

static const struct pack_node *one_parameter(struct pack_decoding *plan, const char *key,
                                             int64_t value)
{
    struct pack_node *nodes = PACK_NEW_ARRAY(plan->arena, struct pack_node, 3);
    struct pack_node **links = PACK_NEW_ARRAY(plan->arena, struct pack_node *, 2);
    links[0] = &nodes[1];
    links[1] = &nodes[2];
    nodes[0] =
        (struct pack_node){.kind = PACK_NODE_MAP, .count = 1, .keys = links, .items = links + 1};
    nodes[1] = (struct pack_node){.kind = PACK_NODE_STRING, .text = key};
    nodes[2] = (struct pack_node){.kind = PACK_NODE_INT,
                                  .text = pack_format(plan->arena, "%lld", (long long)value),
                                  .integer = value};
    return nodes;
}

void pack_decoding_build_loop(struct pack_decoding *plan)
{
    add_interface(plan);
    struct pack_loop *loop = &add_step(plan, &plan->program->steps, PACK_STEP_LOOP)->loop;
    loop->continue_when = ref(plan, "active");
    loop->max_iterations = ref(plan, "budget");
    loop->iteration = ref(plan, "step");
    loop->iteration_contract = contract(plan, pack_type_parse(plan->arena, "int64[1]"), false);
    loop->until_eos = true;

    const struct pack_graph_port *logits = pack_graph_output(plan->decoder.graph, plan->logits);
    struct pack_stage *begin =
        add_host_step(plan, &loop->setup, "begin", PACK_HOST_BEGIN,
                      "prompt=request.input_ids max_tokens=request.max_iterations",
                      "budget=budget capacity=capacity past=first_past active=first_active");
    begin->parameters = one_parameter(plan, "vocabulary", pack_type_extent(&logits->type, -1));
    carry(plan, loop, "tokens", "request.input_ids", "next_tokens");
    carry(plan, loop, "past", "first_past", "next_past");
    carry(plan, loop, "active", "first_active", "next_active");
    add_states(plan, loop);
    add_body(plan, &loop->body);
}
