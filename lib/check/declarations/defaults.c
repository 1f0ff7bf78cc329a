/* The `default` of an input, against its contract. */
#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "check/declarations/declarations.h"

#include "diag/rules/input.def"

static bool element_fits(enum pack_dtype dtype, const struct pack_node *element)
{
    if (dtype == PACK_BOOL)
        return element->kind == PACK_NODE_BOOL;
    if (pack_dtype_is_integer(dtype))
        return element->kind == PACK_NODE_INT && pack_dtype_holds(dtype, element->integer);
    return element->kind == PACK_NODE_INT || element->kind == PACK_NODE_REAL;
}

static bool overflows(enum pack_dtype dtype, double value)
{
    return pack_dtype_is_float(dtype) && isfinite(value) &&
           fabs(value) >= (dtype == PACK_FLOAT16 ? 65520.0 : 0x1p128);
}

static bool check_element(struct pack_check *check, const struct pack_input *input,
                          const struct pack_node *element)
{
    enum pack_dtype dtype = input->contract.type.dtype;
    bool fits = element_fits(dtype, element);
    if (fits && !overflows(dtype, pack_node_real(element, 0)))
        return true;
    struct pack_diag *diag = pack_report(
        check->sink, &pack_rule_input_default_type, element->span,
        "the default of input `%s` holds %s, which %s cannot hold", input->self.name.text,
        pack_node_describe(check->arena, element), input->contract.dtype.text);
    pack_diag_relate(check->sink, diag, input->contract.dtype.span, "the type is declared here");
    if (fits) {
        diag->severity = PACK_WARNING;
        diag->help = "it becomes an infinity; write `.inf` or `-.inf` if that is meant";
    }
    return false;
}

static void check_count(struct pack_check *check, const struct pack_input *input)
{
    const struct pack_type *type = &input->contract.type;
    uint64_t fixed = 1, count = input->fallback->count;
    bool is_open = false;
    if (type->rank != 0 && !type->dims)
        return;
    for (int axis = 0; axis < type->rank; axis++) {
        if (type->dims[axis].size == PACK_UNKNOWN)
            is_open = true;
        else if (!pack_mul_fits(fixed, type->dims[axis].size, &fixed))
            return;
    }
    if (is_open && fixed ? count % fixed == 0 : count == fixed)
        return;
    pack_report(check->sink, &pack_rule_input_default_count,
                pack_node_key_span(input->node, "default"),
                "the default of input `%s` has %" PRIu64 " element%s, but %s takes %s%" PRIu64,
                input->self.name.text, count, pack_plural(count),
                pack_type_format(check->arena, type), is_open ? "a multiple of " : "", fixed);
}

void pack_check_declared_default(struct pack_check *check, const struct pack_input *input)
{
    const struct pack_node *fallback = input->fallback;
    if (!input->contract.type.dtype || PACK_IS_BLAMED(check->sink, &input->contract))
        return;
    if (fallback->kind != PACK_NODE_LIST) {
        check_element(check, input, fallback);
        return;
    }
    for (size_t i = 0; i < fallback->count; i++) {
        if (!check_element(check, input, fallback->items[i]))
            break;
    }
    check_count(check, input);
}
