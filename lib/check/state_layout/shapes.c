/* The tensors against each other, against the encoder's configuration, and against the tokenizer.
 */
#include <inttypes.h>
#include <string.h>

#include "check/state_layout/state.h"
#include "check/tokenizer/tokenizer.h"
#include "text/tokenizer.h"

#define VOCABULARY_TABLE "encoder.embeddings.tok_embeddings.weight"

/* Tensors come in threes: one for each stack, or one for each head. */
struct mirror {
    const char *prefixes[3]; /* of state names */
    int files[3];
};

static bool same_shape(const struct pack_stored_tensor *left,
                       const struct pack_stored_tensor *right)
{
    return left && right ? pack_shapes_agree(&left->type, &right->type, PACK_UNKNOWN)
                         : left == right;
}

static const char *describe(struct pack_arena *arena, const struct pack_stored_tensor *tensor)
{
    return tensor ? pack_type_format(arena, &tensor->type) : "missing";
}

/* Where two of the three agree, the third is blamed. */
static bool check_triplet(struct state_layout *layout, const struct mirror *mirror,
                          const char *tail)
{
    struct pack_arena *arena = layout->check->arena;
    const struct pack_stored_tensor *tensors[3];
    const char *names[3];
    for (int i = 0; i < 3; i++) {
        names[i] = pack_format(arena, "%s%s", mirror->prefixes[i], tail);
        tensors[i] = pack_map_get(&layout->tensors, names[i]);
    }
    int odd = same_shape(tensors[0], tensors[1]) ? 2 : same_shape(tensors[0], tensors[2]) ? 1 : 0;
    int other = (odd + 1) % 3;
    if (same_shape(tensors[odd], tensors[other]))
        return true;
    pack_report(layout->check->sink, &pack_rule_statelayout_tensor,
                PACK_FILE_SPAN(layout->files[mirror->files[odd]]->file->path),
                "`%s` is %s, but its counterpart `%s` is %s", names[odd],
                describe(arena, tensors[odd]), names[other], describe(arena, tensors[other]));
    return false;
}

static bool check_mirror(struct state_layout *layout, const struct mirror *mirror)
{
    for (int i = 0; i < 3; i++) {
        int which = mirror->files[i];
        const char *prefix =
            mirror->prefixes[i] + (which == STATE_ENCODER ? strlen("encoder.") : 0);
        PACK_EACH (tensor, layout->files[which]->tensors) {
            if (pack_starts_with(tensor->name, prefix) &&
                !check_triplet(layout, mirror, tensor->name + strlen(prefix)))
                return false;
        }
    }
    return true;
}

static bool check_mirrors(struct state_layout *layout)
{
    static const struct mirror mirrors[] = {
        {{"encoder.layers.", "choice_blocks.", "score_blocks."},
         {STATE_ENCODER, STATE_CHOICE, STATE_SCORE}},
        {{"encoder.final_norm.", "choice_final_norm.", "score_final_norm."},
         {STATE_ENCODER, STATE_CHOICE, STATE_SCORE}},
        {{"heads.choice.", "heads.noul.", "heads.score."}, {STATE_HEADS, STATE_HEADS, STATE_HEADS}},
        {{"scorers.choice.", "scorers.noul.", "scorers.score."},
         {STATE_HEADS, STATE_HEADS, STATE_HEADS}},
    };
    bool sound = true;
    /* Stacks that share their first layers are not known to mirror each other. */
    for (size_t i = layout->shared_layers == 0 ? 0 : 1; i < PACK_COUNT_OF(mirrors); i++)
        sound = check_mirror(layout, &mirrors[i]) && sound;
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
    struct pack_state_file named =
        pack_state_file(layout->home, "tokenizer.config", "tokenizer/tokenizer_config.json");
    if (named.claim.file)
        pack_require_file(check, named.file, named.claim, "the tokenizer's config");
    named = pack_state_file(layout->home, "tokenizer.json", "tokenizer/tokenizer.json");
    struct pack_file *file = named.file;
    if (!pack_require_file(check, file, named.claim, "the tokenizer"))
        return;
    if (file != check->unit->tokenizer) {
        check->vocabulary = (struct pack_vocabulary){.width = PACK_UNKNOWN};
        pack_check_tokenizer_in(check, file->parent, &(struct pack_parts){0});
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
    return check_config(layout,
                        pack_state_document(layout, "backbone.config", "encoder/config.json",
                                            "the encoder's configuration"));
}
