/* Each tensor's description against itself: dtype, shape, payload size and external entries. */
#include <inttypes.h>
#include <string.h>

#include "check/graph/checker.h"

/* As with versions, a dtype a little beyond the known ones may simply be newer. */
enum {
    LAST_PLAUSIBLE_DTYPE = PACK_DTYPE_COUNT + 8
};

static struct pack_diag *check_list(struct pack_graph_checker *checker,
                                    const struct pack_graph_tensor *tensor, uint64_t elements,
                                    uint64_t bytes)
{
    enum pack_dtype dtype = tensor->type.dtype;
    uint64_t needed = elements;
    if (dtype == PACK_COMPLEX64 || dtype == PACK_COMPLEX128)
        needed = 2 * elements;
    else if (dtype != PACK_STRING && pack_dtype_bits(dtype) < 8)
        needed = bytes; /* each value packs a byte's worth */
    if (needed >= tensor->least_values && needed <= tensor->most_values)
        return NULL;
    bool exact = tensor->least_values == tensor->most_values, few = needed > tensor->most_values;
    const char *bound = few ? "at most " : "at least ";
    return PACK_GRAPH_REPORT(checker, graph_payload_size,
                             "tensor `%s` holds %s%" PRIu64 " values, but %s needs %" PRIu64,
                             tensor->name, exact ? "" : bound,
                             few ? tensor->most_values : tensor->least_values,
                             pack_type_format(checker->scratch, &tensor->type), needed);
}

static struct pack_diag *report_entries(struct pack_graph_checker *checker,
                                        const struct pack_graph_tensor *tensor)
{
    if (pack_is_one_of(tensor->bad_key, "offset length"))
        return PACK_GRAPH_REPORT(
            checker, graph_external_entry,
            "the external `%s` of tensor `%s` is `%s`, where a number from 0 up is "
            "expected",
            tensor->bad_key, tensor->name, tensor->bad_value);
    if (tensor->bad_key)
        return PACK_GRAPH_REPORT(checker, graph_external_entry,
                                 "the external data of tensor `%s` has the unknown key `%s`",
                                 tensor->name, tensor->bad_key);
    return PACK_GRAPH_REPORT(checker, graph_external_entry,
                             "tensor `%s` is external, but has no `location`", tensor->name);
}

static void check_dtype(struct pack_graph_checker *checker, const struct pack_graph_tensor *tensor)
{
    if (tensor->dtype_number < 1 || tensor->dtype_number > LAST_PLAUSIBLE_DTYPE)
        PACK_GRAPH_REPORT(checker, graph_tensor_invalid,
                          "tensor `%s` has the element type %" PRId64 ", which does not exist",
                          tensor->name, tensor->dtype_number);
    else if (tensor->type.dtype == PACK_DTYPE_UNKNOWN)
        pack_not_checked(checker->sink, "tensors of newer element types",
                         "their width is not known");
}

/* Returns the finding, if there is one. */
static struct pack_diag *check_storage(struct pack_graph_checker *checker,
                                       const struct pack_graph_tensor *tensor)
{
    bool is_external = tensor->storage == PACK_STORED_EXTERNAL;
    if (is_external && (tensor->bad_key || !tensor->location))
        return report_entries(checker, tensor);
    if (tensor->type.dtype == PACK_DTYPE_UNKNOWN)
        return NULL;
    uint64_t elements, bytes = 0;
    if (!pack_type_elements(&tensor->type, &elements) ||
        (tensor->type.dtype != PACK_STRING && !pack_type_bytes(&tensor->type, &bytes)))
        return PACK_GRAPH_REPORT(checker, graph_tensor_invalid,
                                 "tensor `%s` has a negative or overflowing size in its shape",
                                 tensor->name);
    if (tensor->storage == PACK_STORED_VALUES)
        return check_list(checker, tensor, elements, bytes);
    if (tensor->storage == PACK_STORED_SPARSE || tensor->extent.length == bytes)
        return NULL;
    return PACK_GRAPH_REPORT(
        checker, graph_payload_size, "tensor `%s` %s %" PRIu64 " bytes, but %s needs %" PRIu64,
        tensor->name, is_external ? "states an external `length` of" : "holds",
        tensor->extent.length, pack_type_format(checker->scratch, &tensor->type), bytes);
}

/* Floats of under 32 bits may be written bit for bit into the list for int32. */
static bool is_listed_float(const struct pack_graph_tensor *tensor)
{
    return tensor->storage == PACK_STORED_VALUES && tensor->most_values > 1 &&
           strstr(pack_dtype_name(tensor->type.dtype), "float");
}

void pack_check_graph_tensors(struct pack_graph_checker *checker)
{
    struct pack_tensor_list inline_tensors = {0};
    PACK_EACH (tensor, checker->graph->tensors) {
        check_dtype(checker, *tensor);
        if (!(*tensor)->is_unused)
            check_storage(checker, *tensor);
        if ((*tensor)->storage != PACK_STORED_EXTERNAL && (*tensor)->extent.length)
            PACK_APPEND(checker->scratch, inline_tensors, *tensor);
        else if (is_listed_float(*tensor) && checker->check->options->deep)
            pack_not_checked(checker->sink, "non-finite numbers in some inline tensors",
                             "they are stored as lists of integers, not as bytes");
    }
    pack_check_graph_payloads(checker, checker->graph->file, &inline_tensors);
}

/* ONNX Runtime drops these before it looks at more than their element type. */
void pack_check_graph_unused_tensors(struct pack_graph_checker *checker)
{
    PACK_EACH (item, checker->graph->tensors) {
        const struct pack_graph_tensor *tensor = *item;
        struct pack_diag *diag = tensor->is_unused ? check_storage(checker, tensor) : NULL;
        if (!diag && tensor->is_unused && pack_graph_tensor_is_cut(checker->graph, tensor))
            diag = PACK_GRAPH_REPORT(checker, graph_external_short,
                                     "tensor `%s` lies beyond the end of `%s`", tensor->name,
                                     tensor->location);
        if (!diag)
            continue;
        diag->severity = PACK_WARNING;
        pack_diag_help(
            checker->sink, diag,
            "nothing reads this tensor, so ONNX Runtime still loads the graph: remove it");
    }
}
