/* The old forms of a metadata document, and how the simple ones are renewed. */
#include "edit/migration.h"

#include <string.h>

#include "diag/rules/doc.def"
#include "doc/schema.h"
#include "edit/emit.h"
#include "format/metadata/limits.h"

enum {
    LEVELS_MINOR = 1
};

void pack_migration_refuse(struct pack_migration *migration, const struct pack_node *at,
                           const char *format, ...)
{
    struct pack_arena *arena = migration->editor.arena;
    va_list args;
    va_start(args, format);
    const char *message = pack_vformat(arena, format, args);
    va_end(args);
    PACK_APPEND(arena, migration->obstacles, (struct pack_edit_obstacle){at->span, message});
}

void pack_migration_require(struct pack_migration *migration, unsigned minor)
{
    migration->minor = minor > migration->minor ? minor : migration->minor;
}

static void drop(struct pack_migration *migration, const struct pack_old_form *form)
{
    pack_editor_remove(&migration->editor, form->owner, form->map, form->key->text);
}

static void renew_rank(struct pack_migration *migration, const struct pack_old_form *form)
{
    const struct pack_node *shape = pack_node_get(form->map, "shape");
    int64_t rank = pack_node_int(pack_node_get(form->map, "rank"), PACK_UNKNOWN);
    if (shape &&
        (!pack_node_get(form->map, "rank") || rank == (int64_t)pack_node_list_size(shape))) {
        drop(migration, form);
        return;
    }
    if (shape || rank < 0 || rank > PACK_MAX_CONTRACT_RANK) {
        pack_migration_refuse(migration, form->key, "%s",
                              shape ? "`rank` and `shape` disagree, and either may be right"
                                    : "`rank` is no number of axes");
        return;
    }
    struct pack_buffer axes = {.arena = migration->editor.arena};
    for (int64_t axis = 0; axis < rank; axis++)
        pack_buffer_puts(&axes, axis ? ", Any" : "Any");
    pack_editor_remove(&migration->editor, NULL, form->map, "shape"); /* it may be there as null */
    pack_editor_replace(&migration->editor, form->map, "rank", "shape",
                        pack_format(axes.arena, "[%s]", pack_buffer_text(&axes)));
}

static void renew_packing(struct pack_migration *migration, const struct pack_old_form *form)
{
    struct pack_arena *arena = migration->editor.arena;
    const char *offsets = pack_node_text_at(form->map, "offsets");
    const char *owner = pack_node_text_at(form->map, "owner");
    if (!offsets || !owner || pack_node_key(form->map, "levels")) {
        pack_migration_refuse(migration, form->key,
                              "the layout needs either `levels`, or both `offsets` and `owner`");
        return;
    }
    pack_editor_replace(&migration->editor, form->map, "offsets", "levels",
                        pack_format(arena, "[{offsets: %s, owner: %s}]",
                                    pack_emit_quoted(arena, offsets),
                                    pack_emit_quoted(arena, owner)));
    pack_editor_remove(&migration->editor, NULL, form->map, "owner");
    pack_migration_require(migration, LEVELS_MINOR);
}

static void refuse_checkpoint(struct pack_migration *migration, const struct pack_old_form *form)
{
    pack_migration_refuse(
        migration, form->key,
        "the reader refuses every `checkpoint`; remove it, and with it any output "
        "of the group's state");
}

static void refuse_speculative(struct pack_migration *migration, const struct pack_old_form *form)
{
    pack_migration_refuse(migration, form->key,
                          "`speculative` now needs v1.6, and a `verification` that the old form "
                          "does not state");
}

struct search {
    struct pack_arena *arena;
    struct pack_old_forms forms;
    struct pack_map seen; /* keys, by their offset: aliases lead to one key many times */
};

typedef void (*renewer)(struct pack_migration *, const struct pack_old_form *);

static void offer(struct search *search, const struct pack_node *owner, const struct pack_node *map,
                  const char *name, renewer renew)
{
    const struct pack_node *key = pack_node_key(map, name);
    void **seen = key ? pack_map_slot(search->arena, &search->seen, &key->span.offset,
                                      sizeof key->span.offset)
                      : NULL;
    if (!seen || *seen)
        return;
    *seen = search;
    PACK_APPEND(search->arena, search->forms, (struct pack_old_form){map, key, owner, renew});
}

/* Offers the key at the end of a path, in which `*` stands for every key of a map. */
static void offer_path(struct search *search, const struct pack_node *owner,
                       const struct pack_node *map, const char *path, renewer renew)
{
    size_t length = strcspn(path, "/");
    if (!path[length]) {
        offer(search, owner, map, path, renew);
        return;
    }
    const char *name = pack_strndup(search->arena, path, length);
    PACK_EACH_ENTRY (label, value, map) {
        if (pack_streq(name, "*") || pack_streq(name, label->text))
            offer_path(search, label, value, path + length + 1, renew);
    }
}

/* Whether the node is written inside the form's value. */
static bool is_within(const struct pack_old_form *form, const struct pack_node *node)
{
    const struct pack_node *value = pack_node_get(form->map, form->key->text);
    return value && value->span.offset > form->key->span.offset &&
           node->span.offset >= value->span.offset &&
           node->span.offset - value->span.offset < value->span.size;
}

/* The schema knows where contracts are: an adapter's `rank` is another thing. */
static void offer_contracts(struct search *search, const struct pack_node *root)
{
    struct pack_sink discarded = {.arena = search->arena};
    struct pack_schema_marks marks = {0};
    const struct pack_schema_options options = {.rule = &pack_rule_doc_invalid_value,
                                                .null_is_absent = true,
                                                .yaml = true,
                                                .marks = &marks};
    pack_schema_check(&discarded,
                      pack_schema_builtin(search->arena, "inference-metadata.schema.json"), root,
                      &options);
    PACK_VEC(struct pack_old_form) inputs = {0};
    PACK_EACH (form, search->forms) {
        if (form->renew == pack_renew_end_input)
            PACK_APPEND(search->arena, inputs, *form);
    }
    PACK_EACH (mark, marks) {
        bool is_dropped = false;
        PACK_EACH (input, inputs)
            is_dropped |= is_within(input, mark->value);
        if (is_dropped)
            continue;
        if (pack_node_key(mark->schema, "x-contract"))
            offer(search, mark->key, mark->value, "rank", renew_rank);
        else if (pack_node_key(mark->schema, "x-packed"))
            offer(search, mark->key, mark->value, "offsets", renew_packing);
    }
}

struct pack_old_forms pack_find_old_forms(struct pack_arena *arena,
                                          const struct pack_loaded_unit *unit)
{
    static const struct {
        const char *path;
        renewer renew;
    } places[] = {
        {"required_capabilities", drop},
        {"pipeline/workflow/manifest/capabilities", drop},
        {"profiles/*/batch_invariance", drop},
        {"model/runtime_configurable/continuous_batching", drop},
        {"package/tokenizer/special_tokens", pack_renew_special_tokens},
        {"tokens", pack_renew_top_tokens},
        {"pipeline/workflow/inputs/package.eos_ids", pack_renew_end_input},
        {"pipeline/workflow/inputs/package.eos_token_ids", pack_renew_end_input},
        {"pipeline/workflow/serving/state_service/groups/*/checkpoint", refuse_checkpoint},
        {"model/io", pack_renew_model_io},
    };
    const struct pack_metadata *metadata = unit->declared->metadata;
    const struct pack_node *root = pack_document_read(metadata->file)->root;
    struct search search = {.arena = arena};
    for (size_t i = 0; i < PACK_COUNT_OF(places); i++)
        offer_path(&search, NULL, root, places[i].path, places[i].renew);
    offer_contracts(&search, root); /* but for those of the inputs that are to go */
    if (pack_node_get(root, "speculative") && !pack_node_path(root, "speculative.identity"))
        offer(&search, NULL, root, "speculative", refuse_speculative);
    if (metadata->mobius) { /* both repeat what the graph says */
        offer_path(&search, NULL, root, "kv_cache", drop);
        offer_path(&search, NULL, root, "model/architecture", drop);
    }
    return search.forms;
}

static void raise_version(struct pack_migration *migration)
{
    struct pack_editor *editor = &migration->editor;
    const char *version = pack_format(editor->arena, "v1.%u", migration->minor);
    const struct pack_node *declared = pack_node_get(migration->root, "schema_version");
    if (declared)
        pack_editor_respell(editor, declared->span, version);
    else if (pack_node_key(migration->root, "schema_version"))
        pack_editor_set(editor, migration->root, "schema_version", version);
    else
        pack_editor_prepend(editor, migration->root, "schema_version", version);
}

void pack_migrate(struct pack_migration *migration, const struct pack_old_form *forms, size_t count)
{
    const struct pack_metadata *metadata = migration->unit->declared->metadata;
    migration->root = pack_document_read(metadata->file)->root;
    migration->minor = metadata->minor;
    for (size_t i = 0; i < count; i++)
        forms[i].renew(migration, &forms[i]);
    if (migration->minor > metadata->minor)
        raise_version(migration);
}
