/* Setting an option by its name. */
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "api/values.h"
#include "base/option.h"
#include "base/suggest.h"
#include "base/text.h"
#include "run/limits.h"
#include "text/limits.h"

struct row {
    const char *name, *mention;
    enum {
        KIND_SWITCH,
        KIND_INTEGER,
        KIND_REAL,
        KIND_TEXT,
        KIND_LIST,
        KIND_PROMPT,
        KIND_CONTENTS, /* of a file */
    } kind;
    size_t offset;
    pack_option_taker *take;
    int64_t least, most;
    double least_real, most_real;
};

#define ROW(name, kind, ...) {#name, PACK_OPTION(name), kind, __VA_ARGS__},
#define AT(field) .offset = offsetof(struct pack_options, field)
#define SWITCH(name, field, help) ROW(name, KIND_SWITCH, AT(field))
#define INTEGER(name, field, low, high, help)                                                      \
    ROW(name, KIND_INTEGER, AT(field), .least = (low), .most = (high))
#define REAL(name, field, low, high, help)                                                         \
    ROW(name, KIND_REAL, AT(field), .least_real = (low), .most_real = (high))
#define TEXT(name, field, help) ROW(name, KIND_TEXT, AT(field))
#define LIST(name, taker, help) ROW(name, KIND_LIST, .take = (taker))
#define PROMPT(name, taker, help)                                                                  \
    ROW(name, KIND_PROMPT, .take = (taker), .most = PACK_MAX_PROMPT_BYTES)
#define CONTENTS(name, taker, help)                                                                \
    ROW(name, KIND_CONTENTS, .take = (taker), .most = PACK_MAX_REQUEST_BYTES)

static const struct row rows[] = {
#include "api/options.def"
};

/* Exactly one of `text`, `bytes` and `stream` holds the value. */
struct setting {
    const char *name, *text;
    struct pack_slice bytes;
    FILE *stream;
    const struct row *row;
    struct pack_option_value value;
};

const char *pack_options_name(size_t index)
{
    return index < PACK_COUNT_OF(rows) ? rows[index].name : NULL;
}

static enum pack_status find_row(struct setting *setting, struct pack_error *error)
{
    struct pack_suggestion nearest = {.wanted = setting->name ? setting->name : ""};
    for (setting->row = rows; setting->row < rows + PACK_COUNT_OF(rows); setting->row++) {
        if (pack_streq(setting->row->name, setting->name))
            return PACK_OK;
        pack_suggest_offer(&nearest, setting->row->name);
    }
    return pack_refuse_unknown(error, "option", &nearest);
}

static enum pack_status set_switch(const struct row *row, const char *text, bool *field,
                                   struct pack_error *error)
{
    if (!pack_is_one_of(text, "true false"))
        return pack_fail(error, PACK_FAILED, "%s takes true or false, not `%s`", row->mention,
                         text);
    *field = pack_streq(text, "true");
    return PACK_OK;
}

static enum pack_status set_integer(const struct row *row, const char *text, int64_t *field,
                                    struct pack_error *error)
{
    int64_t value;
    if (pack_parse_int(text, &value) && value >= row->least && value <= row->most) {
        *field = value;
        return PACK_OK;
    }
    if (row->most == INT64_MAX)
        return pack_fail(error, PACK_FAILED,
                         "%s takes a whole number of at least %" PRId64 ", not `%s`", row->mention,
                         row->least, text);
    return pack_fail(error, PACK_FAILED,
                     "%s takes a whole number from %" PRId64 " to %" PRId64 ", not `%s`",
                     row->mention, row->least, row->most, text);
}

static enum pack_status set_real(const struct row *row, const char *text, double *field,
                                 struct pack_error *error)
{
    double value;
    if (!pack_parse_real(text, &value) || value < row->least_real || value > row->most_real)
        return pack_fail(error, PACK_FAILED, "%s takes a number from %g to %g, not `%s`",
                         row->mention, row->least_real, row->most_real, text);
    *field = value;
    return PACK_OK;
}

static enum pack_status refuse_file(const struct setting *setting, int cause)
{
    return pack_fail(setting->value.error, PACK_FAILED, "%s %s: %s", setting->row->mention,
                     setting->value.file, strerror(cause));
}

static enum pack_status check_length(const struct setting *setting, uint64_t length)
{
    const struct row *row = setting->row;
    const struct pack_option_value *value = &setting->value;
    if (length <= (uint64_t)row->most)
        return PACK_OK;
    const char *limit = pack_format_size(value->arena, (uint64_t)row->most);
    if (row->kind == KIND_PROMPT)
        return pack_fail(value->error, PACK_FAILED, "the prompt is longer than the limit of %s",
                         limit);
    return pack_fail(value->error, PACK_FAILED, "%s %s is over the limit of %s", row->mention,
                     value->file, limit);
}

static enum pack_status read_stream(struct setting *setting, FILE *stream)
{
    struct stat status;
    if (fstat(fileno(stream), &status) == 0)
        PACK_TRY(check_length(setting, (uint64_t)status.st_size));
    struct pack_buffer bytes = {.arena = setting->value.arena};
    char chunk[16384];
    do {
        pack_buffer_add(&bytes, chunk, fread(chunk, 1, sizeof chunk, stream));
        PACK_TRY(check_length(setting, bytes.length));
    } while (!feof(stream) && !ferror(stream));
    setting->value.bytes = pack_text_in(&bytes);
    return ferror(stream) ? refuse_file(setting, errno) : PACK_OK;
}

static void close_file(void *file)
{
    fclose(file);
}

static enum pack_status read_file(struct setting *setting, const char *path)
{
    setting->value.file = pack_strdup(setting->value.arena, path);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return refuse_file(setting, errno);
    struct pack_cleanup *closing = pack_arena_defer(setting->value.arena, close_file, file);
    enum pack_status status = read_stream(setting, file);
    pack_cleanup_run(closing);
    return status;
}

static enum pack_status copy_bytes(struct setting *setting, struct pack_slice bytes)
{
    PACK_TRY(check_length(setting, bytes.length));
    struct pack_buffer copy = {.arena = setting->value.arena};
    pack_buffer_add(&copy, bytes.data, bytes.length);
    setting->value.bytes = pack_text_in(&copy);
    return PACK_OK;
}

static enum pack_status set_contents(struct setting *setting)
{
    const struct row *row = setting->row;
    struct pack_option_value *value = &setting->value;
    if (setting->stream)
        PACK_TRY(read_stream(setting, setting->stream));
    else if (setting->text && row->kind == KIND_CONTENTS)
        PACK_TRY(read_file(setting, setting->text));
    else
        PACK_TRY(copy_bytes(setting, setting->text ? pack_text_of(setting->text) : setting->bytes));
    if (row->kind == KIND_CONTENTS && value->bytes.length == 0)
        return pack_fail(value->error, PACK_FAILED, "%s %s is empty", row->mention, value->file);
    return row->take(value);
}

static enum pack_status set(struct pack_arena *arena, void *context, struct pack_error *error)
{
    struct setting *setting = context;
    PACK_TRY(find_row(setting, error));
    const struct row *row = setting->row;
    void *field = (char *)setting->value.options + row->offset;
    bool takes_contents = row->kind == KIND_PROMPT || row->kind == KIND_CONTENTS;
    if (!setting->text && !(takes_contents && (setting->stream || setting->bytes.data)))
        return pack_fail(error, PACK_FAILED, "%s needs a value%s", row->mention,
                         takes_contents ? "" : " in text");
    setting->value = (struct pack_option_value){arena, setting->value.options, {0}, "-", error};
    switch (row->kind) {
    case KIND_SWITCH:
        return set_switch(row, setting->text, field, error);
    case KIND_INTEGER:
        return set_integer(row, setting->text, field, error);
    case KIND_REAL:
        return set_real(row, setting->text, field, error);
    case KIND_TEXT:
        *(const char **)field = pack_strdup(arena, setting->text);
        return PACK_OK;
    case KIND_LIST:
        setting->value.bytes = pack_text_of(pack_strdup(arena, setting->text));
        return row->take(&setting->value);
    default:
        return set_contents(setting);
    }
}

enum pack_status pack_options_set(struct pack_options *options, const char *name, const char *value,
                                  struct pack_error *error)
{
    struct setting setting = {name, .text = value, .value.options = options};
    return pack_options_change(options, set, &setting, error);
}

enum pack_status pack_options_set_bytes(struct pack_options *options, const char *name,
                                        const void *bytes, size_t length, struct pack_error *error)
{
    struct setting setting = {name, .bytes = {bytes, length}, .value.options = options};
    return pack_options_change(options, set, &setting, error);
}

enum pack_status pack_options_read(struct pack_options *options, const char *name, FILE *stream,
                                   struct pack_error *error)
{
    struct setting setting = {name, .stream = stream, .value.options = options};
    return pack_options_change(options, set, &setting, error);
}
