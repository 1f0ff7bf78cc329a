/* From `model.io` to the workflow that replaced it: what that needs to know of the decoder. */
#include <inttypes.h>

#include "edit/decoder_workflow.h"
#include "edit/migration.h"
#include "lower/model_io.h"
#include "text/prompt.h"

static const struct pack_program *lowered_decoder(const struct pack_loaded_unit *unit)
{
    PACK_EACH (program, unit->programs) {
        if ((*program)->manifest == unit->declared->metadata->file)
            return *program;
    }
    return NULL;
}

static const struct pack_graph *graph_of(const struct pack_program *program)
{
    PACK_EACH (component, program->components) {
        if (component->graph)
            return component->graph;
    }
    return NULL;
}

/* The input that a field names, or else the one of the usual name. */
static const struct pack_graph_port *input_for(const struct pack_graph *graph,
                                               const struct pack_node *io, const char *field)
{
    const char *name = pack_node_text(pack_node_path(io, field));
    PACK_EACH (port, graph->main->inputs) {
        if (name ? pack_streq(port->name, name)
                 : pack_streq(pack_model_io_usual_field(port->name), field))
            return port;
    }
    return NULL;
}

static struct pack_decoder_ports describe(const struct pack_program *program,
                                          const struct pack_graph *graph,
                                          const struct pack_node *io)
{
    const char *logits = pack_node_text_at(io, "logits_output");
    return (struct pack_decoder_ports){
        .artifact = pack_file_relative(program->directory, graph->file),
        .geometry = program->geometry,
        .tokens = input_for(graph, io, "token_input"),
        .mask = input_for(graph, io, "attention_mask_input"),
        .positions = input_for(graph, io, "position_ids_input"),
        .write_indices = input_for(graph, io, "static_cache.write_indices_input"),
        .lengths = input_for(graph, io, "static_cache.kv_sequence_length_input"),
        .logits = pack_graph_output(graph, logits ? logits : "logits"),
        .hidden = pack_node_text_at(io, "hidden_output"),
        .layout = pack_node_text_at(io, "kv_layout"),
        .aliasing = pack_node_text_at(io, "aliasing"),
    };
}

/* NULL, or why the workflow cannot be written. */
static const char *unmet_need(const struct pack_program *program, const struct pack_node *io)
{
    if (!program || !graph_of(program))
        return "the decoder's graph must be read for that";
    if (program->obstacle.status != PACK_OK)
        return program->obstacle.message;
    if (pack_node_map_size(pack_node_get(io, "optional_inputs")))
        return "`optional_inputs` must be written out as workflow inputs by hand";
    if (pack_node_map_size(pack_node_get(io, "kv_layout")))
        return "a state group has no place for the strides of `kv_layout`";
    const char *update = pack_node_text_at(io, "kv_update");
    return update && !pack_is_one_of(update, "append shared_buffer")
               ? "the meaning of its `kv_update` is not known"
               : NULL;
}

/* `model.io` left the end ids to the files beside it. A workflow must state them. */
static void state_end_ids(struct pack_migration *migration, const struct pack_old_form *form)
{
    struct pack_arena *arena = migration->editor.arena;
    const struct pack_unit *unit = migration->unit->unit;
    if (migration->unit->declared->end_ids.count || pack_node_get(migration->root, "tokens"))
        return;
    struct pack_tokenizer *tokenizer = NULL;
    struct pack_error unread;
    if (unit->tokenizer && pack_tokenizer_load(unit->tokenizer, &tokenizer, &unread) != PACK_OK)
        tokenizer = NULL;
    struct pack_ids ids = pack_prompt_end_ids(arena, tokenizer, unit->directory);
    struct pack_buffer list = {.arena = arena};
    PACK_EACH (id, ids)
        pack_buffer_printf(&list, "%s%" PRId64, list.length ? ", " : "", (int64_t)*id);
    if (!ids.count) {
        pack_migration_refuse(migration, form->key,
                              "a workflow must state its end ids, and no file of the pack names "
                              "them; set `eos_token_id` in `generation_config.json`");
        return;
    }
    pack_editor_set(&migration->editor, migration->root, PACK_TOKEN_IDS_PATH ".eos_token_id",
                    pack_format(arena, "[%s]", list.data));
    pack_migration_require(migration, PACK_TOKEN_IDS_MINOR);
}

void pack_renew_model_io(struct pack_migration *migration, const struct pack_old_form *form)
{
    struct pack_editor *editor = &migration->editor;
    const struct pack_node *io = pack_node_get(form->map, "io");
    const struct pack_program *program = lowered_decoder(migration->unit);
    pack_editor_remove(editor, form->owner, form->map, "io");
    if (!io)
        return;
    const char *need = pack_node_get(migration->root, "pipeline") ? "there is a `pipeline` already"
                                                                  : unmet_need(program, io);
    struct pack_decoder_ports ports = {0};
    if (!need)
        ports = describe(program, graph_of(program), io);
    if (!need && (!ports.tokens || !ports.logits))
        need = "its graph lacks the port for tokens or for logits";
    if (need) {
        pack_migration_refuse(migration, form->key, "`model.io` cannot become a workflow: %s",
                              need);
        return;
    }
    state_end_ids(migration, form);
    pack_editor_set(editor, migration->root, "pipeline.workflow",
                    pack_decoder_workflow(editor->arena, &ports, migration->minor));
}
