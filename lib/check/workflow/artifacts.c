/* The files that a workflow and its package name. */
#include <string.h>

#include "check/workflow/checker.h"

#include "base/path.h"
#include "diag/rules/artifact.def"

/* NULL under `metadata_only`. */
static struct pack_file *find_file(struct pack_workflow_checker *checker, struct pack_name path)
{
    if (checker->check->options->metadata_only || pack_is_blank(path.text))
        return NULL;
    return pack_file_find(checker->program->directory, path.text);
}

static void require_file(struct pack_workflow_checker *checker, struct pack_name path,
                         const char *what)
{
    struct pack_file *file = find_file(checker, path);
    if (file)
        pack_require_file(checker->check, file, path.span, what);
}

static void check_artifact(struct pack_workflow_checker *checker, const struct pack_stage *stage)
{
    struct pack_name path = stage->artifact;
    struct pack_file *file = find_file(checker, path);
    if (path.text && pack_path_is_indirect(path.text) && (!file || file->kind == PACK_FILE_REGULAR))
        pack_report(checker->sink, &pack_rule_artifact_indirect_path, path.span,
                    "the artifact `%s` of component `%s` is absolute or goes through `..`",
                    path.text, stage->name.text);
    if (stage->implementation != PACK_IMPL_ONNX)
        require_file(
            checker, path,
            pack_format(checker->arena, "the artifact of component `%s`", stage->name.text));
    else if (file)
        pack_require_graph(
            checker->check, file, path.span,
            pack_format(checker->arena, "the graph of component `%s`", stage->name.text));
}

static void check_tokenizer_artifacts(struct pack_workflow_checker *checker)
{
    const struct pack_node *list =
        pack_node_path(checker->program->metadata->root, "package.tokenizer.artifacts");
    size_t count = pack_node_list_size(list);
    struct pack_span *claim = &checker->check->vocabulary.tokenizer_claim;
    bool chosen = false;
    for (size_t i = 0; i < count; i++) {
        struct pack_name path = pack_node_name_at(list->items[i], "location");
        require_file(checker, path, "a tokenizer artifact");
        if (!chosen && (count == 1 || pack_streq(path.text, "tokenizer.json") ||
                        pack_ends_with(path.text, "/tokenizer.json"))) {
            chosen = true;
            *claim = path.span;
        }
    }
    if (count > 0 && !chosen && !list->has_rejected)
        pack_report(checker->sink, &pack_rule_artifact_ambiguous_tokenizer, list->span,
                    "none of the %zu tokenizer artifacts is named `tokenizer.json`", count);
}

void pack_check_workflow_artifacts(struct pack_workflow_checker *checker)
{
    PACK_EACH (stage, checker->program->components)
        check_artifact(checker, stage);
    PACK_EACH (input, checker->program->inputs) {
        if (input->source == PACK_SOURCE_ARTIFACT)
            require_file(
                checker, input->source_name,
                pack_format(checker->arena, "the artifact of input `%s`", input->self.name.text));
    }
    check_tokenizer_artifacts(checker);
}
