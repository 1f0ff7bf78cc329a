/* Arithmetic, concatenation and comparison. */
#include <math.h>

#include "text/template/runtime.h"

static bool integer_power(int64_t base, int64_t exponent, int64_t *result)
{
    for (*result = 1; exponent; exponent /= 2) {
        if (exponent % 2 && !pack_mul_fits(*result, base, result))
            return false;
        if (exponent > 1 && !pack_mul_fits(base, base, &base))
            return false;
    }
    return true;
}

/* Division rounds down, so a remainder has the sign of the divisor. */
static struct pack_object operate_on_integers(struct pack_renderer *renderer, const char *symbol,
                                              int64_t left, int64_t right)
{
    int64_t result = 0;
    bool fits;
    if (*symbol == '+') {
        fits = pack_add_fits(left, right, &result);
    } else if (*symbol == '-') {
        fits = !__builtin_sub_overflow(left, right, &result);
    } else if (*symbol == '*') {
        fits =
            symbol[1] ? integer_power(left, right, &result) : pack_mul_fits(left, right, &result);
    } else {
        fits = right != 0 && (left != INT64_MIN || right != -1);
        bool rounds = fits && left % right != 0 && (left < 0) != (right < 0);
        if (fits)
            result = *symbol == '%' ? left % right + (rounds ? right : 0) : left / right - rounds;
    }
    return fits ? pack_object_int(result)
                : pack_render_refuse(renderer, "an integer beyond 64 bits");
}

static double operate_on_reals(const char *symbol, double left, double right)
{
    if (*symbol == '+' || *symbol == '-')
        return *symbol == '+' ? left + right : left - right;
    if (*symbol == '*')
        return symbol[1] ? pow(left, right) : left * right;
    if (pack_streq(symbol, "/"))
        return left / right;
    double remainder = fmod(left, right);
    if (remainder != 0 && (remainder < 0) != (right < 0))
        remainder += right;
    return *symbol == '%' ? copysign(remainder, right) : round((left - remainder) / right);
}

static struct pack_object operate_on_numbers(struct pack_renderer *renderer, const char *symbol,
                                             struct pack_object left, struct pack_object right)
{
    if ((*symbol == '/' || *symbol == '%') && !pack_object_is_true(right))
        return pack_render_fail(renderer, "division by zero");
    if (pack_object_is_integer(left) && pack_object_is_integer(right) && !pack_streq(symbol, "/") &&
        !(pack_streq(symbol, "**") && right.integer < 0))
        return operate_on_integers(renderer, symbol, left.integer, right.integer);
    return pack_object_real(
        operate_on_reals(symbol, pack_object_as_real(left), pack_object_as_real(right)));
}

static struct pack_object concatenate(struct pack_renderer *renderer, struct pack_object left,
                                      struct pack_object right)
{
    struct pack_buffer out = {0};
    pack_object_print(renderer, &out, left);
    pack_object_print(renderer, &out, right);
    return pack_object_string(pack_text_in(&out));
}

static struct pack_object add_strings(struct pack_renderer *renderer, struct pack_object left,
                                      struct pack_object right)
{
    if (!left.markup && !right.markup)
        return concatenate(renderer, left, right);
    struct pack_object sum = concatenate(renderer, pack_object_escape(renderer, left),
                                         pack_object_escape(renderer, right));
    sum.markup = true;
    return sum;
}

static struct pack_object repeat(struct pack_renderer *renderer, struct pack_object value,
                                 int64_t times)
{
    if (value.kind == PACK_OBJECT_STRING) {
        struct pack_buffer out = {0};
        for (; times > 0 && renderer->work_left; times--)
            pack_render_write(renderer, &out, value.text);
        value.text = pack_text_in(&out);
        return value;
    }
    struct pack_object repeated = pack_render_collection(renderer, value.kind);
    for (; times > 0 && pack_render_spend(renderer, PACK_STEP_WORK); times--)
        pack_render_extend(renderer, repeated, value.items);
    return repeated;
}

static bool repeats(struct pack_object value, struct pack_object times)
{
    return (value.kind == PACK_OBJECT_STRING || pack_object_is_array(value)) &&
           pack_object_is_integer(times);
}

/* A dialect that adds anything to a text writes an undefined value as it writes none. */
static struct pack_object as_written(struct pack_object value)
{
    return value.kind == PACK_OBJECT_UNDEFINED ? PACK_NONE : value;
}

struct pack_object pack_object_operate(struct pack_renderer *renderer, const char *symbol,
                                       struct pack_object left, struct pack_object right)
{
    if (*symbol == '~')
        return concatenate(renderer, left, right);
    if (pack_object_is_number(left) && pack_object_is_number(right))
        return operate_on_numbers(renderer, symbol, left, right);
    if (*symbol == '+' && left.kind == PACK_OBJECT_STRING && right.kind == left.kind)
        return add_strings(renderer, left, right);
    if (*symbol == '+' && pack_object_is_array(left) && right.kind == left.kind) {
        struct pack_object sum = pack_render_collection(renderer, left.kind);
        pack_render_extend(renderer, sum, left.items);
        pack_render_extend(renderer, sum, right.items);
        return sum;
    }
    if (pack_streq(symbol, "*") && repeats(left, right))
        return repeat(renderer, left, right.integer);
    if (pack_streq(symbol, "*") && repeats(right, left))
        return repeat(renderer, right, left.integer);
    if (*symbol == '+' && !pack_render_has(renderer, "strict addition") &&
        (left.kind == PACK_OBJECT_STRING || right.kind == PACK_OBJECT_STRING))
        return concatenate(renderer, as_written(left), as_written(right));
    if (*symbol == '%' && left.kind == PACK_OBJECT_STRING &&
        pack_render_require(renderer, "text % x")) {
        const struct pack_objects single = {&right, 1, 1};
        return pack_object_interpolate(renderer, left.text,
                                       right.kind == PACK_OBJECT_TUPLE ? right.items : &single);
    }
    if (left.kind == PACK_OBJECT_UNDEFINED || right.kind == PACK_OBJECT_UNDEFINED)
        return pack_render_mismatch(renderer, symbol,
                                    left.kind == PACK_OBJECT_UNDEFINED ? left : right);
    return pack_render_fail(renderer, "`%s` cannot take %s and %s", symbol,
                            pack_object_kind_name(left), pack_object_kind_name(right));
}

static bool contains(struct pack_renderer *renderer, struct pack_object container,
                     struct pack_object part)
{
    if (container.kind == PACK_OBJECT_MAP)
        return pack_object_find(renderer, container, part) != NULL;
    if (container.kind == PACK_OBJECT_STRING) {
        if (part.kind == PACK_OBJECT_STRING)
            return pack_text_find(pack_object_text(renderer, container), 0, part.text) != SIZE_MAX;
        pack_render_mismatch(renderer, "in", part);
        return false;
    }
    const struct pack_objects *items = pack_object_items(renderer, container);
    PACK_EACH (item, *items) {
        if (pack_object_equal(renderer, *item, part))
            return true;
    }
    return false;
}

bool pack_object_compare(struct pack_renderer *renderer, const char *symbol,
                         struct pack_object left, struct pack_object right)
{
    if (pack_ends_with(symbol, "in"))
        return contains(renderer, right, left) == pack_streq(symbol, "in");
    if (*symbol == '=' || *symbol == '!')
        return pack_object_equal(renderer, left, right) == (*symbol == '=');
    int order = pack_object_order(renderer, left, right);
    if (order == 0)
        return symbol[1] == '=';
    return (order < 0) == (*symbol == '<');
}
