/* A drawing as a Mermaid flowchart. */
#include <string.h>

#include "report/inspect/drawing.h"

static const char *const classes[] = {
    [PACK_BOX_INPUT] = "input", [PACK_BOX_OUTPUT] = "output", [PACK_BOX_MODEL] = "model",
    [PACK_BOX_STEP] = "step",   [PACK_BOX_CHOICE] = "choice", [PACK_BOX_FRAME] = "frame",
};

/* Quoted text may still hold HTML, Markdown, directives and icons, so all punctuation that is not
 * known to be plain is written as a numbered entity. */
static void print_label(FILE *out, const char *label)
{
    fputs(*label ? "\"" : "\" ", out);
    for (; *label; label++) {
        if (*label == '\n')
            fputs("<br>", out);
        else if (strchr("\"#$%&'*:;<=>@[\\]^`|~!", *label))
            fprintf(out, "#%d;", *label);
        else
            fputc(*label, out);
    }
    fputc('"', out);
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
        print_label(out, pack_box_label(box));
        fputs(brackets[box->kind][1], out);
        if (is_frame) {
            fputc('\n', out);
            print_boxes(out, box, indent + 2);
            fprintf(out, "%*send\n%*sclass n%zu frame\n", indent, "", indent, "", box->id);
        } else {
            fprintf(out, ":::%s\n", classes[box->kind]);
        }
    }
}

void pack_drawing_print_mermaid(const struct pack_drawing *drawing, FILE *out)
{
    static const char *const links[] = {
        [PACK_ARROW_VALUE] = "-->", [PACK_ARROW_CARRY] = "-.->", [PACK_ARROW_UNSEEN] = "~~~"};
    fputs("flowchart TD\n", out);
    print_boxes(out, &drawing->page, 2);
    PACK_EACH (item, drawing->arrows) {
        const struct pack_arrow *arrow = *item;
        fprintf(out, "  n%zu %s", arrow->from->id, links[arrow->kind]);
        if (arrow->names.count) {
            fputc('|', out);
            print_label(out, pack_arrow_label(arrow));
            fputc('|', out);
        }
        fprintf(out, " n%zu\n", arrow->to->id);
    }
    for (size_t kind = 0; kind < PACK_COUNT_OF(classes); kind++)
        fprintf(out, "  classDef %s fill:%s,stroke:%s,color:#111827\n", classes[kind],
                pack_box_colors[kind][0], pack_box_colors[kind][1]);
}
