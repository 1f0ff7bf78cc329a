/* Reads a PEFT config, and resolves its patterns as Python's `re` would. */
#include "format/weights/peft.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "base/pcre.h"
#include "format/weights/limits.h"

enum {
    DEFAULT_RANK_AND_ALPHA = 8
};

struct pack_peft_pattern {
    pcre2_code *code;
    const struct pack_node *value;
    const char *literal; /* a tail that every match has, which spares most attempts; or "" */
};

struct pack_peft_matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    struct pack_arena *arena;
    size_t steps, code_bytes;
};

static void release_matcher(void *resource)
{
    struct pack_peft_matcher *matcher = resource;
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
}

static int count_step(pcre2_callout_block *block, void *context)
{
    (void)block;
    struct pack_peft_matcher *matcher = context;
    return ++matcher->steps > PACK_MAX_PEFT_STEPS ? PCRE2_ERROR_CALLOUT : 0;
}

static struct pack_peft_matcher *new_matcher(struct pack_arena *arena)
{
    enum {
        HEAP_KIB = 16 * 1024
    };
    struct pack_peft_matcher *matcher = PACK_NEW(arena, struct pack_peft_matcher);
    pack_arena_defer(arena, release_matcher, matcher);
    matcher->arena = arena;
    matcher->data = pcre2_match_data_create(1, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    if (!matcher->data || !matcher->context)
        pack_arena_exhausted(arena);
    pcre2_set_callout(matcher->context, count_step, matcher);
    pcre2_set_heap_limit(matcher->context, HEAP_KIB);
    return matcher;
}

static bool refuse(struct pack_peft *config, const struct pack_node *node, const char *key,
                   const char *expected)
{
    struct pack_arena *arena = pack_store_arena(config->file->store);
    return pack_problem_set(arena, &config->problem, PACK_PROBLEM_MALFORMED, node->span,
                            "`%s` is %s, where %s is expected", key,
                            pack_node_describe(arena, node), expected);
}

static bool within(struct pack_peft *config, const struct pack_node *node, const char *key,
                   size_t count, size_t limit, const char *what)
{
    return count <= limit ||
           pack_problem_set(pack_store_arena(config->file->store), &config->problem,
                            PACK_PROBLEM_LIMIT, node->span, "`%s` goes beyond the limit of %zu %s",
                            key, limit, what);
}

static void add_pattern(struct pack_peft *config, struct pack_peft_patterns *patterns,
                        const char *key, const struct pack_node *source,
                        const struct pack_node *value)
{
    struct pack_arena *arena = pack_store_arena(config->file->store);
    if (!within(config, source, key, strlen(source->text), PACK_MAX_PEFT_PATTERN,
                "bytes in a pattern"))
        return;
    /* A rank or alpha pattern may leave out leading modules; a target pattern may not. */
    const char *text = pack_format(arena, "%s(?:%s)$", value ? "(?:.*\\.)?" : "", source->text);
    int failure;
    pcre2_code *code =
        pack_pcre_compile(arena, text, PCRE2_ANCHORED | PCRE2_AUTO_CALLOUT, &failure);
    if (!code) {
        refuse(config, source, key, "a regular expression");
        return;
    }
    if (!config->matcher)
        config->matcher = new_matcher(arena);
    size_t size = 0;
    pcre2_pattern_info(code, PCRE2_INFO_SIZE, &size);
    config->matcher->code_bytes += size;
    within(config, source, key, config->matcher->code_bytes / PACK_MIB, PACK_MAX_PEFT_CODE_MIB,
           "MiB of compiled patterns");
    const char *last_dot = strrchr(source->text, '.');
    const char *tail = last_dot ? last_dot + 1 : source->text;
    bool is_plain = !strpbrk(source->text, "\\^$|?*+()[]{}");
    PACK_APPEND(arena, *patterns, (struct pack_peft_pattern){code, value, is_plain ? tail : ""});
}

static bool is_sound_number(struct pack_peft *config, const struct pack_node *node, const char *key,
                            bool is_rank)
{
    if (is_rank)
        return pack_node_int(node, 0) > 0 || refuse(config, node, key, "an integer above 0");
    return isfinite(pack_node_real(node, NAN)) || refuse(config, node, key, "a number");
}

static struct pack_peft_setting read_setting(struct pack_peft *config, const char *key,
                                             bool is_rank)
{
    const struct pack_node *node = pack_node_get(config->root, key);
    if (node)
        is_sound_number(config, node, key, is_rank);
    return (struct pack_peft_setting){pack_node_real(node, DEFAULT_RANK_AND_ALPHA), node, false};
}

static void read_overrides(struct pack_peft *config, const char *key, bool is_rank,
                           struct pack_peft_patterns *patterns)
{
    const struct pack_node *map = pack_node_get(config->root, key);
    if (!map)
        return;
    if (map->kind != PACK_NODE_MAP)
        refuse(config, map, key, "an object");
    size_t count = pack_node_map_size(map);
    within(config, map, key, count, PACK_MAX_PEFT_PATTERNS, "patterns");
    for (size_t i = 0; i < count && config->problem.kind == PACK_PROBLEM_NONE; i++)
        if (is_sound_number(config, map->items[i], key, is_rank))
            add_pattern(config, patterns, key, map->keys[i], map->items[i]);
}

static void read_modules(struct pack_peft *config, const char *key, struct pack_map *names,
                         struct pack_peft_patterns *patterns)
{
    const struct pack_node *node = pack_node_get(config->root, key);
    if (!node || pack_streq(node->text, "all-linear"))
        return;
    if (node->kind == PACK_NODE_STRING)
        add_pattern(config, patterns, key, node, NULL);
    else if (node->kind != PACK_NODE_LIST)
        refuse(config, node, key, "a list or a regular expression");
    PACK_EACH_ITEM (item, node)
        if (item->text)
            pack_map_add(pack_store_arena(config->file->store), names, item->text);
}

static bool is_set(const struct pack_node *node)
{
    if (!node)
        return false;
    if (node->kind == PACK_NODE_LIST || node->kind == PACK_NODE_MAP)
        return node->count > 0;
    return node->kind == PACK_NODE_BOOL ? node->boolean : !pack_streq(node->text, "none");
}

static struct pack_name find_variant(const struct pack_node *root)
{
    static const char *const keys[] = {
        "use_dora",
        "use_rslora",
        "lora_bias",
        "bias",
        "modules_to_save",
        "trainable_token_indices",
        "target_parameters",
        "layer_replication",
        "alora_invocation_tokens",
        "use_qalora",
        "use_bdlora",
        "arrow_config",
    };
    const struct pack_node *method = pack_node_get(root, "peft_type");
    if (method && (!method->text || strcasecmp(method->text, "LORA") != 0))
        return (struct pack_name){"peft_type", method->span};
    for (size_t i = 0; i < PACK_COUNT_OF(keys); i++)
        if (is_set(pack_node_get(root, keys[i])))
            return (struct pack_name){keys[i], pack_node_key(root, keys[i])->span};
    return (struct pack_name){0};
}

static void read_config(struct pack_peft *config)
{
    config->variant = find_variant(config->root);
    struct pack_name start = pack_node_name_at(config->root, "init_lora_weights");
    if (pack_starts_with(start.text, "pissa") || pack_is_one_of(start.text, "olora corda loftq"))
        config->altered_base = start;
    config->rank = read_setting(config, "r", true);
    config->alpha = read_setting(config, "lora_alpha", false);
    if (pack_streq(config->variant.text, "peft_type"))
        return; /* another method gives the keys below other meanings */
    read_overrides(config, "rank_pattern", true, &config->rank_patterns);
    read_overrides(config, "alpha_pattern", false, &config->alpha_patterns);
    read_modules(config, "target_modules", &config->target_names, &config->target_patterns);
    read_modules(config, "exclude_modules", &config->exclude_names, &config->exclude_patterns);
}

const struct pack_peft *pack_peft_read(struct pack_file *file)
{
    static const char key;
    void **memo = pack_file_memo(file, &key);
    if (*memo)
        return *memo;
    const struct pack_document *document = pack_document_read(file);
    struct pack_peft *config = PACK_NEW(pack_store_arena(file->store), struct pack_peft);
    *config =
        (struct pack_peft){.file = file, .problem = document->problem, .root = document->root};
    if (config->root && config->root->kind != PACK_NODE_MAP)
        refuse(config, config->root, file->name, "an object");
    else if (config->root)
        read_config(config);
    return *memo = config;
}

const char *pack_peft_module(const char *weight_key)
{
    static const char *const prefixes[] = {"base_model.model.", "base_model."};
    for (size_t i = 0; i < PACK_COUNT_OF(prefixes); i++)
        if (pack_starts_with(weight_key, prefixes[i]))
            return weight_key + strlen(prefixes[i]);
    return weight_key;
}

bool pack_peft_gave_up(const struct pack_peft *config)
{
    return config->matcher && config->matcher->steps > PACK_MAX_PEFT_STEPS;
}

static const struct pack_peft_pattern *first_match(const struct pack_peft *config,
                                                   const struct pack_peft_patterns *patterns,
                                                   const char *module)
{
    struct pack_peft_matcher *matcher = config->matcher;
    PACK_EACH (pattern, *patterns) {
        if (++matcher->steps > PACK_MAX_PEFT_STEPS)
            break;
        if (!pack_ends_with(module, pattern->literal))
            continue;
        int result = pcre2_match(pattern->code, (PCRE2_SPTR)module, PCRE2_ZERO_TERMINATED, 0, 0,
                                 matcher->data, matcher->context);
        if (result >= 0)
            return pattern;
        if (result == PCRE2_ERROR_NOMEMORY)
            pack_arena_exhausted(matcher->arena);
        if (result != PCRE2_ERROR_NOMATCH)
            matcher->steps += PACK_MAX_PEFT_STEPS;
    }
    return NULL;
}

static struct pack_peft_setting resolve(const struct pack_peft_pattern *match,
                                        struct pack_peft_setting fallback)
{
    if (!match)
        return fallback;
    return (struct pack_peft_setting){pack_node_real(match->value, NAN), match->value, true};
}

struct pack_peft_setting pack_peft_rank(const struct pack_peft *config, const char *module)
{
    return resolve(first_match(config, &config->rank_patterns, module), config->rank);
}

struct pack_peft_setting pack_peft_alpha(const struct pack_peft *config, const char *module)
{
    return resolve(first_match(config, &config->alpha_patterns, module), config->alpha);
}

static bool names_module(const struct pack_map *names, const char *module)
{
    for (const char *tail = module; !pack_map_get(names, tail); tail++)
        if (!(tail = strchr(tail, '.')))
            return false;
    return true;
}

bool pack_peft_targets(const struct pack_peft *config, const char *module)
{
    if (names_module(&config->exclude_names, module) ||
        first_match(config, &config->exclude_patterns, module))
        return false;
    if (config->target_patterns.count)
        return first_match(config, &config->target_patterns, module) != NULL;
    return !config->target_names.count || names_module(&config->target_names, module);
}
