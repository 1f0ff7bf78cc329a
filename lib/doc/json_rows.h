/* A faster way through the long, regular parts of a file, such as a tokenizer's vocabulary.
 *
 * Between two entries of a list or object, a row reads on straight from the scanner's window. Each
 * function that reads is false on anything unusual. Only a copy of the row from the end of a whole
 * entry is committed; the rest stays for pack_json_next(), which therefore reports every error and
 * place. */
#ifndef PACK_DOC_JSON_ROWS_H
#define PACK_DOC_JSON_ROWS_H

#include "doc/json_window.h"

enum {
    PACK_JSON_ROW_MARGIN = 32, /* of the window, more than any step reads past the last check */
    PACK_JSON_ROW_DIGITS = 7,
};

struct pack_json_row {
    const char *at, *limit;
    const char *line_start; /* of the last line begun, less one; NULL if none has been */
    uint64_t lines;
    int64_t extra_bytes; /* of multi-byte characters on the current line */
};

/* After an entry of a list or object. Near the end of the window, or the limit on depth, the row
 * reads nothing. */
PACK_JSON_HOT struct pack_json_row pack_json_row_begin(const struct pack_json_scanner *scanner)
{
    const bool has_room = scanner->end - scanner->at > PACK_JSON_ROW_MARGIN &&
                          scanner->depth < PACK_MAX_DOCUMENT_DEPTH;
    return (struct pack_json_row){
        .at = scanner->at, .limit = has_room ? scanner->end - PACK_JSON_ROW_MARGIN : scanner->at};
}

/* Steps over the usual spacing. */
PACK_JSON_HOT bool pack_json_row_space(struct pack_json_row *row)
{
    if (row->at >= row->limit)
        return false;
    if (*row->at == '\n') {
        row->line_start = row->at++;
        row->lines++;
        row->extra_bytes = 0;
        uint64_t others = pack_json_eight_bytes(row->at) ^ PACK_EACH_BYTE(' ');
        row->at += others ? __builtin_ctzll(others) / 8 : 8;
    } else if (*row->at == ' ') {
        row->at++;
    }
    return true;
}

/* A bracket or a quote. */
PACK_JSON_HOT bool pack_json_row_mark(struct pack_json_row *row, char mark)
{
    return pack_json_row_space(row) && *row->at++ == mark;
}

/* A comma or a colon, with no space before it. */
PACK_JSON_HOT bool pack_json_row_separator(struct pack_json_row *row, char mark)
{
    return row->at < row->limit && *row->at++ == mark;
}

/* The length of a character of two or three bytes that needs no closer look; else 0. */
PACK_JSON_HOT int pack_json_common_character(const unsigned char *at)
{
    if (at[0] < 0xC2 || at[0] > 0xEF || (at[1] & 0xC0) != 0x80)
        return 0;
    if (at[0] < 0xE0)
        return 2;
    return at[0] != 0xE0 && at[0] != 0xED && (at[2] & 0xC0) == 0x80 ? 3 : 0;
}

/* A string without escapes. Eight more bytes can be read after its text. */
PACK_JSON_HOT bool pack_json_row_string(struct pack_json_row *row, struct pack_slice *text)
{
    if (!pack_json_row_mark(row, '"'))
        return false;
    for (const char *at = row->at; at < row->limit;) {
        uint64_t special = pack_json_special_bytes(pack_json_eight_bytes(at));
        at += special ? __builtin_ctzll(special) / 8 : 8;
        if (*at == '"') {
            *text = (struct pack_slice){row->at, (size_t)(at - row->at)};
            row->at = at + 1;
            return true;
        }
        if (!special)
            continue;
        int length = pack_json_common_character((const unsigned char *)at);
        if (!length)
            return false;
        at += length;
        row->extra_bytes += length - 1;
    }
    return false;
}

/* A positive integer, which a comma follows. */
PACK_JSON_HOT bool pack_json_row_count(struct pack_json_row *row, uint32_t *out_count)
{
    if (!pack_json_row_space(row) || *row->at < '1' || *row->at > '9')
        return false;
    uint32_t count = 0;
    for (int i = 0; i < PACK_JSON_ROW_DIGITS && *row->at >= '0' && *row->at <= '9'; i++)
        count = count * 10 + (uint32_t)(*row->at++ - '0');
    *out_count = count;
    return *row->at == ',';
}

/* Moves the scanner to where the row is. */
PACK_JSON_HOT void pack_json_row_commit(struct pack_json_scanner *scanner,
                                        const struct pack_json_row *row)
{
    scanner->at = row->at;
    scanner->line += row->lines;
    if (row->line_start)
        scanner->origin = row->line_start - scanner->window;
    scanner->origin += row->extra_bytes;
}

#endif
