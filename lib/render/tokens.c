#include "render/tokens.h"

#include <inttypes.h>

#include "base/table.h"
#include "render/json.h"

void pack_render_tokens(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_tokenized *result = content;
    FILE *file = rendering->out->file;
    if (!result->encoded)
        pack_print_decoded(rendering->arena, rendering->out, result->text);
    for (size_t i = 0; result->encoded && i < result->ids.count; i++)
        fprintf(file, "%s%" PRId64, i ? "," : "", result->ids.items[i]);
    fputc('\n', file);
}

void pack_render_tokens_json(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_tokenized *result = content;
    struct pack_arena *arena = rendering->arena;
    json_t *root = pack_json_own(arena, json_object());
    pack_json_set_text(arena, root, "schema", "pack.tokenize/1");
    json_t *tokens = pack_json_set(arena, root, "tokens", json_array());
    PACK_EACH (id, result->ids)
        pack_json_append(arena, tokens, json_integer(*id));
    pack_json_set(arena, root, "text", pack_json_bytes(arena, result->text));
    pack_json_print(arena, rendering->out->file, root);
}

void pack_render_tokens_table(const struct pack_rendering *rendering, const void *content)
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

void pack_render_tokens_remarks(const struct pack_rendering *rendering, const void *content)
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
