/* jansson's printer would leave terminal controls above U+007F raw, give every number of a tensor a
 * line, and write 0.1 with seventeen digits. */
#include "render/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/terminal.h"
#include "base/text.h"

/* An array goes on one line if its first item is a number or a boolean. */
static void begin_value(struct pack_json *json, const char *key, bool is_short)
{
    if (!json->has_items)
        json->on_one_line = is_short && !key;
    if (json->on_one_line)
        fputs(json->has_items ? ", " : "", json->out);
    else if (json->depth > 0)
        fprintf(json->out, "%s\n%*s", json->has_items ? "," : "", json->depth * 2, "");
    json->has_items = true;
    if (key) {
        pack_print_json_string(json->out, pack_text_of(key));
        fputs(": ", json->out);
    }
}

static void begin_container(struct pack_json *json, const char *key, bool is_array)
{
    begin_value(json, key, false);
    fputc(is_array ? '[' : '{', json->out);
    json->arrays = json->arrays << 1 | is_array;
    json->depth++;
    json->has_items = false;
}

void pack_write_object(struct pack_json *json, const char *key)
{
    begin_container(json, key, false);
}

void pack_write_array(struct pack_json *json, const char *key)
{
    begin_container(json, key, true);
}

void pack_write_end(struct pack_json *json)
{
    json->depth--;
    if (json->has_items && !json->on_one_line)
        fprintf(json->out, "\n%*s", json->depth * 2, "");
    fprintf(json->out, "%c%s", json->arrays & 1 ? ']' : '}', json->depth ? "" : "\n");
    json->arrays >>= 1;
    json->has_items = true;
    json->on_one_line = false;
}

void pack_write_end_to(struct pack_json *json, int depth)
{
    while (json->depth > depth)
        pack_write_end(json);
}

void pack_write_null(struct pack_json *json, const char *key)
{
    begin_value(json, key, false);
    fputs("null", json->out);
}

void pack_write_bool(struct pack_json *json, const char *key, bool value)
{
    begin_value(json, key, true);
    fputs(value ? "true" : "false", json->out);
}

void pack_write_int(struct pack_json *json, const char *key, int64_t value)
{
    begin_value(json, key, true);
    fprintf(json->out, "%" PRId64, value);
}

void pack_write_count(struct pack_json *json, const char *key, uint64_t count)
{
    pack_write_int(json, key, count > INT64_MAX ? INT64_MAX : (int64_t)count);
}

void pack_write_real(struct pack_json *json, const char *key, double value)
{
    if (!isfinite(value)) {
        pack_write_null(json, key);
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    begin_value(json, key, true);
    fprintf(json->out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

void pack_write_bytes(struct pack_json *json, const char *key, struct pack_slice text)
{
    begin_value(json, key, false);
    if (text.data)
        pack_print_json_string(json->out, text);
    else
        fputs("null", json->out);
}

void pack_write_text(struct pack_json *json, const char *key, const char *text)
{
    pack_write_bytes(json, key, (struct pack_slice){text, text ? strlen(text) : 0});
}

void pack_write_texts(struct pack_json *json, const char *key, const struct pack_strings *texts)
{
    pack_write_array(json, key);
    PACK_EACH (text, *texts)
        pack_write_text(json, NULL, *text);
    pack_write_end(json);
}

void pack_write_ints(struct pack_json *json, const char *key, const int64_t *values, size_t count)
{
    pack_write_array(json, key);
    for (size_t i = 0; i < count; i++)
        pack_write_int(json, NULL, values[i]);
    pack_write_end(json);
}
