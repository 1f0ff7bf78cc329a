/* What a request's options, and failing those the fallbacks, give to inputs with a runtime role. */
#include "run/request/roles.h"

#include <inttypes.h>
#include <math.h>

#include "base/option.h"
#include "run/limits.h"

enum {
    FALLBACK_BUDGET = 128
};

static const struct {
    const char *name;
    enum pack_role role;
} role_names[] = {
    {"prompt_tokens", PACK_ROLE_PROMPT},
    {"max_iterations", PACK_ROLE_BUDGET},
    {"max_output_tokens", PACK_ROLE_BUDGET},
    {"seed", PACK_ROLE_SEED},
    {"sampling_temperature", PACK_ROLE_TEMPERATURE},
    {"sampling_top_k", PACK_ROLE_TOP_K},
    {"sampling_top_p", PACK_ROLE_TOP_P},
    {"sampling_min_p", PACK_ROLE_MIN_P},
    {"eos_token_ids", PACK_ROLE_END_IDS},
    {"eos_token_lengths", PACK_ROLE_END_COUNTS},
    {"adapter_segments", PACK_ROLE_ADAPTER_IDS},
    {"adapter_counts", PACK_ROLE_ADAPTER_COUNTS},
    {"adapter_scales", PACK_ROLE_ADAPTER_SCALES},
    {"adapter_active", PACK_ROLE_ADAPTER_ACTIVE},
    {"row_selection", PACK_ROLE_ROW_SELECTION},
};

static enum pack_role named_role(const struct pack_input *input)
{
    for (size_t i = 0; i < PACK_COUNT_OF(role_names); i++) {
        if (input->source == PACK_SOURCE_REQUEST &&
            pack_streq(input->role.text, role_names[i].name))
            return role_names[i].role;
    }
    return PACK_ROLE_OTHER;
}

static void assign(struct pack_roles *roles, const struct pack_program *program,
                   const struct pack_input *input, enum pack_role role)
{
    if (input)
        roles->of_input[input - program->inputs.items] = role;
}

/* The role `media` does not say of which kind: the built-in that reads the input does. */
static void assign_media(struct pack_roles *roles, const struct pack_program *program)
{
    PACK_EACH (step, program->invokes) {
        const struct pack_invoke *invoke = &(*step)->invoke;
        enum pack_builtin_kind kind = invoke->component->builtin;
        bool image = kind == PACK_BUILTIN_IMAGE || kind == PACK_HOST_PIXELS;
        if (!image && kind != PACK_BUILTIN_AUDIO && kind != PACK_HOST_LOG_MEL)
            continue;
        PACK_EACH (binding, invoke->inputs) {
            const struct pack_value *value = binding->ref.value;
            if (value && value->kind == PACK_VALUE_INPUT &&
                value->input->contract.type.dtype == PACK_UINT8)
                assign(roles, program, value->input, image ? PACK_ROLE_IMAGE : PACK_ROLE_AUDIO);
        }
    }
}

static void assign_roles(struct pack_arena *arena, struct pack_roles *roles,
                         const struct pack_program *program)
{
    roles->of_input = PACK_NEW_ARRAY(arena, enum pack_role, program->inputs.count);
    PACK_EACH (input, program->inputs)
        assign(roles, program, input, named_role(input));
    assign_media(roles, program);
    const struct pack_adapters *adapters = program->adapters;
    if (!adapters)
        return;
    const struct pack_map *index = &program->input_index;
    assign(roles, program, pack_map_get(index, adapters->segments.text), PACK_ROLE_ADAPTER_IDS);
    assign(roles, program, pack_map_get(index, adapters->counts.text), PACK_ROLE_ADAPTER_COUNTS);
    assign(roles, program, pack_map_get(index, adapters->scales.text), PACK_ROLE_ADAPTER_SCALES);
    assign(roles, program, pack_map_get(index, adapters->active.text), PACK_ROLE_ADAPTER_ACTIVE);
}

const struct pack_input *pack_roles_input(const struct pack_roles *roles,
                                          const struct pack_program *program, enum pack_role role)
{
    for (size_t i = 0; i < program->inputs.count; i++) {
        if (roles->of_input[i] == role)
            return &program->inputs.items[i];
    }
    return NULL;
}

/* A file that no built-in reads goes to a `media` input of bytes, for a graph to decode. */
static void assign_loose_file(struct pack_roles *roles, const struct pack_program *program,
                              enum pack_role role)
{
    if (!roles->values[role].given || pack_roles_input(roles, program, role))
        return;
    PACK_EACH (input, program->inputs) {
        const struct pack_type *type = &input->contract.type;
        if (roles->of_input[input - program->inputs.items] == PACK_ROLE_OTHER &&
            pack_streq(input->role.text, "media") && type->dtype == PACK_UINT8 && type->rank == 1) {
            assign(roles, program, input, role);
            return;
        }
    }
}

static struct pack_tensor *integer(struct pack_arena *arena, int64_t value)
{
    return pack_tensor_of_int(arena, PACK_INT64, 0, value);
}

static struct pack_role_value integer_role(struct pack_arena *arena, const char *option,
                                           int64_t value, int64_t fallback)
{
    bool given = value != PACK_UNKNOWN;
    return (struct pack_role_value){given ? option : NULL, given ? integer(arena, value) : NULL,
                                    integer(arena, fallback)};
}

static struct pack_role_value real_role(struct pack_arena *arena, const char *option, double value,
                                        double fallback)
{
    bool given = !isnan(value);
    return (struct pack_role_value){given ? option : NULL,
                                    given ? pack_tensor_of_real(arena, PACK_FLOAT64, value) : NULL,
                                    pack_tensor_of_real(arena, PACK_FLOAT64, fallback)};
}

/* Packs default `top_k` to 1, so sampling has to turn it off, and a prompt without a sampling
 * option has to be greedy whatever they default to. A request of tensors alone keeps the defaults.
 */
static void set_sampling(struct pack_arena *arena, const struct pack_request *request,
                         struct pack_role_value *values)
{
    bool asked = !isnan(request->temperature) || request->top_k != PACK_UNKNOWN ||
                 !isnan(request->top_p) || !isnan(request->min_p);
    bool greedy = !asked || request->temperature == 0;
    values[PACK_ROLE_TEMPERATURE] =
        real_role(arena, PACK_OPTION(temperature), request->temperature, !greedy);
    values[PACK_ROLE_TOP_K] = integer_role(arena, PACK_OPTION(top_k), request->top_k, greedy);
    values[PACK_ROLE_TOP_P] = real_role(arena, PACK_OPTION(top_p), request->top_p, 1);
    values[PACK_ROLE_MIN_P] = real_role(arena, PACK_OPTION(min_p), request->min_p, 0);
    if (!asked && request->prompts.count + request->token_rows.count == 0)
        return;
    for (int role = PACK_ROLE_TEMPERATURE; role <= PACK_ROLE_MIN_P; role++) {
        if (greedy || (!values[role].given && role <= PACK_ROLE_TOP_K))
            values[role].given = values[role].fallback;
    }
}

static struct pack_role_value file_role(struct pack_arena *arena, const char *option,
                                        struct pack_slice file)
{
    if (!file.data)
        return (struct pack_role_value){0};
    struct pack_tensor *bytes =
        pack_tensor_from(arena, PACK_UINT8, 1, (int64_t[]){(int64_t)file.length}, file.data);
    return (struct pack_role_value){option, bytes, NULL};
}

static enum pack_status set_adapters(struct pack_arena *arena, const struct pack_program *program,
                                     struct pack_roles *roles, struct pack_error *error)
{
    struct pack_role_value *values = roles->values;
    values[PACK_ROLE_ADAPTER_IDS].fallback = integer(arena, -1);
    values[PACK_ROLE_ADAPTER_COUNTS].fallback = integer(arena, 0);
    values[PACK_ROLE_ADAPTER_SCALES].fallback = pack_tensor_of_real(arena, PACK_FLOAT64, 0);
    values[PACK_ROLE_ADAPTER_ACTIVE].fallback = pack_tensor_of_real(arena, PACK_BOOL, true);
    struct pack_selection declared = {0};
    PACK_EACH (selected, roles->chosen) {
        if (!selected->adapter->part)
            PACK_APPEND(arena, declared, *selected);
    }
    int64_t count = (int64_t)declared.count;
    if (count == 0)
        return PACK_OK;
    int64_t slots = program->adapters->max_adapters;
    if (slots != PACK_UNKNOWN && count > slots)
        return pack_fail(error, PACK_FAILED,
                         "adapter `%s` is one too many: the pack's `max_adapters` is %" PRId64,
                         declared.items[slots < 0 ? 0 : slots].adapter->lora->name.text, slots);
    if (slots > (int64_t)(PACK_MAX_DEFAULT_BYTES / PACK_KIB))
        return pack_fail(error, PACK_INVALID, "`max_adapters` is %" PRId64 ", over the limit",
                         slots);
    slots = slots < count ? count : slots;
    struct pack_tensor *ids = pack_tensor_create(arena, PACK_INT64, 1, &slots);
    struct pack_tensor *scales = pack_tensor_create(arena, PACK_FLOAT64, 1, &slots);
    for (int64_t slot = 0; slot < slots; slot++) {
        const struct pack_selected *chosen = slot < count ? &declared.items[slot] : NULL;
        pack_tensor_set_int(ids, (size_t)slot, chosen ? chosen->adapter->lora->index : -1);
        pack_tensor_set_real(scales, (size_t)slot, chosen ? chosen->scale : 0);
    }
    values[PACK_ROLE_ADAPTER_IDS].given = ids;
    values[PACK_ROLE_ADAPTER_COUNTS].given = integer(arena, count);
    values[PACK_ROLE_ADAPTER_SCALES].given = scales;
    values[PACK_ROLE_ADAPTER_ACTIVE].given = values[PACK_ROLE_ADAPTER_ACTIVE].fallback;
    for (int role = PACK_ROLE_ADAPTER_IDS; role <= PACK_ROLE_ADAPTER_SCALES; role++)
        values[role].option = PACK_OPTION(adapter);
    return PACK_OK;
}

enum pack_status pack_roles_from_request(struct pack_arena *arena,
                                         const struct pack_program *program,
                                         const struct pack_request *request,
                                         const struct pack_ids *end_ids,
                                         struct pack_adapter_set adapters,
                                         struct pack_roles *out_roles, struct pack_error *error)
{
    *out_roles = (struct pack_roles){0};
    struct pack_role_value *values = out_roles->values;
    assign_roles(arena, out_roles, program);
    if (request->prompts.count + request->token_rows.count > 0)
        values[PACK_ROLE_PROMPT].option =
            request->prompts.count ? PACK_OPTION(prompt) : PACK_OPTION(tokens);
    values[PACK_ROLE_IMAGE] = file_role(arena, PACK_OPTION(image), request->image);
    values[PACK_ROLE_AUDIO] = file_role(arena, PACK_OPTION(audio), request->audio);
    assign_loose_file(out_roles, program, PACK_ROLE_IMAGE);
    assign_loose_file(out_roles, program, PACK_ROLE_AUDIO);
    values[PACK_ROLE_BUDGET] =
        integer_role(arena, PACK_OPTION(max_tokens), request->max_tokens, FALLBACK_BUDGET);
    values[PACK_ROLE_SEED] = integer_role(arena, PACK_OPTION(seed), request->seed, 0);
    set_sampling(arena, request, values);
    int64_t end_count = (int64_t)end_ids->count;
    /* No token is -1, so it stands for an empty list without an empty tensor. */
    values[PACK_ROLE_END_IDS].fallback =
        end_count ? pack_tensor_from(arena, PACK_INT64, 1, &end_count, end_ids->items)
                  : integer(arena, -1);
    values[PACK_ROLE_END_COUNTS] =
        integer_role(arena, PACK_OPTION(ignore_eos), request->ignore_end ? 0 : PACK_UNKNOWN, 0);

    PACK_EACH (choice, request->adapters)
        PACK_TRY(pack_selection_add(arena, adapters, choice->name, choice->scale,
                                    &out_roles->chosen, error));
    return set_adapters(arena, program, out_roles, error);
}
