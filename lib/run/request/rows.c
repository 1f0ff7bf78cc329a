/* The caller's tensors, matched to the program's inputs and split into one request each. */
#include "run/request/rows.h"

#include <inttypes.h>

#include "diag/suggest.h"
#include "run/limits.h"

enum {
    SHOWN_INPUTS = 8
};

const struct pack_input *pack_program_find_input(const struct pack_program *program,
                                                 const char *name)
{
    const struct pack_input *found = pack_map_get(&program->input_index, name);
    PACK_EACH (input, program->inputs) {
        if (!found && input->source == PACK_SOURCE_APPLICATION &&
            pack_streq(input->source_name.text, name))
            found = input;
    }
    return found;
}

static enum pack_status refuse_name(struct pack_arena *arena, const struct pack_program *program,
                                    const char *name, struct pack_error *error)
{
    struct pack_suggestion nearest = {.wanted = name};
    struct pack_strings names = {0};
    PACK_EACH (input, program->inputs) {
        pack_suggest_offer(&nearest, input->self.name.text);
        if (input->source == PACK_SOURCE_APPLICATION && input->source_name.text)
            pack_suggest_offer(&nearest, input->source_name.text);
        if (pack_ends_with(input->self.name.text, pack_format(arena, ".%s", name)))
            nearest = (struct pack_suggestion){.wanted = name, .best = input->self.name.text};
        PACK_APPEND(arena, names, input->self.name.text);
    }
    if (nearest.best)
        return pack_fail(error, PACK_FAILED, "the pack has no input `%s`; did you mean `%s`?", name,
                         nearest.best);
    return pack_fail(error, PACK_FAILED, "the pack has no input `%s`; it has %s", name,
                     names.count ? pack_quote_list(arena, &names, SHOWN_INPUTS) : "none");
}

static const char *symbol_on(const struct pack_input *input, int64_t axis)
{
    return pack_type_symbol(&input->contract.type, axis);
}

static enum pack_status count_rows(struct pack_arena *arena, const struct pack_program *program,
                                   struct pack_supplied *supplied, struct pack_map *row_symbols,
                                   struct pack_error *error)
{
    const struct pack_input *first = NULL;
    for (size_t i = 0; i < program->inputs.count; i++) {
        const struct pack_input *input = &program->inputs.items[i];
        const struct pack_tensor *tensor = supplied->tensors[i];
        int64_t axis = pack_contract_row_axis(&input->contract);
        if (!tensor || axis < 0 || axis >= tensor->rank)
            continue;
        int64_t rows = tensor->dims[axis] / pack_contract_factor(&input->contract, (int)axis);
        if (rows < 1 || rows > PACK_MAX_RUN_ROWS)
            return pack_fail(error, PACK_FAILED,
                             "input `%s` has %" PRId64 " rows, and a run takes from 1 to %d",
                             input->self.name.text, rows, PACK_MAX_RUN_ROWS);
        if (first && (size_t)rows != supplied->rows)
            return pack_fail(error, PACK_FAILED,
                             "input `%s` has %" PRId64 " rows, but `%s` has %zu",
                             input->self.name.text, rows, first->self.name.text, supplied->rows);
        first = input;
        supplied->rows = (size_t)rows;
        supplied->row_axes[i] = axis;
        if (symbol_on(input, axis))
            pack_map_add(arena, row_symbols, symbol_on(input, axis));
    }
    return PACK_OK;
}

static enum pack_status find_row_axes(struct pack_arena *arena, const struct pack_program *program,
                                      struct pack_supplied *supplied, struct pack_error *error)
{
    struct pack_map row_symbols = {0};
    PACK_TRY(count_rows(arena, program, supplied, &row_symbols, error));
    for (size_t i = 0; i < program->inputs.count && supplied->rows > 1; i++) {
        const struct pack_input *input = &program->inputs.items[i];
        const struct pack_tensor *tensor = supplied->tensors[i];
        if (tensor && input->contract.layout == PACK_LAYOUT_PACKED)
            return pack_fail(error, PACK_UNSUPPORTED,
                             "input `%s` packs the tokens of %zu requests; run them one at a time",
                             input->self.name.text, supplied->rows);
        /* An axis without a layout follows the rows if it has their symbol. */
        for (int axis = 0; tensor && axis < tensor->rank && supplied->row_axes[i] < 0; axis++) {
            if (pack_map_get(&row_symbols, symbol_on(input, axis)))
                supplied->row_axes[i] = axis;
        }
    }
    return PACK_OK;
}

enum pack_status pack_supplied_match(struct pack_arena *arena, const struct pack_program *program,
                                     const struct pack_map *floating,
                                     const struct pack_request *request,
                                     struct pack_supplied *out_supplied, struct pack_error *error)
{
    size_t count = program->inputs.count;
    *out_supplied = (struct pack_supplied){PACK_NEW_ARRAY(arena, struct pack_tensor *, count),
                                           PACK_NEW_ARRAY(arena, int64_t, count), 1};
    for (size_t i = 0; i < count; i++)
        out_supplied->row_axes[i] = PACK_UNKNOWN;
    struct pack_symbols symbols = {.arena = arena, .floating = floating};
    PACK_EACH (given, request->inputs) {
        const struct pack_input *input = pack_program_find_input(program, given->name);
        if (!input)
            return refuse_name(arena, program, given->name, error);
        struct pack_tensor **place = &out_supplied->tensors[input - program->inputs.items];
        if (*place)
            return pack_fail(error, PACK_FAILED, "input `%s` is given twice",
                             input->self.name.text);
        *place = given->tensor;
        struct pack_contract_owner subject = {.kind = "input", .name = given->name};
        /* A fixed row axis describes one run, and is checked there. */
        int64_t axis = pack_contract_row_axis(&input->contract);
        if (axis >= 0 && !symbol_on(input, axis) && input->contract.factor == 1)
            subject.free_axes = PACK_AXIS_BIT(axis);
        if (pack_contract_check(&symbols, &input->contract, given->tensor, subject, error))
            return PACK_FAILED;
    }
    return find_row_axes(arena, program, out_supplied, error);
}

struct pack_tensor *pack_supplied_row(struct pack_arena *arena,
                                      const struct pack_supplied *supplied, size_t input,
                                      size_t row)
{
    struct pack_tensor *tensor = supplied->tensors[input];
    int64_t axis = supplied->row_axes[input];
    if (!tensor)
        return NULL;
    if (axis < 0 || supplied->rows == 1)
        return pack_tensor_retain(tensor);
    int64_t length = tensor->dims[axis] / (int64_t)supplied->rows;
    return pack_tensor_slice(arena, tensor, (int)axis, (int64_t)row * length, length);
}
