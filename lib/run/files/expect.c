/* Comparing a result with a saved one. */
#include "run/files/expect.h"

#include <math.h>

#define ABSOLUTE_TOLERANCE 1e-5
#define RELATIVE_TOLERANCE 1e-4

static bool is_exact(enum pack_dtype dtype)
{
    return dtype == PACK_BOOL || pack_dtype_is_integer(dtype);
}

static bool same_element(const struct pack_tensor *expected, const struct pack_tensor *found,
                         size_t index)
{
    if (is_exact(expected->dtype))
        return pack_tensor_int(expected, index) == pack_tensor_int(found, index);
    double wanted = pack_tensor_real(expected, index), got = pack_tensor_real(found, index);
    if (!isfinite(wanted))
        return wanted == got || (isnan(wanted) && isnan(got));
    return fabs(got - wanted) <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * fabs(wanted);
}

static const char *format_index(struct pack_arena *arena, const struct pack_tensor *tensor,
                                size_t index)
{
    struct pack_buffer text = {.arena = arena};
    size_t stride = tensor->count;
    for (int axis = 0; axis < tensor->rank; axis++) {
        stride /= (size_t)tensor->dims[axis];
        pack_buffer_printf(&text, "%s%zu", axis ? ", " : "", index / stride);
        index %= stride;
    }
    return pack_buffer_text(&text);
}

static enum pack_status compare(struct pack_arena *arena, const struct pack_tensor *expected,
                                const struct pack_tensor *found, struct pack_error *error)
{
    bool alike = pack_tensor_alike(expected, found, PACK_UNKNOWN);
    const char *shapes =
        pack_format(arena, "expected %s, found %s", pack_tensor_describe(arena, expected),
                    pack_tensor_describe(arena, found));
    /* Two generations of different lengths still have a first token that differs. */
    bool both_lists = pack_tensor_alike(expected, found, found->rank - 1) && found->rank > 0 &&
                      found->count == (size_t)found->dims[found->rank - 1];
    size_t common = found->count < expected->count ? found->count : expected->count;
    for (size_t i = 0; (alike || both_lists) && i < common; i++) {
        if (!same_element(expected, found, i))
            return pack_fail(error, PACK_INVALID, "at [%s], expected %s, found %s%s%s",
                             format_index(arena, found, i), pack_tensor_format(arena, expected, i),
                             pack_tensor_format(arena, found, i), alike ? "" : "; ",
                             alike ? "" : shapes);
    }
    return alike ? PACK_OK : pack_fail(error, PACK_INVALID, "%s", shapes);
}

static const char *format_layout(struct pack_arena *arena, const struct pack_tensor *whole,
                                 size_t rows)
{
    return whole ? pack_tensor_describe(arena, whole)
                 : pack_format(arena, "%zu row%s", rows, pack_plural(rows));
}

static enum pack_status compare_output(struct pack_arena *arena,
                                       const struct pack_expected_output *expected,
                                       const struct pack_result_output *found,
                                       struct pack_error *error)
{
    if (expected->whole && found->whole)
        return compare(arena, expected->whole, found->whole, error);
    if (expected->whole || found->whole || expected->rows.count != found->rows.count)
        return pack_fail(error, PACK_INVALID, "expected %s, found %s",
                         format_layout(arena, expected->whole, expected->rows.count),
                         format_layout(arena, found->whole, found->rows.count));
    for (size_t row = 0; row < found->rows.count; row++)
        PACK_TRY_IN(compare(arena, expected->rows.items[row], found->rows.items[row], error), error,
                    "row %zu", row);
    return PACK_OK;
}

enum pack_status pack_expectation_check(struct pack_arena *arena,
                                        const struct pack_expectation *expectation,
                                        const struct pack_result *result, struct pack_error *error)
{
    struct pack_map unmatched = {0};
    PACK_EACH (found, result->outputs)
        pack_map_put(arena, &unmatched, found->output->name.text, found);
    PACK_EACH (expected, *expectation) {
        const struct pack_result_output *found = pack_map_get(&unmatched, expected->name);
        if (!found)
            return pack_fail(error, PACK_INVALID, "output `%s` is expected, but was not produced",
                             expected->name);
        PACK_TRY_IN(compare_output(arena, expected, found, error), error, "output `%s`",
                    expected->name);
        pack_map_put(arena, &unmatched, expected->name, NULL);
    }
    PACK_EACH (found, result->outputs) {
        if (pack_map_get(&unmatched, found->output->name.text))
            return pack_fail(error, PACK_INVALID, "output `%s` was produced, but is not expected",
                             found->output->name.text);
    }
    return PACK_OK;
}
