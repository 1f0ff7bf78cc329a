/* Matches the modules of a PEFT adapter to the products of a graph. */
#include "format/weights/lora_sites.h"

#include <inttypes.h>
#include <string.h>

#include "format/weights/peft.h"

enum {
    MOST_STEPS_TO_WEIGHT = 4
};

struct pack_products {
    const struct pack_graph *graph;
    struct pack_map nodes; /* by module_key() */
};

/* One spelling for `/model/layers.0/attn/q_proj/MatMul_Q4`,
 * `model.layers.0.self_attn.q_proj.weight` and the module itself: `layers.0.attn.q_proj`. */
static const char *module_key(struct pack_arena *arena, const char *name)
{
    static const char wrappers[] = "base_model model language_model text_model transformer bert "
                                   "roberta distilbert gpt_neox";
    struct pack_buffer key = {.arena = arena};
    char *rest = pack_strdup(arena, name);
    for (const char *word; (word = strsep(&rest, "./"));) {
        if (pack_starts_with(word, "MatMul") || pack_starts_with(word, "Gemm") ||
            pack_starts_with(word, "weight") || pack_streq(word, "base_layer"))
            break;
        if (*word && (key.length > 0 || !pack_is_one_of(word, wrappers)))
            pack_buffer_printf(&key, "%s%s", key.length ? "." : "",
                               pack_streq(word, "self_attn") ? "attn" : word);
    }
    return pack_buffer_text(&key);
}

/* The initializer behind a product's second operand, or NULL. */
static const char *weight_of(const struct pack_graph *graph, const struct pack_graph_node *node)
{
    const char *value = pack_graph_operand(&node->inputs, 1);
    for (int steps = 0; value && steps < MOST_STEPS_TO_WEIGHT; steps++) {
        if (pack_graph_initializer(graph, value))
            return value;
        node = pack_graph_producer(graph, value);
        value = node ? pack_graph_operand(&node->inputs, 0) : NULL;
    }
    return NULL;
}

const struct pack_products *pack_products_index(struct pack_arena *arena,
                                                const struct pack_graph *graph)
{
    struct pack_products *products = PACK_NEW(arena, struct pack_products);
    products->graph = graph;
    PACK_EACH (node, graph->main->nodes) {
        const char *weight =
            pack_is_one_of(node->op, "MatMul Gemm MatMulNBits") ? weight_of(graph, node) : NULL;
        if (!weight || !pack_graph_operand(&node->outputs, 0))
            continue;
        pack_map_put(arena, &products->nodes, module_key(arena, weight), node);
        pack_map_put(arena, &products->nodes, module_key(arena, node->name ? node->name : ""),
                     node);
    }
    return products;
}

struct matcher {
    struct pack_arena *arena;
    const struct pack_products *products;
    const char *parent; /* the module's key up to its last word, dot included */
    int64_t inputs, outputs;
    struct pack_lora_sites sites;
};

/* Adds the sibling module's product, as a whole. NULL if the graph has none. */
static struct pack_lora_site *add_site(struct matcher *matcher, const char *word)
{
    const struct pack_graph *graph = matcher->products->graph;
    const struct pack_graph_node *node = pack_map_get(
        &matcher->products->nodes, pack_format(matcher->arena, "%s%s", matcher->parent, word));
    const char *weight = node ? weight_of(graph, node) : NULL;
    struct pack_weight_use use = pack_graph_follow_weight(graph, weight, node ? node->name : NULL,
                                                          node ? node->outputs.items[0] : NULL);
    if (!use.consumer || use.input_features <= 0 || use.output_features <= 0 ||
        use.output_features > INT32_MAX)
        return NULL;
    struct pack_lora_site *site = &matcher->sites.items[matcher->sites.count++];
    *site = (struct pack_lora_site){weight, use, .width = use.output_features};
    return site;
}

/* Keys and values are equally wide, and follow the queries. */
static void match_within_fused(struct matcher *matcher, const char *word)
{
    bool attends = pack_is_one_of(word, "q_proj k_proj v_proj");
    if (!attends && !pack_is_one_of(word, "gate_proj up_proj"))
        return;
    struct pack_lora_site *site = add_site(matcher, attends ? "qkv_proj" : "gate_up_proj");
    int64_t from_end = *word == 'k' ? 2 : *word == 'v' || *word == 'u';
    if (!site || matcher->outputs >= site->width / (from_end ? from_end : 1))
        return;
    site->offset = from_end ? site->width - from_end * matcher->outputs : 0;
    site->width = matcher->outputs;
}

static void match_split(struct matcher *matcher, const char *words)
{
    struct pack_strings parts = pack_words(matcher->arena, words);
    int64_t row = 0;
    PACK_EACH (part, parts) {
        struct pack_lora_site *site = add_site(matcher, *part);
        if (!site) {
            matcher->sites.count = 0;
            return;
        }
        site->first_row = row;
        row += site->width;
    }
}

static void match_regrouped(struct matcher *matcher, const char *word)
{
    if (pack_streq(word, "qkv_proj"))
        match_split(matcher, "q_proj k_proj v_proj");
    else if (pack_streq(word, "gate_up_proj"))
        match_split(matcher, "gate_proj up_proj");
    else
        match_within_fused(matcher, word);
}

static const char *find_misfit(const struct matcher *matcher)
{
    const struct pack_lora_site *first = matcher->sites.items;
    int64_t outputs = 0;
    bool same_inputs = true;
    for (size_t i = 0; i < matcher->sites.count; i++) {
        outputs += first[i].width;
        same_inputs = same_inputs && first[i].use.input_features == matcher->inputs;
    }
    if (same_inputs && outputs == matcher->outputs)
        return NULL;
    return pack_format(
        matcher->arena,
        "maps %" PRId64 " features to %" PRId64 ", but `%s` maps %" PRId64 " to %" PRId64,
        matcher->inputs, matcher->outputs, first->initializer, first->use.input_features, outputs);
}

struct pack_lora_sites pack_lora_sites(struct pack_arena *arena,
                                       const struct pack_products *products,
                                       const struct pack_factor_pair *pair)
{
    const char *key = module_key(arena, pack_peft_module(pair->key)), *dot = strrchr(key, '.');
    const char *word = dot ? dot + 1 : key;
    const struct pack_stored_tensor *down = pair->sides[PACK_FACTOR_A].tensor;
    const struct pack_stored_tensor *up = pair->sides[PACK_FACTOR_B].tensor;
    struct matcher matcher = {arena, products,
                              .parent = pack_strndup(arena, key, (size_t)(word - key)),
                              .inputs = down ? pack_type_extent(&down->type, 1) : 0,
                              .outputs = up ? pack_type_extent(&up->type, 0) : 0};
    if (*key && !add_site(&matcher, word))
        match_regrouped(&matcher, word);
    if (matcher.sites.count == 0)
        return matcher.sites;
    bool matrices = down && up && down->type.rank == 2 && up->type.rank == 2 &&
                    down->elements > 0 &&
                    pack_type_extent(&down->type, 0) == pack_type_extent(&up->type, 1);
    matcher.sites.misfit =
        matrices ? find_misfit(&matcher) : "lacks an A of [rank, in] or a B of [out, rank]";
    return matcher.sites;
}
