/* Lowers the declarations of an `inference_metadata` document, in any dialect, to a program. */
#include "lower/lowerings.h"
#include "lower/workflow/lowering.h"

static struct pack_names lower_names(struct pack_lowering *lowering, const struct pack_node *list)
{
    struct pack_names names = {0};
    PACK_EACH_ITEM (item, list) {
        if (pack_node_text(item))
            PACK_APPEND(lowering->arena, names, pack_node_name(item));
    }
    return names;
}

static bool field_is(const struct pack_node *map, const char *key, const char *text)
{
    return pack_streq(pack_node_text_at(map, key), text);
}

static void lower_input(struct pack_lowering *lowering, const struct pack_named_node *entry)
{
    static const char *const sources[] = {
        [PACK_SOURCE_REQUEST] = "request",
        [PACK_SOURCE_APPLICATION] = "application",
        [PACK_SOURCE_LITERAL] = "literal",
        [PACK_SOURCE_ARTIFACT] = "artifact",
        NULL,
    };
    const struct pack_node *node = entry->value;
    const struct pack_node *role = pack_node_get(node, "role");
    const struct pack_node *source = pack_node_get(node, "source");
    struct pack_input *input = PACK_PUSH(lowering->arena, lowering->program->inputs);
    *input = (struct pack_input){
        .self.name = entry->key,
        .presence.name = pack_node_name_at(node, "present_as"),
        .contract = pack_lower_contract(lowering, pack_node_get(node, "contract")),
        .source = (enum pack_source_kind)pack_lower_choice(source, "kind", sources),
        .required = pack_node_bool(pack_node_get(node, "required"), true),
        .externally_suppliable =
            pack_node_bool(pack_node_get(node, "externally_suppliable"), false),
        .broken = node->has_rejected,
        .fallback = pack_node_get(node, "default"),
        .literal = pack_lower_literal(lowering, pack_node_get(node, "default")),
        .node = node,
    };
    if (field_is(role, "kind", "runtime")) {
        input->role = pack_node_name_at(role, "role");
        input->role_version = pack_node_name_at(role, "version");
    }
    if (input->source == PACK_SOURCE_APPLICATION)
        input->source_name = pack_node_name_at(source, "name");
    else if (input->source == PACK_SOURCE_ARTIFACT)
        input->source_name = pack_node_name_at(source, "path");
}

static void lower_output(struct pack_lowering *lowering, const struct pack_named_node *entry)
{
    const struct pack_node *node = entry->value;
    const struct pack_node *media = pack_node_get(node, "media");
    struct pack_output output = {
        .name = entry->key,
        .role = pack_node_name_at(node, "role"),
        .stage = pack_node_name_at(node, "stage"),
        .value_range = pack_node_name_at(node, "value_range"),
        .family = pack_node_name_at(pack_node_get(node, "family"), "kind"),
        .contract = pack_lower_contract(lowering, pack_node_get(node, "contract")),
        .media.container = pack_node_name_at(media, "container"),
        .media.encoding = pack_node_name_at(media, "encoding"),
        .media.sample_rate = pack_lower_count(media, "sample_rate_hz"),
        .media.source_sample_rate = pack_lower_count(media, "source_sample_rate_hz"),
        .media.channels = pack_lower_count(media, "channels"),
        .broken = node->has_rejected,
        .node = node,
    };
    PACK_APPEND(lowering->arena, lowering->program->outputs, output);
}

static struct pack_ports lower_ports(struct pack_lowering *lowering, const struct pack_node *map)
{
    struct pack_ports ports = {0};
    struct pack_entries entries = pack_lower_entries(lowering, map);
    PACK_RESERVE(lowering->arena, ports, entries.count);
    PACK_EACH (entry, entries)
        ports.items[ports.count++] =
            (struct pack_port){entry->key, pack_lower_contract(lowering, entry->value)};
    return ports;
}

static void lower_component(struct pack_lowering *lowering, const struct pack_named_node *entry)
{
    static const char *const kinds[] = {
        [PACK_IMPL_ONNX] = "onnx",
        [PACK_IMPL_BUILTIN] = "adapter",
        [PACK_IMPL_BINDING] = "binding",
        NULL,
    };
    const struct pack_node *node = entry->value;
    const struct pack_node *implementation = pack_node_get(node, "implementation");
    const struct pack_node *ports = pack_node_get(node, "ports");
    const struct pack_node *contract = pack_node_get(node, "contract");
    struct pack_stage stage = {
        .name = entry->key,
        .implementation =
            (enum pack_implementation)pack_lower_choice(implementation, "kind", kinds),
        .abi = pack_node_name_at(implementation, "abi"),
        .abi_version = pack_node_name_at(implementation, "version"),
        .inputs = lower_ports(lowering, pack_node_get(ports, "inputs")),
        .outputs = lower_ports(lowering, pack_node_get(ports, "outputs")),
        .roles = pack_lower_pairs(lowering, pack_node_get(ports, "roles")),
        .contract_id = pack_node_name_at(contract, "id"),
        .contract_version = pack_node_name_at(contract, "version"),
        .contract_bindings = pack_lower_pairs(lowering, pack_node_get(contract, "bindings")),
        .parameters = pack_lower_pairs(lowering, pack_node_get(contract, "parameters")),
        .effects = lower_names(lowering, pack_node_get(node, "effects")),
        .overridable = pack_node_bool(pack_node_get(node, "application_overridable"), false),
        .broken = node->has_rejected,
        .node = node,
    };
    if (field_is(implementation, "kind", "onnx") || field_is(implementation, "kind", "adapter"))
        stage.artifact = pack_node_name_at(implementation, "artifact");
    PACK_APPEND(lowering->arena, lowering->program->components, stage);
}

static void lower_cell(struct pack_lowering *lowering, const struct pack_named_node *entry)
{
    static const char *const kinds[] = {
        [PACK_RECUR_INVARIANT] = "invariant",
        [PACK_RECUR_GROWING] = "growing",
        [PACK_RECUR_BOUNDED] = "bounded",
        NULL,
    };
    const struct pack_node *node = entry->value;
    const struct pack_node *recurrence = pack_node_get(node, "recurrence");
    struct pack_cell *cell = PACK_PUSH(lowering->arena, lowering->program->cells);
    *cell = (struct pack_cell){
        .name = entry->key,
        .initializer = pack_node_name_at(node, "initializer"),
        .group_name = pack_node_name_at(node, "service_group"),
        .contract = pack_lower_contract(lowering, pack_node_get(node, "contract")),
        .recurrence = (enum pack_recurrence)pack_lower_choice(recurrence, "kind", kinds),
        .axis = PACK_UNKNOWN,
        .session = field_is(node, "scope", "session"),
        .advisory = field_is(node, "class", "advisory"),
        .broken = node->has_rejected,
        .node = node,
    };
    if (cell->recurrence != PACK_RECUR_INVARIANT) {
        cell->axis = pack_lower_count(recurrence, "axis");
        cell->max = pack_node_name_at(recurrence, "max");
    }
    if (cell->recurrence == PACK_RECUR_GROWING)
        cell->increment = pack_node_name_at(recurrence, "increment");
}

static void lower_aliases(struct pack_lowering *lowering, struct pack_group *group,
                          const struct pack_named_node *component)
{
    struct pack_entries cells = pack_lower_entries(lowering, component->value);
    PACK_RESERVE(lowering->arena, group->aliases, cells.count);
    PACK_EACH (cell, cells) {
        const struct pack_node *node = cell->value;
        group->aliases.items[group->aliases.count++] = (struct pack_alias){
            .component_name = component->key,
            .cell_name = cell->key,
            .input = pack_node_name_at(node, "input"),
            .output = pack_node_name_at(node, "output"),
            .role = pack_node_name_at(node, "role"),
            .layer = pack_lower_count(node, "layer"),
            .read_only = field_is(node, "access", "read_only"),
            .broken = node->has_rejected,
            .node = node,
        };
    }
}

static void lower_group(struct pack_lowering *lowering, const struct pack_named_node *entry)
{
    const struct pack_node *node = entry->value;
    const struct pack_node *update = pack_node_get(node, "update");
    struct pack_group *group = PACK_PUSH(lowering->arena, lowering->program->groups);
    *group = (struct pack_group){
        .name = entry->key,
        .kind = pack_node_name_at(node, "kind"),
        .layout = pack_node_name_at(node, "layout"),
        .aliasing = pack_node_name_at(node, "aliasing"),
        .update = pack_node_name_at(update, "kind"),
        .logical_lengths = pack_node_name_at(node, "logical_lengths"),
        .total_length = pack_node_name_at(node, "total_length"),
        .sequence_axis = pack_lower_count(node, "sequence_axis"),
        .broken = node->has_rejected,
        .node = node,
    };
    if (pack_streq(group->update.text, "indexed_scatter")) {
        group->write_indices = pack_node_name_at(update, "write_indices");
        group->capacity = pack_node_name_at(update, "capacity");
        group->write_indices_ports =
            pack_lower_pairs(lowering, pack_node_get(update, "write_indices_ports"));
        group->kv_length_ports =
            pack_lower_pairs(lowering, pack_node_get(update, "kv_length_ports"));
    }
    struct pack_entries components = pack_lower_entries(lowering, pack_node_get(node, "ports"));
    PACK_EACH (component, components)
        lower_aliases(lowering, group, component);
}

static void lower_each(struct pack_lowering *lowering, const char *path,
                       void (*lower)(struct pack_lowering *, const struct pack_named_node *))
{
    struct pack_entries entries =
        pack_lower_entries(lowering, pack_node_path(lowering->program->workflow, path));
    PACK_EACH (entry, entries)
        lower(lowering, entry);
}

static void lower_end_ids(struct pack_program *program)
{
    const struct pack_node *tokens =
        pack_node_path(program->metadata->root, "package.tokenizer.special_tokens");
    PACK_EACH_ITEM (item, pack_node_get(tokens, "eos_token_id")) {
        int64_t id = pack_node_int(item, PACK_UNKNOWN);
        if (id >= 0)
            PACK_APPEND(program->arena, program->end_ids, id);
    }
    int64_t old_form = pack_lower_count(pack_node_get(tokens, "eos"), "id");
    if (old_form != PACK_UNKNOWN)
        PACK_APPEND(program->arena, program->end_ids, old_form);
}

/* What a rejected part of the document would have defined is unknown, so any name in it may be
 * defined there. */
static void note_unread_names(struct pack_program *program, const struct pack_node *node,
                              bool rejected)
{
    if (!node || !(rejected || node->has_rejected))
        return;
    if (node->text && (rejected || node->rejected))
        pack_map_add(program->arena, &program->unread_names, node->text);
    bool is_map = node->kind == PACK_NODE_MAP;
    rejected = rejected || (node->rejected && node != program->workflow);
    for (size_t i = 0; i < node->count; i++) {
        if (is_map)
            note_unread_names(program, node->keys[i], rejected);
        note_unread_names(program, node->items[i], rejected || (is_map && node->keys[i]->rejected));
    }
}

struct pack_program *pack_lower_metadata(struct pack_sink *sink,
                                         const struct pack_metadata *metadata, bool read_graphs)
{
    const struct pack_node *root = metadata->root;
    const struct pack_node *workflow = pack_node_path(root, "pipeline.workflow");
    const struct pack_node *serving = pack_node_get(workflow, "serving");
    struct pack_program *program = PACK_NEW(sink->arena, struct pack_program);
    struct pack_lowering lowering = {.arena = sink->arena, .sink = sink, .program = program};
    *program = (struct pack_program){
        .arena = sink->arena,
        .directory = metadata->file->parent,
        .metadata = metadata,
        .workflow = workflow && workflow->kind == PACK_NODE_MAP ? workflow : NULL,
        .active.name = pack_node_name_at(serving, "active"),
        .done.name = pack_node_name_at(serving, "done"),
        .accepted_len.name = pack_node_name_at(serving, "accepted_len"),
        .capabilities = lower_names(&lowering, pack_node_path(workflow, "manifest.capabilities")),
        .adapters = pack_lower_adapters(sink->arena, pack_node_get(root, "adapters")),
        .context_length = pack_lower_count(pack_node_get(root, "model"), "max_sequence_length"),
        .image = pack_lower_preprocessing(&lowering, pack_node_path(root, "preprocessing.image")),
        .audio = pack_lower_preprocessing(&lowering, pack_node_path(root, "preprocessing.audio")),
        .video = pack_lower_preprocessing(&lowering, pack_node_path(root, "preprocessing.video")),
    };
    lower_end_ids(program);
    lower_each(&lowering, "inputs", lower_input);
    lower_each(&lowering, "outputs", lower_output);
    lower_each(&lowering, "components", lower_component);
    lower_each(&lowering, "state", lower_cell);
    lower_each(&lowering, "serving.state_service.groups", lower_group);
    program->steps = pack_lower_steps(&lowering, pack_node_get(workflow, "steps"));
    note_unread_names(program, workflow, false);
    pack_program_resolve(program, sink);
    pack_lower_check_contracts(&lowering);
    pack_lower_bind(program, read_graphs);
    pack_lower_geometry(program);
    return program;
}
