/* Unicode normal forms, from utf8proc's parts: its own entry point orders marks in quadratic time.
 */
#include "text/pipeline/pipeline.h"
#include "text/versions.h"

enum {
    LONGEST_DECOMPOSITION = 18,
    /* Composes with nothing, but utf8proc 2.8 takes it for an empty final consonant and drops it.
     */
    HANGUL_O_YAE = 0x11A7,
};

struct mark {
    int32_t character;
    int order;
    size_t position;
};

struct run {
    struct pack_arena *arena;
    PACK_VEC(int32_t) characters;
    PACK_VEC(struct mark) marks; /* that follow them, not yet in order */
};

static int compare_marks(const void *left, const void *right)
{
    const struct mark *first = left, *second = right;
    if (first->order != second->order)
        return first->order - second->order;
    return (first->position > second->position) - (first->position < second->position);
}

static void settle_marks(struct run *run)
{
    PACK_SORT(run->marks, compare_marks);
    PACK_EACH (mark, run->marks)
        PACK_APPEND(run->arena, run->characters, mark->character);
    run->marks.count = 0;
}

static void add_decomposed(struct run *run, int32_t character, bool compatible)
{
    int32_t parts[LONGEST_DECOMPOSITION];
    utf8proc_option_t options = UTF8PROC_DECOMPOSE | (compatible ? UTF8PROC_COMPAT : 0);
    ssize_t count = utf8proc_decompose_char(character, parts, LONGEST_DECOMPOSITION, options, NULL);
    for (ssize_t i = 0; i < count && i < LONGEST_DECOMPOSITION; i++) {
        struct mark mark = {parts[i], utf8proc_get_property(parts[i])->combining_class,
                            run->marks.count};
        if (mark.order) {
            PACK_APPEND(run->arena, run->marks, mark);
        } else {
            settle_marks(run);
            PACK_APPEND(run->arena, run->characters, parts[i]);
        }
    }
}

static void flush(struct run *run, bool compose, struct pack_buffer *out)
{
    settle_marks(run);
    ssize_t count = (ssize_t)run->characters.count;
    if (compose && count > 1)
        count = utf8proc_normalize_utf32(run->characters.items, count,
                                         UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    for (ssize_t i = 0; i < count; i++)
        pack_text_put(out, run->characters.items[i]);
    run->characters.count = 0;
}

void pack_normal_form(struct pack_buffer *out, struct pack_slice text, bool compose,
                      bool compatible)
{
    struct run run = {.arena = pack_arena_child(out->arena)};
    for (size_t at = 0; at < text.length && out->length <= PACK_MAX_TEXT_BYTES;) {
        int32_t character = pack_text_next(text, &at);
        bool inert = character == HANGUL_O_YAE || pack_char_escapes_normalization(character);
        if (inert || character < 0x80) /* neither joins what comes before */
            flush(&run, compose, out);
        if (inert)
            pack_text_put(out, character);
        else
            add_decomposed(&run, character, compatible);
    }
    flush(&run, compose, out);
    pack_arena_destroy(run.arena);
}
