#include "render/json.h"

#include <stdlib.h>
#include <string.h>

#include "base/terminal.h"
#include "base/text.h"

static void release(void *value)
{
    json_decref(value);
}

json_t *pack_json_own(struct pack_arena *arena, json_t *value)
{
    if (!value)
        pack_arena_exhausted(arena);
    pack_arena_defer(arena, release, value);
    return value;
}

/* The text itself when it is valid; NULL data when there is no memory to mend it. */
static struct pack_slice mended(struct pack_arena *arena, struct pack_slice text)
{
    static const char replacement[] = {'\xef', '\xbf', '\xbd'};
    size_t invalid = 0;
    for (size_t at = 0; at < text.length;) {
        struct pack_character character = pack_character_at(text, at);
        invalid += character.code == PACK_NOT_A_CHARACTER;
        at += character.length;
    }
    if (!invalid)
        return text.length ? text : (struct pack_slice){"", 0};
    char *copy = pack_try_alloc(arena, text.length + invalid * sizeof replacement, 1);
    size_t length = 0;
    for (size_t at = 0; copy && at < text.length;) {
        struct pack_character character = pack_character_at(text, at);
        bool valid = character.code != PACK_NOT_A_CHARACTER;
        size_t size = valid ? character.length : sizeof replacement;
        memcpy(copy + length, valid ? text.data + at : replacement, size);
        length += size;
        at += character.length;
    }
    return (struct pack_slice){copy, length};
}

json_t *pack_json_set(struct pack_arena *arena, json_t *object, const char *key, json_t *value)
{
    struct pack_slice name = mended(arena, (struct pack_slice){key, strlen(key)});
    /* jansson releases the value whenever it fails, which it does for a NULL key too. */
    if (json_object_set_new_nocheck(object, name.data, value) != 0)
        pack_arena_exhausted(arena);
    return value;
}

json_t *pack_json_append(struct pack_arena *arena, json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        pack_arena_exhausted(arena);
    return value;
}

json_t *pack_json_bytes(struct pack_arena *arena, struct pack_slice text)
{
    text = mended(arena, text);
    return json_stringn_nocheck(text.data, text.length);
}

json_t *pack_json_string(struct pack_arena *arena, const char *text)
{
    return text ? pack_json_bytes(arena, (struct pack_slice){text, strlen(text)}) : json_null();
}

void pack_json_set_text(struct pack_arena *arena, json_t *object, const char *key, const char *text)
{
    pack_json_set(arena, object, key, pack_json_string(arena, text));
}

void pack_json_set_count(struct pack_arena *arena, json_t *object, const char *key, uint64_t count)
{
    pack_json_set(arena, object, key,
                  json_integer(count > INT64_MAX ? INT64_MAX : (json_int_t)count));
}

void pack_json_set_strings(struct pack_arena *arena, json_t *object, const char *key,
                           const struct pack_strings *texts)
{
    json_t *array = pack_json_set(arena, object, key, json_array());
    PACK_EACH (text, *texts)
        pack_json_append(arena, array, pack_json_string(arena, *text));
}

/* jansson's own printer leaves terminal controls above U+007F raw, gives every number of a tensor a
 * line, and writes 0.1 with seventeen digits. */

static void print_real(FILE *out, double value)
{
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    fprintf(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

static void print_value(FILE *out, const json_t *value, int depth);

static void start_line(FILE *out, const char *after, int depth)
{
    fprintf(out, "%s\n%*s", after, depth * 2, "");
}

static void print_array(FILE *out, const json_t *array, int depth)
{
    const json_t *first = json_array_get(array, 0);
    bool one_line = !first || json_is_number(first) || json_is_boolean(first);
    fputc('[', out);
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (one_line)
            fputs(i ? ", " : "", out);
        else
            start_line(out, i ? "," : "", depth + 1);
        print_value(out, json_array_get(array, i), depth + 1);
    }
    if (!one_line)
        start_line(out, "", depth);
    fputc(']', out);
}

static void print_object(FILE *out, const json_t *object, int depth)
{
    const char *key, *separator = "";
    json_t *member;
    fputc('{', out);
    json_object_foreach ((json_t *)object, key, member) {
        start_line(out, separator, depth + 1);
        separator = ",";
        pack_print_json_string(out, (struct pack_slice){key, strlen(key)});
        fputs(": ", out);
        print_value(out, member, depth + 1);
    }
    if (json_object_size(object))
        start_line(out, "", depth);
    fputc('}', out);
}

static void print_value(FILE *out, const json_t *value, int depth)
{
    if (json_is_object(value))
        print_object(out, value, depth);
    else if (json_is_array(value))
        print_array(out, value, depth);
    else if (json_is_string(value))
        pack_print_json_string(
            out, (struct pack_slice){json_string_value(value), json_string_length(value)});
    else if (json_is_integer(value))
        fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        print_real(out, json_real_value(value));
    else
        fputs(json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null", out);
}

void pack_json_print(struct pack_arena *arena, FILE *out, const json_t *value)
{
    if (!value)
        pack_arena_exhausted(arena);
    print_value(out, value, 0);
    fputc('\n', out);
}
