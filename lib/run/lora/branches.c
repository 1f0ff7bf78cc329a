/* The nodes, inputs and tensors that add low-rank branches to a graph. */
#include "run/lora/branches.h"

#include <inttypes.h>

#include "format/onnx/flow.h"
#include "run/limits.h"
#include "run/lora/overlay.h"

/* A product of the graph, with the deltas that have been added to it so far. */
struct product {
    const char *name; /* of the graph's own value, which the last sum takes over */
    const char *sum, *pending;
};

struct brancher {
    struct pack_arena *arena, *scratch;
    struct pack_graph_edit *edit;
    struct pack_model *model;
    struct pack_scale_inputs *scales;
    PACK_VEC(struct product *) products;
    struct pack_map product_index;
    uint64_t bytes;
    struct pack_error *error;
};

static bool is_overlaid(const struct pack_program *program, const struct pack_lora_target *target)
{
    PACK_EACH (stage, program->components) {
        if (stage->invocations > 0 && pack_overlay_covers(stage, target))
            return true;
    }
    return false;
}

enum pack_status pack_branches_place(const struct pack_program *program,
                                     struct pack_adapter *adapter, struct pack_error *error)
{
    const char *name = adapter->lora->name.text;
    if (adapter->deltas.count + adapter->parameters.count == 0)
        return pack_fail(error, PACK_INVALID, "adapter `%s` cannot be applied: it binds no target",
                         name);
    PACK_EACH (delta, adapter->deltas) {
        const struct pack_lora_target *target = delta->target;
        const struct pack_stage *stage =
            pack_map_get(&program->component_index, target->component.text);
        delta->overlaid = is_overlaid(program, target);
        if (!delta->overlaid && !(stage && stage->graph && stage->invocations > 0))
            return pack_fail(error, PACK_UNSUPPORTED,
                             "adapter `%s` cannot be applied: its target `%s` is in no graph that "
                             "the workflow invokes",
                             name, target->id.text);
    }
    return PACK_OK;
}

static const char *add_step(struct brancher *brancher, const char *op, const char *left,
                            const char *right)
{
    return pack_graph_edit_node(brancher->edit, op, (const char *[]){left, right, NULL}, NULL);
}

static const char *scale_input(struct brancher *brancher, const struct pack_lora *lora,
                               enum pack_dtype dtype)
{
    PACK_EACH (scale, *brancher->scales) {
        if (scale->lora == lora && scale->dtype == dtype)
            return scale->name;
    }
    const char *name = pack_strdup(brancher->arena, pack_graph_edit_name(brancher->edit, "scale"));
    PACK_APPEND(brancher->arena, *brancher->scales, (struct pack_scale_input){name, dtype, lora});
    pack_onnx_input(brancher->edit->declarations, name,
                    pack_format(brancher->scratch, "%s[]", pack_dtype_name(dtype)));
    return name;
}

/* The factors stay out of the model's bytes, which protobuf limits to 2 GiB. */
static const char *add_factor(struct brancher *brancher, struct pack_tensor *tensor)
{
    const char *name = pack_graph_edit_name(brancher->edit, "factor");
    pack_onnx_external(brancher->edit->declarations, name,
                       pack_tensor_describe(brancher->scratch, tensor), "in-memory", 0,
                       pack_tensor_bytes(tensor));
    PACK_APPEND(brancher->scratch, brancher->model->tensor_names, name);
    PACK_APPEND(brancher->scratch, brancher->model->tensors, tensor);
    return name;
}

/* Transposes `[rows, columns]` numbers into the tensor's columns from `offset` on. */
static void fill_transposed(struct pack_tensor *tensor, size_t offset, const float *values,
                            size_t rows, double factor)
{
    size_t columns = (size_t)tensor->dims[0], width = (size_t)tensor->dims[1];
    for (size_t column = 0; column < columns; column++) {
        for (size_t row = 0; row < rows; row++)
            pack_tensor_set_real(tensor, column * width + offset + row,
                                 values[row * columns + column] * factor);
    }
}

static void add_to_product(struct brancher *brancher, const char *name, const char *delta)
{
    struct product *product = pack_map_get(&brancher->product_index, name);
    if (!product) {
        product = PACK_NEW(brancher->scratch, struct product);
        *product =
            (struct product){.name = name, .sum = pack_graph_edit_name(brancher->edit, "base")};
        pack_map_put(brancher->scratch, &brancher->edit->renamed, name, product->sum);
        pack_map_put(brancher->scratch, &brancher->product_index, name, product);
        PACK_APPEND(brancher->scratch, brancher->products, product);
    } else {
        product->sum = add_step(brancher, "Add", product->sum, product->pending);
    }
    product->pending = delta;
}

static enum pack_status check_use(const struct brancher *brancher,
                                  const struct pack_lora_target *target,
                                  const struct pack_weight_use *use)
{
    const char *weight = target->initializer.text;
    struct pack_error *error = brancher->error;
    if (!use->consumer || !pack_graph_operand(&use->consumer->inputs, 0) ||
        !pack_graph_operand(&use->consumer->outputs, 0))
        return pack_fail(error, PACK_UNSUPPORTED, "`%s` reaches no MatMul or Gemm", weight);
    if (use->candidates > 1)
        return pack_fail(error, PACK_UNSUPPORTED,
                         "`%s` reaches %zu products, and `node_name` does not say which", weight,
                         use->candidates);
    if (pack_graph_int(use->consumer, "transA", 0))
        return pack_fail(error, PACK_UNSUPPORTED, "its Gemm transposes the activation");
    if (!pack_dtype_is_float(use->dtype))
        return pack_fail(error, PACK_UNSUPPORTED, "its product is of %s",
                         pack_dtype_name(use->dtype));
    if ((use->input_features != PACK_UNKNOWN && use->input_features != target->input_features) ||
        (use->output_features != PACK_UNKNOWN && use->output_features != target->output_features))
        return pack_fail(error, PACK_INVALID,
                         "`%s` maps %" PRId64 " features to %" PRId64 ", not %" PRId64
                         " to %" PRId64,
                         weight, use->input_features, use->output_features, target->input_features,
                         target->output_features);
    return PACK_OK;
}

static enum pack_status add_branch(struct brancher *brancher, const struct pack_adapter *adapter,
                                   const struct pack_delta *delta)
{
    const struct pack_lora_target *target = delta->target;
    struct pack_weight_use use =
        pack_graph_follow_weight(brancher->edit->graph, target->initializer.text,
                                 target->node_name.text, target->output_name.text);
    if (use.dtype == PACK_DTYPE_UNKNOWN)
        use.dtype = pack_dtype_from_name(target->activation_dtype.text);
    PACK_TRY(check_use(brancher, target, &use));

    double bytes = ((double)target->input_features + (double)target->output_features) *
                   (double)delta->rank * pack_dtype_bits(use.dtype) / 8;
    if (bytes > (double)(PACK_MAX_ADAPTER_BYTES - brancher->bytes))
        return pack_fail(brancher->error, PACK_INVALID, "the factors are over the limit of %s",
                         pack_format_size(brancher->scratch, PACK_MAX_ADAPTER_BYTES));
    brancher->bytes += (uint64_t)bytes;

    /* Outside a slice B' is zero. A Gemm's alpha scales its weight, and so the change to it. */
    const struct pack_graph_attribute *alpha = pack_graph_attribute(use.consumer, "alpha");
    int64_t rank = (int64_t)delta->rank;
    struct pack_tensor *down = pack_tensor_create(brancher->scratch, use.dtype, 2,
                                                  (int64_t[]){target->input_features, rank});
    struct pack_tensor *up = pack_tensor_create(brancher->scratch, use.dtype, 2,
                                                (int64_t[]){rank, target->output_features});
    fill_transposed(down, 0, delta->a, delta->rank, 1);
    fill_transposed(up, (size_t)target->slice_offset, delta->b, (size_t)target->slice_width,
                    delta->factor * (alpha ? alpha->real : 1));

    const char *value =
        add_step(brancher, "MatMul", use.consumer->inputs.items[0], add_factor(brancher, down));
    if (adapter->scaled) /* a node costs about as much as these thin products */
        value = add_step(brancher, "Mul", value, scale_input(brancher, adapter->lora, use.dtype));
    value = add_step(brancher, "MatMul", value, add_factor(brancher, up));
    add_to_product(brancher, use.consumer->outputs.items[0], value);
    return PACK_OK;
}

enum pack_status pack_branches_build(struct pack_arena *arena, const struct pack_stage *stage,
                                     struct pack_adapter_set set, struct pack_graph_edit *edit,
                                     struct pack_model *model, struct pack_scale_inputs *out_scales,
                                     struct pack_error *error)
{
    struct brancher brancher = {.arena = arena,
                                .scratch = edit->arena,
                                .edit = edit,
                                .model = model,
                                .scales = out_scales,
                                .error = error};
    *out_scales = (struct pack_scale_inputs){0};
    PACK_EACH (adapter, set) {
        PACK_EACH (delta, adapter->deltas) {
            if (delta->overlaid || !pack_streq(delta->target->component.text, stage->name.text))
                continue;
            PACK_TRY_IN(add_branch(&brancher, adapter, delta), error,
                        "adapter `%s` cannot be applied to target `%s`", adapter->lora->name.text,
                        delta->target->id.text);
        }
    }
    PACK_EACH (product, brancher.products) {
        const char *terms[] = {(*product)->sum, (*product)->pending, NULL};
        pack_graph_edit_node(edit, "Add", terms, (*product)->name);
    }
    return PACK_OK;
}
