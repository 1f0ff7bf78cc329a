/* The files that a workflow and its package name. Reads each component's graph. */
#include <string.h>

#include "check/workflow/audit.h"

#include "base/path.h"
#include "diag/rules/artifact.def"

/* NULL under --metadata-only. */
static struct pack_file *find_file(struct pack_audit *audit, struct pack_name path)
{
    if (audit->check->options->metadata_only || pack_is_blank(path.text))
        return NULL;
    return pack_file_find(audit->program->directory, path.text);
}

static void require_file(struct pack_audit *audit, struct pack_name path, const char *what)
{
    struct pack_file *file = find_file(audit, path);
    if (file)
        pack_require_file(audit->check, file, path.span, what);
}

static void attach_artifact(struct pack_audit *audit, struct pack_stage *stage)
{
    struct pack_name path = stage->artifact;
    struct pack_file *file = find_file(audit, path);
    if (path.text && pack_path_is_indirect(path.text) && (!file || file->kind == PACK_FILE_REGULAR))
        pack_report(audit->sink, &pack_rule_artifact_indirect_path, path.span,
                    "the artifact `%s` of component `%s` is absolute or goes through `..`",
                    path.text, stage->name.text);
    if (stage->implementation != PACK_IMPL_ONNX)
        require_file(audit, path,
                     pack_format(audit->arena, "the artifact of component `%s`", stage->name.text));
    else if (file)
        stage->graph = pack_require_graph(
            audit->check, file, path.span,
            pack_format(audit->arena, "the graph of component `%s`", stage->name.text));
}

static void check_tokenizer_artifacts(struct pack_audit *audit)
{
    const struct pack_node *list =
        pack_node_path(audit->program->metadata->root, "package.tokenizer.artifacts");
    size_t count = pack_node_list_size(list);
    struct pack_span *claim = &audit->check->vocabulary.tokenizer_claim;
    bool chosen = false;
    for (size_t i = 0; i < count; i++) {
        struct pack_name path = pack_node_name(pack_node_get(list->items[i], "location"));
        require_file(audit, path, "a tokenizer artifact");
        if (!chosen && (count == 1 || pack_streq(path.text, "tokenizer.json") ||
                        pack_ends_with(path.text, "/tokenizer.json"))) {
            chosen = true;
            *claim = path.span;
        }
    }
    if (count > 0 && !chosen && !list->tainted)
        pack_report(audit->sink, &pack_rule_artifact_ambiguous_tokenizer, list->span,
                    "none of the %zu tokenizer artifacts is named `tokenizer.json`", count);
}

void pack_audit_artifacts(struct pack_audit *audit)
{
    for (size_t i = 0; i < audit->program->components.count; i++) {
        size_t next = audit->sink->diags.count;
        attach_artifact(audit, &audit->program->components.items[i]);
        for (; next < audit->sink->diags.count; next++)
            PACK_APPEND(audit->arena, audit->graph_findings[i], audit->sink->diags.items[next]);
    }
    PACK_EACH (input, audit->program->inputs) {
        if (input->source == PACK_SOURCE_ARTIFACT)
            require_file(
                audit, input->source_name,
                pack_format(audit->arena, "the artifact of input `%s`", input->self.name.text));
    }
    check_tokenizer_artifacts(audit);
}
