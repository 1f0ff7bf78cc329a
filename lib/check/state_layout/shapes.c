/* The tensors against each other, against the encoder's configuration, and against the tokenizer.
 */
#include <inttypes.h>
#include <string.h>

#include "check/state_layout/state.h"
#include "text/tokenizer.h"

#define VOCABULARY_TABLE "encoder.embeddings.tok_embeddings.weight"

static bool same_shape(const struct pack_stored_tensor *left,
                       const struct pack_stored_tensor *right)
{
    bool same = left->type.rank == right->type.rank;
    for (int axis = 0; same && axis < left->type.rank; axis++)
        same = left->type.dims[axis].size == right->type.dims[axis].size;
    return same;
}

/* Each tensor of one file under `prefix` has a twin of its shape under `twin_prefix`. */
static bool check_twins(struct state_layout *layout, int which, const char *prefix,
                        const char *twin_prefix)
{
    struct pack_check *check = layout->check;
    PACK_EACH (tensor, layout->files[which]->tensors) {
        if (!pack_starts_with(tensor->name, prefix))
            continue;
        const char *name =
            pack_format(check->arena, "%s%s", twin_prefix, tensor->name + strlen(prefix));
        const struct pack_stored_tensor *twin = pack_map_get(&layout->tensors, name);
        if (!twin || !same_shape(tensor, twin)) {
            pack_report(check->sink, &pack_rule_statelayout_tensor,
                        PACK_FILE_SPAN(layout->files[which]->file->path),
                        "`%s` is %s, but its counterpart `%s` is %s", tensor->name,
                        pack_type_format(check->arena, &tensor->type), name,
                        twin ? pack_type_format(check->arena, &twin->type) : "missing");
            return false;
        }
    }
    return true;
}

static bool check_mirrors(struct state_layout *layout)
{
    static const char *const rings[][3] = {
        {"heads.score.", "heads.choice.", "heads.noul."},
        {"scorers.score.", "scorers.choice.", "scorers.noul."},
    };
    bool sound = layout->shared_layers != 0 ||
                 (check_twins(layout, STATE_SCORE, "score_", "choice_") &&
                  check_twins(layout, STATE_CHOICE, "choice_", "score_") &&
                  check_twins(layout, STATE_SCORE, "score_blocks.", "encoder.layers.") &&
                  check_twins(layout, STATE_SCORE, "score_final_norm.", "encoder.final_norm.") &&
                  check_twins(layout, STATE_ENCODER, "layers.", "score_blocks."));
    for (size_t i = 0; sound && i < 6; i++)
        sound = check_twins(layout, STATE_HEADS, rings[i / 3][i % 3], rings[i / 3][(i + 1) % 3]);
    return sound;
}

static bool check_embeddings(struct state_layout *layout)
{
    for (int which = 0; which < STATE_FILES; which++) {
        PACK_EACH (tensor, layout->files[which]->tensors) {
            if (pack_starts_with(tensor->name, "embeddings.")
                    ? pack_is_one_of(tensor->name,
                                     "embeddings.tok_embeddings.weight embeddings.norm.weight")
                    : !pack_ends_with(tensor->name, "tok_embeddings.weight"))
                continue;
            pack_report(layout->check->sink, &pack_rule_statelayout_tensor,
                        PACK_FILE_SPAN(layout->files[which]->file->path),
                        "`%s` is an embedding besides the one shared table and its norm",
                        tensor->name);
            return false;
        }
    }
    if (pack_map_get(&layout->tensors, VOCABULARY_TABLE))
        return true;
    pack_report(layout->check->sink, &pack_rule_statelayout_tensor,
                PACK_FILE_SPAN(layout->files[STATE_ENCODER]->file->path),
                "there is no vocabulary table, `embeddings.tok_embeddings.weight`");
    return false;
}

/* A size of the configuration against one axis of every tensor whose name ends so. */
static bool check_extent(struct state_layout *layout, const struct pack_node *config,
                         const char *key, const char *ending, int axis, int64_t factor)
{
    const struct pack_node *node = pack_node_get(config, key);
    int64_t size = pack_node_int(node, PACK_UNKNOWN);
    for (int which = 0; size != PACK_UNKNOWN && which < STATE_FILES; which++) {
        PACK_EACH (tensor, layout->files[which]->tensors) {
            int64_t extent = pack_type_extent(&tensor->type, axis);
            if (!pack_ends_with(tensor->name, ending) ||
                (extent % factor == 0 && extent / factor == size))
                continue;
            pack_report(layout->check->sink, &pack_rule_statelayout_mismatch, node->span,
                        "`%s` is %" PRId64 ", but `%s` of `%s` is %s", key, size, tensor->name,
                        layout->files[which]->file->path,
                        pack_type_format(layout->check->arena, &tensor->type));
            return false;
        }
    }
    return true;
}

static bool check_config(struct state_layout *layout, const struct pack_node *config)
{
    static const struct {
        const char *key, *ending;
        int axis, factor;
    } extents[] = {
        {"vocab_size", "tok_embeddings.weight", 0, 1},
        {"hidden_size", "tok_embeddings.weight", 1, 1},
        {"hidden_size", "norm.weight", 0, 1},
        {"hidden_size", "Wqkv.weight", 0, 3},
        {"hidden_size", "Wqkv.weight", 1, 1},
        {"hidden_size", "Wo.weight", 0, 1},
        {"hidden_size", "attn.Wo.weight", 1, 1},
        {"hidden_size", "Wi.weight", 1, 1},
        {"hidden_size", "type_embedding.weight", 1, 1},
        {"hidden_size", "in_proj_weight", 1, 1},
        {"intermediate_size", "mlp.Wi.weight", 0, 2},
        {"intermediate_size", "mlp.Wo.weight", 1, 1},
    };
    const char *blamed = NULL;
    for (size_t i = 0; i < PACK_COUNT_OF(extents); i++) {
        if (!pack_streq(blamed, extents[i].key) &&
            !check_extent(layout, config, extents[i].key, extents[i].ending, extents[i].axis,
                          extents[i].factor))
            blamed = extents[i].key;
    }
    int64_t layers = 0, layer;
    PACK_EACH (tensor, layout->files[STATE_ENCODER]->tensors) {
        if (pack_state_layer(tensor->name, "layers.", &layer) && layer >= layers)
            layers = layer + 1;
    }
    const struct pack_node *declared = pack_node_get(config, "num_hidden_layers");
    if (pack_node_int(declared, layers) == layers)
        return !blamed;
    pack_report(layout->check->sink, &pack_rule_statelayout_mismatch, declared->span,
                "`num_hidden_layers` is %s, but the encoder has %" PRId64, declared->text, layers);
    return false;
}

static void check_tokenizer(struct state_layout *layout)
{
    struct pack_check *check = layout->check;
    const struct pack_unit *unit = check->unit;
    const struct pack_node *named = pack_node_path(layout->descriptor, "tokenizer.json");
    struct pack_file *file = pack_state_file(layout, named, "tokenizer/tokenizer.json");
    if (!pack_require_file(check, file, pack_node_name(named).span, "the tokenizer"))
        return;
    if (file != unit->tokenizer) {
        struct pack_unit *folder = PACK_NEW(check->arena, struct pack_unit);
        *folder = (struct pack_unit){.directory = file->parent, .tokenizer = file};
        check->unit = folder;
        pack_check_tokenizer(check);
        check->unit = unit;
        check->vocabulary.claims.count = 0; /* those of that folder have been judged */
    }

    const struct pack_stored_tensor *table = pack_map_get(&layout->tensors, VOCABULARY_TABLE);
    int64_t rows = pack_type_extent(&table->type, 0);
    int64_t width = pack_tokenizer_width(pack_tokenizer_read(file));
    if (width > rows)
        pack_report(check->sink, &pack_rule_statelayout_mismatch, PACK_FILE_SPAN(file->path),
                    "the tokenizer has id %" PRId64 ", but the vocabulary table has %" PRId64
                    " rows",
                    width - 1, rows);
}

bool pack_state_check_shapes(struct state_layout *layout)
{
    if (!check_embeddings(layout) || !check_mirrors(layout))
        return false;
    check_tokenizer(layout);
    struct pack_file *file = pack_state_file(
        layout, pack_node_path(layout->descriptor, "backbone.config"), "encoder/config.json");
    return check_config(layout, pack_state_document(layout, file, "the encoder's configuration"));
}
