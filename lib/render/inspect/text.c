/* The facts for people: a table of the components, then a block for each network and each model. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/table.h"
#include "config.h"
#include "inspect/fold.h"
#include "render/inspect/formats.h"

enum {
    BAR_WIDTH = 20,
    VALUE_WIDTH = 80,   /* at which a list goes on to the next line */
    MOST_OPERATORS = 8, /* in the view of the whole pack, as are the next two */
    MOST_PORTS = 12,
    MOST_FILES = 6,
};

/* Labelled lines under a heading. A label is shown on its first line only. */
struct block {
    struct pack_arena *arena;
    struct pack_table table;
    const char *label;
    bool whole; /* leave nothing out */
};

static const char *grouped(struct pack_arena *arena, uint64_t number)
{
    if (number < 1000)
        return pack_format(arena, "%" PRIu64, number);
    return pack_format(arena, "%s,%03u", grouped(arena, number / 1000), (unsigned)(number % 1000));
}

static const char *counted(struct pack_arena *arena, uint64_t number, const char *noun)
{
    return pack_format(arena, "%s %s%s", grouped(arena, number), noun, pack_plural(number));
}

static void add_line(struct block *block, const char *label, const char *text)
{
    pack_table_row(&block->table);
    pack_table_cell(&block->table, PACK_STYLE_DIM, "%s",
                    pack_streq(label, block->label) ? "" : label);
    pack_table_cell(&block->table, PACK_STYLE_PLAIN, "%s", text);
    block->label = label;
}

static void add_list(struct block *block, const char *label, const struct pack_strings *items)
{
    struct pack_buffer line = {.arena = block->arena};
    for (size_t i = 0; i < items->count; i++) {
        bool last = i + 1 == items->count;
        pack_buffer_printf(&line, "%s%s%s", line.length ? " " : "", items->items[i],
                           last ? "" : ",");
        if (last || line.length + strlen(items->items[i + 1]) >= VALUE_WIDTH) {
            add_line(block, label, pack_buffer_text(&line));
            line.length = 0;
        }
    }
}

static size_t shown_of(const struct block *block, size_t count, size_t most)
{
    return block->whole || count <= most + 1 ? count : most;
}

static void add_rest(struct pack_arena *arena, struct pack_strings *items, size_t count)
{
    const char *rest = pack_format(arena, "%zu more", count - items->count);
    if (items->count < count)
        PACK_APPEND(arena, *items, rest);
}

static void add_ports(struct block *block, const char *label, const struct pack_graph_ports *ports)
{
    struct pack_arena *arena = block->arena;
    struct pack_folds folds = {.arena = arena};
    PACK_EACH (port, *ports)
        pack_folds_add(&folds, port->name, pack_type_format(arena, &port->type));
    size_t shown = shown_of(block, folds.count, MOST_PORTS), width = 0;
    const char **names = PACK_NEW_ARRAY(arena, const char *, shown);
    for (size_t i = 0; i < shown; i++) {
        names[i] = pack_inert(arena, pack_fold_name(arena, folds.items[i]));
        size_t own = pack_text_width(names[i]);
        width = own > width && own < VALUE_WIDTH ? own : width;
    }
    for (size_t i = 0; i < shown; i++) {
        size_t own = pack_text_width(names[i]);
        add_line(block, label,
                 pack_format(arena, "%s%*s  %s", names[i], (int)(width > own ? width - own : 0), "",
                             folds.items[i]->detail));
    }
    if (shown < folds.count)
        add_line(block, label, pack_format(arena, "%zu more", folds.count - shown));
}

static void add_floor(struct block *block, struct pack_runtime_floor floor,
                      const struct pack_strings *needs)
{
    if (floor.release)
        add_line(block, "runtime",
                 pack_format(block->arena, "ONNX Runtime %s or later, for %s", floor.release,
                             floor.because));
    else if (floor.because)
        add_line(block, "runtime",
                 pack_format(block->arena, "no known ONNX Runtime has %s", floor.because));
    add_list(block, floor.because ? "also needs" : "needs", needs);
}

static void add_graph(struct block *block, const struct pack_component_facts *component)
{
    struct pack_arena *arena = block->arena;
    const struct pack_graph *graph = component->graph;
    const struct pack_graph_summary *summary = &component->summary;
    PACK_EACH (row, summary->quantized)
        add_line(block, "quantization",
                 pack_format(arena, "%" PRId64 "-bit in blocks of %" PRId64 ": %s in %s", row->bits,
                             row->block_size, counted(arena, row->weights, "weight"),
                             counted(arena, row->nodes, "MatMulNBits node")));
    struct pack_strings opsets = {0}, operators = {0};
    PACK_EACH (opset, graph->opsets)
        PACK_APPEND(arena, opsets,
                    pack_format(arena, "%s %" PRId64, *opset->domain ? opset->domain : "ai.onnx",
                                opset->version));
    PACK_APPEND(arena, opsets, pack_format(arena, "IR %" PRId64, graph->ir_version));
    add_list(block, "opsets", &opsets);

    add_line(block, "operators",
             pack_format(arena, "%s of %s", counted(arena, summary->nodes, "node"),
                         counted(arena, summary->operators.count, "kind")));
    for (size_t i = 0; i < shown_of(block, summary->operators.count, MOST_OPERATORS); i++) {
        const struct pack_operator_count *row = &summary->operators.items[i];
        PACK_APPEND(arena, operators,
                    pack_format(arena, "%s%s%s %" PRIu64, row->domain, *row->domain ? "." : "",
                                row->op, row->count));
    }
    add_rest(arena, &operators, summary->operators.count);
    add_list(block, "operators", &operators);
}

static void print_component(struct pack_arena *arena, const struct pack_terminal *out,
                            const struct pack_component_facts *component, bool whole)
{
    const struct pack_part *part = component->part;
    struct block block = {arena, {.arena = arena, .indent = 2}, .whole = whole};
    if (part->reason)
        add_line(&block, "incomplete", part->reason);
    struct pack_folds folds = {.arena = arena, .on_last_number = true};
    struct pack_strings files = {0};
    PACK_EACH (file, part->files)
        pack_folds_add(&folds, (*file)->path, "");
    for (size_t i = 0; i < shown_of(&block, folds.count, MOST_FILES); i++)
        PACK_APPEND(arena, files, pack_fold_name(arena, folds.items[i]));
    add_rest(arena, &files, folds.count);
    add_list(&block, "files", &files);
    if (component->stage && component->stage->abi.text)
        add_line(&block, "built-in", component->stage->abi.text);
    PACK_EACH (row, component->parameters)
        add_line(&block, "parameters",
                 pack_format(arena, "%s %s in %s, %s", grouped(arena, row->count.elements),
                             row->dtype, counted(arena, row->count.tensors, "tensor"),
                             pack_format_size(arena, row->count.bytes)));
    if (component->graph)
        add_graph(&block, component);
    if (part->provider)
        add_line(&block, "provider", part->provider);
    if (whole)
        add_floor(&block, component->floor, &part->needs);
    add_ports(&block, "inputs", &component->inputs);
    add_ports(&block, "outputs", &component->outputs);
    pack_print(out, PACK_STYLE_BOLD, "%sComponent %s", whole ? "" : "\n",
               pack_inert(arena, part->name));
    fprintf(out->file, " (%s, %s, %s)\n", pack_inert(arena, part->role), part->form,
            pack_format_size(arena, part->bytes));
    pack_table_print(&block.table, out);
}

static void add_capabilities(struct block *block, const struct pack_model_facts *model)
{
    static const char *const labels[] = {"capabilities", "not declared", "not needed"};
    struct pack_strings lists[PACK_COUNT_OF(labels)] = {{0}};
    PACK_EACH (capability, model->capabilities) {
        size_t kind = !capability->needed ? 2 : !capability->declared && model->lists_capabilities;
        PACK_APPEND(block->arena, lists[kind], capability->name);
    }
    if (model->lists_capabilities)
        add_line(block, labels[0],
                 pack_format(block->arena, "%zu declared, %zu needed",
                             lists[0].count + lists[2].count, lists[0].count + lists[1].count));
    else if (model->capabilities.count)
        add_line(block, labels[0],
                 pack_format(block->arena, "none declared, %zu needed", lists[0].count));
    for (size_t i = 0; i < PACK_COUNT_OF(labels); i++)
        add_list(block, labels[i], &lists[i]);
}

static void add_adapter(struct block *block, const struct pack_adapter_facts *adapter)
{
    struct pack_arena *arena = block->arena;
    struct pack_buffer text = {.arena = arena};
    pack_buffer_printf(&text, "%s:", adapter->name);
    if (adapter->rank >= 0)
        pack_buffer_printf(&text, " rank %" PRId64 ",", adapter->rank);
    if (isfinite(adapter->alpha))
        pack_buffer_printf(&text, " alpha %g,", adapter->alpha);
    if (adapter->parameters > 0)
        pack_buffer_printf(&text, " %s,",
                           counted(arena, (uint64_t)adapter->parameters, "parameter"));
    if (adapter->targets.count)
        pack_buffer_printf(&text, " %s,", counted(arena, adapter->targets.count, "target"));
    for (size_t i = 0; i < adapter->formats.count; i++)
        pack_buffer_printf(&text, " %s %s", i ? "and" : "as", adapter->formats.items[i]);
    add_line(block, "adapters", pack_buffer_text(&text));
}

static const char *exact_size(struct pack_arena *arena, int64_t bytes)
{
    if (bytes < 0)
        return "an unknown size";
    const char *rounded = pack_format_size(arena, (uint64_t)bytes);
    return bytes < 1024 ? rounded
                        : pack_format(arena, "%s (%s B)", rounded, grouped(arena, (uint64_t)bytes));
}

static void add_cache(struct block *block, const struct pack_cache_facts *cache)
{
    struct pack_arena *arena = block->arena;
    struct pack_buffer text = {.arena = arena};
    pack_buffer_printf(&text, "%s: %zu %s%stensor%s", cache->name, cache->tensors,
                       cache->dtype ? pack_dtype_name(cache->dtype) : "", cache->dtype ? " " : "",
                       pack_plural(cache->tensors));
    if (cache->bytes_per_token)
        pack_buffer_printf(&text, ", %s per token", exact_size(arena, cache->bytes_per_token));
    if (cache->fixed_bytes)
        pack_buffer_printf(&text, ", %s fixed", exact_size(arena, cache->fixed_bytes));
    add_line(block, "cache", pack_buffer_text(&text));
    if (cache->bytes_per_token && cache->bytes_at_full_context >= 0)
        add_line(block, "cache",
                 pack_format(arena, "%s at the full context of %s",
                             exact_size(arena, cache->bytes_at_full_context),
                             counted(arena, (uint64_t)cache->context_length, "token")));
}

static void add_memory(struct block *block, const struct pack_memory_facts *memory)
{
    struct pack_arena *arena = block->arena;
    const char *tokens = counted(arena, (uint64_t)memory->tokens, "token");
    if (memory->obstacle) {
        add_line(block, "memory",
                 pack_format(arena, "no estimate at %s: %s", tokens, memory->obstacle));
        return;
    }
    add_line(block, "memory",
             pack_format(arena, "about %s at %s: weights %s, cache %s, activations %s",
                         pack_format_size(arena, (uint64_t)memory->total_bytes), tokens,
                         pack_format_size(arena, (uint64_t)memory->weights_bytes),
                         pack_format_size(arena, (uint64_t)memory->cache_bytes),
                         pack_format_size(arena, (uint64_t)memory->activation_bytes)));
}

static void print_model(struct pack_arena *arena, const struct pack_terminal *out,
                        const struct pack_model_facts *model)
{
    struct block block = {arena, .table = {.arena = arena, .indent = 2}};
    add_floor(&block, model->floor, &model->needs);
    add_capabilities(&block, model);
    PACK_EACH (adapter, model->adapters)
        add_adapter(&block, adapter);
    PACK_EACH (cache, model->caches)
        add_cache(&block, cache);
    if (model->memory.tokens)
        add_memory(&block, &model->memory);
    const char *source =
        pack_inert(arena, model->manifest ? model->manifest : model->unit->directory->path);
    if (block.table.cells.count) {
        pack_print(out, PACK_STYLE_BOLD, "\nModel");
        fprintf(out->file, " (%s)\n", pack_streq(source, ".") ? "no manifest" : source);
        pack_table_print(&block.table, out);
    }
    if (!model->listing.count)
        return;
    pack_print(out, PACK_STYLE_BOLD, "\nWorkflow");
    fputs(model->program->workflow ? "\n" : " (none is declared; this is how `run` decodes)\n",
          out->file);
    PACK_EACH (line, model->listing) {
        fprintf(out->file, "%*s", 2 + line->depth * 2, "");
        pack_print(out, PACK_STYLE_NOTE, "%s", pack_inert(arena, line->head));
        fprintf(out->file, "%s\n", pack_inert(arena, line->rest));
    }
}

static void print_state_layout(struct pack_arena *arena, const struct pack_terminal *out,
                               const struct pack_model_facts *model)
{
    if (!model->state_layout.count)
        return;
    struct block block = {arena, .table = {.arena = arena, .indent = 2}};
    PACK_EACH (statement, model->state_layout) {
        int64_t count = pack_node_int(statement->value, PACK_UNKNOWN);
        add_line(&block, statement->key,
                 count >= 0 ? grouped(arena, (uint64_t)count) : statement->value->text);
    }
    pack_print(out, PACK_STYLE_BOLD, "\nState layout");
    fputs(" (as declared)\n", out->file);
    pack_table_print(&block.table, out);
}

static void print_overview(struct pack_arena *arena, const struct pack_terminal *out,
                           const struct pack_facts *facts)
{
    uint64_t largest = 0, quantized = 0;
    PACK_EACH (component, facts->components) {
        largest = (*component)->part->bytes > largest ? (*component)->part->bytes : largest;
        PACK_EACH (row, (*component)->summary.quantized)
            quantized += row->weights;
    }
    pack_print(out, PACK_STYLE_BOLD, "%s", pack_inert(arena, facts->path));
    fprintf(out->file, ": %s, %s", counted(arena, facts->components.count, "component"),
            pack_format_size(arena, facts->bytes));
    if (facts->parameters)
        fprintf(out->file, ", %s", counted(arena, facts->parameters, "parameter"));
    if (quantized)
        fprintf(out->file, " as stored, packing %s", counted(arena, quantized, "quantized weight"));
    fputs(facts->components.count ? "\n\n" : "\n", out->file);
    struct pack_table table = {.arena = arena, .align = "lllr", .indent = 2};
    PACK_EACH (component, facts->components) {
        const struct pack_part *part = (*component)->part;
        pack_table_row(&table);
        pack_table_cell(&table, PACK_STYLE_BOLD, "%s", part->name);
        pack_table_cell(&table, PACK_STYLE_PLAIN, "%s", part->role);
        pack_table_cell(&table, PACK_STYLE_PLAIN, "%s", part->form);
        pack_table_cell(&table, PACK_STYLE_PLAIN, "%s", pack_format_size(arena, part->bytes));
        pack_table_cell(&table, PACK_STYLE_NOTE, "%s",
                        pack_bar(arena, part->bytes, largest, BAR_WIDTH));
        pack_table_cell(&table, PACK_STYLE_WARNING, "%s",
                        part->status == PACK_PART_COMPLETE ? "" : "incomplete");
    }
    pack_table_print(&table, out);
}

static void write_text(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_facts *facts = content;
    struct pack_arena *arena = rendering->arena;
    const struct pack_terminal *out = rendering->out;
    if (facts->one_component) {
        print_component(arena, out, facts->components.items[0], true);
        return;
    }
    print_overview(arena, out, facts);
    PACK_EACH (model, facts->models) {
        PACK_EACH (component, model->components) {
            if (pack_component_is_model(*component))
                print_component(arena, out, *component, false);
        }
        print_model(arena, out, model);
        print_state_layout(arena, out, model);
    }
}

static void write_remarks(const struct pack_rendering *rendering, const void *content)
{
    const struct pack_sink *sink = ((const struct pack_facts *)content)->sink;
    size_t errors = pack_sink_count(sink, PACK_ERROR);
    if (!errors && !sink->undetermined)
        return;
    const char *cause = errors ? pack_format(rendering->arena, "the pack has %zu error%s", errors,
                                             pack_plural(errors))
                               : "the pack cannot be fully read here";
    pack_print(rendering->out, PACK_STYLE_WARNING, "warning");
    fprintf(rendering->out->file,
            ": %s, so facts may be missing; `" PACK_PROGRAM_NAME " validate` has the details\n",
            cause);
}

const struct pack_answer_format pack_facts_formats[] = {
    {"text", write_text},       {"json", pack_render_facts_json},
    {"dot", pack_render_dot},   {"mermaid", pack_render_mermaid},
    {"remarks", write_remarks}, {0},
};
