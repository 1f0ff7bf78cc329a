/* Post-processors, reduced to the ids that they put before and after a single text. */
#include "text/pipeline/pipeline.h"

static void add_id(struct pack_tokenizer *tokenizer, struct pack_ids *ids,
                   const struct pack_node *id)
{
    int64_t value = pack_node_int(id, -1);
    if (value < 0 || value >= PACK_NO_TOKEN)
        pack_tokenizer_fault(tokenizer, PACK_FAULT_SHAPE, id->span,
                             "a special token's id must be an integer from 0 to 4294967294");
    else if (ids->count == PACK_MAX_TOKENIZER_STEPS)
        pack_tokenizer_exceed(tokenizer, id->span, "ids around a text", PACK_MAX_TOKENIZER_STEPS);
    else
        PACK_APPEND(tokenizer->arena, *ids, value);
    if (value >= tokenizer->width && value < PACK_NO_TOKEN)
        tokenizer->width = value + 1;
}

static void add_special_token(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                              const struct pack_node *item, struct pack_ids *ids)
{
    const char *name = pack_step_text(tokenizer, item, "id").data;
    const struct pack_node *token = pack_node_get(pack_node_get(step, "special_tokens"), name);
    if (item && !token)
        pack_tokenizer_fault(tokenizer, PACK_FAULT_SHAPE, item->span,
                             "the post-processor adds `%s`, which its `special_tokens` lack", name);
    PACK_EACH_ITEM (id, pack_step_field(tokenizer, token, "ids", PACK_NODE_LIST))
        add_id(tokenizer, ids, id);
}

static void read_template(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                          struct pack_ids *before)
{
    const struct pack_node *single = pack_step_field(tokenizer, step, "single", PACK_NODE_LIST);
    size_t texts = 0;
    if (pack_node_list_size(single) > PACK_MAX_TOKENIZER_STEPS) {
        pack_tokenizer_exceed(tokenizer, single->span, "ids around a text",
                              PACK_MAX_TOKENIZER_STEPS);
        return;
    }
    PACK_EACH_ITEM (item, single) {
        if (pack_node_get(item, "Sequence"))
            texts++;
        else
            add_special_token(tokenizer, step,
                              pack_step_field(tokenizer, item, "SpecialToken", PACK_NODE_MAP),
                              texts ? &tokenizer->after : before);
    }
    if (single && texts != 1)
        pack_tokenizer_fault(tokenizer, PACK_FAULT_UNSUPPORTED, single->span,
                             "a post-processor that writes the text %zu times is not implemented",
                             texts);
}

static void add_pair(struct pack_tokenizer *tokenizer, const struct pack_node *step,
                     const char *key, struct pack_ids *ids)
{
    const struct pack_node *pair = pack_step_field(tokenizer, step, key, PACK_NODE_LIST);
    if (pack_node_list_size(pair) == 2)
        add_id(tokenizer, ids, pair->items[1]);
    else if (pair)
        pack_tokenizer_fault(tokenizer, PACK_FAULT_SHAPE, pair->span, "`%s` must be [text, id]",
                             key);
}

void pack_postprocessor_read(struct pack_tokenizer *tokenizer, const struct pack_node *stage)
{
    struct pack_nodes steps = pack_step_list(tokenizer, stage, "processors");
    PACK_EACH (step, steps) {
        struct pack_ids before = {0};
        if (pack_step_is(*step, "TemplateProcessing")) {
            read_template(tokenizer, *step, &before);
        } else if (pack_step_is(*step, "BertProcessing") ||
                   pack_step_is(*step, "RobertaProcessing")) {
            add_pair(tokenizer, *step, "cls", &before);
            add_pair(tokenizer, *step, "sep", &tokenizer->after);
        } else if (!pack_step_is(*step, "ByteLevel")) { /* which changes only offsets */
            pack_step_refuse(tokenizer, *step, "post-processor", "");
        }
        pack_ids_append(tokenizer->arena, &before, &tokenizer->before);
        tokenizer->before = before;
    }
}
