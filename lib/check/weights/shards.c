/* The index of a sharded safetensors checkpoint, against its shards. */
#include <inttypes.h>

#include "base/path.h"
#include "check/visit.h"
#include "check/weights/weights.h"
#include "diag/rules/limit.def"
#include "diag/rules/shard.def"
#include "discover/layouts.h"
#include "format/weights/limits.h"

struct index {
    struct pack_check *check;
    struct pack_file *file;
    const struct pack_node *map; /* its `weight_map` */
    struct pack_batch batch;
    struct pack_map shard_names; /* as the map spells them, to a `struct shard` */
    PACK_VEC(struct shard *) shards;
    bool whole; /* every shard could be read */
};

struct shard {
    struct pack_file *file;
    const struct pack_safetensors *header; /* or NULL */
};

static struct shard *require_shard(struct index *index, const struct pack_node *name)
{
    struct pack_check *check = index->check;
    struct shard *shard = pack_map_get(&index->shard_names, name->text);
    if (shard)
        return shard;
    shard = PACK_NEW(check->arena, struct shard);
    shard->file = pack_file_find(index->file->parent, name->text);
    pack_map_put(check->arena, &index->shard_names, name->text, shard);
    if (pack_path_is_indirect(name->text)) {
        pack_batch_add(&index->batch, &pack_rule_shard_index_invalid, name->span,
                       "the shard `%s` is not within the index's directory", name->text);
        pack_check_first_report(check, shard->file->path);
    } else {
        shard->header =
            pack_require_safetensors(check, shard->file, name->span, "a shard of the checkpoint");
    }
    index->whole &= shard->header != NULL;
    PACK_APPEND(check->arena, index->shards, shard);
    return shard;
}

static void check_entry(struct index *index, const struct pack_node *key,
                        const struct pack_node *name)
{
    if (name->kind != PACK_NODE_STRING) {
        index->whole = false;
        pack_batch_add(&index->batch, &pack_rule_shard_index_invalid, name->span,
                       "the shard of `%s` is not a file name", key->text);
        return;
    }
    const struct shard *shard = require_shard(index, name);
    if (shard->header && !pack_map_get(&shard->header->index, key->text))
        pack_batch_add(&index->batch, &pack_rule_shard_tensor_missing, key->span,
                       "tensor `%s` is mapped to `%s`, which does not hold it", key->text,
                       name->text);
}

/* Returns the bytes of all the tensors. */
static uint64_t check_contents(struct index *index)
{
    struct pack_map holders = {0};
    struct pack_span span = PACK_FILE_SPAN(index->file->path);
    bool explained = pack_batch_has(&index->batch, &pack_rule_shard_tensor_missing);
    uint64_t total = 0;
    PACK_EACH (item, index->shards) {
        struct shard *shard = *item;
        if (!shard->header)
            continue;
        PACK_EACH (tensor, shard->header->tensors) {
            const struct pack_file *holder =
                pack_map_put_first(index->check->arena, &holders, tensor->name, shard->file);
            if (holder && holder != shard->file)
                pack_batch_add(&index->batch, &pack_rule_shard_tensor_repeated, span,
                               "tensor `%s` is in both `%s` and `%s`", tensor->name, holder->path,
                               shard->file->path);
            else if (!explained && index->whole && !pack_node_key(index->map, tensor->name))
                pack_batch_add(&index->batch, &pack_rule_shard_unmapped, span,
                               "tensor `%s` of `%s` is not in `weight_map`", tensor->name,
                               shard->file->path);
            total += holder ? 0 : tensor->length;
        }
    }
    return total;
}

static void check_numbering(struct index *index)
{
    struct pack_shard_name series = pack_shard_name(index->shards.items[0]->file);
    struct pack_span span = PACK_FILE_SPAN(index->file->path);
    if (!series.count)
        return;
    struct pack_files siblings = pack_file_list(index->file->parent);
    PACK_EACH (sibling, siblings) {
        const char *name = (*sibling)->name;
        struct pack_shard_name other = pack_shard_name(*sibling);
        if (other.count == series.count && pack_streq(other.model, series.model) &&
            !pack_map_get(&index->shard_names, name))
            pack_batch_add(&index->batch, &pack_rule_shard_unmapped, span,
                           "the shard `%s` is not in `weight_map`", name);
    }
    if (!index->batch.causes.count && index->shards.count < series.count)
        pack_batch_add(&index->batch, &pack_rule_shard_numbering, span,
                       "the names count %" PRIu64 " shards, but `weight_map` has only %zu",
                       series.count, index->shards.count);
}

static void check_map(struct index *index, const struct pack_node *root)
{
    PACK_EACH_ENTRY (tensor, shard, index->map) {
        check_entry(index, tensor, shard);
        if (index->shards.count > PACK_MAX_SHARDS) {
            pack_report(index->check->sink, &pack_rule_limit_exceeded, shard->span,
                        "the index names more than the limit of %d shards", PACK_MAX_SHARDS);
            return;
        }
    }
    uint64_t total = check_contents(index);
    if (!index->whole || !index->shards.items)
        return;
    check_numbering(index);
    const struct pack_node *stated = pack_node_path(root, "metadata.total_size");
    if (!index->batch.causes.count && pack_node_real(stated, (double)total) != (double)total)
        pack_batch_add(&index->batch, &pack_rule_shard_total_size, stated->span,
                       "`total_size` is %s, but the tensors have %" PRIu64 " bytes", stated->text,
                       total);
}

void pack_check_shard_index(struct pack_check *check, struct pack_file *file)
{
    static const char key;
    if (!pack_check_first_visit(check, file, &key))
        return;
    const struct pack_node *root =
        pack_require_document(check, file, (struct pack_span){0}, "the index of a checkpoint",
                              &pack_rule_shard_index_invalid);
    if (!root)
        return;
    const struct pack_node *map = pack_node_get(root, "weight_map");
    if (!pack_node_map_size(map)) {
        pack_report(check->sink, &pack_rule_shard_index_invalid, (map ? map : root)->span,
                    "the index has no `weight_map` from tensors to files");
        return;
    }
    struct index index = {check, file, map, .batch = {.sink = check->sink}, .whole = true};
    check_map(&index, root);
    pack_count_checked(check->sink, "shards", index.shards.count);
}
