/* The host steps that start, advance and end the loop. */
#include "run/host/host.h"
#include "run/request/prompt.h"

int64_t pack_host_int(const struct pack_call *call, const char *port)
{
    return pack_tensor_int(pack_call_input(call, port), 0);
}

void pack_host_give(struct pack_call *call, const char *port, enum pack_dtype dtype, int rank,
                    int64_t value)
{
    pack_call_output(call, port, pack_tensor_of_int(call->arena, dtype, rank, value));
}

/* Ids beyond it would be read from outside the embedding table. */
static int64_t vocabulary_of(const struct pack_program *program)
{
    PACK_EACH (stage, program->components) {
        const char *name = pack_stage_port_with_role(stage, "logits");
        const struct pack_graph_port *logits = name ? pack_graph_output(stage->graph, name) : NULL;
        if (logits && pack_type_extent(&logits->type, -1) != PACK_UNKNOWN)
            return pack_type_extent(&logits->type, -1);
    }
    return program->geometry->vocabulary.value > 0 ? program->geometry->vocabulary.value
                                                   : PACK_UNKNOWN;
}

static enum pack_status check_prompt(struct pack_call *call, const struct pack_tensor *prompt)
{
    const struct pack_program *program = call->program;
    /* Phi-3-V marks the places of an image with -1. */
    int lowest = pack_map_get(&program->input_index, PACK_IMAGE_INPUT) ? -1 : 0;
    for (size_t i = 0; i < prompt->count; i++) {
        long long id = pack_tensor_int(prompt, i);
        if (id < lowest || id > INT32_MAX)
            return pack_fail(call->error, PACK_FAILED, "%lld is not a token id", id);
    }
    return pack_prompt_check(prompt, program->context_length, vocabulary_of(program), call->error);
}

enum pack_status pack_host_source(struct pack_call *call)
{
    const struct pack_program *program = call->program;
    struct pack_tensor *prompt = pack_call_input(call, "prompt");
    PACK_TRY(check_prompt(call, prompt));
    pack_host_give(call, "past", PACK_INT64, 1, 0);
    if (call->invoke->component->builtin != PACK_HOST_CLOSED_SOURCE || !program->end_ids.count ||
        pack_tensor_int(prompt, prompt->count - 1) == program->end_ids.items[0]) {
        pack_call_output(call, "tokens", pack_tensor_retain(prompt));
        return PACK_OK;
    }
    struct pack_tensor *parts[] = {
        prompt, pack_tensor_of_int(call->scratch, PACK_INT64, 2, program->end_ids.items[0])};
    pack_call_output(call, "tokens", pack_tensor_concat(call->arena, parts, 2, 1));
    return PACK_OK;
}

enum pack_status pack_host_start(struct pack_call *call)
{
    int64_t id = call->program->start_id, vocabulary = vocabulary_of(call->program);
    if (vocabulary != PACK_UNKNOWN && id >= vocabulary)
        return pack_fail(call->error, PACK_INVALID,
                         "the decoder starts from token %lld, and its vocabulary ends at %lld",
                         (long long)id, (long long)vocabulary - 1);
    pack_host_give(call, "tokens", PACK_INT64, 2, id);
    return PACK_OK;
}

enum pack_status pack_host_begin(struct pack_call *call)
{
    const struct pack_tensor *prompt = pack_call_input(call, "prompt");
    PACK_TRY(check_prompt(call, prompt));
    int64_t context = call->program->context_length, length = (int64_t)prompt->count;
    int64_t room = (context == PACK_UNKNOWN ? INT32_MAX : context) - length;
    int64_t budget = pack_host_int(call, "max_tokens");
    if (budget < 0)
        return pack_fail(call->error, PACK_FAILED, "the token budget is negative");
    budget = budget < room ? budget : room;
    pack_host_give(call, "budget", PACK_INT64, 1, budget);
    pack_host_give(call, "capacity", PACK_INT64, 1, length + budget);
    pack_host_give(call, "past", PACK_INT64, 1, 0);
    pack_host_give(call, "active", PACK_BOOL, 1, true);
    return PACK_OK;
}

enum pack_status pack_host_end_test(struct pack_call *call)
{
    const struct pack_tensor *ends = pack_call_input(call, "eos_ids");
    int64_t token = pack_host_int(call, "token"), count = pack_host_int(call, "eos_lengths");
    if (count < 0 || (uint64_t)count > ends->count)
        return pack_fail(call->error, PACK_FAILED, "%lld end ids are counted, but %zu are given",
                         (long long)count, ends->count);
    bool active = true;
    for (size_t i = 0; i < (size_t)count; i++)
        active = active && pack_tensor_int(ends, i) != token;
    pack_host_give(call, "active", PACK_BOOL, 1, active);
    return PACK_OK;
}

enum pack_status pack_host_advance(struct pack_call *call)
{
    int64_t read = (int64_t)pack_call_input(call, "tokens")->count;
    pack_call_output(call, "tokens", pack_tensor_retain(pack_call_input(call, "token")));
    pack_host_give(call, "past", PACK_INT64, 1, pack_host_int(call, "past") + read);
    return PACK_OK;
}

enum pack_status pack_host_extend(struct pack_call *call)
{
    struct pack_tensor *parts[] = {pack_call_input(call, "tokens"), pack_call_input(call, "token")};
    pack_call_output(call, "tokens", pack_tensor_concat(call->arena, parts, 2, 1));
    pack_host_give(call, "past", PACK_INT64, 1, 0);
    return PACK_OK;
}
