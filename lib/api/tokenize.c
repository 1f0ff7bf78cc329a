/* The ids that a run would feed for a prompt, or the text that it would give for ids. */
#include "api/handle.h"
#include "discover/choose.h"
#include "render/tokens.h"
#include "run/request/prompt.h"

/* Reads the metadata alone, so that the pack needs no weights. Its faults are left to validation.
 * `*out_program` is NULL if the unit has none. */
static enum pack_status load_unit(struct pack_api_call *call, const struct pack_unit **out_unit,
                                  const struct pack_program **out_program)
{
    struct pack_store *store;
    PACK_TRY(pack_handle_store(call->pack, &store, call->error));
    struct pack_sink ignored = {.arena = pack_store_arena(store)};
    if (!call->pack->declared)
        call->pack->declared = pack_load_programs(store, &ignored, true);
    const struct pack_loaded *loaded = call->pack->declared;
    PACK_TRY(pack_choose_unit(loaded->inventory, call->options->component, out_unit, call->error));
    const struct pack_loaded_unit *chosen = pack_loaded_unit(loaded, *out_unit);
    *out_program = chosen ? chosen->declared : NULL;
    return PACK_OK;
}

static enum pack_status find_tokenizer(struct pack_api_call *call, const struct pack_unit *unit,
                                       struct pack_file **out_file)
{
    *out_file = unit->tokenizer;
    if (unit->tokenizer)
        return PACK_OK;
    static const char *const others[] = {"tokenizer.model", "vocab.json", "vocab.txt",
                                         "tekken.json"};
    for (size_t i = 0; i < PACK_COUNT_OF(others); i++) {
        *out_file = pack_file_find(unit->directory, others[i]);
        if ((*out_file)->kind == PACK_FILE_REGULAR)
            return PACK_OK; /* for the loader to refuse by name */
    }
    return pack_fail(call->error, PACK_INVALID, "%s has no `tokenizer.json`", call->pack->path);
}

static enum pack_status tokenize(struct pack_api_call *call)
{
    const struct pack_request *request = &call->options->request;
    if (request->prompts.count + request->token_rows.count != 1)
        return pack_fail(call->error, PACK_FAILED,
                         "give one " PACK_OPTION(prompt) " or one " PACK_OPTION(tokens));
    struct pack_file *file;
    struct pack_tokenizer *tokenizer;
    const struct pack_unit *unit;
    const struct pack_program *program;
    PACK_TRY(load_unit(call, &unit, &program));
    PACK_TRY(find_tokenizer(call, unit, &file));
    PACK_TRY(pack_tokenizer_load(file, &tokenizer, call->error));

    struct pack_tokenized *result = PACK_NEW(call->arena, struct pack_tokenized);
    *result = (struct pack_tokenized){.tokenizer = tokenizer, .encoded = request->prompts.count};
    struct pack_prompter prompter = {call->arena, program, request, tokenizer, file->parent};
    struct pack_prompt prompt;
    if (result->encoded) {
        PACK_TRY(pack_prompt_of_text(&prompter, request->prompts.items[0], &prompt, call->error));
        result->ids = (struct pack_ids){prompt.ids->data, .count = prompt.ids->count};
    } else {
        result->ids = request->token_rows.items[0];
    }
    result->text = pack_tokenizer_decode(call->arena, tokenizer, &result->ids,
                                         !result->encoded && !call->options->special);
    PACK_APPEND(call->arena, call->answer->token_lists,
                (struct pack_tokens){result->ids.items, result->ids.count, result->text.data,
                                     result->text.length});
    pack_call_answer(call, pack_tokenized_formats, result);
    return PACK_OK;
}

enum pack_status pack_handle_tokenize(struct pack_handle *pack, struct pack_options *options,
                                      struct pack_answer **out_answer, struct pack_error *error)
{
    struct pack_api_call call = {tokenize, options, pack, .needs = 1};
    return pack_call(&call, out_answer, error);
}
