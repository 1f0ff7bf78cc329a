/* What `generation_config.json` says of a decoder's first tokens, and of those it must not give. */
#include "format/hf/config.h"
#include "lower/hf/hf.h"

/* The ids are the node itself, or the items of a list or map. Gives whether there are any. */
static bool add_rule(struct pack_generator *generator, int64_t step, bool forces,
                     const struct pack_node *ids)
{
    if (!ids || (!ids->count && pack_node_int(ids, -1) < 0))
        return false;
    struct pack_token_rule *rule = pack_generator_rule(generator, step, forces);
    for (size_t i = 0; i < ids->count; i++)
        PACK_APPEND(generator->builder->arena, rule->ids, pack_node_int(ids->items[i], -1));
    if (!ids->count)
        PACK_APPEND(generator->builder->arena, rule->ids, ids->integer);
    return true;
}

/* Whisper names the language that it hears, and is then told to transcribe without timestamps.
 * Gives the number of steps that this takes. */
static int64_t force_transcription(struct pack_generator *generator, struct pack_file *directory)
{
    const struct pack_node *tasks = pack_hf_generation_value(directory, "task_to_id");
    int64_t step = add_rule(generator, 0, true, pack_hf_generation_value(directory, "lang_to_id"));
    step += add_rule(generator, step, true, pack_node_get(tasks, "transcribe"));
    return step + add_rule(generator, step, true,
                           pack_hf_generation_value(directory, "no_timestamps_token_id"));
}

/* Gives the first step that nothing forces. */
static int64_t force_first_tokens(struct pack_generator *generator, struct pack_file *directory)
{
    int64_t free_step = force_transcription(generator, directory);
    if (free_step)
        return free_step;
    free_step =
        add_rule(generator, 0, true, pack_hf_generation_value(directory, "forced_bos_token_id"));
    PACK_EACH_ITEM (item, pack_hf_generation_value(directory, "forced_decoder_ids")) {
        int64_t position = pack_node_int(pack_node_at(item, 0), 0);
        if (position > 0 && add_rule(generator, position - 1, true, pack_node_at(item, 1)))
            free_step = position > free_step ? position : free_step;
    }
    return free_step;
}

void pack_hf_start_decoder(struct pack_generator *generator, struct pack_file *directory)
{
    const struct pack_node *start = pack_hf_generation_value(directory, "decoder_start_token_id");
    start = start ? start : pack_hf_generation_value(directory, "bos_token_id");
    pack_generator_start_from(generator, pack_node_int(start, PACK_UNKNOWN));

    add_rule(generator, force_first_tokens(generator, directory), false,
             pack_hf_generation_value(directory, "begin_suppress_tokens"));
    add_rule(generator, PACK_UNKNOWN, false,
             pack_hf_generation_value(directory, "suppress_tokens"));
    PACK_EACH_ITEM (word, pack_hf_generation_value(directory, "bad_words_ids")) {
        if (pack_node_list_size(word) == 1)
            add_rule(generator, PACK_UNKNOWN, false, word);
    }
}
