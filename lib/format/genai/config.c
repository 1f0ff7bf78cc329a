/* Reads `genai_config.json`, and finds the graphs and other files that it names. */
#include "format/genai/config.h"

#include <string.h>

#include "format/genai/providers.h"

struct model_type {
    char name[32];
    char sections[48]; /* whose graphs it loads, in alphabetical order */
};

#include "format/genai/type_facts.def"

static const struct {
    const char *sections;
    enum pack_genai_kind kind;
} kinds[] = {
    {"decoder", PACK_GENAI_TEXT},
    {"decoder embedding vision", PACK_GENAI_VISION},
    {"decoder embedding speech", PACK_GENAI_SPEECH},
    {"decoder embedding speech vision", PACK_GENAI_VISION_SPEECH},
    {"decoder encoder", PACK_GENAI_ENCODER_DECODER},
    {"decoder encoder joiner", PACK_GENAI_TRANSDUCER},
    {"", PACK_GENAI_TRANSDUCER}, /* Moonshine, which names its graphs in a section of its own */
};

static const struct section {
    const char *name, *role;
    const char *processor; /* the default of `config_filename` */
} sections[] = {
    {"decoder", "text", NULL},
    {"embedding", "embedding", NULL},
    {"vision", "vision", "processor_config.json"},
    {"speech", "audio", "audio_processor_config.json"},
    {"encoder", "encoder", NULL},
    {"joiner", "joiner", NULL},
    {"vad", "vad", NULL},
    {"mtp", "mtp", NULL},
    {"draft", "draft", NULL},
    {"dflash2", "draft", NULL},
    {"dspark", "draft", NULL},
};

bool pack_genai_has_3d_positions(const struct pack_genai_config *config)
{
    return pack_is_one_of(config->type.text, "fara qwen2_5_vl qwen3_vl qwen3_5 qwen3_5_moe");
}

bool pack_genai_allows_3d_positions(const struct pack_genai_config *config)
{
    return pack_genai_has_3d_positions(config) ||
           pack_is_one_of(config->type.text,
                          "qwen2_5_vl_text qwen3_vl_text qwen3_5_text qwen3_5_moe_text");
}

bool pack_genai_is_causal(const struct pack_genai_config *config)
{
    return config->kind != PACK_GENAI_UNKNOWN && config->kind != PACK_GENAI_ENCODER_DECODER &&
           config->kind != PACK_GENAI_TRANSDUCER;
}

bool pack_genai_is_multimodal(const struct pack_genai_config *config)
{
    return config->kind == PACK_GENAI_VISION || config->kind == PACK_GENAI_VISION_SPEECH ||
           config->kind == PACK_GENAI_SPEECH ||
           (config->kind == PACK_GENAI_PIPELINE && pack_genai_has_3d_positions(config));
}

bool pack_genai_is_paged(const struct pack_genai_config *config)
{
    return pack_node_path(config->root, "engine.dynamic_batching") != NULL;
}

int64_t pack_genai_int(const struct pack_node *node, int64_t fallback)
{
    double value = pack_node_real(node, 0.5);
    bool whole = value >= INT32_MIN && value <= INT32_MAX && value == (double)(int64_t)value;
    return whole ? (int64_t)value : fallback;
}

/* One container with the items, and the keys if they are maps, of all the `parts` of that kind. */
static const struct pack_node *join(struct pack_arena *arena, enum pack_node_kind kind,
                                    const struct pack_node *const *parts, size_t count)
{
    struct pack_nodes children = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; parts[i]->kind == kind && j < parts[i]->count; j++) {
            if (kind == PACK_NODE_MAP)
                PACK_APPEND(arena, children, parts[i]->keys[j]);
            PACK_APPEND(arena, children, parts[i]->items[j]);
        }
    }
    return pack_node_collect(arena, kind, parts[0]->span, &children, 0);
}

/* The keys and values of a map in turn, with one entry for each repeated key. */
static struct pack_nodes merge_entries(struct pack_arena *arena, struct pack_genai_config *config,
                                       const struct pack_node *map)
{
    struct pack_map by_key = {0};
    struct pack_strings names = {0};
    PACK_EACH_ENTRY (key, value, map) {
        void **slot = pack_map_slot(arena, &by_key, key->text, strlen(key->text));
        if (*slot) {
            PACK_APPEND(arena, config->repeats, key);
        } else {
            *slot = PACK_NEW(arena, struct pack_nodes);
            PACK_APPEND(arena, names, key->text);
        }
        PACK_APPEND(arena, *(struct pack_nodes *)*slot, value);
    }
    struct pack_nodes entries = {0};
    PACK_EACH (name, names) {
        const struct pack_nodes *values = pack_map_get(&by_key, *name);
        const struct pack_node *last = values->items[values->count - 1];
        PACK_APPEND(arena, entries, pack_node_key(map, *name));
        PACK_APPEND(arena, entries,
                    values->count > 1 && !last->text
                        ? join(arena, last->kind, values->items, values->count)
                        : last);
    }
    return entries;
}

/* The parser has bounded the depth. */
static const struct pack_node *merge_repeats(struct pack_arena *arena,
                                             struct pack_genai_config *config,
                                             const struct pack_node *node)
{
    if (node->text)
        return node;
    struct pack_nodes children =
        node->keys ? merge_entries(arena, config, node) : (struct pack_nodes){0};
    PACK_EACH_ITEM (item, node)
        PACK_APPEND(arena, children, item);
    PACK_EACH (child, children)
        *child = merge_repeats(arena, config, *child);
    return pack_node_collect(arena, node->kind, node->span, &children, 0);
}

const struct pack_node *pack_genai_stages(struct pack_arena *arena, const struct pack_node *section)
{
    const struct pack_node *pipeline = pack_node_get(section, "pipeline");
    if (pack_node_list_size(pipeline))
        pipeline = join(arena, PACK_NODE_MAP, pipeline->items, pipeline->count);
    return pack_node_map_size(pipeline) ? pipeline : NULL;
}

/* An empty name switches a file off, and one that is no string is the checker's to report. */
static struct pack_name file_name(const struct pack_node *node)
{
    bool named = node && node->kind == PACK_NODE_STRING && node->text[0];
    return named ? pack_node_name(node) : (struct pack_name){0};
}

static void add_support(struct pack_arena *arena, struct pack_genai_graph *graph, const char *key,
                        const struct pack_node *value)
{
    if (file_name(value).text)
        PACK_APPEND(arena, graph->support,
                    (struct pack_genai_support){key, file_name(value), false});
}

static void add_graph(struct pack_arena *arena, struct pack_genai_config *config,
                      const struct section *section, struct pack_genai_graph graph)
{
    if (!graph.filename.text)
        return;
    graph.section = section->name;
    graph.role = section->role;
    const struct pack_node *processor = pack_node_get(graph.node, "config_filename");
    if (!processor && section->processor && !graph.stage) {
        struct pack_name name = {section->processor, graph.filename.span};
        PACK_APPEND(arena, graph.support,
                    (struct pack_genai_support){"config_filename", name, true});
    }
    add_support(arena, &graph, "config_filename", processor);
    add_support(arena, &graph, "adapter_filename", pack_node_get(graph.node, "adapter_filename"));
    add_support(arena, &graph, "external_data_file",
                pack_genai_option(graph.node, "external_data_file"));
    PACK_EACH_ITEM (item, pack_node_get(graph.node, "shared_initializers"))
        add_support(arena, &graph, "data_file", pack_node_get(item, "data_file"));
    PACK_APPEND(arena, config->graphs, graph);
}

/* Drafters load with any type, and a vision-language pipeline loads its other graphs too. */
static bool loads(const struct pack_genai_config *config, const char *section)
{
    if (pack_is_one_of(section, "mtp draft dflash2 dspark"))
        return true;
    if (pack_streq(section, "vad"))
        return config->kind == PACK_GENAI_TRANSDUCER;
    if (pack_streq(section, "decoder") && config->kind != PACK_GENAI_TRANSDUCER)
        return config->kind != PACK_GENAI_PIPELINE;
    return pack_is_one_of(section, config->sections);
}

static void add_section(struct pack_arena *arena, struct pack_genai_config *config,
                        const struct section *section)
{
    const struct pack_node *node = pack_node_get(config->model, section->name);
    const struct pack_node *stages = pack_genai_stages(arena, node);
    bool staged = config->kind == PACK_GENAI_PIPELINE;
    struct pack_genai_graph own = {
        .filename = file_name(pack_node_get(node, "filename")),
        .node = node,
        .loaded = loads(config, section->name) && !(staged && stages),
    };
    if (!own.filename.text && pack_streq(config->type.text, "nemotron_speech") &&
        pack_is_one_of(section->name, "encoder decoder joiner"))
        own.filename =
            (struct pack_name){pack_format(arena, "%s.onnx", section->name), config->type.span};
    add_graph(arena, config, section, own);

    PACK_EACH_ENTRY (key, value, stages) {
        struct pack_genai_graph stage = {
            .stage = key->text,
            .filename = file_name(pack_node_get(value, "filename")),
            .node = value,
            .loaded = staged,
        };
        add_graph(arena, config, section, stage);
    }
}

/* Graphs that are named apart from the sections above. */
static void add_speech_graphs(struct pack_arena *arena, struct pack_genai_config *config)
{
    static const struct section moonshine = {"moonshine", "audio", NULL},
                                output = {"audio_output", "audio", NULL};
    const struct pack_node *node = pack_node_get(config->model, moonshine.name);
    PACK_EACH_ENTRY (name, value, node) {
        const char *key = name->text, *suffix = strstr(key, "_filename");
        if (suffix)
            add_graph(arena, config, &moonshine,
                      (struct pack_genai_graph){
                          .stage = pack_strndup(arena, key, (size_t)(suffix - key)),
                          .filename = file_name(value),
                          .node = value,
                          .loaded = config->kind == PACK_GENAI_TRANSDUCER && !*config->sections});
    }
    node = pack_node_get(config->model, output.name);
    for (size_t i = 0; i < pack_node_map_size(node); i++)
        add_graph(arena, config, &output,
                  (struct pack_genai_graph){
                      .stage = pack_format(arena, "audio_%s", node->keys[i]->text),
                      .filename = file_name(pack_node_get(node->items[i], "filename")),
                      .node = node->items[i],
                      .loaded = config->kind == PACK_GENAI_SPEECH});
}

static const char *sections_of(const char *type)
{
    for (size_t i = 0; i < PACK_COUNT_OF(model_types); i++) {
        if (pack_streq(type, model_types[i].name))
            return model_types[i].sections;
    }
    return NULL;
}

/* Which sections a type loads is generated. How it keeps its cache is not. */
static enum pack_genai_kind kind_of(struct pack_arena *arena,
                                    const struct pack_genai_config *config)
{
    const char *type = config->type.text;
    if (pack_streq(type, "decoder-pipeline") || (pack_is_one_of(type, "fara qwen2_5_vl qwen3_vl") &&
                                                 pack_genai_stages(arena, config->decoder)))
        return PACK_GENAI_PIPELINE;
    if (pack_streq(type, "gpt2"))
        return PACK_GENAI_COMBINED;
    enum pack_genai_kind kind = PACK_GENAI_UNKNOWN;
    for (size_t i = 0; i < PACK_COUNT_OF(kinds); i++) {
        if (pack_streq(sections_of(type), kinds[i].sections))
            kind = kinds[i].kind;
    }
    /* A list of layer types means convolutions, except where the state is recurrent. */
    bool is_recurrent = pack_starts_with(type, "qwen3_5") ||
                        pack_node_path(config->decoder, "inputs.past_recurrent_names");
    bool has_convolutions =
        pack_starts_with(type, "lfm2") ||
        (pack_node_list_size(pack_node_get(config->decoder, "layer_types")) && !is_recurrent);
    return kind == PACK_GENAI_TEXT && has_convolutions ? PACK_GENAI_CONVOLUTION : kind;
}

static bool stages_fit(struct pack_arena *arena, struct pack_genai_config *config,
                       const struct pack_node *model)
{
    for (size_t i = 0; i < PACK_COUNT_OF(sections); i++) {
        const struct pack_node *stages =
            pack_genai_stages(arena, pack_node_get(model, sections[i].name));
        if (stages && stages->count > PACK_MAX_GENAI_STAGES)
            return pack_problem_set(arena, &config->problem, PACK_PROBLEM_LIMIT, stages->span,
                                    "the pipeline has %zu stages, and the limit is %d",
                                    stages->count, PACK_MAX_GENAI_STAGES);
    }
    return true;
}

static const struct pack_genai_config *draft_of(struct pack_arena *arena,
                                                const struct pack_genai_config *config)
{
    const struct pack_node *section = pack_node_get(config->model, "draft");
    if (!section || section->kind != PACK_NODE_MAP)
        return NULL;
    struct pack_genai_config *draft = PACK_NEW(arena, struct pack_genai_config);
    *draft = *config;
    draft->decoder_key = "draft";
    draft->decoder = section;
    draft->kind = PACK_GENAI_TEXT;
    draft->draft = NULL;
    return draft;
}

void pack_genai_config_set(struct pack_arena *arena, struct pack_genai_config *config,
                           const struct pack_node *root)
{
    config->root = root;
    config->graphs = (__typeof__(config->graphs)){0};
    config->model = pack_node_get(config->root, "model");
    config->decoder_key = "decoder";
    config->decoder = pack_node_get(config->model, config->decoder_key);
    config->type = pack_node_name_at(config->model, "type");
    config->sections = sections_of(config->type.text) ? sections_of(config->type.text) : "";
    config->kind = kind_of(arena, config);
    for (size_t i = 0; i < PACK_COUNT_OF(sections); i++)
        add_section(arena, config, &sections[i]);
    add_speech_graphs(arena, config);
    config->draft = draft_of(arena, config);
}

static void load(struct pack_arena *arena, struct pack_genai_config *config)
{
    if (!pack_file_read(arena, config->file, PACK_MAX_GENAI_CONFIG_BYTES, &config->text,
                        &config->problem))
        return;
    struct pack_json_scanner *scanner =
        pack_json_scan_text(arena, config->file->path, config->text);
    pack_json_tolerate(scanner, PACK_JSON_GENAI);
    struct pack_document document = pack_json_document(arena, scanner);
    config->oddities = *pack_json_oddities(scanner);
    config->problem = document.problem;
    if (!document.root)
        return;
    const struct pack_node *root = merge_repeats(arena, config, document.root);
    if (stages_fit(arena, config, pack_node_get(root, "model")))
        pack_genai_config_set(arena, config, root);
}

const struct pack_genai_config *pack_genai_read(struct pack_file *file)
{
    static const char key;
    void **memo = pack_file_memo(file, &key);
    if (!*memo) {
        struct pack_arena *arena = pack_store_arena(file->store);
        struct pack_genai_config *config = PACK_NEW(arena, struct pack_genai_config);
        config->file = file;
        config->directory = file->parent;
        load(arena, config);
        *memo = config;
    }
    return *memo;
}

const struct pack_genai_graph *pack_genai_graph_of(const struct pack_genai_config *config,
                                                   const char *section)
{
    PACK_EACH (graph, config->graphs) {
        if (!graph->stage && pack_streq(graph->section, section))
            return graph;
    }
    return NULL;
}
