/* The files that a document names outside its workflow, and the files that rival it. */
#include <string.h>

#include "check/declarations/declarations.h"

#include "base/path.h"
#include "diag/rules/doc.def"

enum {
    LONGEST_PATH = 4096
};

static bool require_file(struct pack_check *check, struct pack_name path, const char *what)
{
    return path.text && !check->options->metadata_only &&
           pack_require_file(check, pack_file_find(check->program->directory, path.text), path.span,
                             what);
}

static void list_as_opaque(struct pack_check *check, struct pack_name path)
{
    if (path.text && !check->options->metadata_only)
        pack_not_checked(check->sink, pack_format(check->arena, "the contents of `%s`", path.text),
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

static bool check_path(struct pack_check *check, struct pack_name path)
{
    const char *fault = path.text ? path_fault(path.text) : NULL;
    if (fault)
        pack_report(check->sink, &pack_rule_doc_graph_weights_invalid, path.span,
                    "the path `%.200s` %s", path.text, fault);
    return !fault;
}

static void check_renames(struct pack_check *check, const struct pack_node *renames,
                          struct pack_map *taken)
{
    PACK_EACH_ENTRY (key, rename, renames) {
        struct pack_name initializer = pack_node_name(rename);
        if (!initializer.text)
            continue;
        if (!*initializer.text || !*key->text)
            pack_report(check->sink, &pack_rule_doc_graph_weights_invalid, initializer.span,
                        "a rename has an empty name");
        else if (!pack_map_add(check->arena, taken, initializer.text))
            pack_report(check->sink, &pack_rule_doc_graph_weights_invalid, initializer.span,
                        "initializer `%s` is filled from two keys", initializer.text);
    }
}

static void check_graph_weights(struct pack_check *check, const struct pack_node *graph,
                                const struct pack_node *files)
{
    struct pack_map taken = {0};
    if (check_path(check, pack_node_name(graph)))
        require_file(check, pack_node_name(graph), "a graph in `graph_weights`");
    if (pack_declaration_is_intact(files) && !files->count)
        pack_report(check->sink, &pack_rule_doc_graph_weights_invalid, graph->span,
                    "`graph_weights` lists no file for `%s`", graph->text);
    PACK_EACH_ITEM (entry, files) {
        struct pack_name path = pack_node_name_at(entry, "path");
        if (check_path(check, path) && require_file(check, path, "a file of `graph_weights`"))
            pack_not_checked(check->sink,
                             pack_format(check->arena, "the tensors of `%s`", path.text),
                             "they are not compared with the initializers of `%s`", graph->text);
        check_renames(check, pack_node_get(entry, "renames"), &taken);
    }
}

static void check_rivals(struct pack_check *check)
{
    struct pack_file *file = check->program->metadata->file;
    if (!pack_is_one_of(file->name, PACK_METADATA_NAMES))
        return;
    struct pack_strings names = pack_words(check->arena, PACK_METADATA_NAMES);
    PACK_EACH (name, names) {
        struct pack_file *rival = pack_file_find(file->parent, *name);
        if (rival == file || rival->kind != PACK_FILE_REGULAR)
            continue;
        struct pack_arena *scratch = pack_arena_child(check->arena);
        if (!pack_node_equal(scratch, pack_document_read(file)->root,
                             pack_document_parse(scratch, rival).root))
            pack_report(check->sink, &pack_rule_doc_shadowed_file, PACK_FILE_SPAN(rival->path),
                        "`%s` differs from `%s`, and only one of them is read", rival->name,
                        file->name);
        pack_arena_destroy(scratch);
    }
}

static void check_is_runnable(struct pack_check *check)
{
    const struct pack_node *root = check->program->metadata->root;
    if (check->options->metadata_only || root->has_rejected || check->program->metadata->mobius ||
        pack_node_get(root, "pipeline") || pack_node_path(root, "model.io"))
        return;
    struct pack_diag *diag = pack_report(check->sink, &pack_rule_doc_no_pipeline, root->span,
                                         "the document has neither `pipeline` nor `model.io`");
    if (check->unit->genai_config) /* a runtime takes the ports from there */
        diag->severity = PACK_WARNING;
}

void pack_check_declared_files(struct pack_check *check)
{
    check_rivals(check);
    check_is_runnable(check);
    PACK_EACH (input, check->program->inputs) {
        if (input->source == PACK_SOURCE_ARTIFACT)
            list_as_opaque(check, input->source_name);
    }
    struct pack_name table =
        pack_node_name(pack_declared(check, "speculative.vocabulary.artifact"));
    if (require_file(check, table, "the table of `speculative.vocabulary`"))
        list_as_opaque(check, table);
    PACK_EACH_ENTRY (key, weight, pack_declared(check, "graph_weights"))
        check_graph_weights(check, key, weight);
}
