#include "media/speech_prompt.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/type.h"
#include "doc/document.h"
#include "media/limits.h"
#include "media/speech_text.h"

static enum pack_status too_long(struct pack_error *error)
{
    return pack_fail(error, PACK_INVALID, "the prompt grows beyond the limit of %d bytes",
                     PACK_MAX_SPEECH_TEXT);
}

static enum pack_status add_segment(struct pack_buffer *prompt, const struct pack_node *segment,
                                    const char *input, const char *instructions,
                                    struct pack_error *error)
{
    const char *field = pack_speech_field(segment, "field", NULL);
    const char *text = pack_streq(field, "input") ? input
                       : pack_streq(field, "instructions")
                           ? instructions
                           : pack_speech_field(segment, "literal", NULL);
    if (!text)
        return pack_fail(error, PACK_INVALID,
                         "a segment needs a `literal`, or the `field` input or instructions");
    const struct pack_node *transforms = pack_node_get(segment, "transforms");
    struct pack_arena *previous = NULL;
    for (size_t i = 0; i < pack_node_list_size(transforms); i++) {
        struct pack_arena *scratch = pack_arena_child(prompt->arena);
        PACK_TRY(pack_speech_transform(scratch, transforms->items[i], &text, error));
        pack_arena_destroy(previous);
        previous = scratch;
        if (strlen(text) > PACK_MAX_SPEECH_TEXT)
            return too_long(error);
    }
    pack_buffer_puts(prompt, text);
    pack_arena_destroy(previous);
    return prompt->length > PACK_MAX_SPEECH_TEXT ? too_long(error) : PACK_OK;
}

/* A copy of the prompt whose middle is the unconditional token. */
static enum pack_status add_guidance_row(struct pack_arena *arena, const struct pack_node *guidance,
                                         struct pack_speech_prompt *prompt,
                                         struct pack_error *error)
{
    int64_t token = pack_node_int(pack_node_get(guidance, "unconditional_token_id"), PACK_UNKNOWN);
    int64_t first = pack_node_int(pack_node_get(guidance, "replace_from"), 0);
    int64_t kept = pack_node_int(pack_node_get(guidance, "preserve_trailing"), 0);
    if (token < 0)
        return pack_fail(error, PACK_INVALID, "`guidance_rows` needs an `unconditional_token_id`");
    for (int64_t i = 0, length = (int64_t)prompt->ids.count; i < length; i++) {
        int64_t id = i >= first && length - i > kept ? token : prompt->ids.items[i];
        PACK_APPEND(arena, prompt->ids, id);
    }
    prompt->rows = 2;
    return PACK_OK;
}

static enum pack_status build(struct pack_arena *arena, const struct pack_node *recipe,
                              struct pack_tokenizer *tokenizer, const char *input,
                              const char *instructions, struct pack_speech_prompt *prompt,
                              struct pack_error *error)
{
    struct pack_buffer text = {.arena = arena};
    const struct pack_node *segments = pack_node_get(recipe, "segments");
    for (size_t i = 0; i < pack_node_list_size(segments); i++)
        PACK_TRY(add_segment(&text, segments->items[i], input, instructions, error));
    struct pack_slice whole = {pack_buffer_text(&text), text.length};
    PACK_TRY(pack_tokenizer_encode(arena, tokenizer, whole, true, &prompt->ids, error));
    int64_t most = pack_node_int(pack_node_get(recipe, "max_input_tokens"), INT64_MAX);
    if ((int64_t)prompt->ids.count > most)
        return pack_fail(error, PACK_FAILED,
                         "the prompt has %zu tokens, but `max_input_tokens` is %" PRId64,
                         prompt->ids.count, most);
    const struct pack_node *guidance = pack_node_get(recipe, "guidance_rows");
    return guidance ? add_guidance_row(arena, guidance, prompt, error) : PACK_OK;
}

static enum pack_status count_iterations(const struct pack_node *recipe, int64_t units,
                                         int64_t *iterations, struct pack_error *error)
{
    int64_t most = pack_node_int(pack_node_get(recipe, "max_output_units"), 0);
    int64_t advance = pack_node_int(pack_node_get(recipe, "state_advance_units"), 0);
    if (most < 1 || advance < 0 || !pack_add_fits(most, advance, iterations))
        return pack_fail(error, PACK_INVALID,
                         "`max_output_units` or `state_advance_units` is missing or out of range");
    if (units == PACK_UNKNOWN)
        return PACK_OK;
    if (units < 1 || units > most)
        return pack_fail(error, PACK_FAILED, "the length must be 1 to %" PRId64 " units", most);
    *iterations = units + advance;
    return PACK_OK;
}

enum pack_status pack_speech_prompt_build(struct pack_arena *arena, struct pack_file *file,
                                          struct pack_tokenizer *tokenizer, const char *input,
                                          const char *instructions, int64_t units,
                                          struct pack_speech_prompt *out_prompt,
                                          struct pack_error *error)
{
    const struct pack_document *recipe = pack_document_read(file);
    PACK_TRY(pack_problem_status(&recipe->problem, error));

    *out_prompt = (struct pack_speech_prompt){.rows = 1};
    PACK_TRY_IN(count_iterations(recipe->root, units, &out_prompt->iterations, error), error, "%s",
                file->path);
    PACK_TRY_IN(build(arena, recipe->root, tokenizer, input, instructions ? instructions : "",
                      out_prompt, error),
                error, "%s", file->path);
    return PACK_OK;
}
