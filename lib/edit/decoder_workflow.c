#include "edit/decoder_workflow.h"

#include <inttypes.h>

#include "edit/emit.h"
#include "format/onnx/port_names.h"

#define INVARIANT "scope: invocation, recurrence: {kind: invariant}"

enum {
    FAMILY_MINOR = 5,
    PUBLICATION_MINOR = 7,
    HEADLESS_RANK = 3,
    COMBINED_RANK = 5, /* keys and values in one tensor */
};

/* Each buffer gathers the entries of one map or list. YAML allows the comma after the last. */
struct writer {
    struct pack_arena *arena;
    const struct pack_decoder_ports *ports;
    struct pack_buffer inputs, roles, cells, groups, carried;
    struct pack_buffer feeds, results; /* of the decoder */
    struct pack_buffer policy_ports, policy_results;
    struct pack_map literals;
};

static const char *quoted(const struct writer *writer, const char *text)
{
    return pack_emit_quoted(writer->arena, text);
}

static const char *contract(const struct writer *writer, enum pack_dtype dtype, const char *shape,
                            int batch_axis)
{
    return pack_format(writer->arena,
                       "{dtype: %s, shape: [%s], batch_layout: {kind: request_aligned, axis: %d}}",
                       pack_dtype_name(dtype), shape, batch_axis);
}

static const char *open_contract(const struct writer *writer, enum pack_dtype dtype, int rank,
                                 int batch_axis)
{
    struct pack_buffer shape = {.arena = writer->arena};
    for (int axis = 0; axis < rank; axis++)
        pack_buffer_puts(&shape, "Any, ");
    return contract(writer, dtype, pack_buffer_text(&shape), batch_axis);
}

static const char *token_contract(const struct writer *writer)
{
    return contract(writer, writer->ports->tokens->type.dtype, "batch, sequence", 0);
}

static void feed(struct writer *writer, const char *port, const char *value)
{
    pack_buffer_printf(&writer->feeds, "%s: %s, ", quoted(writer, port), value);
}

static void give_role(struct writer *writer, const char *port, const char *role)
{
    if (port)
        pack_buffer_printf(&writer->roles, "%s: %s, ", quoted(writer, port), role);
}

static void add_request(struct writer *writer)
{
    static const char *const inputs[][2] = {{"input_ids", "prompt_tokens"},
                                            {"max_tokens", "max_output_tokens"}};
    for (size_t i = 0; i < PACK_COUNT_OF(inputs); i++)
        pack_buffer_printf(&writer->inputs,
                           "request.%s: {contract: %s, role: {kind: runtime, version: '1.0', role: "
                           "%s}, source: {kind: request}}, ",
                           inputs[i][0], i ? "{dtype: int64, shape: [1]}" : token_contract(writer),
                           inputs[i][1]);
    give_role(writer, writer->ports->tokens->name, "token_ids");
    feed(writer, writer->ports->tokens->name, "request.input_ids");
}

/* The runtime makes the value, unless the application does. */
static void add_made_input(struct writer *writer, const struct pack_graph_port *port,
                           const char *role)
{
    if (!port)
        return;
    int rank = port->type.rank < 2 ? 2 : port->type.rank;
    pack_buffer_printf(&writer->inputs,
                       "application.%s: {contract: %s, role: {kind: opaque}, source: {kind: "
                       "application, name: %s}, externally_suppliable: true}, ",
                       role, open_contract(writer, port->type.dtype, rank, rank - 2), role);
    give_role(writer, port->name, role);
    feed(writer, port->name, pack_format(writer->arena, "application.%s", role));
}

static void add_literal(struct writer *writer, const char *name, const char *type,
                        const char *value)
{
    if (pack_map_add(writer->arena, &writer->literals, name))
        pack_buffer_printf(&writer->inputs,
                           "package.%s: {contract: %s, role: {kind: opaque}, source: {kind: "
                           "literal}, required: false, default: %s}, ",
                           name, type, value);
}

static void add_row_cell(struct writer *writer, const char *name, const char *type,
                         const char *value, const char *next)
{
    add_literal(writer, name, type, value);
    pack_buffer_printf(&writer->cells,
                       "%s: {contract: %s, initializer: package.%s, " INVARIANT "}, ", name, type,
                       name);
    pack_buffer_printf(&writer->carried, "{cell: %s, next: %s}, ", name, next);
}

static void add_policy_cell(struct writer *writer, const char *name, enum pack_dtype dtype,
                            const char *value)
{
    const char *type = contract(writer, dtype, "batch", 0);
    add_row_cell(writer, name, type, value, pack_format(writer->arena, "next.%s", name));
    pack_buffer_printf(&writer->policy_ports, "%s: %s, ", name, type);
    pack_buffer_printf(&writer->policy_results, "%s: next.%s, ", name, name);
}

static void add_state_cell(struct writer *writer, const struct pack_state *state, const char *group,
                           const char *name)
{
    const char *type = open_contract(writer, state->dtype, state->rank, state->batch_axis);
    const char *seed =
        pack_format(writer->arena, "empty_%s_rank%d", pack_dtype_name(state->dtype), state->rank);
    add_literal(writer, seed, type, pack_dtype_is_integer(state->dtype) ? "0" : "0.0");
    pack_buffer_printf(&writer->cells,
                       "%s: {contract: %s, initializer: package.%s, " INVARIANT ", management: "
                       "runtime, release_boundary: invocation, service_group: %s}, ",
                       name, type, seed, group);
    feed(writer, state->input.text, name);
    pack_buffer_printf(&writer->results, "%s: next.%s, ", quoted(writer, state->output.text), name);
    pack_buffer_printf(&writer->carried, "{cell: %s, next: next.%s}, ", name, name);
}

/* By its name. Else `model.io` lists a key and a value in turn, but a static cache's keys before
 * its values. */
static bool holds_values(const struct pack_state *state, size_t index, size_t count)
{
    if (state->kind != PACK_STATE_CACHE)
        return index >= count / 2;
    const char *role = pack_port_hint(state->input.text).role;
    return role ? pack_streq(role, "value") : index % 2;
}

/* Adds a cell for each state of that kind, and returns their aliases. */
static const char *add_states(struct writer *writer, enum pack_state_kind kind, const char *group)
{
    PACK_VEC(const struct pack_state *) states = {0};
    PACK_EACH (state, writer->ports->geometry->states) {
        if (state->kind == kind)
            PACK_APPEND(writer->arena, states, state);
    }
    struct pack_buffer aliases = {.arena = writer->arena};
    size_t layers[2] = {0};
    for (size_t i = 0; i < states.count; i++) {
        const struct pack_state *state = states.items[i];
        bool is_paired = kind != PACK_STATE_RECURRENT && state->rank != COMBINED_RANK;
        bool is_value = is_paired && holds_values(state, i, states.count);
        const char *role = !is_paired ? "combined" : is_value ? "value" : "key";
        size_t layer = layers[is_value]++;
        const char *name = pack_format(writer->arena, "%s.%zu.%s", group, layer, role);
        add_state_cell(writer, state, group, name);
        pack_buffer_printf(&aliases, "%s: {input: %s, output: %s, role: %s, layer: %zu}, ", name,
                           quoted(writer, state->input.text), quoted(writer, state->output.text),
                           role, layer);
    }
    return aliases.data;
}

static const struct pack_state *first_state(const struct writer *writer, enum pack_state_kind kind)
{
    PACK_EACH (state, writer->ports->geometry->states) {
        if (state->kind == kind)
            return state;
    }
    return NULL;
}

static const char *scatter_update(struct writer *writer, const struct pack_state *state)
{
    const struct pack_decoder_ports *ports = writer->ports;
    const struct pack_graph_port *indices = ports->write_indices, *lengths = ports->lengths;
    int64_t capacity = state->sizes[state->sequence_axis].value;
    if (capacity == PACK_UNKNOWN)
        capacity = ports->geometry->context.value;
    add_literal(writer, "capacity", "{dtype: int64, shape: [1]}",
                pack_format(writer->arena, "%" PRId64, capacity));
    add_row_cell(writer, "write_indices", contract(writer, indices->type.dtype, "batch", 0), "0",
                 "write_indices");
    add_row_cell(writer, "lengths", contract(writer, lengths->type.dtype, "batch", 0), "0",
                 "lengths");
    feed(writer, indices->name, "write_indices");
    feed(writer, lengths->name, "lengths");
    return pack_format(writer->arena,
                       "logical_lengths: lengths, update: {kind: indexed_scatter, write_indices: "
                       "write_indices, capacity: package.capacity, write_indices_ports: {decoder: "
                       "%s}, kv_length_ports: {decoder: %s}}",
                       quoted(writer, indices->name), quoted(writer, lengths->name));
}

static const char *usual_layout(const struct pack_state *state)
{
    if (state->rank == HEADLESS_RANK)
        return "bsh";
    return state->sequence_axis == state->rank - 2 ? "head_major_bnsh" : "seq_major_bsnh";
}

static void add_cache_group(struct writer *writer, enum pack_state_kind kind, const char *name)
{
    const struct pack_decoder_ports *ports = writer->ports;
    const struct pack_state *state = first_state(writer, kind);
    bool is_static = kind == PACK_STATE_STATIC_CACHE;
    if (!state || state->sequence_axis == PACK_UNKNOWN ||
        (is_static && (!ports->write_indices || !ports->lengths)))
        return; /* its ports stay unbound, as validating the result shows */
    const char *update = is_static ? scatter_update(writer, state) : "update: {kind: append}";
    pack_buffer_printf(
        &writer->groups,
        "%s: {kind: full_attention, layout: %s, sequence_axis: %d, aliasing: %s, %s, "
        "ports: {decoder: {%s}}}, ",
        name, quoted(writer, ports->layout ? ports->layout : usual_layout(state)),
        state->sequence_axis, quoted(writer, ports->aliasing ? ports->aliasing : "forbidden"),
        update, add_states(writer, kind, name));
}

static void add_groups(struct writer *writer)
{
    add_cache_group(writer, PACK_STATE_CACHE, "cache");
    add_cache_group(writer, PACK_STATE_STATIC_CACHE, "static_cache");
    if (first_state(writer, PACK_STATE_RECURRENT))
        pack_buffer_printf(&writer->groups,
                           "recurrent: {kind: recurrent, layout: opaque, update: {kind: replace}, "
                           "ports: {decoder: {%s}}}, ",
                           add_states(writer, PACK_STATE_RECURRENT, "recurrent"));
}

static const char *components(struct writer *writer)
{
    const struct pack_type *logits = &writer->ports->logits->type;
    return pack_format(
        writer->arena,
        "{decoder: {implementation: {kind: onnx, artifact: %s}, ports: {roles: {%s}}, contract: "
        "{id: onnx-genai.autoregressive-decode, version: '1.0'}}, "
        "token_policy: {implementation: {kind: binding}, ports: {inputs: {logits: %s}, outputs: "
        "{token: %s, %s}}, contract: {id: onnx-genai.token-policy, version: '1.0'}}}",
        quoted(writer, writer->ports->artifact), writer->roles.data,
        open_contract(writer, logits->dtype, logits->rank == PACK_UNKNOWN ? 3 : logits->rank, 0),
        token_contract(writer), writer->policy_ports.data);
}

static const char *loop(struct writer *writer)
{
    return pack_format(
        writer->arena,
        "{kind: loop, continue_when: active, max_iterations: request.max_tokens, termination: "
        "generation_eos, steps: ["
        "{kind: invoke, component: decoder, inputs: {%s}, outputs: {%s: logits, %s}}, "
        "{kind: invoke, component: token_policy, inputs: {logits: logits}, outputs: {token: token, "
        "%s}}, {kind: emit, value: token, when: active, output: tokens, mode: append}], "
        "carried: [%s]}",
        writer->feeds.data, quoted(writer, writer->ports->logits->name),
        pack_buffer_text(&writer->results), writer->policy_results.data, writer->carried.data);
}

const char *pack_decoder_workflow(struct pack_arena *arena, const struct pack_decoder_ports *ports,
                                  unsigned minor)
{
    const struct pack_buffer empty = {.arena = arena};
    struct writer writer = {arena, ports, empty, empty, empty, empty,
                            empty, empty, empty, empty, empty, {0}};
    add_request(&writer);
    add_made_input(&writer, ports->mask, "attention_mask");
    add_made_input(&writer, ports->positions, "position_ids");
    give_role(&writer, ports->logits->name, "logits");
    give_role(&writer, ports->hidden, "hidden_states");
    add_policy_cell(&writer, "active", PACK_BOOL, "true");
    add_policy_cell(&writer, "done", PACK_BOOL, "false");
    add_policy_cell(&writer, "accepted_len", PACK_INT64, "0");
    add_groups(&writer);
    return pack_format(
        arena,
        "{manifest: {}, %sinputs: {%s}, outputs: {tokens: {contract: %s, role: tokens, stage: "
        "pre_adapter, %s}}, components: %s, state: {%s}, serving: {active: active, done: done, "
        "accepted_len: accepted_len, state_service: {groups: {%s}}}, steps: [%s]}",
        minor >= PUBLICATION_MINOR ? "publication_mode: commit_only, " : "", writer.inputs.data,
        token_contract(&writer), minor >= FAMILY_MINOR ? "family: {kind: materialized}" : "",
        components(&writer), writer.cells.data, pack_buffer_text(&writer.groups), loop(&writer));
}
