/* Session and run options. GenAI passes most on unread, and ONNX Runtime then refuses some. */
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "check/genai/genai.h"
#include "format/genai/providers.h"
#include "runtime/ort.h"

enum {
    LONGEST_KEY = 1024,
    LONGEST_VALUE = 8192,
};

/* Options that take one of a few words. */
static const struct {
    const char *group, *key, *choices;
} choices[] = {
    {"session_options", "graph_optimization_level",
     "ORT_DISABLE_ALL ORT_ENABLE_BASIC ORT_ENABLE_EXTENDED ORT_ENABLE_ALL"},
    {"session_options", "optimization.minimal_build_optimizations", "apply"},
    {"run_options", "terminate_session", "0"},
};

/* Options that take an integer, as a number or in a string. */
static const struct {
    const char *group, *key;
    int32_t least, most;
} ranges[] = {
    {"session_options", "log_severity_level", -1, 4},
    {"session_options", "session.qdq_matmulnbits_accuracy_level", 0, 4},
    {"session_options", "session.dynamic_block_base", INT32_MIN, INT32_MAX},
    {"run_options", "gpu_graph_id", INT32_MIN, INT32_MAX},
};

static struct pack_name option(const struct pack_node *owner, const char *group, const char *key)
{
    return pack_node_name_at(pack_node_get(owner, group), key);
}

static void refuse(struct pack_genai_check *genai, const char *key, struct pack_name value,
                   const char *why)
{
    pack_report(genai->sink, &pack_rule_genai_invalid_value, value.span, "`%s` is `%.80s`, %s", key,
                value.text, why);
}

static void check_listed(struct pack_genai_check *genai, const struct pack_node *owner)
{
    for (size_t i = 0; i < PACK_COUNT_OF(choices); i++)
        pack_genai_check_choice(
            genai, pack_node_get(pack_node_get(owner, choices[i].group), choices[i].key),
            choices[i].key, choices[i].choices, false);
    for (size_t i = 0; i < PACK_COUNT_OF(ranges); i++) {
        const struct pack_node *node =
            pack_node_get(pack_node_get(owner, ranges[i].group), ranges[i].key);
        const char *text = pack_node_text(node);
        int64_t value = pack_genai_int(node, INT64_MIN);
        if (!text || ((value != INT64_MIN || pack_parse_int(text, &value)) &&
                      value >= ranges[i].least && value <= ranges[i].most))
            continue;
        refuse(genai, ranges[i].key, pack_node_name(node),
               ranges[i].most == INT32_MAX ? "and must be an integer"
                                           : pack_format(genai->arena, "and must be from %d to %d",
                                                         ranges[i].least, ranges[i].most));
    }
}

static void check_lengths(struct pack_genai_check *genai, const struct pack_node *options)
{
    for (size_t i = 0; i < pack_node_map_size(options); i++) {
        const char *key = options->keys[i]->text, *value = pack_node_text(options->items[i]);
        if (value && (!*key || strlen(key) > LONGEST_KEY || strlen(value) > LONGEST_VALUE))
            pack_report(genai->sink, &pack_rule_genai_invalid_value, options->keys[i]->span,
                        "ONNX Runtime takes an option's name of 1 to %d bytes and its value of at "
                        "most %d, and these have %zu and %zu",
                        LONGEST_KEY, LONGEST_VALUE, strlen(key), strlen(value));
    }
}

/* The calling thread is the first of the pool, and has no entry. */
static void check_affinities(struct pack_genai_check *genai, const struct pack_node *owner)
{
    static const char key[] = "session.intra_op_thread_affinities";
    struct pack_name list = option(owner, "session_options", key);
    int64_t threads =
        pack_genai_int(pack_node_path(owner, "session_options.intra_op_num_threads"), 0);
    if (pack_is_blank(list.text) || threads < 2)
        return;
    int64_t entries = 1;
    for (const char *at = list.text; *at; at++)
        entries += *at == ';';
    if (list.text[strspn(list.text, PACK_DIGITS ",;-")] || entries != threads - 1)
        refuse(
            genai, key, list,
            "and must list the processors of each thread but the first, with `;` between threads");
}

static void check_library(struct pack_genai_check *genai, const struct pack_node *owner,
                          bool is_stock)
{
    struct pack_name library = option(owner, "session_options", "custom_ops_library");
    if (!library.text)
        return;
    if (pack_path_climbs_anywhere(library.text))
        pack_report(genai->sink, &pack_rule_genai_file_outside, library.span,
                    "`%s` has a `..` part, which the runtime refuses in `custom_ops_library`",
                    library.text);
    else if (!*library.text)
        refuse(genai, "custom_ops_library", library,
               "so the runtime loads the folder as a library");
    else if (is_stock && !pack_path_is_absolute_anywhere(library.text))
        pack_require_file(genai->check, pack_file_find(genai->config->directory, library.text),
                          library.span, "the `custom_ops_library`");
    if (*library.text)
        pack_not_checked(genai->sink,
                         pack_format(genai->arena, "the operators of %s", library.text),
                         "native code that a pack names is never loaded");
}

static void check_portable(struct pack_genai_check *genai, const struct pack_node *owner,
                           const char *key)
{
    struct pack_name path = pack_node_name(pack_genai_option(owner, key));
    if (path.text && pack_path_is_absolute_anywhere(path.text))
        pack_report(genai->sink, &pack_rule_genai_unportable_path, path.span,
                    "`%s` is the absolute path `%s`, which will not survive a move", key,
                    path.text);
}

/* Options that the graph, or the lack of another provider, rules out. */
static void check_conflicts(struct pack_genai_check *genai, const struct pack_node *owner,
                            bool is_onnx, bool is_on_cpu)
{
    static const char format[] = "session.load_model_format";
    static const char fallback[] = "session.disable_cpu_ep_fallback";
    if (is_onnx && pack_streq(option(owner, "session_options", format).text, "ORT"))
        refuse(genai, format, option(owner, "session_options", format),
               "but the graph is an ONNX file");
    if (is_on_cpu && pack_streq(option(owner, "session_options", fallback).text, "1"))
        refuse(genai, fallback, option(owner, "session_options", fallback),
               "but `provider_options` names nothing but the CPU to run the graph");
}

static void check_shrinkage(struct pack_genai_check *genai, const struct pack_node *owner)
{
    static const char key[] = "memory.enable_memory_arena_shrinkage";
    struct pack_name devices = option(owner, "run_options", key);
    if (!pack_is_blank(devices.text) && !pack_starts_with(devices.text, "cpu") &&
        !pack_starts_with(devices.text, "gpu"))
        refuse(genai, key, devices, "and must list devices such as `cpu:0;gpu:0`");
}

void pack_genai_check_options(struct pack_genai_check *genai, const struct pack_node *owner,
                              const struct pack_graph *graph)
{
    const struct pack_node *session = pack_node_get(owner, "session_options");
    const char *provider = pack_genai_provider_name(session);
    bool is_on_cpu = !provider || pack_provider_from_name(provider) == PACK_PROVIDER_CPU;
    check_listed(genai, owner);
    check_lengths(genai, session);
    check_lengths(genai, pack_node_get(owner, "run_options"));
    check_affinities(genai, owner);
    check_shrinkage(genai, owner);
    check_conflicts(genai, owner, graph != NULL, is_on_cpu);
    /* A vendor's runtime brings its own library of operators. */
    check_library(genai, owner, graph && !graph->needs.count && is_on_cpu);
    check_portable(genai, owner, "custom_ops_library");
    check_portable(genai, owner, "dd_cache");
}
