/* Normalizers: steps that rewrite a text before it is split. */
#include "text/pipeline/pattern.h"

enum action {
    NORMAL_FORM,
    LOWERCASE,
    MAP_CHARACTERS,
    SPACE_IDEOGRAPHS,
    STRIP,
    PREPEND,
    REPLACE,
    PRECOMPILED,
};

enum {
    DROP = -1
};

struct pack_normalizer {
    enum action action;
    bool compose, compatible; /* NORMAL_FORM */
    bool left, right;         /* STRIP */
    int32_t (*map)(int32_t);  /* a character, or DROP */
    struct pack_pattern pattern;
    struct pack_slice content;
    struct pack_charsmap charsmap;
};

static int32_t drop_marks(int32_t character)
{
    return pack_char_is_mark(character) ? DROP : character;
}

static int32_t drop_nonspacing_marks(int32_t character)
{
    return utf8proc_category(character) == UTF8PROC_CATEGORY_MN ? DROP : character;
}

static int32_t clean(int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);
    if (character == '\t' || character == '\n' || character == '\r')
        return ' ';
    if (character == 0xFFFD || category == UTF8PROC_CATEGORY_CC ||
        category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_CO)
        return DROP;
    return pack_char_is_space(character) ? ' ' : character;
}

static bool is_ideograph(int32_t character)
{
    static const int32_t ranges[][2] = {
        {0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},   {0x20000, 0x2A6DF},
        {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(ranges); i++) {
        if (character >= ranges[i][0] && character <= ranges[i][1])
            return true;
    }
    return false;
}

static struct pack_normalizer *add(struct pack_tokenizer *tokenizer, enum action action)
{
    struct pack_normalizer *normalizer = PACK_NEW(tokenizer->arena, struct pack_normalizer);
    normalizer->action = action;
    PACK_APPEND(tokenizer->arena, tokenizer->normalizers, normalizer);
    return normalizer;
}

static void read_bert(struct pack_tokenizer *tokenizer, const struct pack_node *step)
{
    bool lowercase = pack_step_flag(tokenizer, step, "lowercase", true);
    if (pack_step_flag(tokenizer, step, "clean_text", true))
        add(tokenizer, MAP_CHARACTERS)->map = clean;
    if (pack_step_flag(tokenizer, step, "handle_chinese_chars", true))
        add(tokenizer, SPACE_IDEOGRAPHS);
    if (pack_step_flag(tokenizer, step, "strip_accents", lowercase)) {
        add(tokenizer, NORMAL_FORM);
        add(tokenizer, MAP_CHARACTERS)->map = drop_nonspacing_marks;
    }
    if (lowercase)
        add(tokenizer, LOWERCASE);
}

static void read_precompiled(struct pack_tokenizer *tokenizer, const struct pack_node *step)
{
    struct pack_slice base64 = pack_step_text_or(tokenizer, step, "precompiled_charsmap", "");
    if (base64.length &&
        !pack_charsmap_read(tokenizer->arena, base64, &add(tokenizer, PRECOMPILED)->charsmap))
        pack_tokenizer_fault(tokenizer, PACK_FAULT_SHAPE, step->span,
                             "`precompiled_charsmap` is not a character map in base64");
}

static void read_step(struct pack_tokenizer *tokenizer, const struct pack_node *step)
{
    const char *type = pack_node_text_at(step, "type");
    if (pack_is_one_of(type, "NFC NFD NFKC NFKD")) {
        struct pack_normalizer *form = add(tokenizer, NORMAL_FORM);
        form->compose = pack_ends_with(type, "C");
        form->compatible = pack_starts_with(type, "NFK");
    } else if (pack_step_is(step, "Lowercase")) {
        add(tokenizer, LOWERCASE);
    } else if (pack_step_is(step, "StripAccents")) {
        add(tokenizer, MAP_CHARACTERS)->map = drop_marks;
    } else if (pack_step_is(step, "Strip")) {
        struct pack_normalizer *strip = add(tokenizer, STRIP);
        strip->left = pack_step_flag(tokenizer, step, "strip_left", true);
        strip->right = pack_step_flag(tokenizer, step, "strip_right", true);
    } else if (pack_step_is(step, "Prepend")) {
        add(tokenizer, PREPEND)->content = pack_step_text(tokenizer, step, "prepend");
    } else if (pack_step_is(step, "Replace")) {
        struct pack_normalizer *replace = add(tokenizer, REPLACE);
        replace->pattern = pack_pattern_read(tokenizer, step);
        replace->content = pack_step_text(tokenizer, step, "content");
    } else if (pack_step_is(step, "BertNormalizer")) {
        read_bert(tokenizer, step);
    } else if (pack_step_is(step, "Precompiled")) {
        read_precompiled(tokenizer, step);
    } else {
        pack_step_refuse(tokenizer, step, "normalizer", "Nmt ByteLevel");
    }
}

void pack_normalizer_read(struct pack_tokenizer *tokenizer, const struct pack_node *stage)
{
    struct pack_nodes steps = pack_step_list(tokenizer, stage, "normalizers");
    PACK_EACH (step, steps)
        read_step(tokenizer, *step);
}

static void map_characters(const struct pack_normalizer *normalizer, struct pack_slice text,
                           struct pack_buffer *out)
{
    for (size_t at = 0; at < text.length;) {
        int32_t character = normalizer->map(pack_text_next(text, &at));
        if (character != DROP)
            pack_text_put(out, character);
    }
}

static void space_ideographs(struct pack_slice text, struct pack_buffer *out)
{
    for (size_t at = 0; at < text.length;) {
        int32_t character = pack_text_next(text, &at);
        const char *space = is_ideograph(character) ? " " : "";
        pack_buffer_puts(out, space);
        pack_text_put(out, character);
        pack_buffer_puts(out, space);
    }
}

static bool apply_step(const struct pack_normalizer *normalizer, struct pack_slice text,
                       struct pack_buffer *out)
{
    switch (normalizer->action) {
    case NORMAL_FORM:
        pack_normal_form(out, text, normalizer->compose, normalizer->compatible);
        break;
    case LOWERCASE:
        pack_text_lower(out, text);
        break;
    case MAP_CHARACTERS:
        map_characters(normalizer, text, out);
        break;
    case SPACE_IDEOGRAPHS:
        space_ideographs(text, out);
        break;
    case STRIP:
        text = pack_text_strip(text, normalizer->left, normalizer->right, pack_char_is_space);
        pack_buffer_add(out, text.data, text.length);
        break;
    case PREPEND:
        pack_buffer_add(out, normalizer->content.data, normalizer->content.length);
        pack_buffer_add(out, text.data, text.length);
        break;
    case REPLACE:
        return pack_pattern_replace(&normalizer->pattern, text, normalizer->content, out);
    case PRECOMPILED:
        pack_charsmap_apply(&normalizer->charsmap, text, out);
        break;
    }
    return out->length <= PACK_MAX_TEXT_BYTES;
}

enum pack_status pack_normalizer_apply(struct pack_encoding *encoding, struct pack_slice *text)
{
    const struct pack_tokenizer *tokenizer = encoding->tokenizer;
    for (size_t i = 0; i < tokenizer->normalizers.count && text->length; i++) {
        PACK_TRY(pack_encoding_spend(encoding, text->length * PACK_WORK_PER_BYTE));
        struct pack_buffer *out = &encoding->normalized[i % 2];
        out->arena = encoding->scratch;
        out->length = 0;
        if (!apply_step(tokenizer->normalizers.items[i], *text, out))
            return pack_encoding_exceeded(encoding, out->length);
        *text = pack_text_in(out);
    }
    return PACK_OK;
}
