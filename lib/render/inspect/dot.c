/* A drawing in Graphviz's language. */
#include "render/inspect/drawing.h"

/* Graphviz expands backslash codes and HTML entities even inside quotes. */
static void print_label(FILE *out, const char *label)
{
    fputs("label=\"", out);
    for (; *label; label++) {
        if (*label == '"' || *label == '\\' || *label == '\n')
            fprintf(out, "\\%c", *label == '\n' ? 'n' : *label);
        else if (*label == '&')
            fputs("&amp;", out);
        else
            fputc(*label, out);
    }
    fputc('"', out);
}

static void print_boxes(FILE *out, const struct pack_box *frame, int indent)
{
    static const char *const shapes[] = {
        [PACK_BOX_INPUT] = " style=\"filled,rounded\" fontsize=12",
        [PACK_BOX_OUTPUT] = " style=\"filled,rounded\" penwidth=2",
        [PACK_BOX_MODEL] = " fontsize=16 penwidth=2",
        [PACK_BOX_STEP] = "",
        [PACK_BOX_CHOICE] = " shape=hexagon",
        [PACK_BOX_FRAME] = " style=\"filled,rounded\"",
    };
    PACK_EACH (child, frame->children) {
        const struct pack_box *box = *child;
        const char *const *colors = pack_box_colors[box->kind];
        bool is_cluster = box->children.count > 0; /* Graphviz would drop an empty one */
        if (is_cluster)
            fprintf(out, "%*ssubgraph cluster_%zu {\n%*sgraph [", indent, "", box->id, indent + 2,
                    "");
        else
            fprintf(out, "%*sn%zu [", indent, "", box->id);
        print_label(out, pack_box_label(box));
        fprintf(out, " fillcolor=\"%s\" color=\"%s\"%s];\n", colors[0], colors[1],
                shapes[box->kind]);
        if (is_cluster) {
            print_boxes(out, box, indent + 2);
            fprintf(out, "%*s}\n", indent, "");
        }
    }
}

static void print_arrow(FILE *out, const struct pack_arrow *arrow)
{
    /* Written backwards, a carried value leaves the steps in their order down the page. */
    bool backwards = arrow->kind == PACK_ARROW_CARRY && arrow->from->id > arrow->to->id;
    const struct pack_box *from = backwards ? arrow->to : arrow->from;
    const struct pack_box *to = backwards ? arrow->from : arrow->to;
    fprintf(out, "  n%zu -> n%zu [", pack_box_end(from, true)->id, pack_box_end(to, false)->id);
    print_label(out, pack_format(arrow->names.arena, " %s ", pack_arrow_label(arrow)));
    if (from->children.count && to->children.count)
        fprintf(out, " ltail=cluster_%zu lhead=cluster_%zu minlen=2 penwidth=2", from->id, to->id);
    if (arrow->kind == PACK_ARROW_CARRY)
        fputs(" style=dashed color=\"#b4532a\" fontcolor=\"#b4532a\"", out);
    if (arrow->kind == PACK_ARROW_UNSEEN)
        fputs(" style=invis", out);
    fputs(backwards ? " dir=back];\n" : "];\n", out);
}

void pack_render_dot(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_drawing *drawing = pack_draw(rendering->arena, content);
    FILE *out = rendering->out->file;
    fputs("digraph pack {\n"
          "  graph [fontname=Helvetica fontsize=14 labeljust=l labelloc=b compound=true "
          "nodesep=0.2 ranksep=0.25];\n"
          "  node [fontname=Helvetica fontsize=13 shape=box style=filled height=0.35];\n"
          "  edge [fontname=Helvetica fontsize=11 color=\"#6b7280\" fontcolor=\"#374151\" "
          "arrowsize=0.7];\n",
          out);
    print_boxes(out, &drawing->page, 2);
    PACK_EACH (arrow, drawing->arrows)
        print_arrow(out, *arrow);
    fputs("}\n", out);
}
