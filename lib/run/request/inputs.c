/* Binding the inputs of one run. */
#include "run/request/inputs.h"

#include <inttypes.h>
#include <string.h>

#include "base/option.h"
#include "run/limits.h"
#include "run/request/fill.h"

/* What the caller sized comes first, so that it binds the symbols. The count of the end ids is
 * last, since it falls back on them. */
enum turn {
    TURN_TENSORS,
    TURN_CONTENT,
    TURN_REST,
    TURN_END_COUNTS,
    TURNS
};

static size_t position_of(const struct pack_binder *binder, const struct pack_input *input)
{
    return (size_t)(input - binder->program->inputs.items);
}

static enum turn turn_of(const struct pack_binder *binder, const struct pack_input *input)
{
    enum pack_role role = binder->roles->of_input[position_of(binder, input)];
    if (binder->supplied->tensors[position_of(binder, input)])
        return TURN_TENSORS;
    if (role <= PACK_ROLE_AUDIO)
        return TURN_CONTENT;
    return role == PACK_ROLE_END_COUNTS ? TURN_END_COUNTS : TURN_REST;
}

static int compare_names(const void *left, const void *right)
{
    const struct pack_input *const *first = left, *const *second = right;
    return strcmp((*first)->self.name.text, (*second)->self.name.text);
}

struct pack_binder pack_binder_create(struct pack_arena *arena, const struct pack_program *program,
                                      const struct pack_supplied *supplied,
                                      const struct pack_roles *roles)
{
    struct pack_binder binder = {.program = program, .supplied = supplied, .roles = roles};
    PACK_VEC(const struct pack_input *) sorted = {0};
    PACK_EACH (input, program->inputs)
        PACK_APPEND(arena, sorted, input);
    PACK_SORT(sorted, compare_names);
    for (enum turn turn = 0; turn < TURNS; turn++) {
        PACK_EACH (input, sorted) {
            if (turn_of(&binder, *input) == turn)
                PACK_APPEND(arena, binder.order, *input);
        }
    }
    return binder;
}

static bool selects_adapters(enum pack_role role)
{
    return role >= PACK_ROLE_ADAPTER_IDS && role <= PACK_ROLE_ADAPTER_ACTIVE;
}

enum pack_status pack_binder_check_options(struct pack_arena *arena,
                                           const struct pack_binder *binder,
                                           const struct pack_run_observer *observer,
                                           struct pack_error *error)
{
    for (enum pack_role role = 0; role < PACK_ROLE_OTHER; role++) {
        const char *option = binder->roles->values[role].option;
        const struct pack_input *input = pack_roles_input(binder->roles, binder->program, role);
        bool displaced = input && binder->supplied->tensors[position_of(binder, input)];
        if (!option || (input && !displaced) || (!input && selects_adapters(role)))
            continue;
        const char *why =
            input ? pack_format(arena, "the request file gives `%s`", input->self.name.text)
                  : "the pack has no input for it";
        bool media = role == PACK_ROLE_IMAGE || role == PACK_ROLE_AUDIO;
        if (media && !binder->program->workflow)
            return pack_fail(
                error, PACK_UNSUPPORTED,
                "%s cannot be used: the pack has no processor that is implemented for it", option);
        if (role == PACK_ROLE_PROMPT && !input && binder->program->kind == PACK_PROGRAM_GRAPH)
            return pack_fail(error, PACK_UNSUPPORTED,
                             "%s cannot be used: the graph is no text decoder or encoder, and runs "
                             "only on tensors",
                             option);
        if (role <= PACK_ROLE_AUDIO || selects_adapters(role))
            return pack_fail(error, PACK_FAILED, "%s cannot be used: %s", option, why);
        pack_run_note(observer, pack_format(arena, "%s has no effect: %s", option, why));
    }
    return PACK_OK;
}

struct pack_tensor *pack_binder_tensor(const struct pack_binder *binder,
                                       const struct pack_machine *machine, enum pack_role role)
{
    const struct pack_input *input = pack_roles_input(binder->roles, binder->program, role);
    return input ? pack_machine_peek(machine, input->self.value) : NULL;
}

static enum pack_status refuse_missing(const struct pack_machine *machine,
                                       const struct pack_input *input, enum pack_role role)
{
    static const char *const remedies[PACK_ROLE_COUNT] = {
        [PACK_ROLE_PROMPT] =
            PACK_OPTION(prompt) ", " PACK_OPTION(tokens) " or " PACK_OPTION(request),
        [PACK_ROLE_IMAGE] = PACK_OPTION(image) " or " PACK_OPTION(request),
        [PACK_ROLE_AUDIO] = PACK_OPTION(audio) " or " PACK_OPTION(request),
    };
    return pack_fail(machine->error, PACK_FAILED, "the pack needs input `%s`, %s; give it with %s",
                     input->self.name.text, pack_type_format(machine->arena, &input->contract.type),
                     remedies[role] ? remedies[role] : PACK_OPTION(request));
}

static struct pack_tensor *fallback_for(const struct pack_binder *binder,
                                        const struct pack_machine *machine, enum pack_role role)
{
    const struct pack_tensor *ids = role == PACK_ROLE_END_COUNTS
                                        ? pack_binder_tensor(binder, machine, PACK_ROLE_END_IDS)
                                        : NULL;
    if (ids)
        return pack_tensor_of_int(machine->arena, PACK_INT64, 0,
                                  ids->rank ? ids->dims[ids->rank - 1] : 1);
    return binder->roles->values[role].fallback;
}

/* Leaves `*out_tensor` NULL if nothing gives the input a value. `out_blame` is who is at fault if
 * the value does not fit. */
static enum pack_status make_up(struct pack_binder *binder, struct pack_machine *machine,
                                const struct pack_input *input, struct pack_tensor **out_tensor,
                                enum pack_status *out_blame)
{
    enum pack_role role = binder->roles->of_input[position_of(binder, input)];
    const struct pack_role_value *value = &binder->roles->values[role];
    struct pack_tensor *source = value->given;
    bool declared = !source && input->fallback && input->source != PACK_SOURCE_ARTIFACT;
    *out_blame = value->option ? PACK_FAILED : PACK_INVALID;
    if (declared)
        PACK_TRY(pack_fill_source(machine->arena, &input->literal, &source, machine->error));
    else if (!source)
        source = fallback_for(binder, machine, role);
    if (!source)
        return PACK_OK;
    /* A file, or a prompt of several rows, already has its shape. */
    if (role <= PACK_ROLE_AUDIO && !declared && source->dtype == input->contract.type.dtype &&
        source->rank == input->contract.type.rank) {
        *out_tensor = pack_tensor_retain(source);
        return PACK_OK;
    }
    PACK_TRY(pack_fill(&machine->symbols, &input->contract, source, !declared, out_tensor,
                       machine->error));
    binder->filled_bytes += pack_tensor_bytes(*out_tensor);
    if (binder->filled_bytes > PACK_MAX_DEFAULT_BYTES)
        return pack_fail(machine->error, PACK_INVALID, "the defaults are over the limit of %s",
                         pack_format_size(machine->arena, PACK_MAX_DEFAULT_BYTES));
    return PACK_OK;
}

static enum pack_status bind_input(struct pack_binder *binder, struct pack_machine *machine,
                                   const struct pack_input *input, size_t row)
{
    size_t position = position_of(binder, input);
    const char *name = input->self.name.text;
    enum pack_status blame = PACK_FAILED;
    struct pack_tensor *tensor = pack_supplied_row(machine->arena, binder->supplied, position, row);
    enum pack_status status = tensor ? PACK_OK : make_up(binder, machine, input, &tensor, &blame);
    if (status != PACK_OK) {
        struct pack_span span = input->self.name.span;
        pack_error_prefix(machine->error, "input `%s`", name);
        if (span.file)
            pack_error_prefix(machine->error, "%s:%" PRIu32, span.file, span.line);
        return status == PACK_INVALID ? blame : status;
    }
    pack_machine_bind(machine, input->presence.value,
                      pack_tensor_of_int(machine->arena, PACK_BOOL, 0, tensor != NULL));
    if (!tensor)
        return input->required ? refuse_missing(machine, input, binder->roles->of_input[position])
                               : PACK_OK;
    tensor->frozen = true;
    pack_machine_bind(machine, input->self.value, tensor);
    struct pack_contract_owner subject = {.kind = "input", .name = name};
    status =
        pack_contract_check(&machine->symbols, &input->contract, tensor, subject, machine->error);
    return status == PACK_OK ? PACK_OK : blame;
}

enum pack_status pack_binder_bind(struct pack_binder *binder, struct pack_machine *machine,
                                  size_t row)
{
    PACK_EACH (input, binder->order)
        PACK_TRY(bind_input(binder, machine, *input, row));
    return PACK_OK;
}
