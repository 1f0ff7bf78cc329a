/* The rules of the dry run, on nodes that fit their signatures and have odd sizes and values. The
 * input is a series of choices. */
#include <stdlib.h>

#include "../support/attributes.h"
#include "entry.h"
#include "format/onnx/build.h"
#include "infer/infer.h"

struct maker {
    struct pack_arena *arena;
    struct pack_slice choices;
    struct pack_onnx_builder *model;
    int opset, values;
    int last_result; /* the number of the last node's first output, or 0 */
};

static size_t choose(struct maker *maker, size_t count)
{
    if (!maker->choices.length || !count)
        return 0;
    maker->choices.length--;
    return (unsigned char)*maker->choices.data++ % count;
}

static int64_t choose_number(struct maker *maker)
{
    static const int64_t numbers[] = {1,   2,         0,         -1,        3,         4,        -2,
                                      1,   2,         8,         16,        32,        64,       65,
                                      -64, INT32_MAX, INT64_MAX, INT64_MIN, 1LL << 32, 1LL << 62};
    return numbers[choose(maker, PACK_COUNT_OF(numbers))];
}

static enum pack_dtype choose_dtype(struct maker *maker, const struct pack_constraint *constraint)
{
    static const enum pack_dtype usual[] = {PACK_INT64, PACK_FLOAT32, PACK_INT32, PACK_BOOL,
                                            PACK_UINT8};
    size_t first = choose(maker, PACK_COUNT_OF(usual));
    for (size_t i = 0; constraint && i < PACK_COUNT_OF(usual); i++) {
        struct pack_value_type type = {.dtype = usual[(first + i) % PACK_COUNT_OF(usual)]};
        if (pack_type_set_has(pack_constraint_types(constraint), type))
            return type.dtype;
    }
    return PACK_DTYPE_UNKNOWN;
}

static void add_value(struct maker *maker, const char *name, enum pack_dtype dtype)
{
    struct pack_dim dims[6] = {0};
    struct pack_type type = {dtype, (int)choose(maker, PACK_COUNT_OF(dims) + 1) - 1, dims};
    for (int axis = 0; axis < type.rank; axis++)
        dims[axis].size = choose_number(maker);
    const char *spelt = pack_type_format(maker->arena, &type);
    uint64_t count;
    if (choose(maker, 4) == 3 || !pack_type_elements(&type, &count) ||
        count > PACK_MAX_FOLDED_ELEMENTS) {
        pack_onnx_input(maker->model, name, spelt);
        return;
    }
    char data[PACK_MAX_FOLDED_ELEMENTS * sizeof(int64_t)];
    size_t width = pack_dtype_bits(dtype) / 8;
    for (size_t i = 0; i < count; i++) {
        int64_t number = choose_number(maker);
        float real = (float)number / 2;
        memcpy(data + i * width, dtype == PACK_FLOAT32 ? (void *)&real : &number, width);
    }
    pack_onnx_initializer(maker->model, name, spelt, data, count * width);
}

static const char *make_inputs(struct maker *maker, const struct pack_signature *signature)
{
    enum pack_dtype dtypes[PACK_OPERATOR_CONSTRAINTS];
    for (size_t i = 0; i < PACK_OPERATOR_CONSTRAINTS; i++)
        dtypes[i] = i < signature->constraints.count
                        ? choose_dtype(maker, pack_signature_constraint(signature, i))
                        : PACK_DTYPE_UNKNOWN;
    struct pack_buffer names = {.arena = maker->arena};
    size_t count = signature->input_arity.least + choose(maker, 12);
    for (size_t i = 0; i < count && i < signature->input_arity.most; i++) {
        const struct pack_formal_operand *formal = pack_signature_input(signature, i);
        size_t kind = choose(maker, 4);
        const char *name = "";
        if (kind == 3 && maker->last_result) {
            name = pack_format(maker->arena, "v%d", maker->last_result);
        } else if (formal && (kind != 2 || formal->use != PACK_OPERAND_OPTIONAL)) {
            name = pack_format(maker->arena, "v%d", ++maker->values);
            add_value(maker, name, dtypes[formal->constraint]);
        }
        pack_buffer_printf(&names, "%s%s", i ? "," : "", name);
    }
    return pack_buffer_text(&names);
}

static void add_attribute(struct maker *maker, const struct pack_formal_attribute *formal)
{
    static const char *const texts[] = {"SAME_UPPER", "VALID", "none", "ij,jk->ik",
                                        "...a,a...",  "aa",    "..."};
    int64_t numbers[6] = {choose_number(maker)};
    size_t count =
        formal->type == PACK_ATTRIBUTE_INTS ? choose(maker, PACK_COUNT_OF(numbers) + 1) : 0;
    for (size_t i = 1; i < count; i++)
        numbers[i] = choose_number(maker);
    if (formal->type == PACK_ATTRIBUTE_INT)
        pack_onnx_int(maker->model, formal->name, numbers[0]);
    else if (formal->type == PACK_ATTRIBUTE_INTS)
        test_onnx_ints(maker->arena, maker->model, formal->name, numbers, count);
    else if (formal->type == PACK_ATTRIBUTE_STRING)
        test_onnx_text(maker->arena, maker->model, formal->name,
                       texts[choose(maker, PACK_COUNT_OF(texts))]);
}

static void add_node(struct maker *maker)
{
    size_t row = choose(maker, 2) << 8;
    const struct pack_operator *op = pack_operator_at(row + choose(maker, 256));
    const struct pack_signature *signature =
        pack_operator_signature(op, maker->opset, pack_ort_newest());
    if (!signature)
        return;
    const char *inputs = make_inputs(maker, signature);
    struct pack_buffer outputs = {.arena = maker->arena};
    size_t count = signature->output_arity.least + choose(maker, 4);
    maker->last_result = maker->values + 1;
    for (size_t i = 0; i < count && i < signature->output_arity.most; i++) {
        const char *name = pack_format(maker->arena, "v%d", ++maker->values);
        pack_buffer_printf(&outputs, "%s%s", i ? "," : "", name);
        pack_onnx_output(maker->model, name, "");
    }
    pack_onnx_node(
        maker->model, "",
        pack_format(maker->arena, "%s:%s", pack_ort_domain_at(op->domain)->name, op->name), inputs,
        pack_buffer_text(&outputs));
    const struct pack_formal_attribute *formal;
    for (size_t i = 0; (formal = pack_signature_attribute_at(signature, i)); i++)
        if (formal->is_required || choose(maker, 3) == 1)
            add_attribute(maker, formal);
}

/* What every rule relies on in its inputs. */
static bool is_well_formed(const struct pack_dry_tensor *tensor)
{
    for (int axis = 0; axis < tensor->rank; axis++)
        if (pack_num_less(tensor->dims[axis], PACK_NUM(0)))
            return false;
    return tensor->rank <= PACK_MAX_GRAPH_RANK && !pack_num_less(tensor->most, tensor->least) &&
           (!tensor->elements || tensor->count == pack_dry_length(tensor));
}

static enum pack_status fuzz(struct pack_arena *arena, struct pack_slice input,
                             struct pack_error *error)
{
    struct maker maker = {.arena = arena, .choices = input, .model = pack_onnx_begin(arena)};
    maker.opset = 28 - (int)choose(&maker, 28);
    pack_onnx_opset(maker.model, "", maker.opset);
    for (int i = 0; i < 3 && maker.choices.length; i++)
        add_node(&maker);
    const struct pack_graph *graph = pack_graph_read(
        pack_store_add(pack_store_in_memory(arena), "model.onnx", pack_onnx_finish(maker.model)));
    PACK_TRY(pack_problem_status(&graph->problem, error));
    const struct pack_evaluation *result =
        pack_infer_declared(pack_infer_prepare(graph, pack_ort_newest()));
    for (size_t i = 0; i < graph->main->outputs.count; i++)
        if (!is_well_formed(&result->outputs[i]))
            abort();
    return PACK_OK;
}
