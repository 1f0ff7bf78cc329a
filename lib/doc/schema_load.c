/* Compiling a JSON Schema, so that a walk looks nothing up by name. It is read straight from the
 * scanner: a tree of it would cost more than checking a document does. */
#include <stdlib.h>

#include "base/embedded.h"
#include "base/pcre.h"
#include "doc/json_scan.h"
#include "doc/schema_walk.h"

struct compiler {
    struct pack_arena *arena;
    struct pack_json_scanner *scanner;
    struct pack_map by_reference;
    struct pack_strings references;
    struct pack_problem problem; /* the first keyword that cannot be evaluated */
};

/* What is gathered of one schema until its end. */
struct draft {
    struct pack_schema *schema;
    PACK_VEC(struct pack_schema_property) properties;
    const struct pack_node *required;
    struct pack_nodes annotations; /* keys and values in turn */
};

static size_t fill(struct compiler *compiler, struct pack_schema *schema,
                   enum pack_json_token first);

static enum pack_json_token next(struct compiler *compiler)
{
    return pack_json_next(compiler->scanner);
}

static const char *last_text(struct compiler *compiler)
{
    const struct pack_slice text = pack_json_text(compiler->scanner);
    return pack_strndup(compiler->arena, text.data, text.length);
}

static const struct pack_node *read_tree(struct compiler *compiler)
{
    return pack_json_tree(compiler->arena, compiler->scanner, next(compiler));
}

static const struct pack_schema *compile(struct compiler *compiler, enum pack_json_token first)
{
    struct pack_schema *schema = PACK_NEW(compiler->arena, struct pack_schema);
    fill(compiler, schema, first);
    return schema;
}

static struct pack_schemas compile_each(struct compiler *compiler)
{
    struct pack_schemas schemas = {0};
    for (bool is_list = next(compiler) == PACK_JSON_ARRAY;
         is_list && next(compiler) == PACK_JSON_OBJECT;) {
        const struct pack_schema *schema = compile(compiler, PACK_JSON_OBJECT);
        PACK_APPEND(compiler->arena, schemas, schema);
    }
    return schemas;
}

/* A schema may be referred to before it is defined. Until then, it allows no kind. */
static struct pack_schema *referent(struct compiler *compiler, const char *reference)
{
    void **slot =
        pack_map_slot(compiler->arena, &compiler->by_reference, reference, strlen(reference));
    if (!*slot) {
        *slot = PACK_NEW(compiler->arena, struct pack_schema);
        PACK_APPEND(compiler->arena, compiler->references, reference);
    }
    return *slot;
}

static void read_definitions(struct compiler *compiler)
{
    for (next(compiler); next(compiler) == PACK_JSON_KEY;) {
        struct pack_schema *schema =
            referent(compiler, pack_format(compiler->arena, "#/$defs/%s", last_text(compiler)));
        fill(compiler, schema, next(compiler));
    }
}

static unsigned kind_named(const struct compiler *compiler)
{
    static const char *const names[] = {"null",   "boolean", "integer", "number",
                                        "string", "array",   "object"};
    for (size_t kind = 0; kind < PACK_COUNT_OF(names); kind++) {
        if (pack_json_text_is(compiler->scanner, names[kind]))
            return PACK_KIND_BIT(kind) |
                   (kind == PACK_NODE_REAL ? PACK_KIND_BIT(PACK_NODE_INT) : 0);
    }
    return 0;
}

static unsigned read_kinds(struct compiler *compiler)
{
    if (next(compiler) != PACK_JSON_ARRAY)
        return kind_named(compiler);
    unsigned kinds = 0;
    while (next(compiler) == PACK_JSON_STRING)
        kinds |= kind_named(compiler);
    return kinds;
}

static void read_properties(struct compiler *compiler, struct draft *draft)
{
    PACK_RESERVE(compiler->arena, draft->properties, 4);
    for (next(compiler); next(compiler) == PACK_JSON_KEY;) {
        struct pack_schema_property property = {.name = last_text(compiler)};
        property.schema = compile(compiler, next(compiler));
        PACK_APPEND(compiler->arena, draft->properties, property);
    }
}

/* A required name that `properties` lacks becomes a property without a schema. */
static void require(struct pack_arena *arena, struct draft *draft, const char *name)
{
    PACK_EACH (property, draft->properties) {
        if (pack_streq(property->name, name)) {
            property->required = true;
            return;
        }
    }
    PACK_APPEND(arena, draft->properties, (struct pack_schema_property){name, NULL, true});
}

static bool add_bound(struct compiler *compiler, struct pack_schema *schema, const char *keyword)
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
        if (pack_streq(keyword, bounds[i].keyword)) {
            *bounds[i].field = read_tree(compiler);
            return schema->has_bounds = true;
        }
    }
    return false;
}

static void read_negation(struct compiler *compiler, struct pack_schema *schema)
{
    struct pack_schema *negation = PACK_NEW(compiler->arena, struct pack_schema);
    schema->forbidden = !fill(compiler, negation, next(compiler));
    schema->negation = schema->forbidden ? NULL : negation;
}

static bool add_logic(struct compiler *compiler, struct pack_schema *schema, const char *keyword)
{
    if (pack_is_one_of(keyword, "anyOf oneOf") && !schema->any.count)
        schema->any = compile_each(compiler);
    else if (pack_streq(keyword, "allOf"))
        schema->all = compile_each(compiler);
    else if (pack_streq(keyword, "not"))
        read_negation(compiler, schema);
    else if (pack_streq(keyword, "if"))
        schema->condition = compile(compiler, next(compiler));
    else if (pack_streq(keyword, "then"))
        schema->then = compile(compiler, next(compiler));
    else if (pack_streq(keyword, "else"))
        schema->otherwise = compile(compiler, next(compiler));
    else
        return false;
    return schema->has_logic = true;
}

/* Keywords that assert nothing. Those that a caller may ask about are kept. */
static bool add_annotation(struct compiler *compiler, struct draft *draft, const char *keyword)
{
    struct pack_schema *schema = draft->schema;
    schema->has_default |= pack_streq(keyword, "default");
    schema->lax |= pack_streq(keyword, "x-lax");
    schema->advisory |= pack_streq(keyword, "x-advisory");
    schema->grows |= pack_streq(keyword, "x-grows");
    if (pack_is_one_of(keyword,
                       "default x-lax x-advisory x-grows $schema $id $comment title deprecated"))
        return pack_json_skip(compiler->scanner, next(compiler));
    if (!pack_starts_with(keyword, "x-") && !pack_streq(keyword, "examples"))
        return false;
    schema->marked |= pack_starts_with(keyword, "x-");
    PACK_APPEND(compiler->arena, draft->annotations,
                pack_json_tree(compiler->arena, compiler->scanner, PACK_JSON_KEY));
    PACK_APPEND(compiler->arena, draft->annotations, read_tree(compiler));
    return true;
}

/* Reads the value of the key just read. False if it cannot be evaluated. */
static bool add_keyword(struct compiler *compiler, struct draft *draft, const char *keyword)
{
    struct pack_schema *schema = draft->schema;
    if (pack_streq(keyword, "type"))
        return (schema->kinds = read_kinds(compiler)) != 0;
    if (pack_streq(keyword, "description") && next(compiler) == PACK_JSON_STRING)
        schema->description = last_text(compiler);
    else if (pack_streq(keyword, "$ref") && next(compiler) == PACK_JSON_STRING)
        schema->reference = referent(compiler, last_text(compiler));
    else if (pack_streq(keyword, "$defs"))
        read_definitions(compiler);
    else if (pack_streq(keyword, "properties"))
        read_properties(compiler, draft);
    else if (pack_streq(keyword, "required"))
        draft->required = read_tree(compiler);
    else if (pack_streq(keyword, "additionalProperties"))
        schema->additional = compile(compiler, next(compiler));
    else if (pack_streq(keyword, "items"))
        schema->items = compile(compiler, next(compiler));
    else
        return add_bound(compiler, schema, keyword) || add_logic(compiler, schema, keyword) ||
               add_annotation(compiler, draft, keyword);
    return true;
}

static void refuse(struct compiler *compiler, const char *keyword)
{
    pack_problem_set(compiler->arena, &compiler->problem, PACK_PROBLEM_MALFORMED,
                     pack_json_span(compiler->scanner), "this `%s` cannot be evaluated", keyword);
}

/* Reads the schema that began with `first`, and returns how many keywords it has. */
static size_t fill(struct compiler *compiler, struct pack_schema *schema,
                   enum pack_json_token first)
{
    struct draft draft = {.schema = schema};
    size_t count = 0;
    int failure;
    schema->kinds = PACK_ANY_KIND;
    schema->forbidden = first == PACK_JSON_FALSE;
    for (; first == PACK_JSON_OBJECT && next(compiler) == PACK_JSON_KEY; count++) {
        const char *keyword = last_text(compiler);
        if (!add_keyword(compiler, &draft, keyword))
            refuse(compiler, keyword);
    }
    PACK_EACH_ITEM (name, draft.required)
        require(compiler->arena, &draft, name->text);
    schema->properties = draft.properties.items;
    schema->property_count = draft.properties.count;
    if (schema->property_count > PACK_SCHEMA_MOST_PROPERTIES)
        refuse(compiler, "properties");
    if (schema->pattern &&
        !(schema->compiled_pattern = pack_pcre_compile(compiler->arena, schema->pattern->text,
                                                       PCRE2_DOLLAR_ENDONLY, &failure)))
        refuse(compiler, "pattern");
    if (schema->marked)
        schema->annotations = pack_node_collect(compiler->arena, PACK_NODE_MAP,
                                                (struct pack_span){0}, &draft.annotations, 0);
    return count;
}

enum pack_status pack_schema_load(struct pack_arena *arena, const char *name,
                                  const struct pack_schema **out_schema, struct pack_error *error)
{
    struct pack_slice text = pack_embedded(name);
    if (!text.data)
        return pack_fail(error, PACK_FAILED, "there is no schema `%s`", name);
    struct compiler compiler = {.arena = arena, .scanner = pack_json_scan_text(arena, name, text)};
    *out_schema = referent(&compiler, "#");
    fill(&compiler, referent(&compiler, "#"), next(&compiler));
    PACK_EACH (reference, compiler.references) {
        if (!referent(&compiler, *reference)->kinds)
            refuse(&compiler, *reference);
    }
    if (next(&compiler) != PACK_JSON_END)
        refuse(&compiler, "text");
    return pack_problem_status(&compiler.problem, error) == PACK_OK ? PACK_OK : PACK_FAILED;
}

const struct pack_schema *pack_schema_builtin(struct pack_arena *arena, const char *name)
{
    const struct pack_schema *schema;
    struct pack_error error;
    if (pack_schema_load(arena, name, &schema, &error) != PACK_OK)
        abort(); /* a programming error: the schemas are compiled in */
    return schema;
}
