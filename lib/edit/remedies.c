#include "edit/remedies.h"

#include <string.h>

#include "diag/rules/capability.def"
#include "diag/rules/doc.def"
#include "diag/rules/eos.def"
#include "doc/limits.h"

struct document {
    struct pack_source_text source;      /* its text is NULL if the file cannot be read */
    const struct pack_loaded_unit *unit; /* whose metadata it is, or NULL */
    bool searched;
    struct pack_old_forms forms;
    struct pack_map form_index; /* by the offset of their key */
};

struct pack_remedy_finder {
    struct pack_arena *arena;
    const struct pack_validation *validation;
    struct pack_map documents; /* by path */
};

struct pack_remedy_finder *pack_remedy_finder_create(struct pack_arena *arena,
                                                     const struct pack_validation *validation)
{
    struct pack_remedy_finder *finder = PACK_NEW(arena, struct pack_remedy_finder);
    *finder = (struct pack_remedy_finder){arena, .validation = validation};
    return finder;
}

static const struct pack_loaded_unit *unit_described_by(const struct pack_loaded *loaded,
                                                        const struct pack_file *file)
{
    PACK_EACH (unit, loaded->units) {
        if ((*unit)->declared && (*unit)->declared->metadata->file == file)
            return *unit;
    }
    return NULL;
}

/* NULL if it cannot be read. */
static struct document *open_document(struct pack_remedy_finder *finder, const char *path)
{
    const struct pack_validation *validation = finder->validation;
    if (!path || !validation->inventory)
        return NULL;
    struct document *document = pack_map_get(&finder->documents, path);
    if (!document) {
        document = PACK_NEW(finder->arena, struct document);
        pack_map_put(finder->arena, &finder->documents, path, document);
        struct pack_file *file =
            pack_file_find(pack_store_root(validation->inventory->store), path);
        struct pack_problem problem = {0};
        struct pack_slice text;
        if (pack_file_read(finder->arena, file, PACK_MAX_YAML_BYTES, &text, &problem))
            document->source = pack_source_of(file->path, text);
        document->unit = unit_described_by(validation->loaded, file);
    }
    return document->source.text.data ? document : NULL;
}

static struct pack_edits respell_scalars(struct pack_remedy_finder *finder,
                                         const struct pack_diag *diag)
{
    struct pack_editor editor = {.arena = finder->arena};
    PACK_EACH (edit, diag->edits) {
        const struct document *document = open_document(finder, edit->span.file);
        if (!document || !edit->span.size ||
            (uint64_t)edit->span.offset + edit->span.size > document->source.text.length)
            return (struct pack_edits){0};
        editor.source = &document->source;
        pack_editor_respell(&editor, edit->span, edit->text);
    }
    return editor.edits;
}

/* The subject of the finding is the capabilities that are missing, with spaces between them. */
static struct pack_edits add_capabilities(struct pack_arena *arena, const struct document *document,
                                          const struct pack_diag *diag)
{
    struct pack_editor editor = {arena, .source = &document->source};
    const struct pack_node *root =
        pack_document_read(document->unit->declared->metadata->file)->root;
    const struct pack_node *workflow = pack_node_path(root, "pipeline.workflow");
    const struct pack_node *list = pack_node_path(workflow, "manifest.capabilities");
    struct pack_strings names = pack_words(arena, diag->subject.name);
    struct pack_buffer all = {.arena = arena};
    PACK_EACH (name, names) {
        if (pack_node_text(pack_node_at(list, pack_node_list_size(list) - 1)))
            pack_editor_append(&editor, list, *name);
        pack_buffer_printf(&all, "%s%s", all.length ? ", " : "", *name);
    }
    if (!pack_node_list_size(list))
        pack_editor_set(&editor, workflow, "manifest.capabilities",
                        pack_format(arena, "[%s]", all.data));
    return editor.edits;
}

static void renew(struct pack_arena *arena, struct document *document, struct pack_remedy *remedy)
{
    if (!document->searched) {
        document->searched = true;
        document->forms = pack_find_old_forms(arena, document->unit);
        PACK_EACH (form, document->forms)
            *pack_map_slot(arena, &document->form_index, &form->key->span.offset,
                           sizeof(uint32_t)) = form;
    }
    struct pack_migration migration = {document->unit,
                                       .editor = {arena, .source = &document->source}};
    const uint32_t *offset = &remedy->diag->span.offset;
    const struct pack_old_form *form =
        pack_map_get_bytes(&document->form_index, offset, sizeof *offset);
    if (remedy->migrates)
        pack_migrate(&migration, document->forms.items, document->forms.count);
    else if (form)
        pack_migrate(&migration, form, 1);
    remedy->obstacles = migration.obstacles;
    if (!migration.obstacles.count)
        remedy->edits = migration.editor.edits;
}

/* A document changes its dialect only if a target's reader refuses it. */
static bool calls_for_migration(const struct pack_diag *diag)
{
    return diag->severity == PACK_ERROR &&
           (diag->rule == &pack_rule_doc_old_dialect || diag->rule == &pack_rule_doc_mobius);
}

static bool is_about_an_old_form(const struct pack_diag *diag)
{
    return diag->rule == &pack_rule_doc_retired_form ||
           diag->rule == &pack_rule_doc_mixed_dialect ||
           diag->rule == &pack_rule_eos_second_authority;
}

static void refuse_overlap(struct pack_arena *arena, struct pack_remedy *remedy)
{
    for (size_t i = 1; i < remedy->edits.count; i++) {
        struct pack_span span = remedy->edits.items[i - 1].span, next = remedy->edits.items[i].span;
        if (!pack_streq(span.file, next.file) || pack_span_end(span) <= next.offset)
            continue;
        PACK_APPEND(arena, remedy->obstacles,
                    (struct pack_edit_obstacle){remedy->diag->span, "its edits would overlap"});
        remedy->edits.count = 0;
    }
}

struct pack_remedy pack_find_remedy(struct pack_remedy_finder *finder, const struct pack_diag *diag)
{
    struct pack_remedy remedy = {.diag = diag, .migrates = calls_for_migration(diag)};
    bool lacks_capability = diag->rule == &pack_rule_capability_missing && diag->subject.name;
    if (diag->edits.count) {
        remedy.edits = respell_scalars(finder, diag);
    } else if (lacks_capability || remedy.migrates || is_about_an_old_form(diag)) {
        struct document *document = open_document(finder, diag->span.file);
        if (document && document->unit && lacks_capability)
            remedy.edits = add_capabilities(finder->arena, document, diag);
        else if (document && document->unit)
            renew(finder->arena, document, &remedy);
    }
    pack_edits_sort(finder->arena, &remedy.edits);
    refuse_overlap(finder->arena, &remedy);
    return remedy;
}

static int compare_edits(const void *left, const void *right)
{
    const struct pack_edit *a = *(const struct pack_edit *const *)left;
    const struct pack_edit *b = *(const struct pack_edit *const *)right;
    int order = strcmp(a->span.file, b->span.file);
    if (order)
        return order;
    if (a->span.offset != b->span.offset)
        return a->span.offset < b->span.offset ? -1 : 1;
    if (a->span.size != b->span.size)
        return a->span.size < b->span.size ? -1 : 1;
    return (a > b) - (a < b);
}

/* An alias leads several findings to one place. */
static bool repeats(const struct pack_edit *edit, const struct pack_edit *previous)
{
    return edit->span.size && edit->span.size == previous->span.size &&
           edit->span.offset == previous->span.offset &&
           pack_streq(edit->span.file, previous->span.file) &&
           pack_streq(edit->text, previous->text);
}

void pack_edits_sort(struct pack_arena *arena, struct pack_edits *edits)
{
    PACK_VEC(const struct pack_edit *) order = {0};
    PACK_EACH (edit, *edits)
        PACK_APPEND(arena, order, edit);
    PACK_SORT(order, compare_edits);
    struct pack_edits sorted = {0};
    PACK_EACH (edit, order) {
        if (!sorted.count || !repeats(*edit, edit[-1]))
            PACK_APPEND(arena, sorted, **edit);
    }
    *edits = sorted;
}
