/* Findings for people: each with its source line, and like ones folded. */
#include <string.h>

#include "render/findings/formats.h"
#include "render/rules.h"

enum {
    MOST_UNFOLDED = 3,   /* like findings that are shown one by one */
    MOST_FOLDS = 10,     /* of one rule; the last takes whatever else there is */
    MOST_NAMED = 3,      /* lines named under a fold */
    MOST_RELATED = 4,    /* related places shown under one finding */
    LONGEST_TEXT = 1200, /* bytes of a message: a pack chooses the length of its names */
};

/* Findings that differ only in their numbers, such as one for each layer. */
struct fold {
    PACK_VEC(const struct pack_finding *) members;
    size_t total;
};

static const char *shown(const struct pack_rendering *rendering, const char *text)
{
    return pack_abridged(rendering->arena, text, LONGEST_TEXT);
}

static int digits_of(uint32_t line)
{
    return snprintf(NULL, 0, "%u", line);
}

static void print_source(const struct pack_rendering *rendering, const struct pack_place *place,
                         int gutter, enum pack_style style)
{
    const struct pack_terminal *out = rendering->out;
    const struct pack_excerpt *excerpt = &place->excerpt;
    pack_print(out, PACK_STYLE_DIM, "%*s |\n%*u |", gutter, "", gutter, place->span.line);
    fprintf(out->file, "%s%s\n", *excerpt->text ? " " : "", excerpt->text);
    pack_print(out, PACK_STYLE_DIM, "%*s |", gutter, "");
    char *marks = pack_alloc(rendering->arena, excerpt->width + 1, 1);
    memset(marks, place->label ? '-' : '^', excerpt->width);
    fprintf(out->file, " %*s", (int)excerpt->lead, "");
    pack_print(out, style, "%s%s%s", marks, place->label ? " " : "",
               place->label ? shown(rendering, place->label) : "");
    fputc('\n', out->file);
}

static void print_location(const struct pack_rendering *rendering, const struct pack_place *place,
                           int gutter)
{
    pack_print(rendering->out, PACK_STYLE_DIM, "%*s%s", gutter, "", place->label ? ":::" : "-->");
    fprintf(rendering->out->file, " %s\n",
            shown(rendering, pack_place_name(rendering->arena, place)));
}

static void print_remark(const struct pack_rendering *rendering, int gutter, const char *kind,
                         const char *text)
{
    pack_print(rendering->out, PACK_STYLE_DIM, "%*s = ", gutter, "");
    pack_print(rendering->out, PACK_STYLE_BOLD, "%s", kind);
    fprintf(rendering->out->file, ": %s\n", shown(rendering, text));
}

static void print_related(const struct pack_rendering *rendering,
                          const struct pack_finding *finding, int gutter)
{
    size_t count = finding->related.count;
    size_t most = rendering->verbose || count <= MOST_RELATED ? count : MOST_RELATED;
    for (size_t i = 0; i < most; i++) {
        const struct pack_place *place = &finding->related.items[i];
        if (place->excerpt.text) {
            print_location(rendering, place, gutter);
            print_source(rendering, place, gutter, PACK_STYLE_NOTE);
        }
    }
    for (size_t i = 0; i < most; i++) {
        const struct pack_place *place = &finding->related.items[i];
        if (place->excerpt.text)
            continue;
        print_remark(rendering, gutter, "note",
                     !place->span.file
                         ? place->label
                         : pack_format(rendering->arena, "%s: %s",
                                       pack_place_name(rendering->arena, place), place->label));
    }
    if (most < count)
        print_remark(rendering, gutter, "note",
                     pack_format(rendering->arena, "and %zu more related places", count - most));
}

static const char *describe_fold(const struct pack_rendering *rendering, const struct fold *fold)
{
    struct pack_arena *arena = rendering->arena;
    const struct pack_place *first = &fold->members.items[0]->place;
    struct pack_buffer text = {.arena = arena};
    pack_buffer_printf(&text, "%zu more like this", fold->total - 1);
    uint32_t last_line = first->span.line;
    size_t named = 0;
    for (size_t i = 1; i < fold->members.count && named <= MOST_NAMED; i++) {
        const struct pack_span *span = &fold->members.items[i]->place.span;
        if (span->line == last_line || !pack_streq(span->file, first->span.file))
            continue;
        last_line = span->line;
        if (named++ == MOST_NAMED)
            pack_buffer_puts(&text, ", ...");
        else
            pack_buffer_printf(&text, "%s%u", named == 1 ? ", on lines " : ", ", span->line);
    }
    pack_buffer_puts(&text,
                     pack_render_message(rendering, " (" PACK_OPTION(verbose) " shows each)"));
    return pack_buffer_text(&text);
}

/* A rule's own remedy is written as sentences; here it should read like any other help. */
static const char *as_remark(struct pack_arena *arena, const char *help)
{
    char *text = pack_strdup(arena, help);
    if (text[0] >= 'A' && text[0] <= 'Z' && text[1] >= 'a' && text[1] <= 'z')
        text[0] += 'a' - 'A';
    if (pack_ends_with(text, ".") && !strstr(text, ". "))
        text[strlen(text) - 1] = '\0';
    return text;
}

static void print_heading(const struct pack_rendering *rendering,
                          const struct pack_finding *finding, enum pack_style message_style)
{
    pack_print(rendering->out, pack_severity_style(finding->severity), "%s[%s]",
               pack_severity_name(finding->severity), finding->rule->id);
    pack_print(rendering->out, message_style, ": %s",
               shown(rendering, pack_finding_message(rendering->arena, finding)));
}

/* `fold` is NULL unless the finding stands for the rest of it. */
static void print_finding(const struct pack_rendering *rendering,
                          const struct pack_finding *finding, const struct fold *fold)
{
    int gutter = digits_of(finding->place.span.line);
    PACK_EACH (place, finding->related)
        gutter = digits_of(place->span.line) > gutter ? digits_of(place->span.line) : gutter;
    print_heading(rendering, finding, PACK_STYLE_BOLD);
    fputc('\n', rendering->out->file);
    print_location(rendering, &finding->place, gutter);
    if (finding->place.excerpt.text)
        print_source(rendering, &finding->place, gutter, pack_severity_style(finding->severity));
    print_related(rendering, finding, gutter);
    if (fold)
        print_remark(rendering, gutter, "note", describe_fold(rendering, fold));
    print_remark(rendering, gutter, "help",
                 finding->help == finding->rule->remedy ? as_remark(rendering->arena, finding->help)
                                                        : finding->help);
    fputc('\n', rendering->out->file);
}

/* A note takes one line, and one rule one note, so that notes never bury the verdict. */
static void print_note(const struct pack_rendering *rendering, const struct fold *fold)
{
    struct pack_finding note = *fold->members.items[0];
    note.more = fold->total - 1;
    print_heading(rendering, &note, PACK_STYLE_PLAIN);
    if (note.place.span.file)
        pack_print(rendering->out, PACK_STYLE_DIM, " (%s)",
                   shown(rendering, pack_place_name(rendering->arena, &note.place)));
    fputc('\n', rendering->out->file);
}

/* The folds of one rule at one severity. */
struct shelf {
    struct pack_map by_wording;
    struct fold *newest;
};

static struct fold *fold_of(struct pack_arena *arena, struct pack_map *shelves,
                            const struct pack_finding *finding)
{
    const char *kind = pack_format(arena, "%s %d", finding->rule->id, finding->severity);
    struct shelf *shelf = pack_map_get(shelves, kind);
    if (!shelf) {
        shelf = PACK_NEW(arena, struct shelf);
        pack_map_put(arena, shelves, kind, shelf);
    }
    struct pack_buffer wording = {.arena = arena};
    for (const char *at = finding->message; *at; at++) {
        if (*at < '0' || *at > '9')
            pack_buffer_putc(&wording, *at);
    }
    struct fold *fold = pack_map_get(&shelf->by_wording, pack_buffer_text(&wording));
    if (!fold && shelf->by_wording.count < (finding->severity == PACK_NOTE ? 1 : MOST_FOLDS)) {
        shelf->newest = PACK_NEW(arena, struct fold);
        pack_map_put(arena, &shelf->by_wording, wording.data, shelf->newest);
    }
    fold = fold ? fold : shelf->newest;
    PACK_APPEND(arena, fold->members, finding);
    fold->total += 1 + finding->more;
    return fold;
}

void pack_render_findings(const struct pack_rendering *rendering,
                          const struct pack_outcome *outcome)
{
    size_t count = outcome->findings.count;
    struct pack_map shelves = {0};
    struct fold **folds = PACK_NEW_ARRAY(rendering->arena, struct fold *, count);
    for (size_t i = 0; i < count; i++)
        folds[i] = fold_of(rendering->arena, &shelves, &outcome->findings.items[i]);

    for (size_t i = 0; i < count; i++) {
        const struct pack_finding *finding = &outcome->findings.items[i];
        bool is_note = finding->severity == PACK_NOTE;
        if (rendering->verbose || (!is_note && folds[i]->members.count <= MOST_UNFOLDED))
            print_finding(rendering, finding, NULL);
        else if (!is_note && folds[i]->members.items[0] == finding)
            print_finding(rendering, finding, folds[i]);
    }
    for (size_t i = 0; i < count && !rendering->verbose; i++) {
        const struct pack_finding *finding = &outcome->findings.items[i];
        if (finding->severity == PACK_NOTE && folds[i]->members.items[0] == finding)
            print_note(rendering, folds[i]);
    }
}

static void print_totals(const struct pack_terminal *out, const struct pack_outcomes *outcomes)
{
    size_t packs[PACK_UNSUPPORTED + 1] = {0};
    PACK_EACH (outcome, *outcomes)
        packs[outcome->status]++;
    size_t undetermined = packs[PACK_FAILED] + packs[PACK_UNSUPPORTED];
    pack_print(out, PACK_STYLE_BOLD, "\n%zu packs: %zu valid, %zu invalid", outcomes->count,
               packs[PACK_OK], packs[PACK_INVALID]);
    if (undetermined)
        pack_print(out, PACK_STYLE_BOLD, ", %zu undetermined", undetermined);
    fputc('\n', out->file);
}

void pack_render_text(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_outcomes *outcomes = content;
    bool after_findings = false;
    PACK_EACH (outcome, *outcomes) {
        if (outcome->failure)
            continue;
        if (outcome != outcomes->items && (after_findings || outcome->findings.count))
            fputc('\n', rendering->out->file);
        after_findings = outcome->findings.count > 0;
        pack_render_findings(rendering, outcome);
        pack_render_verdict(rendering, outcome);
    }
    if (outcomes->count > 1)
        print_totals(rendering->out, outcomes);
}

static void write_remarks(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_outcomes *outcomes = content;
    PACK_EACH (outcome, *outcomes) {
        if (outcome->failure)
            pack_print_error(rendering->arena, rendering->out, outcome->failure);
    }
}

const struct pack_answer_format pack_outcomes_formats[] = {
    {"text", pack_render_text},
    {"json", pack_render_json},
    {"sarif", pack_render_sarif},
    {"github", pack_render_github},
    {"junit", pack_render_junit},
    {"remarks", write_remarks},
    {0},
};
