/* Escaping, measuring, aligning and folding text. */
#include <jansson.h>

#include "base/table.h"
#include "base/text.h"
#include "inspect/fold.h"
#include "render/json.h"
#include "support/test.h"

#include "capture.h"

static const char *const escapes[][2] = {
    {"plain é 漢 \\ \"", "plain é 漢 \\ \""},
    {"a\n::error::b\r\t", "a\\n::error::b\\r\\t"},
    {"\x1b[31m\x7f", "\\x1b[31m\\x7f"},
    {"\xc2\x9b"
     "31m",
     "\\u009b31m"},
    {"\xe2\x80\xa8\xe2\x80\x8f\xef\xbf\xbf", "\\u2028\\u200f\\uffff"},
    {"\xff\xc3", "\\xff\\xc3"},
    {"\xc0\xaf\xed\xa0\x80", "\\xc0\\xaf\\xed\\xa0\\x80"},
    {"  ::error::x", "  \\x3a:error::x"},
    {"a ##[error]b c::d", "a ##\\x5berror]b c::d"},
    {NULL, ""},
};

TEST_EACH(active_text_is_escaped, PACK_COUNT_OF(escapes))
{
    ck_assert_str_eq(pack_inert(test_arena, escapes[_i][0]), escapes[_i][1]);
}

TEST(any_bytes_become_one_valid_line_and_valid_json)
{
    uint64_t seed = 8;
    for (int round = 0; round < 500; round++) {
        char bytes[24];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)(test_random(&seed) >> 8);
        struct pack_slice raw = {bytes, test_random(&seed) % sizeof bytes};
        const char *inert = pack_inert_bytes(test_arena, raw);
        ck_assert_uint_eq(pack_text_valid_length(pack_text_of(inert)), strlen(inert));
        ck_assert_ptr_null(strpbrk(inert, "\n\r\x1b"));
        ck_assert_str_eq(pack_inert(test_arena, inert), inert);

        struct pack_buffer mended = {.arena = test_arena};
        for (size_t at = 0; at < raw.length; at += pack_character_at(raw, at).length) {
            int32_t code = pack_character_at(raw, at).code;
            pack_text_put(&mended, code == PACK_NOT_A_CHARACTER ? 0xfffd : code);
        }
        struct capture *capture = capture_begin();
        pack_write_bytes(&(struct pack_json){.out = capture->terminal.file}, NULL, raw);
        json_t *read = json_loads(capture_text(capture), JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
        ck_assert(json_is_string(read));
        ck_assert(
            pack_text_equal((struct pack_slice){json_string_value(read), json_string_length(read)},
                            pack_text_in(&mended)));
        json_decref(read);
    }
}

TEST(json_is_compact_exact_and_inert)
{
    struct capture *capture = capture_begin();
    struct pack_json *json = &(struct pack_json){.out = capture->terminal.file};
    pack_write_object(json, NULL);
    pack_write_array(json, "numbers");
    pack_write_int(json, NULL, -3);
    pack_write_real(json, NULL, 0.1);
    pack_write_real(json, NULL, 2);
    pack_write_end(json);
    pack_write_ints(json, "list", NULL, 0);
    pack_write_object(json, "map");
    pack_write_end(json);
    pack_write_real(json, "third", 0.1 + 0.2);
    pack_write_text(json, "k\xff", "\xc2\x9b\"\\\n");
    pack_write_end(json);
    ck_assert_str_eq(capture_text(capture), "{\n"
                                            "  \"numbers\": [-3, 0.1, 2.0],\n"
                                            "  \"list\": [],\n"
                                            "  \"map\": {},\n"
                                            "  \"third\": 0.30000000000000004,\n"
                                            "  \"k\\ufffd\": \"\\u009b\\\"\\\\\\n\"\n"
                                            "}\n");
}

TEST(abridging_cuts_between_characters)
{
    ck_assert_str_eq(pack_abridged(test_arena, "漢字漢字漢字", 8), "漢...字");
    ck_assert_str_eq(pack_abridged(test_arena, "12345678", 8), "12345678");
}

TEST(tables_align_by_display_width)
{
    static const char *const rows[][4] = {{"漢字", "", "7", ""}, {"a\n", "", "1000", "end"}};
    struct pack_table table = {.arena = test_arena, .align = "llr", .indent = 1};
    for (size_t row = 0; row < PACK_COUNT_OF(rows); row++) {
        pack_table_row(&table);
        for (size_t column = 0; column < PACK_COUNT_OF(rows[0]); column++)
            pack_table_cell(&table, PACK_STYLE_BOLD, "%s", rows[row][column]);
    }
    struct capture *capture = capture_begin();
    pack_table_print(&table, &capture->terminal);
    ck_assert_str_eq(capture_text(capture), " 漢字     7\n a\\n   1000  end\n");
}

TEST(bars_are_proportional_and_never_vanish)
{
    ck_assert_str_eq(pack_bar(test_arena, 10, 10, 4), "████");
    ck_assert_str_eq(pack_bar(test_arena, 3, 8, 4), "█▌");
    ck_assert_str_eq(pack_bar(test_arena, 1, UINT64_MAX, 4), "▏");
    ck_assert_str_eq(pack_bar(test_arena, 0, 0, 4), "");
}

static const struct {
    const char *names[6], *folded;
} folds[] = {
    {{"p.0.key", "p.0.value", "p.1.key", "p.1.value", "p.2.key"}, "p.{0..2}.key p.{0..1}.value"},
    {{"c_10", "c_9", "c_8", "c_8"}, "c_{8..10}"},
    {{"l.3", "l.7", "l.11", "l.15"}, "l.{3..15..4}"},
    {{"l.0", "l.1", "l.2", "l.5"}, "l.{0..2,5}"},
    {{"fp16.0.k", "fp16.1.k", "ids"}, "fp16.{0..1}.k ids"},
    {{"x_01", "x_02", "x_", "x_3"}, "x_01 x_02 x_ x_3"},
    {{"n_99999999999999999999", "n_1"}, "n_99999999999999999999 n_1"},
};

TEST_EACH(numbered_names_fold, PACK_COUNT_OF(folds))
{
    struct pack_folds names = {.arena = test_arena};
    for (const char *const *name = folds[_i].names; *name; name++)
        pack_folds_add(&names, *name, "");
    ck_assert_str_eq(pack_folds_join(&names, 9, " "), folds[_i].folded);
}

TEST(file_names_fold_on_their_last_number)
{
    struct pack_folds names = {.arena = test_arena, .on_last_number = true};
    for (int part = 0; part < 3; part++)
        pack_folds_add(&names, pack_format(test_arena, "set_2_%d.fconst", part), "");
    ck_assert_str_eq(pack_folds_join(&names, 9, " "), "set_2_{0..2}.fconst");
}

TEST(a_layer_of_another_type_stands_out)
{
    struct pack_folds names = {.arena = test_arena};
    for (int layer = 0; layer < 5; layer++)
        pack_folds_add(&names, pack_format(test_arena, "k.%d", layer),
                       layer == 2 ? "odd" : "usual");
    ck_assert_str_eq(pack_folds_join(&names, 9, " "), "k.{0..1,3..4} k.2");
}
