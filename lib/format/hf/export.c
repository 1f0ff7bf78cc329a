#include "format/hf/export.h"

#include <string.h>

static const char *const stems[PACK_EXPORT_OTHER] = {
    [PACK_EXPORT_MODEL] = "model",
    [PACK_EXPORT_ENCODER] = "encoder_model",
    [PACK_EXPORT_MERGED_DECODER] = "decoder_model_merged",
    [PACK_EXPORT_LATER_DECODER] = "decoder_with_past_model",
    [PACK_EXPORT_FIRST_DECODER] = "decoder_model",
    [PACK_EXPORT_EMBEDDING] = "embed_tokens",
    [PACK_EXPORT_VISION] = "vision_encoder",
    [PACK_EXPORT_AUDIO] = "audio_encoder",
};

const char *pack_export_stem(enum pack_export_role role)
{
    return stems[role];
}

enum pack_export_role pack_export_role(const struct pack_file *graph)
{
    if (!pack_ends_with(graph->name, ".onnx"))
        return PACK_EXPORT_OTHER;
    enum pack_export_role role = 0;
    while (role < PACK_EXPORT_OTHER && !(pack_starts_with(graph->name, stems[role]) &&
                                         strchr("._-", graph->name[strlen(stems[role])])))
        role++;
    return role;
}

static bool is_decoder(enum pack_export_role role)
{
    return role >= PACK_EXPORT_MERGED_DECODER && role <= PACK_EXPORT_FIRST_DECODER;
}

/* What follows the role in the file's name: `_q4.onnx`. */
static const char *ending_of(const struct pack_file *graph)
{
    const enum pack_export_role role = pack_export_role(graph);
    return role == PACK_EXPORT_OTHER ? graph->name : graph->name + strlen(stems[role]);
}

/* For each role, the graph at full precision, or else the first. Made once per folder. */
static const struct pack_export_graphs *defaults_in(struct pack_file *directory)
{
    static const char key;
    void **memo = pack_file_memo(directory, &key);
    if (*memo)
        return *memo;
    struct pack_export_graphs *defaults =
        PACK_NEW(pack_store_arena(directory->store), struct pack_export_graphs);
    struct pack_files entries = pack_file_list(directory);
    PACK_EACH (entry, entries) {
        enum pack_export_role role = pack_export_role(*entry);
        if (role != PACK_EXPORT_OTHER &&
            (!defaults->graphs[role] || pack_streq(ending_of(*entry), ".onnx")))
            defaults->graphs[role] = *entry;
    }
    return *memo = defaults;
}

static struct pack_file *sibling(struct pack_file *graph, enum pack_export_role role)
{
    struct pack_arena *arena = pack_store_arena(graph->store);
    return pack_file_if_present(graph->parent,
                                pack_format(arena, "%s%s", stems[role], ending_of(graph)));
}

/* The decoder whose precision the other decoders follow, or NULL. */
static struct pack_file *leading_decoder(struct pack_file *graph)
{
    if (is_decoder(pack_export_role(graph)))
        return graph;
    struct pack_file *found = NULL;
    for (enum pack_export_role role = PACK_EXPORT_MERGED_DECODER; !found && is_decoder(role);
         role++)
        found = sibling(graph, role);
    for (enum pack_export_role role = PACK_EXPORT_MERGED_DECODER; !found && is_decoder(role);
         role++)
        found = defaults_in(graph->parent)->graphs[role];
    return found;
}

struct pack_export_graphs pack_export_of(struct pack_file *graph)
{
    struct pack_export_graphs export = {0};
    const enum pack_export_role own = pack_export_role(graph);
    if (own == PACK_EXPORT_MODEL || own == PACK_EXPORT_OTHER) {
        export.graphs[PACK_EXPORT_MODEL] = graph;
        return export;
    }
    struct pack_file *decoder = leading_decoder(graph);
    for (enum pack_export_role role = PACK_EXPORT_ENCODER; role < PACK_EXPORT_OTHER; role++) {
        if (is_decoder(role)) {
            export.graphs[role] = decoder ? sibling(decoder, role) : NULL;
            continue;
        }
        struct pack_file *same = sibling(graph, role);
        export.graphs[role] = same ? same : defaults_in(graph->parent)->graphs[role];
    }
    return export;
}

const char *pack_optimum_base(struct pack_arena *arena, const char *stem)
{
    const char *last = strrchr(stem, '_');
    if (!last || !pack_is_one_of(last + 1, "fp32 fp16 int8 uint8 quantized q8 q4 q4f16 q2 q2f16 q1 "
                                           "q1f16 bnb4"))
        return stem;
    return pack_strndup(arena, stem, (size_t)(last - stem));
}

const char *pack_optimum_chunk(struct pack_arena *arena, const char *graph_name, int index)
{
    return index ? pack_format(arena, "%s_data_%d", graph_name, index)
                 : pack_format(arena, "%s_data", graph_name);
}
