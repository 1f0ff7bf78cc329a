/* Decoders, run as a stream. A decoder is a chain of steps over a list of texts; each step here
 * takes one text at a time, and holds back whatever a later one could still change. */
#include <stdlib.h>

#include "text/pipeline/pattern.h"

enum action {
    BYTE_LEVEL,
    BYTE_FALLBACK,
    REPLACE,
    STRIP,
    STRIP_FUSED, /* from the start of the whole text */
    METASPACE,
    WORD_PIECE,
    GATHER, /* everything, for a step that must see the whole text */
};

struct pack_decoder {
    enum action action;
    struct pack_pattern pattern;
    struct pack_slice content;
    int64_t start, stop; /* STRIP */
    bool drops_first;    /* METASPACE */
    bool cleans;         /* WORD_PIECE */
};

struct step_state {
    struct pack_buffer held, out;
    bool begun;
    int64_t stripped;
};

struct pack_detokenizer {
    const struct pack_tokenizer *tokenizer;
    bool skip_special, begun;
    struct step_state *states;
    struct pack_buffer text;
};

static struct pack_decoder *add(struct pack_tokenizer *tokenizer, enum action action)
{
    struct pack_decoder *decoder = PACK_NEW(tokenizer->arena, struct pack_decoder);
    decoder->action = action;
    PACK_APPEND(tokenizer->arena, tokenizer->decoders, decoder);
    return decoder;
}

/* NULL for a step that needs no work. */
static struct pack_decoder *read_step(struct pack_tokenizer *tokenizer,
                                      const struct pack_node *step)
{
    struct pack_decoder *decoder = NULL;
    if (pack_step_is(step, "ByteLevel")) {
        decoder = add(tokenizer, BYTE_LEVEL);
    } else if (pack_step_is(step, "ByteFallback")) {
        decoder = add(tokenizer, BYTE_FALLBACK);
    } else if (pack_step_is(step, "Replace")) {
        decoder = add(tokenizer, REPLACE);
        decoder->pattern = pack_pattern_read(tokenizer, step);
        decoder->content = pack_step_text(tokenizer, step, "content");
    } else if (pack_step_is(step, "Strip")) {
        decoder = add(tokenizer, STRIP);
        decoder->content = pack_step_text(tokenizer, step, "content");
        decoder->start = pack_node_int(pack_step_field(tokenizer, step, "start", PACK_NODE_INT), 0);
        decoder->stop = pack_node_int(pack_step_field(tokenizer, step, "stop", PACK_NODE_INT), 0);
    } else if (pack_step_is(step, "Metaspace")) {
        decoder = add(tokenizer, METASPACE);
        decoder->pattern.literal = pack_step_text(tokenizer, step, "replacement");
        decoder->drops_first = pack_metaspace_scheme(tokenizer, step) != PACK_PREPEND_NEVER;
    } else if (pack_step_is(step, "WordPiece")) {
        decoder = add(tokenizer, WORD_PIECE);
        decoder->content = pack_step_text_or(tokenizer, step, "prefix", "##");
        decoder->cleans = pack_step_flag(tokenizer, step, "cleanup", true);
    } else if (!pack_step_is(step, "Fuse")) {
        pack_step_refuse(tokenizer, step, "decoder", "BPEDecoder CTC");
    }
    return decoder;
}

/* Decoding cannot fail, so how far it may lengthen a token is bounded beforehand. */
static uint64_t growth_of(const struct pack_decoder *decoder)
{
    if (decoder->action == REPLACE)
        return decoder->content.length + (decoder->pattern.literal.length ? 0 : 1);
    return decoder->action == METASPACE && decoder->pattern.literal.length ? 1 : 2;
}

void pack_decoder_read(struct pack_tokenizer *tokenizer, const struct pack_node *stage)
{
    struct pack_nodes steps = pack_step_list(tokenizer, stage, "decoders");
    bool fused = false; /* the texts are now parts of a single item */
    uint64_t growth = 1;
    tokenizer->has_decoder = stage != NULL;
    PACK_EACH (step, steps) {
        bool fuses = pack_step_is(*step, "Fuse");
        bool streams = fuses || (pack_step_is(*step, "Strip") &&
                                 pack_node_int(pack_node_get(*step, "stop"), 0) == 0);
        if (fused && !streams)
            add(tokenizer, GATHER);
        struct pack_decoder *decoder = read_step(tokenizer, *step);
        if (decoder && fused && streams)
            decoder->action = STRIP_FUSED;
        fused |= fuses || pack_step_is(*step, "ByteLevel");
        if (decoder && growth_of(decoder) > 1)
            growth *= growth_of(decoder);
        if (growth > PACK_MAX_DECODER_GROWTH) {
            pack_tokenizer_exceed(tokenizer, (*step)->span, "bytes decoded from one",
                                  PACK_MAX_DECODER_GROWTH);
            return;
        }
    }
}

static void feed(struct pack_detokenizer *detokenizer, size_t index, struct pack_slice text);

/* Hands on what the step holds and has become final; with `final`, all of it. */
static void release(struct pack_detokenizer *detokenizer, size_t index, bool final)
{
    struct step_state *state = &detokenizer->states[index];
    enum action action = detokenizer->tokenizer->decoders.items[index]->action;
    struct pack_slice held = pack_text_in(&state->held);
    if (!held.length)
        return;
    state->held.length = 0;
    if (action == BYTE_LEVEL) {
        state->out.length = 0;
        size_t taken = pack_text_repair(&state->out, held, final);
        state->held.length = held.length - taken;
        memmove(state->held.data, held.data + taken, state->held.length);
        feed(detokenizer, index + 1, pack_text_in(&state->out));
    } else if (pack_text_valid_length(held) == held.length) {
        feed(detokenizer, index + 1, held);
    } else { /* one bad byte spoils a whole run of fallback bytes */
        for (size_t i = 0; i < held.length; i++)
            feed(detokenizer, index + 1, pack_text_of(PACK_REPLACEMENT_CHARACTER));
    }
}

static bool hold_fallback_byte(struct pack_buffer *held, struct pack_slice token)
{
    if (token.length != 6 || !pack_text_starts_with(token, pack_text_of("<0x")) ||
        token.data[5] != '>')
        return false;
    const char digits[] = {token.data[3], token.data[4], '\0'};
    if (strspn(digits, "0123456789abcdefABCDEF") != 2)
        return false;
    pack_buffer_putc(held, (char)strtol(digits, NULL, 16));
    return true;
}

static struct pack_slice strip(const struct pack_decoder *decoder, struct step_state *state,
                               struct pack_slice text)
{
    const struct pack_slice content = decoder->content;
    if (decoder->action == STRIP)
        state->stripped = 0;
    for (; state->stripped < decoder->start && text.length; state->stripped++) {
        if (!content.length || !pack_text_starts_with(text, content)) {
            state->stripped = decoder->start;
            break;
        }
        text = pack_text_part(text, content.length, text.length);
    }
    for (int64_t i = 0; i < decoder->stop && content.length && pack_text_ends_with(text, content);
         i++)
        text.length -= content.length;
    return text;
}

static struct pack_slice join_word_piece(const struct pack_decoder *decoder,
                                         struct step_state *state, struct pack_slice text)
{
    static const char *const cleanups[][2] = {
        {" .", "."},   {" ?", "?"},     {" !", "!"},     {" ,", ","},
        {" ' ", "'"},  {" n't", "n't"}, {" 'm", "'m"},   {" do not", " don't"},
        {" 's", "'s"}, {" 've", "'ve"}, {" 're", "'re"},
    };
    struct pack_buffer *current = &state->out, *spare = &state->held;
    if (state->begun && pack_text_starts_with(text, decoder->content))
        text = pack_text_part(text, decoder->content.length, text.length);
    else if (state->begun)
        pack_buffer_putc(current, ' ');
    pack_buffer_add(current, text.data, text.length);
    for (size_t i = 0; decoder->cleans && i < PACK_COUNT_OF(cleanups); i++) {
        struct pack_pattern pattern = {.literal = pack_text_of(cleanups[i][0])};
        pack_pattern_replace(&pattern, pack_text_in(current), pack_text_of(cleanups[i][1]), spare);
        struct pack_buffer cleaned = *spare;
        *spare = *current;
        *current = cleaned;
        spare->length = 0;
    }
    return pack_text_in(current);
}

static void feed(struct pack_detokenizer *detokenizer, size_t index, struct pack_slice text)
{
    if (index == detokenizer->tokenizer->decoders.count) {
        pack_buffer_add(&detokenizer->text, text.data, text.length);
        return;
    }
    const struct pack_decoder *decoder = detokenizer->tokenizer->decoders.items[index];
    struct step_state *state = &detokenizer->states[index];
    state->out.length = 0;
    switch (decoder->action) {
    case BYTE_LEVEL:
        pack_byte_level_restore(&state->held, text);
        release(detokenizer, index, false);
        return;
    case GATHER:
        pack_buffer_add(&state->held, text.data, text.length);
        return;
    case BYTE_FALLBACK:
        if (hold_fallback_byte(&state->held, text))
            return;
        release(detokenizer, index, true);
        break;
    case REPLACE: /* past a limit, the rest of the text stays as it is */
        pack_pattern_replace(&decoder->pattern, text, decoder->content, &state->out);
        text = pack_text_in(&state->out);
        break;
    case METASPACE:
        pack_pattern_replace(&decoder->pattern, text,
                             pack_text_of(state->begun || !decoder->drops_first ? " " : ""),
                             &state->out);
        text = pack_text_in(&state->out);
        break;
    case STRIP:
    case STRIP_FUSED:
        text = strip(decoder, state, text);
        break;
    case WORD_PIECE:
        text = join_word_piece(decoder, state, text);
        break;
    }
    state->begun = true;
    feed(detokenizer, index + 1, text);
}

struct pack_detokenizer *pack_detokenizer_create(struct pack_arena *arena,
                                                 struct pack_tokenizer *tokenizer,
                                                 bool skip_special)
{
    struct pack_detokenizer *detokenizer = PACK_NEW(arena, struct pack_detokenizer);
    *detokenizer = (struct pack_detokenizer){
        .tokenizer = tokenizer,
        .skip_special = skip_special,
        .states = PACK_NEW_ARRAY(arena, struct step_state, tokenizer->decoders.count),
        .text = {.arena = arena},
    };
    for (size_t i = 0; i < tokenizer->decoders.count; i++)
        detokenizer->states[i].held.arena = detokenizer->states[i].out.arena = arena;
    return detokenizer;
}

static struct pack_slice final_text(struct pack_detokenizer *detokenizer)
{
    pack_buffer_add(&detokenizer->text, "", 0);
    return pack_text_in(&detokenizer->text);
}

struct pack_slice pack_detokenizer_push(struct pack_detokenizer *detokenizer, int64_t id)
{
    const struct pack_tokenizer *tokenizer = detokenizer->tokenizer;
    const struct pack_added_token *added = pack_added_with_id(tokenizer, id);
    struct pack_slice token = added ? added->spelling : pack_tokenizer_text(tokenizer, id);
    detokenizer->text.length = 0;
    if (token.data && !(detokenizer->skip_special && added && added->special)) {
        if (!tokenizer->has_decoder && detokenizer->begun)
            pack_buffer_putc(&detokenizer->text, ' ');
        detokenizer->begun = true;
        feed(detokenizer, 0, token);
    }
    return final_text(detokenizer);
}

struct pack_slice pack_detokenizer_finish(struct pack_detokenizer *detokenizer)
{
    detokenizer->text.length = 0;
    for (size_t i = 0; i < detokenizer->tokenizer->decoders.count; i++)
        release(detokenizer, i, true);
    return final_text(detokenizer);
}
