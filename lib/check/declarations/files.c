/* The files that a document names outside its workflow, and the files that rival it. */
#include <string.h>

#include "check/declarations/checker.h"

#include "base/path.h"
#include "diag/rules/doc.def"

enum {
    LONGEST_PATH = 4096
};

#define METADATA_NAMES "inference_metadata.yaml inference_metadata.yml inference_metadata.json"

static bool require_file(struct pack_declaration_checker *checker, struct pack_name path,
                         const char *what)
{
    return path.text && !checker->check->options->metadata_only &&
           pack_require_file(checker->check, pack_file_find(checker->program->directory, path.text),
                             path.span, what);
}

static void list_as_opaque(struct pack_declaration_checker *checker, struct pack_name path)
{
    if (path.text && !checker->check->options->metadata_only)
        pack_not_checked(checker->sink,
                         pack_format(checker->arena, "the contents of `%s`", path.text),
                         "the format does not say how they are encoded");
}

static const char *path_fault(const char *path)
{
    if (strnlen(path, LONGEST_PATH + 1) > LONGEST_PATH)
        return "is longer than 4096 bytes";
    for (const char *at = path; *at; at++) {
        if (*at == '\\' || *at == ':' || (unsigned char)*at < ' ' || *at == 0x7f)
            return "has a backslash, a colon or a control character";
    }
    return pack_path_is_normal(path) ? NULL : "has an empty, `.` or `..` part";
}

static bool check_path(struct pack_declaration_checker *checker, struct pack_name path)
{
    const char *fault = path.text ? path_fault(path.text) : NULL;
    if (fault)
        pack_report(checker->sink, &pack_rule_doc_graph_weights_invalid, path.span,
                    "the path `%.200s` %s", path.text, fault);
    return !fault;
}

static void check_renames(struct pack_declaration_checker *checker, const struct pack_node *renames,
                          struct pack_map *taken)
{
    for (size_t i = 0; i < pack_node_map_size(renames); i++) {
        struct pack_name initializer = pack_node_name(renames->items[i]);
        if (!initializer.text)
            continue;
        if (!*initializer.text || !*renames->keys[i]->text)
            pack_report(checker->sink, &pack_rule_doc_graph_weights_invalid, initializer.span,
                        "a rename has an empty name");
        else if (!pack_map_add(checker->arena, taken, initializer.text))
            pack_report(checker->sink, &pack_rule_doc_graph_weights_invalid, initializer.span,
                        "initializer `%s` is filled from two keys", initializer.text);
    }
}

static void check_graph_weights(struct pack_declaration_checker *checker,
                                const struct pack_node *graph, const struct pack_node *files)
{
    struct pack_map taken = {0};
    if (check_path(checker, pack_node_name(graph)))
        require_file(checker, pack_node_name(graph), "a graph in `graph_weights`");
    if (pack_declaration_is_intact(files) && !files->count)
        pack_report(checker->sink, &pack_rule_doc_graph_weights_invalid, graph->span,
                    "`graph_weights` lists no file for `%s`", graph->text);
    for (size_t i = 0; i < pack_node_list_size(files); i++) {
        struct pack_name path = pack_node_name_at(files->items[i], "path");
        if (check_path(checker, path) && require_file(checker, path, "a file of `graph_weights`"))
            pack_not_checked(checker->sink,
                             pack_format(checker->arena, "the tensors of `%s`", path.text),
                             "they are not compared with the initializers of `%s`", graph->text);
        check_renames(checker, pack_node_get(files->items[i], "renames"), &taken);
    }
}

static void check_rivals(struct pack_declaration_checker *checker)
{
    struct pack_file *file = checker->metadata->file;
    struct pack_strings names = pack_words(checker->arena, METADATA_NAMES);
    if (!pack_is_one_of(file->name, METADATA_NAMES))
        return;
    PACK_EACH (name, names) {
        struct pack_file *rival = pack_file_find(file->parent, *name);
        if (rival == file || rival->kind != PACK_FILE_REGULAR)
            continue;
        struct pack_arena *scratch = pack_arena_child(checker->arena);
        if (!pack_node_equal(scratch, pack_document_read(file)->root,
                             pack_document_parse(scratch, rival).root))
            pack_report(checker->sink, &pack_rule_doc_shadowed_file, PACK_FILE_SPAN(rival->path),
                        "`%s` differs from `%s`, and only one of them is read", rival->name,
                        file->name);
        pack_arena_destroy(scratch);
    }
}

static void check_is_runnable(struct pack_declaration_checker *checker)
{
    const struct pack_node *root = checker->root;
    if (checker->check->options->metadata_only || root->has_rejected || checker->metadata->mobius ||
        pack_node_get(root, "pipeline") || pack_node_path(root, "model.io"))
        return;
    struct pack_diag *diag = pack_report(checker->sink, &pack_rule_doc_no_pipeline, root->span,
                                         "the document has neither `pipeline` nor `model.io`");
    if (checker->check->unit->genai_config) /* a runtime takes the ports from there */
        diag->severity = PACK_WARNING;
}

void pack_check_declared_files(struct pack_declaration_checker *checker)
{
    const struct pack_node *weights = pack_node_get(checker->root, "graph_weights");
    check_rivals(checker);
    check_is_runnable(checker);
    PACK_EACH (input, checker->program->inputs) {
        if (input->source == PACK_SOURCE_ARTIFACT)
            list_as_opaque(checker, input->source_name);
    }
    struct pack_name table =
        pack_node_name(pack_node_path(checker->root, "speculative.vocabulary.artifact"));
    if (require_file(checker, table, "the table of `speculative.vocabulary`"))
        list_as_opaque(checker, table);
    for (size_t i = 0; i < pack_node_map_size(weights); i++)
        check_graph_weights(checker, weights->keys[i], weights->items[i]);
}
