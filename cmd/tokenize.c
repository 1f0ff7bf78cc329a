/* pack tokenize: the ids that `run` would feed for a prompt, or the text it would print for ids. */
#include <inttypes.h>

#include "base/table.h"
#include "decoded.h"
#include "discover/choose.h"
#include "input.h"
#include "render/json.h"
#include "text/prompt.h"

#define TOKENIZE_SCHEMA "pack.tokenize/1"

static enum pack_status find_tokenizer(struct invocation *call, struct pack_file **out_file)
{
    const char *path = call->operands.items[0];
    struct pack_store *store;
    const struct pack_unit *unit;
    PACK_TRY(pack_open(call->arena, path, &store, call->error));
    PACK_TRY(pack_choose_unit(pack_discover_units(store), option_text(call, "component"), &unit,
                              call->error));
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
    return pack_fail(call->error, PACK_INVALID, "%s has no `tokenizer.json`", path);
}

static void print_json(struct invocation *call, const struct pack_ids *ids, struct pack_slice text)
{
    struct pack_arena *arena = call->arena;
    json_t *result = pack_json_own(arena, json_object());
    pack_json_set_text(arena, result, "schema", TOKENIZE_SCHEMA);
    json_t *tokens = pack_json_set(arena, result, "tokens", json_array());
    PACK_EACH (id, *ids)
        pack_json_append(arena, tokens, json_integer(*id));
    pack_json_set(arena, result, "text", pack_json_bytes(arena, text));
    pack_json_print(arena, call->out.file, result);
}

static void print_table(struct invocation *call, const struct pack_tokenizer *tokenizer,
                        const struct pack_ids *ids)
{
    struct pack_table table = {.arena = call->arena, .align = "rl"};
    PACK_EACH (id, *ids) {
        struct pack_slice token = pack_tokenizer_text(tokenizer, *id);
        pack_table_row(&table);
        pack_table_cell(&table, PACK_STYLE_DIM, "%" PRId64, *id);
        pack_table_cell(
            &table, pack_tokenizer_is_special(tokenizer, *id) ? PACK_STYLE_BOLD : PACK_STYLE_PLAIN,
            "%.*s", (int)token.length, token.data ? token.data : "");
    }
    pack_table_print(&table, &call->out);
}

/* As --tokens takes them. */
static void print_ids(struct invocation *call, const struct pack_ids *ids)
{
    for (size_t i = 0; i < ids->count; i++)
        fprintf(call->out.file, "%s%" PRId64, i ? "," : "", ids->items[i]);
    fputc('\n', call->out.file);
}

static void warn_of_strays(struct invocation *call, const struct pack_tokenizer *tokenizer,
                           const struct pack_ids *ids)
{
    PACK_EACH (id, *ids) {
        if (pack_tokenizer_text(tokenizer, *id).data)
            continue;
        pack_print(&call->err, PACK_STYLE_WARNING, "warning");
        fprintf(call->err.file, ": id %" PRId64 " is not in the vocabulary, and adds no text\n",
                *id);
        return;
    }
}

static enum pack_status tokenize(struct invocation *call)
{
    const char *prompt = option_text(call, "prompt"), *listed = option_text(call, "tokens");
    if (option_all(call, "prompt")->count + option_all(call, "tokens")->count != 1)
        return pack_fail(call->error, PACK_FAILED, "give one --prompt or one --tokens");
    struct pack_slice text = {0};
    struct pack_ids ids = {0};
    PACK_TRY(prompt ? input_prompt(call, prompt, &text) : input_ids(call, listed, &ids));

    struct pack_file *file;
    struct pack_tokenizer *tokenizer;
    PACK_TRY(find_tokenizer(call, &file));
    PACK_TRY(pack_tokenizer_load(file, &tokenizer, call->error));
    if (prompt)
        PACK_TRY(pack_prompt_encode(call->arena, tokenizer, file->parent, text,
                                    option_given(call, "raw"), &ids, call->error));
    else
        warn_of_strays(call, tokenizer, &ids);

    text = pack_tokenizer_decode(call->arena, tokenizer, &ids,
                                 listed && !option_given(call, "special"));
    if (option_given(call, "json")) {
        print_json(call, &ids, text);
    } else if (option_given(call, "table")) {
        print_table(call, tokenizer, &ids);
    } else if (prompt) {
        print_ids(call, &ids);
    } else {
        print_decoded(call, text);
        fputc('\n', call->out.file);
    }
    return PACK_OK;
}

static const struct option_spec options[] = {
    {"prompt", "TEXT", "encode this text; - reads standard input", NULL},
    {"tokens", "IDS", "decode these ids, such as 1,2,3", NULL},
    {"raw", NULL, "do not apply the chat template", NULL},
    {"special", NULL, "keep special tokens in the text of --tokens", NULL},
    {"table", NULL, "show each id beside its token", NULL},
    {"component", "NAME", "the variant to use, if the pack has several", NULL},
    {"json", NULL, "print the ids and their text as JSON", NULL},
    {0},
};

static const char *const examples[] = {
    "see the tokens of a question, framed by the chat template",
    "./model --prompt 'What is a pack?' --table",
    "count the tokens of a file",
    "./model --prompt - --raw --json < notes.txt | jq '.tokens | length'",
    "turn ids back into text",
    "./model --tokens 9707,1879",
    NULL,
};

const struct command tokenize_command = {
    .name = "tokenize",
    .operands = "PACK",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "turn a prompt into token ids, or ids into text",
    .description =
        "With --prompt, prints the ids that `run` would feed the model: the text as one user turn "
        "of the chat template, if the pack has one. With --tokens, prints the text that `run` "
        "would print for those ids, which leaves out special tokens.\n\n"
        "Only the tokenizer's files are read, so the pack needs no weights.",
    .options = options,
    .examples = examples,
    .json_schema = TOKENIZE_SCHEMA,
    .run = tokenize,
};
