/* Arenas, maps, strings, numbers, types and paths. */
#include <math.h>

#include "base/map.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "base/type.h"
#include "support/test.h"

static void count_release(void *counter)
{
    ++*(int *)counter;
}

static enum pack_status exhaust(struct pack_arena *arena, void *released, struct pack_error *error)
{
    pack_arena_defer(pack_arena_child(arena), count_release, released);
    return pack_fail(error, PACK_OK, "%p", pack_alloc(arena, SIZE_MAX, 2));
}

TEST(exhaustion_unwinds_and_releases)
{
    int released = 0;
    ck_assert_int_eq(pack_arena_run(exhaust, &released, &test_error), PACK_FAILED);
    ck_assert_str_eq(test_error.message, "out of memory");
    ck_assert_int_eq(released, 1);
}

TEST(map_keeps_every_key)
{
    struct pack_map map = {0};
    for (int i = 0; i < 5000; i++)
        ck_assert(pack_map_add(test_arena, &map, pack_format(test_arena, "key.%d", i)));
    ck_assert(!pack_map_add(test_arena, &map, "key.4999"));
    ck_assert_str_eq(pack_map_get(&map, "key.17"), "key.17");
    ck_assert_ptr_null(pack_map_get(&map, "key.5000"));
}

TEST(integers_parse_to_their_limits)
{
    int64_t value;
    ck_assert(pack_parse_int("-9223372036854775808", &value) && value == INT64_MIN);
    ck_assert(!pack_parse_int("9223372036854775808", &value));
    ck_assert(!pack_parse_int("1 ", &value) && !pack_parse_int("-", &value));
}

TEST(every_half_survives_a_round_trip)
{
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        float value = pack_float_from_half((uint16_t)bits);
        if (!isnan(value) && pack_half_from_float(value) != bits)
            ck_abort_msg("%04x changed", bits);
    }
    ck_assert_float_eq(pack_float_from_half(0x3c00), 1);
    ck_assert_uint_eq(pack_half_from_float(2049), pack_half_from_float(2048));
    ck_assert_uint_eq(pack_half_from_float(2051), pack_half_from_float(2052));
}

TEST_EACH(types_survive_a_round_trip, 3)
{
    const char *text = (const char *[]){"float16[batch, 2, ?]", "bool[]", "int64"}[_i];
    struct pack_type type = pack_type_parse(test_arena, text);
    ck_assert_str_eq(pack_type_format(test_arena, &type), text);
}

TEST(sizes_read_well)
{
    ck_assert_str_eq(pack_format_size(test_arena, 1023), "1023 B");
    ck_assert_str_eq(pack_format_size(test_arena, 1963039130), "1872.1 MiB");
    ck_assert_str_eq(pack_format_size(test_arena, 13605192044), "12.7 GiB");
}

static const struct {
    const char *path, *name;
    bool normal, indirect, climbs, absolute;
} paths[] = {
    {"a/..b/c..", "c..", .normal = true},
    {"./a", "a", .normal = false},
    {"a//b/", "", .normal = false},
    {"a/..", "..", .indirect = true, .climbs = true},
    {"/a", "a", .indirect = true, .absolute = true},
    {"C:\\..\\a", "C:\\..\\a", .normal = true, .climbs = true, .absolute = true},
};

TEST_EACH(a_path_is_judged_by_its_spelling, PACK_COUNT_OF(paths))
{
    const char *path = paths[_i].path;
    ck_assert_str_eq(pack_path_name(path), paths[_i].name);
    ck_assert_int_eq(pack_path_is_normal(path), paths[_i].normal);
    ck_assert_int_eq(pack_path_is_indirect(path), paths[_i].indirect);
    ck_assert_int_eq(pack_path_climbs_anywhere(path), paths[_i].climbs);
    ck_assert_int_eq(pack_path_is_absolute_anywhere(path), paths[_i].absolute);
}

TEST(a_prefix_differs_at_any_byte_of_any_length)
{
    static const char text[] = "abcdefghijklmnopqrst";
    for (size_t length = 0; length < sizeof text; length++) {
        char prefix[sizeof text];
        memcpy(prefix, text, sizeof text);
        struct pack_slice part = {prefix, length};
        ck_assert(pack_text_starts_with(pack_text_of(text), part));
        for (size_t i = 0; i < length; i++) {
            prefix[i] = '?';
            ck_assert(!pack_text_starts_with(pack_text_of(text), part));
            ck_assert_uint_ne(pack_hash(prefix, length), pack_hash(text, length));
            prefix[i] = text[i];
        }
    }
}
