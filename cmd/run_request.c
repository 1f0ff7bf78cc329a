/* Turns the options of `pack run`, and the files that they name, into a request. */
#include "run_request.h"

#include <errno.h>
#include <float.h>
#include <string.h>
#include <sys/stat.h>

#include "input.h"
#include "run/limits.h"

static void close_file(void *file)
{
    fclose(file);
}

/* Leaves `*out_bytes` alone if the option is absent. `-` is standard input. */
static enum pack_status read_file(struct invocation *call, const char *option,
                                  struct pack_slice *out_bytes)
{
    const char *path = option_text(call, option);
    if (!path)
        return PACK_OK;
    if (option_all(call, option)->count > 1)
        return pack_fail(call->error, PACK_FAILED, "--%s can be given only once", option);
    FILE *file = pack_streq(path, "-") ? stdin : fopen(path, "rbe");
    if (!file)
        return pack_fail(call->error, PACK_FAILED, "--%s %s: %s", option, path, strerror(errno));
    if (file != stdin)
        pack_arena_defer(call->arena, close_file, file);
    struct pack_buffer bytes = {.arena = call->arena};
    char chunk[16384];
    struct stat status;
    bool fits =
        fstat(fileno(file), &status) != 0 || (uint64_t)status.st_size <= PACK_MAX_REQUEST_BYTES;
    for (; fits && !feof(file) && !ferror(file); fits = bytes.length <= PACK_MAX_REQUEST_BYTES)
        pack_buffer_add(&bytes, chunk, fread(chunk, 1, sizeof chunk, file));
    if (ferror(file))
        return pack_fail(call->error, PACK_FAILED, "--%s %s: %s", option, path, strerror(errno));
    if (!fits)
        return pack_fail(call->error, PACK_FAILED, "--%s %s is over the limit of %s", option, path,
                         pack_format_size(call->arena, PACK_MAX_REQUEST_BYTES));
    if (bytes.length == 0)
        return pack_fail(call->error, PACK_FAILED, "--%s %s is empty", option, path);
    *out_bytes = (struct pack_slice){bytes.data, bytes.length};
    return PACK_OK;
}

static enum pack_status read_content(struct invocation *call, struct pack_request *request)
{
    if (option_given(call, "prompt") && option_given(call, "tokens"))
        return pack_fail(call->error, PACK_FAILED, "give --prompt or --tokens, not both");
    PACK_EACH (value, *option_all(call, "prompt"))
        PACK_TRY(input_prompt(call, *value, PACK_PUSH(call->arena, request->prompts)));
    PACK_EACH (value, *option_all(call, "tokens"))
        PACK_TRY(input_ids(call, *value, PACK_PUSH(call->arena, request->token_rows)));
    PACK_TRY(read_file(call, "image", &request->image));
    PACK_TRY(read_file(call, "audio", &request->audio));
    struct pack_slice text = {0};
    PACK_TRY(read_file(call, "request", &text));
    if (text.data)
        return pack_request_parse(call->arena, option_text(call, "request"), text, request,
                                  call->error);
    if (request->prompts.count || request->token_rows.count || request->image.data ||
        request->audio.data)
        return PACK_OK;
    return pack_fail(call->error, PACK_FAILED,
                     "give --prompt TEXT, --tokens IDS or --request FILE");
}

/* The scale follows the last colon, so a name with a colon of its own is given with one. */
static enum pack_status read_adapter(struct invocation *call, const char *value,
                                     struct pack_adapter_choice *choice)
{
    const char *colon = strrchr(value, ':');
    *choice = (struct pack_adapter_choice){value, 1};
    if (!colon)
        return PACK_OK;
    choice->name = pack_strndup(call->arena, value, (size_t)(colon - value));
    if (!pack_parse_real(colon + 1, &choice->scale))
        return pack_fail(call->error, PACK_FAILED,
                         "--adapter takes NAME or NAME:SCALE, and the scale in `%s` is no number",
                         value);
    return PACK_OK;
}

enum pack_status read_run_request(struct invocation *call, struct pack_request *out_request)
{
    struct pack_request *request = out_request;
    *request = PACK_REQUEST_INIT;
    request->raw = option_given(call, "raw");
    request->ignore_end = option_given(call, "ignore-eos");
    request->instructions = option_text(call, "instructions");
    PACK_TRY(option_int(call, "max-tokens", 0, INT64_MAX, &request->max_tokens));
    PACK_TRY(option_int(call, "top-k", 0, INT64_MAX, &request->top_k));
    PACK_TRY(option_int(call, "seed", 0, INT64_MAX, &request->seed));
    PACK_TRY(option_real(call, "temperature", 0, FLT_MAX, &request->temperature));
    PACK_TRY(option_real(call, "top-p", 0, 1, &request->top_p));
    PACK_TRY(option_real(call, "min-p", 0, 1, &request->min_p));
    PACK_EACH (value, *option_all(call, "adapter"))
        PACK_TRY(read_adapter(call, *value, PACK_PUSH(call->arena, request->adapters)));
    return read_content(call, request);
}

enum pack_status read_run_expectation(struct invocation *call,
                                      struct pack_expectation *out_expectation)
{
    struct pack_slice text = {0};
    PACK_TRY(read_file(call, "expect", &text));
    if (!text.data)
        return PACK_OK;
    return pack_expectation_parse(call->arena, option_text(call, "expect"), text, out_expectation,
                                  call->error);
}
