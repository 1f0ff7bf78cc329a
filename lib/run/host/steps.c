/* The table of host steps, and those that start, advance and end the loop. */
#include "program/host_steps.h"
#include "run/host/host.h"

int64_t pack_host_int(const struct pack_call *call, const char *port)
{
    return pack_tensor_int(pack_call_input(call, port), 0);
}

void pack_host_give(struct pack_call *call, const char *port, enum pack_dtype dtype, int rank,
                    int64_t value)
{
    static const int64_t ones[] = {1, 1};
    struct pack_tensor *tensor = pack_tensor_create(call->arena, dtype, rank, ones);
    pack_tensor_set_int(tensor, 0, value);
    pack_call_output(call, port, tensor);
}

static enum pack_status check_prompt(struct pack_call *call, const struct pack_tensor *prompt)
{
    int64_t context = call->program->context_length;
    int64_t vocabulary = pack_node_int(
        pack_node_get(call->invoke->component->parameters, "vocabulary"), PACK_UNKNOWN);
    if (!prompt->count)
        return pack_fail(call->error, PACK_FAILED, "the prompt has no tokens");
    if (context != PACK_UNKNOWN && prompt->count > (uint64_t)context)
        return pack_fail(call->error, PACK_FAILED,
                         "the prompt has %zu tokens, and the model's context holds %lld",
                         prompt->count, (long long)context);
    for (size_t i = 0; i < prompt->count; i++) {
        long long id = pack_tensor_int(prompt, i);
        if (id < 0 || id > INT32_MAX)
            return pack_fail(call->error, PACK_FAILED, "%lld is not a token id", id);
        if (vocabulary != PACK_UNKNOWN && id >= vocabulary)
            return pack_fail(call->error, PACK_FAILED,
                             "the prompt has token %lld, and the model's vocabulary ends at %lld",
                             id, (long long)vocabulary - 1);
    }
    return PACK_OK;
}

static enum pack_status begin(struct pack_call *call)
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

static enum pack_status end_test(struct pack_call *call)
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

static enum pack_status advance(struct pack_call *call)
{
    int64_t read = (int64_t)pack_call_input(call, "tokens")->count;
    pack_call_output(call, "tokens", pack_tensor_retain(pack_call_input(call, "token")));
    pack_host_give(call, "past", PACK_INT64, 1, pack_host_int(call, "past") + read);
    return PACK_OK;
}

static enum pack_status extend(struct pack_call *call)
{
    struct pack_tensor *parts[] = {pack_call_input(call, "tokens"), pack_call_input(call, "token")};
    pack_call_output(call, "tokens", pack_tensor_concat(call->arena, parts, 2, 1));
    pack_host_give(call, "past", PACK_INT64, 1, 0);
    return PACK_OK;
}

pack_builtin pack_host_step_find(const char *abi)
{
    static const struct {
        const char *abi;
        pack_builtin run;
    } steps[] = {
        {PACK_HOST_BEGIN, begin},
        {PACK_HOST_ZEROS, pack_host_zeros},
        {PACK_HOST_TOKENS, pack_host_tokens},
        {PACK_HOST_MASK, pack_host_mask},
        {PACK_HOST_POSITIONS, pack_host_positions},
        {PACK_HOST_PAST_LENGTH, pack_host_past_length},
        {PACK_HOST_TOTAL_LENGTH, pack_host_total_length},
        {PACK_HOST_LAST_POSITION, pack_host_last_position},
        {PACK_HOST_SAMPLE, pack_host_sample},
        {PACK_HOST_END_TEST, end_test},
        {PACK_HOST_ADVANCE, advance},
        {PACK_HOST_EXTEND, extend},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(steps); i++) {
        if (pack_streq(abi, steps[i].abi))
            return steps[i].run;
    }
    return NULL;
}
