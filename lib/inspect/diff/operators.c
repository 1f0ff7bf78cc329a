/* The traits of a graph's nodes. None depends on their order, or on the names of inner values. */
#include <inttypes.h>
#include <string.h>

#include "inspect/diff/outline.h"

enum {
    MOST_SHOWN = 4 /* values of one attribute */
};

/* The values that one attribute has on the nodes of one operator. */
struct attribute_values {
    const struct pack_trait *owner;
    const char *name;
    struct pack_strings texts;
    struct pack_map seen;
};

struct survey {
    struct pack_arena *scratch;
    struct pack_map operators, attribute_index;
    PACK_VEC(struct attribute_values *) attributes;
};

static const char *operator_name(struct pack_arena *arena, const char *domain, const char *op)
{
    return *domain ? pack_format(arena, "%s.%s", domain, op) : op;
}

static uint64_t hash_text(const char *text, uint64_t salt)
{
    uint64_t pair[] = {pack_hash(text, strlen(text)), salt};
    return pack_hash(pair, sizeof pair);
}

/* NULL for a tensor or a graph, which are compared as such. */
static const char *attribute_text(struct pack_arena *arena,
                                  const struct pack_graph_attribute *value)
{
    if (value->type == PACK_ATTRIBUTE_INT)
        return pack_format(arena, "%" PRId64, value->integer);
    if (value->type == PACK_ATTRIBUTE_FLOAT)
        return pack_format(arena, "%.7g", value->real);
    struct pack_buffer list = {.arena = arena};
    PACK_EACH (item, value->integers)
        pack_buffer_printf(&list, " %" PRId64, *item);
    PACK_EACH (item, value->reals)
        pack_buffer_printf(&list, " %.7g", *item);
    PACK_EACH (item, value->texts)
        pack_buffer_printf(&list, " %s", *item ? *item : "");
    return list.length ? pack_format(arena, "[%s]", list.data + 1) : value->text;
}

static void survey_node(struct survey *survey, const struct pack_graph_node *node)
{
    struct pack_arena *scratch = survey->scratch;
    PACK_EACH (attribute, node->attributes) {
        const char *text = attribute_text(scratch, attribute);
        if (!text || pack_streq(node->op, "Constant"))
            continue;
        const char *op = operator_name(scratch, node->domain, node->op);
        const char *name = pack_format(scratch, "%s.%s", op, attribute->name);
        struct attribute_values *values = pack_map_get(&survey->attribute_index, name);
        if (!values) {
            values = PACK_NEW(scratch, struct attribute_values);
            values->owner = pack_map_get(&survey->operators, op);
            values->name = name;
            pack_map_put(scratch, &survey->attribute_index, name, values);
            PACK_APPEND(scratch, survey->attributes, values);
        }
        if (pack_map_add(scratch, &values->seen, text))
            PACK_APPEND(scratch, values->texts, text);
    }
}

static void add_attribute(struct pack_outline *outline, struct attribute_values *values)
{
    struct pack_trait trait = {PACK_TRAIT_ATTRIBUTE, .owner = values->owner,
                               .name = pack_strdup(outline->arena, values->name)};
    struct pack_buffer text = {.arena = outline->arena};
    PACK_SORT(values->texts, pack_strings_compare);
    for (size_t i = 0; i < values->texts.count; i++) {
        trait.digest = hash_text(values->texts.items[i], trait.digest);
        if (i <= MOST_SHOWN)
            pack_buffer_printf(&text, "%s%s", i ? ", " : "",
                               i < MOST_SHOWN ? values->texts.items[i] : "...");
    }
    trait.value.text = pack_buffer_text(&text);
    pack_outline_add(outline, trait);
}

/* A sum over the edges, each known by the operators and positions at its two ends. `sources` has
 * a place for each name of the graph. */
static uint64_t digest_wiring(const struct pack_graph_body *body, uint64_t *sources)
{
    uint64_t sum = 0;
    PACK_EACH (port, body->inputs) {
        if (!port->has_initializer)
            sources[pack_graph_name_number(port->name)] =
                hash_text(body->parent ? "" : port->name, 0);
    }
    PACK_EACH (node, body->nodes) {
        for (size_t i = 0; i < node->outputs.count; i++)
            sources[pack_graph_name_number(node->outputs.items[i])] = hash_text(node->op, i);
    }
    sources[0] = 0; /* of an operand that is left out */
    PACK_EACH (node, body->nodes) {
        for (size_t i = 0; i < node->inputs.count; i++)
            sum += hash_text(node->op, sources[pack_graph_name_number(node->inputs.items[i])] + i);
    }
    PACK_EACH (port, body->outputs)
        sum +=
            hash_text(body->parent ? "" : port->name, sources[pack_graph_name_number(port->name)]);
    return sum;
}

void pack_outline_graph(struct pack_outline *outline, const struct pack_trait *owner,
                        const struct pack_component_facts *component)
{
    struct pack_arena *arena = outline->arena;
    const struct pack_graph *graph = component->graph;
    pack_outline_number(outline, owner, PACK_TRAIT_OPSET, "IR version", graph->ir_version);
    PACK_EACH (opset, graph->opsets)
        pack_outline_number(outline, owner, PACK_TRAIT_OPSET,
                            *opset->domain ? opset->domain : "ai.onnx", opset->version);

    struct survey survey = {.scratch = pack_arena_child(arena)};
    PACK_EACH (row, component->summary.operators) {
        const char *name = operator_name(arena, row->domain, row->op);
        pack_map_put(
            survey.scratch, &survey.operators, name,
            pack_outline_number(outline, owner, PACK_TRAIT_OPERATOR, name, (int64_t)row->count));
    }
    struct pack_trait wiring = {PACK_TRAIT_WIRING, .value = {"connections between nodes"},
                                .owner = owner, .is_minor = true};
    uint64_t *sources = PACK_NEW_ARRAY(survey.scratch, uint64_t, (size_t)graph->name_count + 1);
    PACK_EACH (body, graph->bodies) {
        wiring.digest += digest_wiring(*body, sources);
        PACK_EACH (node, (*body)->nodes)
            survey_node(&survey, node);
    }
    PACK_EACH (values, survey.attributes)
        add_attribute(outline, *values);
    pack_outline_add(outline, wiring);
    pack_arena_destroy(survey.scratch);
}
