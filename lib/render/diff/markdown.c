/* A comparison as a comment on a pull request. */
#include <ctype.h>
#include <string.h>

#include "render/diff/formats.h"

enum {
    MOST_ROWS = 100, /* a comment holds 65,536 characters */
    LONGEST_SUBJECT = 160,
};

/* A pack's text as code. Where a character could end the code or the cell, or be taken for markup
 * by a lax reader, all punctuation is written as character references. */
static void print_code(const struct pack_rendering *rendering, const char *raw)
{
    FILE *file = rendering->out->file;
    const char *text = pack_inert(rendering->arena, raw);
    if (*text && !strpbrk(text, "`|<&@") && !strstr(text, "](")) {
        fprintf(file, "`%s`", text);
        return;
    }
    fputs("<code>", file);
    for (; *text; text++)
        fprintf(file, ispunct((unsigned char)*text) ? "&#%d;" : "%c", *text);
    fputs("</code>", file);
}

static void print_value(const struct pack_rendering *rendering, const char *value,
                        const char *other)
{
    fputs(" | ", rendering->out->file);
    if (value)
        print_code(rendering, pack_diff_value(rendering->arena, value, other));
    else
        fputs("*none*", rendering->out->file);
}

static void print_changes(const struct pack_rendering *rendering,
                          const struct pack_changes *changes)
{
    FILE *file = rendering->out->file;
    fputs("\n| | Kind | Subject | Old | New |\n|---|---|---|---|---|\n", file);
    for (size_t i = 0; i < changes->count && i < MOST_ROWS; i++) {
        const struct pack_change *change = &changes->items[i];
        fprintf(file, "| %s| %s | ", change->breaking ? "**breaking** " : "",
                pack_trait_kind_name(change->kind));
        print_code(rendering, pack_abridged(rendering->arena, change->subject, LONGEST_SUBJECT));
        print_value(rendering, change->old.text, change->new.text);
        print_value(rendering, change->new.text, change->old.text);
        fputs(" |\n", file);
    }
    if (changes->count > MOST_ROWS)
        fprintf(file, "\n%zu more changes are left out.\n", changes->count - MOST_ROWS);
}

static void print_agreement(const struct pack_rendering *rendering,
                            const struct pack_agreement *agreement)
{
    FILE *file = rendering->out->file;
    struct pack_diff_figures figures = pack_diff_figures(rendering->arena, agreement);
    fputs("\n| On the same tokens | |\n|---|---|\n", file);
    PACK_EACH (figure, figures) {
        fprintf(file, "| %s | ", figure->label);
        print_code(rendering, figure->text);
        fputs(" |\n", file);
    }
}

void pack_render_diff_markdown(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_diff *diff = content;
    FILE *file = rendering->out->file;
    fputs("### ", file);
    print_code(rendering, diff->paths[0]);
    fputs(" to ", file);
    print_code(rendering, diff->paths[1]);
    fprintf(file, ": %s\n", pack_diff_summary(rendering->arena, diff));
    for (size_t side = 0; side < 2; side++) {
        if (diff->errors[side])
            fprintf(file, "\nThe %s pack has **%zu error%s**.\n", side ? "new" : "old",
                    diff->errors[side], pack_plural(diff->errors[side]));
    }
    if (diff->changes.count)
        print_changes(rendering, &diff->changes);
    if (diff->agreement)
        print_agreement(rendering, diff->agreement);
    if (diff->failure) {
        fputs("\n**Failed:** ", file);
        print_code(rendering, pack_render_message(rendering, diff->failure));
        fputc('\n', file);
    }
}
