/* A PEFT adapter becomes branches, as a declared one does. An `.onnx_adapter` holds values for
 * inputs that its graph was exported with. */
#include "run/lora/listed.h"

#include <math.h>
#include <string.h>

#include "format/weights/lora_sites.h"
#include "format/weights/ort_adapter.h"
#include "format/weights/peft.h"
#include "run/lora/factors.h"

struct loader {
    struct pack_arena *arena;
    const struct pack_program *program;
    struct pack_adapter *adapter;
    struct pack_error *error;
};

static bool is_invoked_graph(const struct pack_stage *stage)
{
    return stage->graph && stage->invocations > 0;
}

static void add_delta(const struct loader *loader, const struct pack_stage *stage,
                      const struct pack_peft *config, const struct pack_factor_pair *pair,
                      const struct pack_lora_site *site)
{
    const struct pack_factor *a = &pair->sides[PACK_FACTOR_A], *b = &pair->sides[PACK_FACTOR_B];
    const char *module = pack_peft_module(pair->key);
    struct pack_lora_target *target = PACK_NEW(loader->arena, struct pack_lora_target);
    *target = (struct pack_lora_target){
        .id.text = module,
        .component = stage->name,
        .initializer.text = site->initializer,
        .node_name.text = site->use.consumer->name,
        .output_name.text = site->use.consumer->outputs.items[0],
        .input_features = site->use.input_features,
        .output_features = site->use.output_features,
        .slice_offset = site->offset,
        .slice_width = site->width,
    };
    int64_t rank = pack_type_extent(&a->tensor->type, 0);
    bool stabilized = pack_streq(config->variant.text, "use_rslora");
    struct pack_delta delta = {
        .target = target,
        .rank = (size_t)rank,
        .factor = pack_peft_alpha(config, module).value /
                  (stabilized ? sqrt((double)rank) : (double)rank),
        .a = a->values,
        .b = b->values + site->first_row * rank,
    };
    PACK_APPEND(loader->arena, loader->adapter->deltas, delta);
}

static enum pack_status place_pairs(const struct loader *loader, const struct pack_stage *stage,
                                    const struct pack_peft *config,
                                    const struct pack_factors *factors, struct pack_map *placed)
{
    const struct pack_products *products = pack_products_index(loader->arena, stage->graph);
    PACK_EACH (entry, factors->pairs) {
        const struct pack_factor_pair *pair = *entry;
        struct pack_lora_sites sites = pack_lora_sites(loader->arena, products, pair);
        if (sites.misfit)
            return pack_fail(loader->error, PACK_INVALID, "`%s` %s", pair->key, sites.misfit);
        if (sites.count > 0)
            PACK_TRY(pack_factors_require_finite(pair, pair->key, loader->error));
        for (size_t i = 0; i < sites.count; i++) {
            add_delta(loader, stage, config, pair, &sites.items[i]);
            pack_map_add(loader->arena, placed, pair->key);
        }
    }
    return PACK_OK;
}

static enum pack_status load_peft(const struct loader *loader, struct pack_file *weights)
{
    struct pack_error *error = loader->error;
    const struct pack_peft *config =
        pack_peft_read(pack_file_find(weights->parent, "adapter_config.json"));
    PACK_TRY(pack_problem_status(&config->problem, error));
    PACK_TRY(pack_peft_require_plain(config, "use_rslora", error));
    const struct pack_factors *factors =
        pack_factors_from_safetensors(loader->arena, weights, PACK_FACTOR_VALUES);
    PACK_TRY(pack_problem_status(&factors->problem, error));
    if (factors->others.count > 0)
        return pack_fail(error, PACK_UNSUPPORTED, "`%s` is no LoRA factor of a linear layer",
                         factors->others.items[0]);
    struct pack_map placed = {0};
    PACK_EACH (stage, loader->program->components) {
        if (is_invoked_graph(stage))
            PACK_TRY(place_pairs(loader, stage, config, factors, &placed));
    }
    PACK_EACH (pair, factors->pairs) {
        if (!pack_map_get(&placed, (*pair)->key))
            return pack_fail(error, placed.count ? PACK_INVALID : PACK_UNSUPPORTED,
                             "no MatMul, Gemm or MatMulNBits of the model is named after `%s`",
                             pack_peft_module((*pair)->key));
    }
    return factors->pairs.count ? PACK_OK : pack_fail(error, PACK_INVALID, "it has no factors");
}

static enum pack_status check_parameter(const struct loader *loader,
                                        const struct pack_stored_tensor *stored)
{
    bool taken = false;
    PACK_EACH (stage, loader->program->components) {
        const struct pack_graph_port *port =
            is_invoked_graph(stage) ? pack_graph_input(stage->graph, stored->name) : NULL;
        if (port && !pack_graph_port_takes(port, &stored->type))
            return pack_fail(loader->error, PACK_INVALID, "`%s` is %s, but that input takes %s",
                             stored->name, pack_type_format(loader->arena, &stored->type),
                             pack_type_format(loader->arena, &port->type));
        taken = taken || port;
    }
    if (!taken)
        return pack_fail(loader->error, PACK_INVALID, "the model has no input `%s`", stored->name);
    if (stored->type.rank > PACK_MAX_RANK || !pack_tensor_supports(stored->type.dtype))
        return pack_fail(loader->error, PACK_UNSUPPORTED, "a run cannot hold `%s`, which is %s",
                         stored->name, pack_type_format(loader->arena, &stored->type));
    return PACK_OK;
}

static enum pack_status read_parameter(const struct loader *loader, struct pack_file *file,
                                       const struct pack_stored_tensor *stored)
{
    int64_t dims[PACK_MAX_RANK];
    for (int axis = 0; axis < stored->type.rank; axis++)
        dims[axis] = stored->type.dims[axis].size;
    struct pack_tensor *tensor =
        pack_tensor_create(loader->arena, stored->type.dtype, stored->type.rank, dims);
    struct pack_stream *stream = pack_stream_open(loader->arena, file);
    bool whole = pack_stream_skip(stream, stored->offset) &&
                 pack_stream_read(stream, tensor->data, pack_tensor_bytes(tensor));
    pack_stream_close(stream);
    if (!whole)
        return pack_fail(loader->error, PACK_INVALID, "%s ends within `%s`", file->path,
                         stored->name);
    PACK_APPEND(loader->arena, loader->adapter->parameters,
                (struct pack_named_tensor){stored->name, tensor});
    return PACK_OK;
}

static enum pack_status load_parameters(const struct loader *loader, struct pack_file *file)
{
    const struct pack_ort_adapter *stored = pack_ort_adapter_read(file);
    PACK_TRY(pack_problem_status(&stored->problem, loader->error));
    if (stored->parameters.count == 0)
        return pack_fail(loader->error, PACK_INVALID, "it has no parameters");
    PACK_EACH (parameter, stored->parameters) {
        PACK_TRY(check_parameter(loader, parameter));
        PACK_TRY(read_parameter(loader, file, parameter));
    }
    return PACK_OK;
}

static enum pack_status load(const struct loader *loader)
{
    const struct pack_part *part = loader->adapter->part;
    if (part->status != PACK_PART_COMPLETE)
        return pack_fail(loader->error, PACK_INVALID, "%s", part->reason);
    PACK_EACH (file, part->files) {
        if (pack_ends_with((*file)->name, ".onnx_adapter"))
            return load_parameters(loader, *file);
        if (pack_streq((*file)->name, "adapter_model.safetensors"))
            return load_peft(loader, *file);
    }
    return pack_fail(loader->error, PACK_UNSUPPORTED,
                     "it is neither a PEFT folder nor an `.onnx_adapter`");
}

enum pack_status pack_listed_adapter_load(struct pack_arena *arena,
                                          const struct pack_program *program,
                                          struct pack_adapter *adapter, struct pack_error *error)
{
    PACK_TRY_IN(load(&(struct loader){arena, program, adapter, error}), error,
                "adapter `%s` cannot be applied", adapter->lora->name.text);
    return PACK_OK;
}

/* A product of two factors is scaled through the second. */
static bool is_second_factor(const struct pack_named_tensor *parameter)
{
    return strstr(parameter->name, "lora_B") && pack_dtype_is_float(parameter->tensor->dtype);
}

static struct pack_tensor *scaled(struct pack_arena *scratch, const struct pack_tensor *tensor,
                                  double scale)
{
    struct pack_tensor *copy =
        pack_tensor_create(scratch, tensor->dtype, tensor->rank, tensor->dims);
    for (size_t i = 0; i < tensor->count; i++)
        pack_tensor_set_real(copy, i, pack_tensor_real(tensor, i) * scale);
    return copy;
}

/* `places` leads from a name to its tensor in the feed. */
static void put(struct pack_feed *feed, const struct pack_map *places, const char *name,
                struct pack_tensor *tensor)
{
    struct pack_tensor **place = pack_map_get(places, name);
    if (place)
        *place = tensor;
    else
        pack_feed_add(feed, name, tensor);
}

enum pack_status pack_listed_adapter_feed(struct pack_arena *scratch,
                                          const struct pack_selection *selection,
                                          const struct pack_graph *graph, struct pack_feed *feed,
                                          struct pack_error *error)
{
    struct pack_map given = {0}, places = {0};
    for (size_t i = 0; selection->count > 0 && i < feed->count; i++)
        pack_map_put(scratch, &places, feed->names[i], &feed->tensors[i]);
    PACK_EACH (selected, *selection) {
        const struct pack_adapter *adapter = selected->adapter;
        bool scalable = adapter->parameters.count == 0 || selected->scale == 1;
        PACK_EACH (parameter, adapter->parameters) {
            bool is_scaled = selected->scale != 1 && is_second_factor(parameter);
            scalable = scalable || is_scaled;
            if (selected->scale == 0 || !pack_graph_input(graph, parameter->name))
                continue;
            if (!pack_map_add(scratch, &given, parameter->name))
                return pack_fail(error, PACK_FAILED, "two adapters give input `%s`",
                                 parameter->name);
            put(feed, &places, parameter->name,
                is_scaled ? scaled(scratch, parameter->tensor, selected->scale)
                          : parameter->tensor);
        }
        if (!scalable)
            return pack_fail(error, PACK_UNSUPPORTED,
                             "adapter `%s` takes no scale, since it has no `lora_B` of floats",
                             adapter->lora->name.text);
    }
    return PACK_OK;
}
