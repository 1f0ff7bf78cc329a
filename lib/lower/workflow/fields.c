/* Lowers the kinds of field that occur all over a workflow: names, maps and tensor contracts. */
#include <inttypes.h>

#include "format/metadata/limits.h"
#include "lower/workflow/lowering.h"

#include "diag/rules/limit.def"

#define CONTRACT_DTYPES                                                                            \
    "float32 int64 bool float16 fp32 fp16 bfloat16 bf16 int8 int16 int32 uint8 uint16 uint32 "     \
    "uint64 float8_e4m3fn fp8_e4m3fn float8_e4m3 fp8_e4m3 float8_e5m2 fp8_e5m2"

struct pack_entries pack_lower_entries(struct pack_lowering *lowering, const struct pack_node *map)
{
    struct pack_entries entries = {0};
    size_t count = pack_node_map_size(map);
    if (count == 0)
        return entries;
    PACK_RESERVE(lowering->arena, entries, count);
    for (size_t i = 0; i < count; i++) {
        if (map->keys[i]->text)
            pack_map_put(lowering->arena, &lowering->last_entry, map->keys[i]->text, &map->keys[i]);
    }
    for (size_t i = 0; i < count; i++) {
        const struct pack_node *key = map->keys[i];
        if (pack_map_get(&lowering->last_entry, key->text) == &map->keys[i])
            entries.items[entries.count++] =
                (struct pack_named_node){{key->text, key->span}, map->items[i]};
    }
    return entries;
}

int64_t pack_lower_count(const struct pack_node *map, const char *key)
{
    const struct pack_node *node = pack_node_get(map, key);
    int64_t count = node && !node->rejected ? pack_node_int(node, PACK_UNKNOWN) : PACK_UNKNOWN;
    return count < 0 ? PACK_UNKNOWN : count;
}

int pack_lower_choice(const struct pack_node *map, const char *key, const char *const *words)
{
    const char *text = pack_node_text_at(map, key);
    for (int i = 0; text && words[i]; i++) {
        if (pack_streq(text, words[i]))
            return i;
    }
    return 0;
}

struct pack_pairs pack_lower_pairs(struct pack_lowering *lowering, const struct pack_node *map)
{
    struct pack_pairs pairs = {0};
    struct pack_entries entries = pack_lower_entries(lowering, map);
    PACK_EACH (entry, entries)
        PACK_APPEND(lowering->arena, pairs,
                    (struct pack_pair){entry->key, pack_node_name(entry->value)});
    return pairs;
}

static struct pack_dim lower_dimension(const struct pack_node *node)
{
    struct pack_dim dim = {.size = PACK_UNKNOWN};
    if (node->kind == PACK_NODE_INT && !node->rejected && node->integer >= 0)
        dim.size = node->integer;
    else if (node->kind == PACK_NODE_STRING && !pack_streq(node->text, "Any"))
        dim.symbol = pack_node_text(node);
    return dim;
}

/* A `rank` and a `shape` that disagree leave both unknown. */
static void lower_shape(struct pack_lowering *lowering, struct pack_contract *contract)
{
    const struct pack_node *shape = pack_node_get(contract->node, "shape");
    int64_t rank = pack_lower_count(contract->node, "rank");
    bool has_shape = shape && shape->kind == PACK_NODE_LIST && !shape->rejected;
    if (has_shape && rank != PACK_UNKNOWN && (size_t)rank != shape->count)
        return;
    if (has_shape)
        rank = (int64_t)shape->count;
    if (rank > PACK_MAX_CONTRACT_RANK) {
        pack_report(lowering->sink, &pack_rule_limit_exceeded, contract->span,
                    "a contract has %" PRId64 " axes; the limit is %d", rank,
                    PACK_MAX_CONTRACT_RANK);
        return;
    }
    contract->type.rank = (int)rank;
    if (!has_shape)
        return;
    contract->type.dims = PACK_NEW_ARRAY(lowering->arena, struct pack_dim, shape->count);
    for (size_t i = 0; i < shape->count; i++)
        contract->type.dims[i] = lower_dimension(shape->items[i]);
}

static struct pack_level lower_level(const struct pack_node *node)
{
    return (struct pack_level){pack_node_name_at(node, "offsets"), pack_node_name_at(node, "owner"),
                               pack_node_name_at(node, "extent")};
}

static void lower_layout(struct pack_lowering *lowering, struct pack_contract *contract)
{
    static const char *const kinds[] = {
        [PACK_LAYOUT_SHARED] = "shared",
        [PACK_LAYOUT_ALIGNED] = "request_aligned",
        [PACK_LAYOUT_EXPANDED] = "request_expanded",
        [PACK_LAYOUT_PACKED] = "token_packed",
        [PACK_LAYOUT_RUNTIME] = "runtime_sequence_state",
        NULL,
    };
    const struct pack_node *layout = pack_node_get(contract->node, "batch_layout");
    contract->layout = (enum pack_layout_kind)pack_lower_choice(layout, "kind", kinds);
    if (contract->layout != PACK_LAYOUT_SHARED && contract->layout != PACK_LAYOUT_RUNTIME)
        contract->axis = pack_lower_count(layout, "axis");
    if (contract->layout == PACK_LAYOUT_EXPANDED)
        contract->factor = pack_lower_count(layout, "factor");
    if (contract->layout != PACK_LAYOUT_PACKED)
        return;
    const struct pack_node *levels = pack_node_get(layout, "levels");
    PACK_EACH_ITEM (item, levels)
        PACK_APPEND(lowering->arena, contract->levels, lower_level(item));
    if (!levels) /* the first form of the layout is its own single level */
        PACK_APPEND(lowering->arena, contract->levels, lower_level(layout));
}

struct pack_contract pack_lower_contract(struct pack_lowering *lowering,
                                         const struct pack_node *node)
{
    struct pack_contract contract = {
        .type = PACK_TYPE_UNKNOWN,
        .dtype = pack_node_name_at(node, "dtype"),
        .span = node ? node->span : (struct pack_span){0},
        .optional = pack_node_bool(pack_node_get(node, "optional"), false),
        .broken = !node || node->has_rejected,
        .axis = PACK_UNKNOWN,
        .factor = 1,
        .node = node,
    };
    if (pack_is_one_of(contract.dtype.text, CONTRACT_DTYPES))
        contract.type.dtype = pack_dtype_from_name(contract.dtype.text);
    lower_shape(lowering, &contract);
    lower_layout(lowering, &contract);
    PACK_EACH_ITEM (item, pack_node_get(node, "padding"))
        PACK_APPEND(lowering->arena, contract.padding,
                    (struct pack_pair){pack_node_name_at(item, "dimension"),
                                       pack_node_name_at(item, "valid_lengths")});
    return contract;
}

/* The dtype that holds every item. Integers among reals are reals. */
static enum pack_dtype common_dtype(const struct pack_node *const *items, size_t count)
{
    size_t bools = 0, integers = 0, reals = 0;
    for (size_t i = 0; i < count; i++) {
        bools += items[i]->kind == PACK_NODE_BOOL;
        integers += items[i]->kind == PACK_NODE_INT;
        reals += items[i]->kind == PACK_NODE_REAL;
    }
    if (integers + reals == count)
        return reals ? PACK_FLOAT64 : PACK_INT64;
    return bools == count ? PACK_BOOL : PACK_DTYPE_UNKNOWN;
}

struct pack_literal pack_lower_literal(struct pack_lowering *lowering, const struct pack_node *node)
{
    if (!node)
        return (struct pack_literal){0};
    bool is_list = node->kind == PACK_NODE_LIST;
    const struct pack_node *const *items =
        is_list ? (const struct pack_node *const *)node->items : &node;
    size_t count = is_list ? node->count : 1;
    struct pack_literal literal = {common_dtype(items, count), is_list, count,
                                   PACK_NEW_ARRAY(lowering->arena, union pack_element, count)};
    for (size_t i = 0; i < count; i++) {
        if (literal.dtype == PACK_FLOAT64)
            literal.elements[i].real = pack_node_real(items[i], 0);
        else
            literal.elements[i].integer = pack_node_int(items[i], pack_node_bool(items[i], false));
    }
    return literal;
}
