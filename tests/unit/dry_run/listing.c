#include "listing.h"

#include "runtime/target.h"
#include "support/graph_text.h"

/* Sets `*old` to NULL once it has been found. */
static const char *replace(const char *text, const char **old, const char *replacement)
{
    const char *place = *old ? strstr(text, *old) : NULL;
    if (!place)
        return text;
    const char *rest = place + strlen(*old);
    *old = NULL;
    return pack_format(test_arena, "%.*s%s%s", (int)(place - text), text, replacement, rest);
}

const char *listing_write(const struct listed_pack *pack, const struct edit *edit)
{
    struct edit left = edit ? *edit : (struct edit){0};
    const char *directory = test_directory();
    for (size_t i = 0; i < PACK_COUNT_OF(pack->files) && pack->files[i].name; i++) {
        const char *name = pack->files[i].name;
        const char *text = replace(pack->files[i].text, &left.old, left.replacement);
        text = replace(text, &left.other_old, left.other_replacement);
        if (pack_ends_with(name, ".onnx"))
            test_write_bytes(directory, name, test_graph_from_text(text));
        else
            test_write(directory, name, test_requote(text));
    }
    ck_assert_msg(!left.old && !left.other_old, "`%s` is not in the pack",
                  left.old ? left.old : left.other_old);
    return directory;
}

/* The packs have no tokenizer, which is of no concern here. */
static const struct pack_sink *validate(const char *directory)
{
    static const struct pack_target cpu = {.provider = PACK_PROVIDER_CPU};
    struct pack_sink *sink = PACK_NEW(test_arena, struct pack_sink);
    const struct pack_sink *all =
        test_validate(directory, &(struct pack_validate_options){.target = &cpu});
    PACK_EACH (diag, all->diags) {
        if (!pack_starts_with((*diag)->rule->id, "tokenizer-"))
            PACK_APPEND(test_arena, sink->diags, *diag);
    }
    sink->arena = test_arena;
    return sink;
}

void expect_edit(const struct edit *edit)
{
    expect_clean(validate(listing_write(edit->pack, NULL)));
    const char *directory = listing_write(edit->pack, edit);
    const char *first = edit->pack->files[0].name;
    if (edit->rule)
        expect_only(validate(directory), edit->rule,
                    edit->at ? test_line_of(directory, first, NULL, test_requote(edit->at)) : 0,
                    edit->text);
    else
        expect_clean(validate(directory));
}
