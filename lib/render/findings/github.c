/* Findings as the workflow commands that GitHub Actions turns into annotations. */
#include <string.h>

#include "render/findings/annotation.h"
#include "render/findings/formats.h"

/* The runner undoes these escapes. `text` is inert, so it holds no line end. */
static void print_escaped(FILE *file, const char *text, const char *special)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            fprintf(file, "%%%02X", (unsigned char)*text);
        else
            fputc(*text, file);
    }
}

static void print_line(FILE *file, const char *lead, const char *text)
{
    fputs(lead, file);
    print_escaped(file, text, "%");
}

static void print_finding(struct pack_arena *arena, FILE *file, const struct pack_finding *finding)
{
    struct pack_annotation_place at = pack_annotation_place_of(arena, &finding->place);
    fprintf(file, "::%s file=",
            finding->severity == PACK_NOTE ? "notice" : pack_severity_name(finding->severity));
    print_escaped(file, pack_inert(arena, at.path), "%:,");
    fprintf(file, ",line=%u,col=%u,endColumn=%u,title=%s", at.line, at.column, at.end_column,
            finding->rule->id);
    print_line(file, "::",
               pack_annotation_text(arena, &finding->place, pack_finding_message(arena, finding)));
    PACK_EACH (related, finding->related) {
        print_line(file, "%0Anote: ", pack_inert(arena, pack_place_name(arena, related)));
        print_line(file, ": ", pack_inert(arena, related->label));
    }
    print_line(file, "%0Ahelp: ", pack_inert(arena, finding->help));
    fputc('\n', file);
}

void pack_render_github(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_outcomes *outcomes = content;
    FILE *file = rendering->out->file;
    PACK_EACH (outcome, *outcomes) {
        PACK_EACH (finding, outcome->findings)
            print_finding(rendering->arena, file, finding);
        if (outcome->failure) {
            print_line(file, "::error::", pack_inert(rendering->arena, outcome->failure));
            fputc('\n', file);
        } else {
            pack_render_verdict(rendering, outcome);
        }
    }
}
