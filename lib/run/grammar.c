/* `onnx-genai.grammar-guidance`: an automaton given as a table of states by tokens. Below
 * zero there is no transition. */
#include <inttypes.h>

#include "run/builtin.h"

struct automaton {
    const struct pack_tensor *state, *tokens, *lengths, *table;
    int64_t rows, states, vocabulary;
    bool strict; /* a forbidden token is an error rather than the end of the walk */
};

struct walk {
    int64_t state, consumed;
};

static enum pack_status fetch(struct pack_call *call, const char *role, int rank, int64_t rows,
                              const struct pack_tensor **out_tensor)
{
    const struct pack_tensor *tensor = pack_call_input(call, pack_call_port(call, role));
    if (!tensor)
        return pack_fail(call->error, PACK_INVALID, "input `%s` is not bound", role);
    if (tensor->dtype != PACK_INT64 || tensor->rank != rank ||
        (rows != PACK_UNKNOWN && tensor->dims[0] != rows))
        return pack_fail(call->error, PACK_INVALID, "input `%s` is %s, expected int64 of rank %d%s",
                         role, pack_tensor_describe(call->scratch, tensor), rank,
                         rows == PACK_UNKNOWN ? "" : " with one row per state");
    *out_tensor = tensor;
    return PACK_OK;
}

static int64_t transition(const struct automaton *automaton, int64_t state, int64_t token)
{
    if (token >= automaton->vocabulary)
        return -1;
    return pack_tensor_int(automaton->table, (size_t)(state * automaton->vocabulary + token));
}

static enum pack_status walk_row(const struct automaton *automaton, int64_t row, struct walk *walk,
                                 struct pack_error *error)
{
    int64_t width = automaton->tokens ? automaton->tokens->dims[1] : 0;
    int64_t length = automaton->tokens ? pack_tensor_int(automaton->lengths, (size_t)row) : 0;
    if (length < 0 || length > width)
        return pack_fail(error, PACK_INVALID,
                         "`valid_length` is %" PRId64 ", outside 0 to %" PRId64, length, width);
    *walk = (struct walk){pack_tensor_int(automaton->state, (size_t)row), 0};
    for (;; walk->consumed++) {
        if (automaton->table && (walk->state < 0 || walk->state >= automaton->states))
            return pack_fail(error, PACK_INVALID,
                             "state %" PRId64 " is outside the table's %" PRId64 " states",
                             walk->state, automaton->states);
        if (walk->consumed == length)
            return PACK_OK;
        int64_t token = pack_tensor_int(automaton->tokens, (size_t)(row * width + walk->consumed));
        int64_t next = token < 0 ? -1 : transition(automaton, walk->state, token);
        if (next < 0 && (automaton->strict || token < 0))
            return pack_fail(error, PACK_INVALID,
                             "the grammar forbids token %" PRId64 " in state %" PRId64, token,
                             walk->state);
        if (next < 0)
            return PACK_OK;
        walk->state = next;
    }
}

static void publish(struct pack_call *call, const struct automaton *automaton,
                    const struct walk *walks)
{
    const int64_t wide[] = {automaton->rows, automaton->vocabulary}, narrow[] = {wide[0], 1};
    struct pack_tensor *next = pack_tensor_create(call->arena, PACK_INT64, 1, narrow);
    struct pack_tensor *consumed = pack_tensor_create(call->arena, PACK_INT64, 1, narrow);
    struct pack_tensor *mask = pack_tensor_create(call->arena, PACK_BOOL, 2, wide);
    struct pack_tensor *forced = pack_tensor_create(call->arena, PACK_INT64, 2, narrow);
    struct pack_tensor *forced_length = pack_tensor_create(call->arena, PACK_INT64, 1, narrow);
    for (size_t row = 0; row < next->count; row++) {
        int64_t allowed = 0, last = 0;
        for (int64_t token = 0; token < automaton->vocabulary; token++) {
            if (transition(automaton, walks[row].state, token) >= 0) {
                pack_tensor_set_int(mask, row * (size_t)wide[1] + (size_t)token, 1);
                allowed++;
                last = token;
            }
        }
        pack_tensor_set_int(next, row, walks[row].state);
        pack_tensor_set_int(consumed, row, walks[row].consumed);
        pack_tensor_set_int(forced, row, allowed == 1 ? last : 0);
        pack_tensor_set_int(forced_length, row, allowed == 1);
    }
    pack_call_output(call, pack_call_port(call, "next_state"), next);
    pack_call_output(call, pack_call_port(call, "consumed_length"), consumed);
    pack_call_output(call, pack_call_port(call, "logits_mask"), mask);
    pack_call_output(call, pack_call_port(call, "forced_tokens"), forced);
    pack_call_output(call, pack_call_port(call, "forced_length"), forced_length);
}

enum pack_status pack_builtin_grammar(struct pack_call *call)
{
    const char *action = pack_pairs_get(&call->invoke->component->parameters, "action");
    if (!pack_is_one_of(action, "clone lookahead commit"))
        return pack_fail(call->error, PACK_INVALID, "`action` must be clone, lookahead or commit");
    bool walks_tokens = !pack_streq(action, "clone");
    struct automaton automaton = {.strict = pack_streq(action, "commit")};
    PACK_TRY(fetch(call, "state", 1, PACK_UNKNOWN, &automaton.state));
    automaton.rows = automaton.state->dims[0];
    if (walks_tokens || pack_call_input(call, pack_call_port(call, "transition_table"))) {
        PACK_TRY(fetch(call, "transition_table", 2, PACK_UNKNOWN, &automaton.table));
        automaton.states = automaton.table->dims[0];
        automaton.vocabulary = automaton.table->dims[1];
    }
    if (walks_tokens) {
        PACK_TRY(fetch(call, "tokens", 2, automaton.rows, &automaton.tokens));
        PACK_TRY(fetch(call, "valid_length", 1, automaton.rows, &automaton.lengths));
    }
    struct walk *walks = PACK_NEW_ARRAY(call->scratch, struct walk, automaton.state->count);
    for (int64_t row = 0; row < automaton.rows; row++)
        PACK_TRY(walk_row(&automaton, row, &walks[row], call->error));
    publish(call, &automaton, walks);
    return PACK_OK;
}
