/* Ryzen AI metastate sets: the files that share a `dd_metastate_*` stem. */
#include <inttypes.h>
#include <string.h>

#include "discover/layouts.h"
#include "format/weights/metastate.h"

static const char prefix[] = "dd_metastate_";

enum role {
    TEXT,
    VISION,
    UNKNOWN,
    ROLES
};
static const char *const roles[ROLES] = {"text", "vision", PACK_ROLE_UNKNOWN};

/* The stem reads dd_metastate_Llm_<phase>_<node>. */
static enum role role_of(const char *stem)
{
    const char *phase = stem + strlen(prefix);
    if (pack_starts_with(phase, "Llm_"))
        phase += strlen("Llm_");
    if (pack_starts_with(phase, "Token") || pack_starts_with(phase, "Prefill"))
        return TEXT;
    return pack_starts_with(phase, "Vision") ? VISION : UNKNOWN;
}

static bool is_member(const struct pack_file *file)
{
    return file->kind != PACK_FILE_DIRECTORY && pack_starts_with(file->name, prefix);
}

/* The graph that sets of this role are the compiled form of, if just one can be. */
static struct pack_part *graph_beside(const struct pack_folder *folder, const char *role,
                                      bool only_role)
{
    struct pack_part *graph = NULL, *match = NULL;
    size_t graphs = 0, matches = 0;
    PACK_EACH (part, folder->parts) {
        if (!(*part)->graph || (*part)->states.count)
            continue;
        graph = *part;
        graphs++;
        if (pack_streq(graph->role, role)) {
            match = graph;
            matches++;
        }
    }
    if (matches == 1)
        return match;
    if (graphs != 1 || !only_role)
        return NULL;
    bool contradicts = !pack_streq(graph->found_by, "scan") && !pack_streq(role, PACK_ROLE_UNKNOWN);
    return contradicts ? NULL : graph;
}

static struct pack_part *compiled_part(struct pack_inventory *inventory, struct pack_folder *folder,
                                       const char *role, bool only_role)
{
    struct pack_arena *arena = inventory->arena;
    struct pack_part *part = graph_beside(folder, role, only_role);
    bool known = !pack_streq(role, PACK_ROLE_UNKNOWN);
    if (part) {
        PACK_EACH (file, part->files)
            PACK_APPEND(arena, part->support_files, *file);
        part->files.count = 0;
        part->form = part->forms.items[0] = "compiled";
        if (part->graph->kind != PACK_FILE_MISSING)
            PACK_APPEND(arena, part->forms, "onnx");
    } else {
        part = pack_part_found(inventory, folder, "compiled", known ? role : "compiled");
    }
    if (known)
        part->role = role;
    pack_strings_include(arena, &part->needs, "com.ryzenai");
    return part;
}

static void hold_recorded_files(struct pack_inventory *inventory, struct pack_part *part,
                                struct pack_file *file)
{
    const struct pack_metastate *state = pack_metastate_read(file);
    if (state->problem.kind != PACK_PROBLEM_NONE) {
        if (!part->reason)
            part->reason =
                pack_format(pack_store_arena(file->store),
                            "completeness is unknown: `%s` cannot be parsed", file->path);
        return;
    }
    for (size_t kind = 0; kind < PACK_METASTATE_KINDS; kind++) {
        const struct pack_metastate_buffer *buffer = &state->buffers[kind];
        if (!buffer->file_name)
            continue;
        struct pack_file *member = pack_file_find(file->parent, buffer->file_name);
        if (kind == PACK_METASTATE_CONSTANTS)
            pack_part_hold(inventory, part, member);
        else
            pack_part_need(inventory, part, member);
        if (member->size != buffer->size)
            pack_part_mark_incomplete(part, member,
                                      "has %" PRIu64 " bytes; its state records %" PRIu64,
                                      member->size, buffer->size);
    }
}

static void add_set(struct pack_inventory *inventory, struct pack_part *part, const char *stem)
{
    struct pack_arena *arena = inventory->arena;
    struct pack_file *state = pack_file_find(part->directory, pack_format(arena, "%s.state", stem));
    struct pack_file *bare = pack_file_find(part->directory, stem);
    if (state->kind == PACK_FILE_MISSING && bare->kind == PACK_FILE_REGULAR)
        state = bare; /* as in the vendor's own sample */
    PACK_APPEND(arena, part->states, state);
    struct pack_file *constants =
        pack_file_find(part->directory, pack_format(arena, "%s.fconst", stem));
    bool recorded =
        pack_file_is_usable(state) && pack_metastate_read(state)->problem.kind == PACK_PROBLEM_NONE;
    if (constants->kind != PACK_FILE_MISSING || !recorded)
        pack_part_hold(inventory, part, constants);
    pack_part_need(inventory, part, state);
    if (pack_file_is_usable(state))
        hold_recorded_files(inventory, part, state);
}

static bool starts_set(const struct pack_file *file)
{
    return is_member(file) &&
           (pack_file_has_suffix(file, ".fconst") || pack_file_has_suffix(file, ".state"));
}

void pack_discover_metastate(struct pack_inventory *inventory, struct pack_folder *folder)
{
    struct pack_files entries = pack_file_list(folder->directory);
    bool present[ROLES] = {false};
    PACK_EACH (entry, entries) {
        if (starts_set(*entry))
            present[role_of((*entry)->name)] = true;
    }
    struct pack_part *parts[ROLES] = {NULL};
    for (enum role role = TEXT; role < UNKNOWN; role++) {
        if (present[role])
            parts[role] =
                compiled_part(inventory, folder, roles[role], present[TEXT] != present[VISION]);
    }
    /* A set of an unfamiliar phase is taken as more of the component beside it. */
    parts[UNKNOWN] = parts[TEXT] ? parts[TEXT] : parts[VISION];
    if (present[UNKNOWN] && !parts[UNKNOWN])
        parts[UNKNOWN] = compiled_part(inventory, folder, roles[UNKNOWN], true);

    struct pack_map stems = {0};
    PACK_EACH (entry, entries) {
        struct pack_part *part = starts_set(*entry) ? parts[role_of((*entry)->name)] : NULL;
        const char *stem = part ? pack_file_stem(*entry) : NULL;
        if (part && pack_map_add(inventory->arena, &stems, stem))
            add_set(inventory, part, stem);
    }
    PACK_EACH (entry, entries) {
        if (is_member(*entry) && parts[role_of((*entry)->name)])
            pack_part_adopt(inventory, parts[role_of((*entry)->name)], *entry);
    }
}
