/* A drawing as a Mermaid flowchart. */
#include <string.h>

#include "render/inspect/drawing.h"

enum {
    UNWRAPPED_TITLE = 24 /* Mermaid wraps a frame's longer title, and draws boxes over the rest */
};

static const char *const classes[] = {
    [PACK_BOX_INPUT] = "input", [PACK_BOX_OUTPUT] = "output", [PACK_BOX_MODEL] = "model",
    [PACK_BOX_STEP] = "step",   [PACK_BOX_CHOICE] = "choice",
};

/* Quoted text may still hold HTML, Markdown, directives and icons, so all punctuation that is not
 * known to be plain is written as a numbered entity. */
static void print_label(FILE *out, const char *label, bool unbroken)
{
    fputs(*label ? "\"" : "\" ", out);
    for (; *label; label++) {
        if (*label == '\n')
            fputs("<br>", out);
        else if (*label == ' ' && unbroken)
            fputs("#160;", out);
        else if (strchr("\"#$%&'*:;<=>@[\\]^`|~!", *label))
            fprintf(out, "#%d;", *label);
        else
            fputc(*label, out);
    }
    fputc('"', out);
}

static void print_colors(FILE *out, size_t kind)
{
    fprintf(out, " fill:%s,stroke:%s,color:#111827\n", pack_box_colors[kind][0],
            pack_box_colors[kind][1]);
}

static void print_boxes(FILE *out, const struct pack_box *frame, int indent)
{
    static const char *const brackets[][2] = {
        [PACK_BOX_INPUT] = {"(", ")"},    [PACK_BOX_OUTPUT] = {"([", "])"},
        [PACK_BOX_MODEL] = {"[", "]"},    [PACK_BOX_STEP] = {"[", "]"},
        [PACK_BOX_CHOICE] = {"{{", "}}"}, [PACK_BOX_FRAME] = {"[", "]"},
    };
    PACK_EACH (child, frame->children) {
        const struct pack_box *box = *child;
        bool is_frame = box->kind == PACK_BOX_FRAME;
        fprintf(out, "%*s%sn%zu%s", indent, "", is_frame ? "subgraph " : "", box->id,
                brackets[box->kind][0]);
        const char *label = pack_box_label(box);
        print_label(out, label, is_frame && strlen(label) > UNWRAPPED_TITLE);
        fputs(brackets[box->kind][1], out);
        if (is_frame) {
            fputc('\n', out);
            print_boxes(out, box, indent + 2);
            fprintf(out, "%*send\n%*sstyle n%zu", indent, "", indent, "", box->id);
            print_colors(out, PACK_BOX_FRAME);
        } else {
            fprintf(out, ":::%s\n", classes[box->kind]);
        }
    }
}

void pack_render_mermaid(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_drawing *drawing = pack_draw(rendering->arena, content);
    FILE *out = rendering->out->file;
    static const char *const links[] = {
        [PACK_ARROW_VALUE] = "-->", [PACK_ARROW_CARRY] = "-.->", [PACK_ARROW_UNSEEN] = "~~~"};
    fputs("flowchart TD\n", out);
    print_boxes(out, &drawing->page, 2);
    PACK_EACH (item, drawing->arrows) {
        const struct pack_arrow *arrow = *item;
        fprintf(out, "  n%zu %s", arrow->from->id, links[arrow->kind]);
        if (arrow->names.count) {
            fputc('|', out);
            print_label(out, pack_arrow_label(arrow), false);
            fputc('|', out);
        }
        fprintf(out, " n%zu\n", arrow->to->id);
        /* An arrow between frames does not by itself put one above the other. */
        if (arrow->from->children.count && arrow->to->children.count)
            fprintf(out, "  n%zu ~~~ n%zu\n", pack_box_end(arrow->from, true)->id,
                    pack_box_end(arrow->to, false)->id);
    }
    for (size_t kind = 0; kind < PACK_COUNT_OF(classes); kind++) {
        fprintf(out, "  classDef %s", classes[kind]);
        print_colors(out, kind);
    }
}
