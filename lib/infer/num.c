#include "infer/num.h"

#include "base/number.h"

const struct pack_origin pack_origin_literal = {.kind = PACK_ORIGIN_LITERAL, .axis = PACK_UNKNOWN};

struct pack_num pack_num_given(struct pack_arena *arena, int64_t value, const void *tag)
{
    struct pack_origin *origin = PACK_NEW(arena, struct pack_origin);
    *origin = (struct pack_origin){.kind = PACK_ORIGIN_GIVEN, .axis = PACK_UNKNOWN, .tag = tag};
    return (struct pack_num){.value = value, .origin = origin};
}

bool pack_num_leaves_remainder(struct pack_num dividend, struct pack_num divisor)
{
    return dividend.origin && divisor.origin && divisor.value != -1 &&
           (!divisor.value || dividend.value % divisor.value);
}

struct pack_num pack_num_derive(struct pack_arena *arena, int64_t value, struct pack_num left,
                                struct pack_num right)
{
    if (!left.origin || !right.origin)
        return PACK_NUM_UNKNOWN;
    if (left.origin == &pack_origin_literal || left.origin == right.origin)
        return (struct pack_num){.value = value, .origin = right.origin};
    if (right.origin == &pack_origin_literal)
        return (struct pack_num){.value = value, .origin = left.origin};
    struct pack_origin *origin = PACK_NEW(arena, struct pack_origin);
    *origin = (struct pack_origin){
        .kind = PACK_ORIGIN_DERIVED, .axis = PACK_UNKNOWN, .from = {left.origin, right.origin}};
    return (struct pack_num){.value = value, .origin = origin};
}

struct pack_num pack_num_add(struct pack_arena *arena, struct pack_num left, struct pack_num right)
{
    int64_t sum;
    return pack_add_fits(left.value, right.value, &sum) ? pack_num_derive(arena, sum, left, right)
                                                        : PACK_NUM_UNKNOWN;
}

struct pack_num pack_num_sub(struct pack_arena *arena, struct pack_num left, struct pack_num right)
{
    int64_t difference;
    if (__builtin_sub_overflow(left.value, right.value, &difference))
        return PACK_NUM_UNKNOWN;
    return pack_num_derive(arena, difference, left, right);
}

struct pack_num pack_num_mul(struct pack_arena *arena, struct pack_num left, struct pack_num right)
{
    int64_t product;
    if (!pack_mul_fits(left.value, right.value, &product))
        return PACK_NUM_UNKNOWN;
    return pack_num_derive(arena, product, left, right);
}

struct pack_num pack_num_div(struct pack_arena *arena, struct pack_num left, struct pack_num right)
{
    if (right.value == 0 || (right.value == -1 && left.value == INT64_MIN))
        return PACK_NUM_UNKNOWN;
    return pack_num_derive(arena, left.value / right.value, left, right);
}

struct pack_num pack_num_ceil_div(struct pack_arena *arena, struct pack_num left,
                                  struct pack_num right)
{
    struct pack_num quotient = pack_num_div(arena, left, right);
    if (pack_num_leaves_remainder(left, right) && (left.value < 0) == (right.value < 0))
        quotient.value++;
    return quotient;
}

/* The result of these two has only the origin of the number that is chosen. */
struct pack_num pack_num_min(struct pack_num left, struct pack_num right)
{
    if (!left.origin || !right.origin)
        return PACK_NUM_UNKNOWN;
    return right.value < left.value ? right : left;
}

struct pack_num pack_num_max(struct pack_num left, struct pack_num right)
{
    if (!left.origin || !right.origin)
        return PACK_NUM_UNKNOWN;
    return right.value > left.value ? right : left;
}

static void gather(const struct pack_origin *origin, struct pack_origin_list *found,
                   int *visits_left)
{
    if (!origin || origin->kind == PACK_ORIGIN_LITERAL || --*visits_left < 0)
        return;
    if (origin->kind != PACK_ORIGIN_DERIVED) {
        for (size_t i = 0; i < found->count; i++)
            if (found->items[i] == origin)
                return;
        if (found->count < PACK_COUNT_OF(found->items))
            found->items[found->count++] = origin;
    }
    if (origin->kind == PACK_ORIGIN_DERIVED || origin->kind == PACK_ORIGIN_FED) {
        gather(origin->from[0], found, visits_left);
        gather(origin->from[1], found, visits_left);
    }
}

struct pack_origin_list pack_num_origins(struct pack_num num)
{
    struct pack_origin_list found = {0};
    int visits_left = 512; /* derivations share their parts, so the paths may be countless */
    gather(num.origin, &found, &visits_left);
    return found;
}

const char *pack_origin_format(struct pack_arena *arena, const struct pack_origin *origin)
{
    if (origin->kind == PACK_ORIGIN_ATTRIBUTE && *origin->node->name)
        return pack_format(arena, "the attribute `%.200s` of `%.200s`", origin->name,
                           origin->node->name);
    if (origin->kind == PACK_ORIGIN_ATTRIBUTE)
        return pack_format(arena, "the attribute `%.200s`", origin->name);
    if (!origin->name)
        return NULL;
    const char *holder = origin->kind == PACK_ORIGIN_STORED ? "stored tensor" : "input";
    if (origin->axis == PACK_UNKNOWN)
        return pack_format(arena, "the values of the %s `%.200s`", holder, origin->name);
    return pack_format(arena, "axis %d of the %s `%.200s`", origin->axis, holder, origin->name);
}
