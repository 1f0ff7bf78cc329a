#include "api/values.h"

#include <string.h>

#include "base/number.h"
#include "base/option.h"
#include "render/rules.h"

#define SPACE " \t\r\n"

enum pack_status pack_add_selectors(struct pack_arena *arena, struct pack_strings *list,
                                    const char *text, struct pack_error *error)
{
    do {
        text += strspn(text, ", ");
        const char *selector = pack_strndup(arena, text, strcspn(text, ", "));
        PACK_TRY(pack_rules_check_selector(arena, selector, error));
        PACK_APPEND(arena, *list, selector);
        text += strlen(selector);
    } while (text[strspn(text, ", ")]);
    return PACK_OK;
}

enum pack_status pack_take_select(const struct pack_option_value *value)
{
    PACK_TRY_IN(pack_add_selectors(value->arena, &value->options->filter.select, value->bytes.data,
                                   value->error),
                value->error, PACK_OPTION(select));
    return PACK_OK;
}

enum pack_status pack_take_ignore(const struct pack_option_value *value)
{
    PACK_TRY_IN(pack_add_selectors(value->arena, &value->options->filter.ignore, value->bytes.data,
                                   value->error),
                value->error, PACK_OPTION(ignore));
    return PACK_OK;
}

enum pack_status pack_take_target(const struct pack_option_value *value)
{
    PACK_APPEND(value->arena, value->options->targets, value->bytes.data);
    return PACK_OK;
}

enum pack_status pack_take_prompt(const struct pack_option_value *value)
{
    PACK_TRY(pack_tokenizer_check_text(value->bytes, value->error));
    PACK_APPEND(value->arena, value->options->request.prompts, value->bytes);
    return PACK_OK;
}

/* At least one id; commas or white space separate them. */
enum pack_status pack_take_tokens(const struct pack_option_value *value)
{
    struct pack_ids ids = {0};
    const char *at = value->bytes.data;
    for (bool more = true; more; at += *at == ',') {
        at += strspn(at, SPACE);
        size_t length = strcspn(at, "," SPACE);
        const char *word = pack_strndup(value->arena, at, length);
        int64_t id;
        if (!pack_parse_int(word, &id) || id < 0)
            return pack_fail(value->error, PACK_FAILED,
                             PACK_OPTION(tokens) " takes ids such as 1,2,3, found `%s`",
                             length ? word : value->bytes.data);
        PACK_APPEND(value->arena, ids, id);
        at += length + strspn(at + length, SPACE);
        more = *at != '\0';
    }
    PACK_APPEND(value->arena, value->options->request.token_rows, ids);
    return PACK_OK;
}

static enum pack_status refuse_second(const struct pack_option_value *value, const char *option,
                                      bool given)
{
    return given ? pack_fail(value->error, PACK_FAILED, "%s can be given only once", option)
                 : PACK_OK;
}

enum pack_status pack_take_request(const struct pack_option_value *value)
{
    struct pack_options *options = value->options;
    PACK_TRY(refuse_second(value, PACK_OPTION(request), options->has_request_file));
    options->has_request_file = true;
    return pack_request_parse(value->arena, value->file, value->bytes, &options->request,
                              value->error);
}

enum pack_status pack_take_image(const struct pack_option_value *value)
{
    PACK_TRY(refuse_second(value, PACK_OPTION(image), value->options->request.image.data));
    value->options->request.image = value->bytes;
    return PACK_OK;
}

enum pack_status pack_take_audio(const struct pack_option_value *value)
{
    PACK_TRY(refuse_second(value, PACK_OPTION(audio), value->options->request.audio.data));
    value->options->request.audio = value->bytes;
    return PACK_OK;
}

/* The scale follows the last colon, so a name with a colon of its own is given with one. */
enum pack_status pack_take_adapter(const struct pack_option_value *value)
{
    const char *text = value->bytes.data, *colon = strrchr(text, ':');
    struct pack_adapter_choice choice = {text, 1};
    if (colon && !pack_parse_real(colon + 1, &choice.scale))
        return pack_fail(
            value->error, PACK_FAILED,
            PACK_OPTION(adapter) " takes NAME or NAME:SCALE, and the scale in `%s` is no number",
            text);
    if (colon)
        choice.name = pack_strndup(value->arena, text, (size_t)(colon - text));
    PACK_APPEND(value->arena, value->options->request.adapters, choice);
    return PACK_OK;
}

enum pack_status pack_take_expectation(const struct pack_option_value *value)
{
    struct pack_options *options = value->options;
    PACK_TRY(refuse_second(value, PACK_OPTION(expect), options->expected_file));
    PACK_TRY(pack_expectation_parse(value->arena, value->file, value->bytes, &options->expectation,
                                    value->error));
    options->expected_file = value->file;
    return PACK_OK;
}

struct input {
    struct pack_options *options;
    struct pack_array array;
};

static enum pack_status add_input(struct pack_arena *arena, void *context, struct pack_error *error)
{
    const struct input *input = context;
    const struct pack_array *array = &input->array;
    if (!array->name || !array->dtype || !array->data || (array->rank && !array->shape))
        return pack_fail(error, PACK_FAILED, "an input needs a name, a dtype, a shape and data");
    enum pack_dtype dtype = pack_dtype_from_name(array->dtype);
    size_t count;
    if (!pack_tensor_supports(dtype))
        return pack_fail(error, PACK_FAILED, "input `%s` cannot have the dtype `%s`", array->name,
                         array->dtype);
    if (array->rank > PACK_MAX_RANK || !pack_shape_count((int)array->rank, array->shape, &count))
        return pack_fail(error, PACK_FAILED, "input `%s` has an impossible shape", array->name);
    struct pack_named_tensor named = {
        pack_strdup(arena, array->name),
        pack_tensor_from(arena, dtype, (int)array->rank, array->shape, array->data),
    };
    PACK_APPEND(arena, input->options->request.inputs, named);
    return PACK_OK;
}

enum pack_status pack_options_add_input(struct pack_options *options, const char *name,
                                        const char *dtype, const int64_t *shape, size_t rank,
                                        const void *data, struct pack_error *error)
{
    struct input input = {options, {name, dtype, shape, rank, data}};
    return pack_options_change(options, add_input, &input, error);
}
