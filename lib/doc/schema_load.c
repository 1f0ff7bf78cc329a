/* Compiling a JSON Schema, so that a walk looks nothing up by name. */
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/pcre.h"
#include "doc/document.h"
#include "doc/schema_walk.h"

struct compiler {
    struct pack_arena *arena;
    const struct pack_node *root;
    struct pack_map references;
    const struct pack_node *unsupported; /* the first keyword that cannot be evaluated */
};

static const struct pack_schema *compile(struct compiler *compiler, const struct pack_node *source);
static void fill(struct compiler *compiler, struct pack_schema *schema,
                 const struct pack_node *source);

static unsigned kinds_of(const struct pack_node *type)
{
    static const char *const names[] = {"null",   "boolean", "integer", "number",
                                        "string", "array",   "object"};
    unsigned kinds = 0;
    for (size_t i = 0; i < pack_node_list_size(type); i++)
        kinds |= kinds_of(type->items[i]);
    for (size_t kind = 0; kind < PACK_COUNT_OF(names); kind++)
        kinds |= pack_streq(type->text, names[kind]) ? PACK_KIND_BIT(kind) : 0;
    return kinds & PACK_KIND_BIT(PACK_NODE_REAL) ? kinds | PACK_KIND_BIT(PACK_NODE_INT) : kinds;
}

static const struct pack_schema *resolve(struct compiler *compiler, const char *reference)
{
    static const char prefix[] = "#/$defs/";
    struct pack_schema *schema = pack_map_get(&compiler->references, reference);
    if (schema || !reference)
        return schema;
    const struct pack_node *source = pack_streq(reference, "#") ? compiler->root : NULL;
    if (pack_starts_with(reference, prefix))
        source = pack_node_get(pack_node_get(compiler->root, "$defs"), reference + strlen(prefix));
    if (!source)
        return NULL;
    schema = PACK_NEW(compiler->arena, struct pack_schema);
    pack_map_put(compiler->arena, &compiler->references, reference, schema);
    fill(compiler, schema, source);
    return schema;
}

static struct pack_schemas compile_each(struct compiler *compiler, const struct pack_node *list)
{
    struct pack_schemas schemas = {
        PACK_NEW_ARRAY(compiler->arena, const struct pack_schema *, list->count), list->count};
    for (size_t i = 0; i < list->count; i++)
        schemas.items[i] = compile(compiler, list->items[i]);
    return schemas;
}

/* A required name that `properties` lacks becomes a property without a schema. */
static bool compile_properties(struct compiler *compiler, struct pack_schema *schema)
{
    const struct pack_node *properties = pack_node_get(schema->source, "properties");
    const struct pack_node *required = pack_node_get(schema->source, "required");
    size_t count = pack_node_map_size(properties);
    if (schema->properties)
        return true;
    schema->properties = PACK_NEW_ARRAY(compiler->arena, struct pack_schema_property,
                                        count + pack_node_list_size(required));
    for (size_t i = 0; i < count; i++) {
        schema->properties[i].name = properties->keys[i]->text;
        schema->properties[i].schema = compile(compiler, properties->items[i]);
    }
    for (size_t i = 0; i < pack_node_list_size(required); i++) {
        size_t index = 0;
        while (index < count &&
               !pack_streq(schema->properties[index].name, required->items[i]->text))
            index++;
        count += index == count;
        schema->properties[index].name = required->items[i]->text;
        schema->properties[index].required = true;
    }
    schema->property_count = count;
    return count <= PACK_SCHEMA_MOST_PROPERTIES;
}

static bool compile_pattern(struct compiler *compiler, struct pack_schema *schema)
{
    int failure;
    schema->compiled_pattern =
        pack_pcre_compile(compiler->arena, schema->pattern->text, PCRE2_DOLLAR_ENDONLY, &failure);
    return schema->compiled_pattern != NULL;
}

static bool add_bound(struct compiler *compiler, struct pack_schema *schema, const char *keyword,
                      const struct pack_node *value)
{
    const struct {
        const char *keyword;
        const struct pack_node **field;
    } bounds[] = {
        {"enum", &schema->choices},           {"const", &schema->constant},
        {"minimum", &schema->minimum},        {"maximum", &schema->maximum},
        {"exclusiveMinimum", &schema->above}, {"minLength", &schema->min_length},
        {"minItems", &schema->min_items},     {"maxItems", &schema->max_items},
        {"pattern", &schema->pattern},        {"minProperties", &schema->min_properties},
    };
    for (size_t i = 0; i < PACK_COUNT_OF(bounds); i++) {
        if (strcmp(keyword, bounds[i].keyword) != 0)
            continue;
        *bounds[i].field = value;
        schema->has_bounds = true;
        return value != schema->pattern || compile_pattern(compiler, schema);
    }
    return false;
}

static bool add_logic(struct compiler *compiler, struct pack_schema *schema, const char *keyword,
                      const struct pack_node *value)
{
    if (pack_is_one_of(keyword, "anyOf oneOf") && !schema->any.count)
        schema->any = compile_each(compiler, value);
    else if (pack_streq(keyword, "allOf"))
        schema->all = compile_each(compiler, value);
    else if (pack_streq(keyword, "not") && value->count == 0)
        schema->forbidden = true;
    else if (pack_streq(keyword, "not"))
        schema->negation = compile(compiler, value);
    else if (pack_streq(keyword, "if"))
        schema->condition = compile(compiler, value);
    else if (pack_streq(keyword, "then"))
        schema->then = compile(compiler, value);
    else if (pack_streq(keyword, "else"))
        schema->otherwise = compile(compiler, value);
    else
        return false;
    schema->has_logic = true;
    return true;
}

static bool add_keyword(struct compiler *compiler, struct pack_schema *schema, const char *keyword,
                        const struct pack_node *value)
{
    if (pack_streq(keyword, "description"))
        return true;
    if (pack_streq(keyword, "type"))
        return (schema->kinds = kinds_of(value)) != 0;
    if (pack_streq(keyword, "$ref"))
        return (schema->reference = resolve(compiler, value->text)) != NULL;
    if (pack_streq(keyword, "properties") || pack_streq(keyword, "required"))
        return compile_properties(compiler, schema);
    if (pack_streq(keyword, "additionalProperties"))
        schema->additional = compile(compiler, value);
    else if (pack_streq(keyword, "items"))
        schema->items = compile(compiler, value);
    else if (pack_streq(keyword, "default"))
        schema->has_default = true;
    else if (pack_streq(keyword, "x-lax"))
        schema->lax = true;
    else if (pack_streq(keyword, "x-advisory"))
        schema->advisory = true;
    else if (pack_streq(keyword, "x-grows"))
        schema->grows = true;
    else if (pack_starts_with(keyword, "x-"))
        schema->marked = true;
    else
        return add_bound(compiler, schema, keyword, value) ||
               add_logic(compiler, schema, keyword, value) ||
               pack_is_one_of(keyword, "$schema $id $defs $comment title examples deprecated");
    return true;
}

static void fill(struct compiler *compiler, struct pack_schema *schema,
                 const struct pack_node *source)
{
    schema->source = source;
    schema->kinds = PACK_ANY_KIND;
    schema->forbidden = !pack_node_bool(source, true);
    for (size_t i = 0; i < pack_node_map_size(source); i++) {
        if (!add_keyword(compiler, schema, source->keys[i]->text, source->items[i]) &&
            !compiler->unsupported)
            compiler->unsupported = source->keys[i];
    }
}

static const struct pack_schema *compile(struct compiler *compiler, const struct pack_node *source)
{
    struct pack_schema *schema = PACK_NEW(compiler->arena, struct pack_schema);
    fill(compiler, schema, source);
    return schema;
}

enum pack_status pack_schema_load(struct pack_arena *arena, const char *name,
                                  const struct pack_schema **out_schema, struct pack_error *error)
{
    struct pack_slice text = pack_embedded(name);
    if (!text.data)
        return pack_fail(error, PACK_FAILED, "there is no schema `%s`", name);
    struct pack_document document = pack_json_parse(arena, name, text);
    PACK_TRY(pack_problem_status(&document.problem, error));
    struct compiler compiler = {.arena = arena, .root = document.root};
    *out_schema = resolve(&compiler, "#");
    if (compiler.unsupported)
        return pack_fail(error, PACK_FAILED, "%s:%u: this `%s` cannot be evaluated", name,
                         compiler.unsupported->span.line, compiler.unsupported->text);
    return PACK_OK;
}

const struct pack_schema *pack_schema_builtin(struct pack_arena *arena, const char *name)
{
    const struct pack_schema *schema;
    struct pack_error error;
    if (pack_schema_load(arena, name, &schema, &error) != PACK_OK)
        abort(); /* a programming error: the schemas are compiled in */
    return schema;
}
