/* The changes that take a metadata document to the dialect that onnx-genai 0.1.0.dev6 reads. */
#ifndef PACK_EDIT_MIGRATION_H
#define PACK_EDIT_MIGRATION_H

#include "edit/editor.h"
#include "lower/load.h"

/* Something that cannot be changed without a guess. */
struct pack_edit_obstacle {
    struct pack_span span;
    const char *message;
};

struct pack_edit_obstacles {
    struct pack_edit_obstacle *items;
    size_t count, capacity;
};

struct pack_migration {
    /* Set by the caller. */
    const struct pack_loaded_unit *unit; /* whose `declared` is not NULL */
    struct pack_editor editor;

    const struct pack_node *root; /* the file's own tree */
    unsigned minor;               /* that the result must declare */
    struct pack_edit_obstacles obstacles;
};

/* An old form, known by the key that a finding about it points at. */
struct pack_old_form {
    const struct pack_node *map, *key;
    const struct pack_node *owner; /* the key whose value `map` is, or NULL */
    void (*renew)(struct pack_migration *migration, const struct pack_old_form *form);
};

struct pack_old_forms {
    struct pack_old_form *items;
    size_t count, capacity;
};

struct pack_old_forms pack_find_old_forms(struct pack_arena *arena,
                                          const struct pack_loaded_unit *unit);

/* Fills the editor with the edits that renew those forms, and the version if they need a later one.
 * The edits are of no use if there are obstacles. */
void pack_migrate(struct pack_migration *migration, const struct pack_old_form *forms,
                  size_t count);

/* For the functions that renew. */
void pack_migration_refuse(struct pack_migration *migration, const struct pack_node *at,
                           const char *format, ...) PACK_PRINTF(3, 4);
void pack_migration_require(struct pack_migration *migration, unsigned minor);

#define PACK_TOKEN_IDS_PATH "package.tokenizer.special_tokens"
#define PACK_TOKEN_IDS_MINOR 2

/* In token_ids.c: `special_tokens` with `{id, content}`, top-level `tokens`, and an input that
 * holds the end ids. */
void pack_renew_special_tokens(struct pack_migration *migration, const struct pack_old_form *form);
void pack_renew_top_tokens(struct pack_migration *migration, const struct pack_old_form *form);
void pack_renew_end_input(struct pack_migration *migration, const struct pack_old_form *form);

/* In model_io.c. */
void pack_renew_model_io(struct pack_migration *migration, const struct pack_old_form *form);

#endif
