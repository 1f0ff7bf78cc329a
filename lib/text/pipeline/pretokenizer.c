/* Pre-tokenizers: steps that cut a text into the words that the model encodes. Each step rewrites
 * its piece, splits it, or both, and every part goes through the later steps before the next. */
#include "text/pipeline/pattern.h"

#define BYTE_LEVEL_PATTERN                                                                         \
    "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+"

/* What becomes of a match. */
enum behavior {
    ISOLATED,
    REMOVED,
    MERGED_WITH_PREVIOUS,
    MERGED_WITH_NEXT,
    CONTIGUOUS,
};

enum action {
    SPLIT,
    MARK_SPACES, /* spaces become `marker`, which may also be put in front */
    SPELL_BYTES,
};

struct pack_splitter {
    enum action action;
    struct pack_pattern pattern;
    enum behavior behavior;
    bool invert;
    struct pack_slice marker;
    enum pack_prepend_scheme scheme;
};

static bool is_punctuation(int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);
    bool ascii_symbol =
        character < 0x80 && category >= UTF8PROC_CATEGORY_SM && category <= UTF8PROC_CATEGORY_SO;
    return ascii_symbol || (category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO);
}

static struct pack_splitter *add(struct pack_tokenizer *tokenizer, struct pack_splitter step)
{
    struct pack_splitter *splitter = PACK_NEW(tokenizer->arena, struct pack_splitter);
    *splitter = step;
    PACK_APPEND(tokenizer->arena, tokenizer->splitters, splitter);
    return splitter;
}

static struct pack_splitter *add_split(struct pack_tokenizer *tokenizer,
                                       struct pack_pattern pattern, enum behavior behavior)
{
    return add(tokenizer, (struct pack_splitter){SPLIT, .pattern = pattern, .behavior = behavior});
}

static void add_test(struct pack_tokenizer *tokenizer, bool (*test)(int32_t),
                     enum behavior behavior)
{
    add_split(tokenizer, (struct pack_pattern){.test = test}, behavior);
}

static enum behavior read_behavior(struct pack_tokenizer *tokenizer, const struct pack_node *step)
{
    static const char *const names[] = {
        "Isolated", "Removed", "MergedWithPrevious", "MergedWithNext", "Contiguous", NULL,
    };
    return (enum behavior)pack_step_choice(tokenizer, step, "behavior", names);
}

static void read_byte_level(struct pack_tokenizer *tokenizer, const struct pack_node *step)
{
    if (pack_step_flag(tokenizer, step, "add_prefix_space", true))
        add(tokenizer, (struct pack_splitter){MARK_SPACES, .marker = {" ", 1}});
    if (pack_step_flag(tokenizer, step, "use_regex", true)) {
        struct pack_regex *regex = pack_regex_compile(tokenizer, BYTE_LEVEL_PATTERN, step->span);
        add_split(tokenizer, (struct pack_pattern){.regex = regex}, ISOLATED);
    }
    add(tokenizer, (struct pack_splitter){.action = SPELL_BYTES});
}

enum pack_prepend_scheme pack_metaspace_scheme(struct pack_tokenizer *tokenizer,
                                               const struct pack_node *step)
{
    static const char *const names[] = {"always", "first", "never", NULL};
    if (!pack_step_flag(tokenizer, step, "add_prefix_space", true))
        return PACK_PREPEND_NEVER;
    return (enum pack_prepend_scheme)pack_step_choice(tokenizer, step, "prepend_scheme", names);
}

static void read_metaspace(struct pack_tokenizer *tokenizer, const struct pack_node *step)
{
    struct pack_slice marker = pack_step_text(tokenizer, step, "replacement");
    add(tokenizer, (struct pack_splitter){MARK_SPACES, .marker = marker,
                                          .scheme = pack_metaspace_scheme(tokenizer, step)});
    if (pack_step_flag(tokenizer, step, "split", true))
        add_split(tokenizer, (struct pack_pattern){.literal = marker}, MERGED_WITH_NEXT);
}

static void read_step(struct pack_tokenizer *tokenizer, const struct pack_node *step)
{
    if (pack_step_is(step, "Split")) {
        struct pack_pattern pattern = pack_pattern_read(tokenizer, step);
        struct pack_splitter *split = add_split(tokenizer, pattern, read_behavior(tokenizer, step));
        split->invert = pack_step_flag(tokenizer, step, "invert", false);
    } else if (pack_step_is(step, "ByteLevel")) {
        read_byte_level(tokenizer, step);
    } else if (pack_step_is(step, "Metaspace")) {
        read_metaspace(tokenizer, step);
    } else if (pack_step_is(step, "Digits")) {
        bool singly = pack_step_flag(tokenizer, step, "individual_digits", false);
        add_test(tokenizer, pack_char_is_number, singly ? ISOLATED : CONTIGUOUS);
    } else if (pack_step_is(step, "Punctuation")) {
        add_test(tokenizer, is_punctuation, read_behavior(tokenizer, step));
    } else if (pack_step_is(step, "CharDelimiterSplit")) {
        struct pack_slice delimiter = pack_step_text(tokenizer, step, "delimiter");
        add_split(tokenizer, (struct pack_pattern){.literal = delimiter}, REMOVED);
    } else if (pack_step_is(step, "WhitespaceSplit")) {
        add_test(tokenizer, pack_char_is_space, REMOVED);
    } else if (pack_step_is(step, "Whitespace")) {
        add_test(tokenizer, pack_char_is_space, REMOVED);
        add_test(tokenizer, pack_char_is_word, CONTIGUOUS);
    } else if (pack_step_is(step, "BertPreTokenizer")) {
        add_test(tokenizer, pack_char_is_space, REMOVED);
        add_test(tokenizer, is_punctuation, ISOLATED);
    } else {
        pack_step_refuse(tokenizer, step, "pre-tokenizer", "UnicodeScripts FixedLength");
    }
}

void pack_pretokenizer_read(struct pack_tokenizer *tokenizer, const struct pack_node *stage)
{
    struct pack_nodes steps = pack_step_list(tokenizer, stage, "pretokenizers");
    PACK_EACH (step, steps) {
        read_step(tokenizer, *step);
        if (tokenizer->splitters.count > PACK_MAX_TOKENIZER_STEPS)
            pack_tokenizer_exceed(tokenizer, (*step)->span, "steps in a stage",
                                  PACK_MAX_TOKENIZER_STEPS);
    }
}

static enum pack_status encode_from(struct pack_encoding *encoding, size_t index,
                                    struct pack_slice text, bool at_start);

/* A split in progress: [start, end) of the text is gathered and not yet handed on. */
struct split {
    struct pack_encoding *encoding;
    size_t index;
    enum behavior behavior;
    struct pack_slice text;
    bool at_start;
    size_t start, end;
    bool ends_in_match;
};

static enum pack_status hand_on(struct split *split)
{
    struct pack_slice piece = pack_text_part(split->text, split->start, split->end);
    bool at_start = split->at_start && split->start == 0;
    split->start = split->end;
    if (split->behavior == REMOVED && split->ends_in_match)
        return PACK_OK;
    return encode_from(split->encoding, split->index + 1, piece, at_start);
}

/* Takes the text up to `end`, which is one match or the gap between two. */
static enum pack_status take(struct split *split, size_t end, bool is_match)
{
    bool after_match = split->ends_in_match;
    bool joins = (split->behavior == CONTIGUOUS && is_match == after_match) ||
                 (split->behavior == MERGED_WITH_PREVIOUS && is_match && !after_match) ||
                 (split->behavior == MERGED_WITH_NEXT && !is_match && after_match);
    if (!joins)
        PACK_TRY(hand_on(split));
    split->end = end;
    split->ends_in_match = is_match;
    return PACK_OK;
}

static enum pack_status split_text(struct split *split, const struct pack_splitter *splitter)
{
    struct pack_matches matches = pack_pattern_search(&splitter->pattern, split->text);
    while (pack_pattern_next(&matches)) {
        if (matches.start > split->end)
            PACK_TRY(take(split, matches.start, splitter->invert));
        PACK_TRY(take(split, matches.end, !splitter->invert));
    }
    if (matches.gave_up)
        return pack_encoding_exceeded(split->encoding, 0);
    if (split->end < split->text.length)
        PACK_TRY(take(split, split->text.length, splitter->invert));
    return hand_on(split);
}

static void mark_spaces(const struct pack_splitter *splitter, struct pack_slice text, bool at_start,
                        struct pack_buffer *out)
{
    static const struct pack_pattern space = {.literal = {" ", 1}};
    bool prepends = splitter->scheme == PACK_PREPEND_ALWAYS ||
                    (splitter->scheme == PACK_PREPEND_FIRST && at_start);
    if (prepends && text.data[0] != ' ' && !pack_text_starts_with(text, splitter->marker))
        pack_buffer_add(out, splitter->marker.data, splitter->marker.length);
    pack_pattern_replace(&space, text, splitter->marker, out);
}

static enum pack_status encode_from(struct pack_encoding *encoding, size_t index,
                                    struct pack_slice text, bool at_start)
{
    if (!text.length)
        return PACK_OK;
    PACK_TRY(pack_encoding_spend(encoding, text.length * PACK_WORK_PER_BYTE));
    if (index == encoding->tokenizer->splitters.count)
        return pack_model_encode(encoding, text);
    const struct pack_splitter *splitter = encoding->tokenizer->splitters.items[index];
    if (splitter->action == SPLIT) {
        struct split split = {encoding, index, splitter->behavior, text, .at_start = at_start};
        return split_text(&split, splitter);
    }
    struct pack_buffer *out = &encoding->rewritten[index];
    out->arena = encoding->scratch;
    out->length = 0;
    if (splitter->action == MARK_SPACES)
        mark_spaces(splitter, text, at_start, out);
    else
        pack_byte_level_spell(out, text);
    if (out->length > PACK_MAX_TEXT_BYTES)
        return pack_encoding_exceeded(encoding, out->length);
    return encode_from(encoding, index + 1, pack_text_in(out), at_start);
}

enum pack_status pack_pretokenizer_encode(struct pack_encoding *encoding, struct pack_slice text,
                                          bool at_start)
{
    return encode_from(encoding, 0, text, at_start);
}
