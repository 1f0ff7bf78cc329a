/* The ids that a run would feed for a prompt, or the text that it would give for ids. */
#include "api/handle.h"
#include "discover/choose.h"
#include "render/tokens.h"
#include "text/prompt.h"

static enum pack_status find_tokenizer(struct pack_api_call *call, struct pack_file **out_file)
{
    struct pack_store *store;
    const struct pack_unit *unit;
    PACK_TRY(pack_handle_store(call->pack, &store, call->error));
    PACK_TRY(
        pack_choose_unit(pack_discover_units(store), call->options->component, &unit, call->error));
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
    static const struct pack_answer_format formats[] = {
        {"text", pack_render_tokens},
        {"json", pack_render_tokens_json},
        {"table", pack_render_tokens_table},
        {"remarks", pack_render_tokens_remarks},
        {0},
    };
    const struct pack_request *request = &call->options->request;
    if (request->prompts.count + request->token_rows.count != 1)
        return pack_fail(call->error, PACK_FAILED,
                         "give one " PACK_OPTION(prompt) " or one " PACK_OPTION(tokens));
    struct pack_file *file;
    struct pack_tokenizer *tokenizer;
    PACK_TRY(find_tokenizer(call, &file));
    PACK_TRY(pack_tokenizer_load(file, &tokenizer, call->error));

    struct pack_tokenized *result = PACK_NEW(call->arena, struct pack_tokenized);
    *result = (struct pack_tokenized){.tokenizer = tokenizer, .encoded = request->prompts.count};
    if (result->encoded)
        PACK_TRY(pack_prompt_encode(call->arena, tokenizer, file->parent, request->prompts.items[0],
                                    request->raw, &result->ids, call->error));
    else
        result->ids = request->token_rows.items[0];
    result->text = pack_tokenizer_decode(call->arena, tokenizer, &result->ids,
                                         !result->encoded && !call->options->special);
    PACK_APPEND(call->arena, call->answer->token_lists,
                (struct pack_tokens){result->ids.items, result->ids.count, result->text.data,
                                     result->text.length});
    pack_call_answer(call, formats, result);
    return PACK_OK;
}

enum pack_status pack_handle_tokenize(struct pack_handle *pack, struct pack_options *options,
                                      struct pack_answer **out_answer, struct pack_error *error)
{
    struct pack_api_call call = {tokenize, options, pack, .needs = 1};
    return pack_call(&call, out_answer, error);
}
