/* Reads tensors from JSON, as `{"dtype": ..., "shape": [...], "data": [...]}`. */
#include "run/files/read.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/option.h"
#include "base/text.h"

static size_t word_at(struct pack_slice text, size_t at, const char *word)
{
    size_t length = strlen(word);
    return text.length - at >= length && memcmp(text.data + at, word, length) == 0 ? length : 0;
}

/* Python writes non-finite numbers as bare words, which JSON lacks. Quoted, they are our own form.
 */
static struct pack_slice quote_non_finite(struct pack_arena *arena, struct pack_slice text)
{
    struct pack_buffer out = {.arena = arena};
    size_t copied = 0;
    bool in_string = false;
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.data[at];
        if (in_string && byte == '\\')
            at++;
        in_string ^= byte == '"';
        if (in_string || (byte != 'N' && byte != 'I' && byte != '-'))
            continue;
        size_t length = word_at(text, at, "NaN") + word_at(text, at, "Infinity") +
                        word_at(text, at, "-Infinity");
        if (length == 0)
            continue;
        pack_buffer_add(&out, text.data + copied, at - copied);
        pack_buffer_printf(&out, "\"%.*s\"", (int)length, text.data + at);
        copied = at + length;
        at = copied - 1;
    }
    if (copied == 0)
        return text;
    pack_buffer_add(&out, text.data + copied, text.length - copied);
    return (struct pack_slice){out.data, out.length};
}

static void release_json(void *value)
{
    json_decref(value);
}

static enum pack_status parse(struct pack_arena *arena, const char *name, struct pack_slice text,
                              json_t **out_root, struct pack_error *error)
{
    if (memchr(text.data, '\0', text.length))
        return pack_fail(error, PACK_FAILED, "%s is not UTF-8 text; save it as UTF-8", name);
    size_t mark = pack_text_byte_order_mark(text);
    text = quote_non_finite(arena, (struct pack_slice){text.data + mark, text.length - mark});
    json_error_t failure;
    *out_root =
        json_loadb(text.data, text.length, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &failure);
    if (!*out_root && (!*failure.text || json_error_code(&failure) == json_error_out_of_memory))
        pack_arena_exhausted(arena);
    if (!*out_root)
        return pack_fail(error, PACK_FAILED, "%s:%d:%d: not valid JSON: %s", name, failure.line,
                         failure.column, failure.text);
    pack_arena_defer(arena, release_json, *out_root);
    return PACK_OK;
}

static bool read_integer(const json_t *value, int64_t *out)
{
    double real = json_real_value(value);
    bool whole = json_is_real(value) && real == floor(real) && fabs(real) <= 0x1p53;
    *out = whole ? (int64_t)real : json_integer_value(value);
    return whole || json_is_integer(value);
}

static bool read_real(const json_t *value, struct pack_tensor *tensor, size_t index)
{
    const char *word = json_string_value(value);
    if (pack_is_one_of(word, "NaN Infinity -Infinity")) {
        pack_tensor_set_real(tensor, index,
                             *word == 'N'   ? NAN
                             : *word == '-' ? -INFINITY
                                            : INFINITY);
        return true;
    }
    pack_tensor_set_real(tensor, index, json_number_value(value));
    return json_is_number(value) && isfinite(pack_tensor_real(tensor, index));
}

static bool read_element(const json_t *value, struct pack_tensor *tensor, size_t index)
{
    if (tensor->dtype == PACK_BOOL) {
        pack_tensor_set_int(tensor, index, json_is_true(value));
        return json_is_boolean(value);
    }
    if (!pack_dtype_is_integer(tensor->dtype))
        return read_real(value, tensor, index);
    /* Many readers cannot hold the upper half of uint64 as a number, jansson among them. */
    if (tensor->dtype == PACK_UINT64 && json_is_string(value))
        return pack_parse_uint(json_string_value(value), (uint64_t *)tensor->data + index);
    int64_t number;
    if (!read_integer(value, &number) || !pack_dtype_holds(tensor->dtype, number))
        return false;
    pack_tensor_set_int(tensor, index, number);
    return true;
}

static enum pack_status read_dtype(const json_t *entry, enum pack_dtype *out_dtype,
                                   struct pack_error *error)
{
    const char *name = json_string_value(json_object_get(entry, "dtype"));
    if (!name)
        return pack_fail(error, PACK_FAILED,
                         "expected an object such as {\"dtype\": \"int64\", \"shape\": [1, 2], "
                         "\"data\": [4, 5]}");
    *out_dtype = pack_dtype_from_name(name);
    if (!pack_tensor_supports(*out_dtype))
        return pack_fail(error, PACK_FAILED, "`%s` is not a numeric or bool dtype", name);
    return PACK_OK;
}

static enum pack_status read_tensor(struct pack_arena *arena, const json_t *entry,
                                    enum pack_dtype dtype, struct pack_tensor **out_tensor,
                                    struct pack_error *error)
{
    const json_t *shape = json_object_get(entry, "shape"), *data = json_object_get(entry, "data");
    int64_t dims[PACK_MAX_RANK];
    size_t rank = json_array_size(shape), count;
    bool sound = json_is_array(shape) && rank <= PACK_MAX_RANK;
    for (size_t axis = 0; sound && axis < rank; axis++)
        sound = read_integer(json_array_get(shape, axis), &dims[axis]);
    if (!sound || !pack_shape_count((int)rank, dims, &count))
        return pack_fail(error, PACK_FAILED, "`shape` must be a list of at most %d sizes",
                         PACK_MAX_RANK);
    if (!json_is_array(data) || json_is_array(json_array_get(data, 0)))
        return pack_fail(error, PACK_FAILED, "`data` must be one flat list, in row-major order");
    if (json_array_size(data) != count)
        return pack_fail(error, PACK_FAILED, "`shape` calls for %zu element%s, and `data` has %zu",
                         count, pack_plural(count), json_array_size(data));
    *out_tensor = pack_tensor_create(arena, dtype, (int)rank, dims);
    for (size_t i = 0; i < count; i++) {
        if (!read_element(json_array_get(data, i), *out_tensor, i))
            return pack_fail(error, PACK_FAILED, "element %zu of `data` is not a valid %s", i,
                             pack_dtype_name(dtype));
    }
    return PACK_OK;
}

/* A key that was meant to do something must not be passed over. */
static enum pack_status check_request_keys(const char *name, json_t *root, struct pack_error *error)
{
    if (!json_is_object(json_object_get(root, "inputs")))
        return pack_fail(error, PACK_FAILED,
                         "%s is not a request: expected {\"inputs\": {NAME: TENSOR, ...}}", name);
    const char *key;
    json_t *value;
    json_object_foreach (root, key, value) {
        if (!pack_is_one_of(key, "inputs $schema description"))
            return pack_fail(error, PACK_FAILED, "%s: unknown key `%s`; a request has `inputs`",
                             name, key);
    }
    return PACK_OK;
}

enum pack_status pack_request_parse(struct pack_arena *arena, const char *name,
                                    struct pack_slice text, struct pack_request *request,
                                    struct pack_error *error)
{
    struct pack_arena *scratch = pack_arena_child(arena);
    json_t *root, *entry;
    const char *key;
    PACK_TRY(parse(scratch, name, text, &root, error));
    PACK_TRY(check_request_keys(name, root, error));
    json_object_foreach (json_object_get(root, "inputs"), key, entry) {
        struct pack_named_tensor input = {.name = pack_strdup(arena, key)};
        enum pack_dtype dtype;
        PACK_TRY_IN(read_dtype(entry, &dtype, error), error, "%s: input `%s`", name, key);
        PACK_TRY_IN(read_tensor(arena, entry, dtype, &input.tensor, error), error, "%s: input `%s`",
                    name, key);
        PACK_APPEND(arena, request->inputs, input);
    }
    pack_arena_destroy(scratch);
    return PACK_OK;
}

static enum pack_status read_output(struct pack_arena *arena, const json_t *entry,
                                    struct pack_expected_output *output, struct pack_error *error)
{
    PACK_TRY(read_dtype(entry, &output->dtype, error));
    const json_t *rows = json_object_get(entry, "rows");
    if (!json_is_array(rows))
        return read_tensor(arena, entry, output->dtype, &output->whole, error);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        struct pack_tensor **place = PACK_PUSH(arena, output->rows);
        PACK_TRY(read_tensor(arena, json_array_get(rows, row), output->dtype, place, error));
    }
    return PACK_OK;
}

enum pack_status pack_expectation_parse(struct pack_arena *arena, const char *name,
                                        struct pack_slice text,
                                        struct pack_expectation *out_expectation,
                                        struct pack_error *error)
{
    struct pack_arena *scratch = pack_arena_child(arena);
    json_t *root, *entry;
    const char *key;
    *out_expectation = (struct pack_expectation){0};
    PACK_TRY(parse(scratch, name, text, &root, error));
    const char *schema = json_string_value(json_object_get(root, "schema"));
    if (schema && !pack_streq(schema, PACK_RUN_SCHEMA))
        return pack_fail(error, PACK_FAILED, "%s has the schema `%s`, not `" PACK_RUN_SCHEMA "`",
                         name, schema);
    if (!json_is_object(json_object_get(root, "outputs")))
        return pack_fail(error, PACK_FAILED,
                         "%s has no `outputs`; save a successful run with " PACK_OPTION(json),
                         name);
    json_object_foreach (json_object_get(root, "outputs"), key, entry) {
        struct pack_expected_output *output = PACK_PUSH(arena, *out_expectation);
        output->name = pack_strdup(arena, key);
        PACK_TRY_IN(read_output(arena, entry, output, error), error, "%s: output `%s`", name, key);
    }
    pack_arena_destroy(scratch);
    return PACK_OK;
}
