#include "render/tokens.h"

#include <inttypes.h>

#include "base/table.h"

/* The ids of a prompt, or the text of ids. */
static void write_text(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_tokenized *result = content;
    FILE *file = rendering->out->file;
    if (!result->encoded)
        pack_print_decoded(rendering->arena, rendering->out, result->text);
    for (size_t i = 0; result->encoded && i < result->ids.count; i++)
        fprintf(file, "%s%" PRId64, i ? "," : "", result->ids.items[i]);
    fputc('\n', file);
}

static void write_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_tokenized *result = content;
    struct pack_json *json = pack_render_document(rendering, "pack.tokenize/1");
    pack_write_ints(json, "tokens", result->ids.items, result->ids.count);
    pack_write_bytes(json, "text", result->text);
    pack_write_end(json);
}

static void write_table(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_tokenized *result = content;
    struct pack_table table = {.arena = rendering->arena, .align = "rl"};
    PACK_EACH (id, result->ids) {
        struct pack_slice token = pack_tokenizer_text(result->tokenizer, *id);
        bool special = pack_tokenizer_is_special(result->tokenizer, *id);
        pack_table_row(&table);
        pack_table_cell(&table, PACK_STYLE_DIM, "%" PRId64, *id);
        pack_table_cell(&table, special ? PACK_STYLE_BOLD : PACK_STYLE_PLAIN, "%.*s",
                        (int)token.length, token.data ? token.data : "");
    }
    pack_table_print(&table, rendering->out);
}

static void write_remarks(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_tokenized *result = content;
    PACK_EACH (id, result->ids) {
        if (result->encoded || pack_tokenizer_text(result->tokenizer, *id).data)
            continue;
        pack_print(rendering->out, PACK_STYLE_WARNING, "warning");
        fprintf(rendering->out->file,
                ": id %" PRId64 " is not in the vocabulary, and adds no text\n", *id);
        return;
    }
}

const struct pack_answer_format pack_tokenized_formats[] = {
    {"text", write_text},
    {"json", write_json},
    {"table", write_table},
    {"remarks", write_remarks},
    {0},
};
