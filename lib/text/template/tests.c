/* The tests that follow `is`. */
#include "text/template/runtime.h"

#define KIND(name) (1U << PACK_OBJECT_##name)

/* An undefined value can be iterated, measured and called, as far as these tests can tell. */
#define SEQUENCES (KIND(UNDEFINED) | KIND(STRING) | KIND(LIST) | KIND(TUPLE) | KIND(MAP))

static struct pack_object has_kind(struct pack_builtin_call *call)
{
    static const struct {
        const char *name;
        unsigned kinds;
    } tests[] = {
        {"defined", ~KIND(UNDEFINED)},
        {"undefined", KIND(UNDEFINED)},
        {"none", KIND(NONE)},
        {"string", KIND(STRING)},
        {"mapping", KIND(MAP)},
        {"boolean", KIND(BOOL)},
        {"integer", KIND(INT)},
        {"float", KIND(REAL)},
        {"number", KIND(BOOL) | KIND(INT) | KIND(REAL)},
        {"sequence", SEQUENCES},
        {"iterable", SEQUENCES | KIND(GENERATOR) | KIND(LOOP)},
        {"callable", KIND(UNDEFINED) | KIND(CALLABLE) | KIND(LOOP)},
    };
    unsigned kinds = 0;
    for (size_t i = 0; i < PACK_COUNT_OF(tests); i++)
        kinds |= pack_streq(call->name, tests[i].name) ? tests[i].kinds : 0;
    if (pack_streq(call->name, "sequence") && !pack_render_has(call->renderer, "sequence test"))
        kinds = KIND(LIST) | KIND(TUPLE) | KIND(GENERATOR);
    return pack_object_bool(kinds & (1U << call->self.kind));
}

static struct pack_object is_boolean(struct pack_builtin_call *call)
{
    return pack_object_bool(call->self.kind == PACK_OBJECT_BOOL &&
                            call->self.integer == pack_streq(call->name, "true"));
}

static struct pack_object compares(struct pack_builtin_call *call)
{
    static const char *const aliases[][2] = {
        {"eq equalto", "=="},    {"ne", "!="}, {"lt lessthan", "<"}, {"le", "<="},
        {"gt greaterthan", ">"}, {"ge", ">="},
    };
    const char *symbol = call->name;
    for (size_t i = 0; i < PACK_COUNT_OF(aliases); i++) {
        if (pack_is_one_of(call->name, aliases[i][0]))
            symbol = aliases[i][1];
    }
    return pack_object_bool(
        pack_object_compare(call->renderer, symbol, call->self, call->values[0]));
}

static struct pack_object is_same(struct pack_builtin_call *call)
{
    struct pack_object self = call->self, other = call->values[0];
    if (self.kind != other.kind || self.kind == PACK_OBJECT_UNDEFINED)
        return pack_object_bool(false);
    return pack_object_bool(self.kind > PACK_OBJECT_STRING
                                ? self.items == other.items
                                : pack_object_equal(call->renderer, self, other));
}

static struct pack_object divides(struct pack_builtin_call *call)
{
    struct pack_object divisor =
        pack_streq(call->name, "divisibleby") ? call->values[0] : pack_object_int(2);
    struct pack_object remainder = pack_object_operate(call->renderer, "%", call->self, divisor);
    return pack_object_bool(pack_object_equal(call->renderer, remainder,
                                              pack_object_int(pack_streq(call->name, "odd"))));
}

const struct pack_template_builtin pack_template_tests[] = {
    {"defined undefined none string mapping boolean integer float number sequence iterable "
     "callable",
     has_kind,
     {NULL}},
    {"true false", is_boolean, {NULL}},
    {"== eq equalto != ne < lt lessthan <= le > gt greaterthan >= ge in", compares, {"other"}},
    {"sameas", is_same, {"other"}},
    {"odd even divisibleby", divides, {"num"}},
    {0},
};
