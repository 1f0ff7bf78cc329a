/* Each tensor's description against itself: dtype, shape, payload size and external entries. */
#include <inttypes.h>
#include <string.h>

#include "base/shape.h"
#include "check/graph/review.h"

/* As with versions, a dtype a little beyond the known ones may simply be newer. */
enum {
    LAST_PLAUSIBLE_DTYPE = PACK_DTYPE_COUNT + 8
};

static const char *shape_of(struct pack_review *review, const struct pack_graph_tensor *tensor)
{
    return pack_type_format(review->scratch, &tensor->type);
}

static void review_list(struct pack_review *review, const struct pack_graph_tensor *tensor,
                        uint64_t elements, uint64_t bytes)
{
    enum pack_dtype dtype = tensor->type.dtype;
    uint64_t needed = elements;
    if (dtype == PACK_COMPLEX64 || dtype == PACK_COMPLEX128)
        needed = 2 * elements;
    else if (dtype != PACK_STRING && pack_dtype_bits(dtype) < 8)
        needed = bytes; /* each value packs a byte's worth */
    if (needed >= tensor->least_values && needed <= tensor->most_values)
        return;
    bool exact = tensor->least_values == tensor->most_values, few = needed > tensor->most_values;
    const char *bound = few ? "at most " : "at least ";
    PACK_REVIEW_REPORT(
        review, graph_payload_size, "tensor `%s` holds %s%" PRIu64 " values, but %s needs %" PRIu64,
        tensor->name, exact ? "" : bound, few ? tensor->most_values : tensor->least_values,
        shape_of(review, tensor), needed);
}

static bool review_entries(struct pack_review *review, const struct pack_graph_tensor *tensor)
{
    if (tensor->bad_key && pack_is_one_of(tensor->bad_key, "offset length"))
        PACK_REVIEW_REPORT(review, graph_external_entry,
                           "the external `%s` of tensor `%s` is `%s`, where a number from 0 up is "
                           "expected",
                           tensor->bad_key, tensor->name, tensor->bad_value);
    else if (tensor->bad_key)
        PACK_REVIEW_REPORT(review, graph_external_entry,
                           "the external data of tensor `%s` has the unknown key `%s`",
                           tensor->name, tensor->bad_key);
    else if (!tensor->location)
        PACK_REVIEW_REPORT(review, graph_external_entry,
                           "tensor `%s` is external, but has no `location`", tensor->name);
    return tensor->location && !tensor->bad_key;
}

static void review_tensor(struct pack_review *review, const struct pack_graph_tensor *tensor)
{
    bool is_external = tensor->storage == PACK_STORED_EXTERNAL;
    if (is_external && !review_entries(review, tensor))
        return;
    if (tensor->dtype_number < 1 || tensor->dtype_number > LAST_PLAUSIBLE_DTYPE) {
        PACK_REVIEW_REPORT(review, graph_tensor_invalid,
                           "tensor `%s` has the element type %" PRId64 ", which does not exist",
                           tensor->name, tensor->dtype_number);
        return;
    }
    if (tensor->type.dtype == PACK_DTYPE_UNKNOWN) {
        pack_not_checked(review->sink, "tensors of newer element types",
                         "their width is not known");
        return;
    }
    uint64_t elements, bytes = 0;
    if (!pack_type_elements(&tensor->type, &elements) ||
        (tensor->type.dtype != PACK_STRING && !pack_type_bytes(&tensor->type, &bytes))) {
        PACK_REVIEW_REPORT(review, graph_tensor_invalid,
                           "tensor `%s` has a negative or overflowing size in its shape",
                           tensor->name);
    } else if (tensor->storage == PACK_STORED_VALUES) {
        review_list(review, tensor, elements, bytes);
    } else if (tensor->storage != PACK_STORED_SPARSE && tensor->extent.length != bytes) {
        PACK_REVIEW_REPORT(review, graph_payload_size,
                           "tensor `%s` %s %" PRIu64 " bytes, but %s needs %" PRIu64, tensor->name,
                           is_external ? "states an external `length` of" : "holds",
                           tensor->extent.length, shape_of(review, tensor), bytes);
    }
}

/* Floats of under 32 bits may be written bit for bit into the list for int32. */
static bool is_listed_float(const struct pack_graph_tensor *tensor)
{
    return tensor->storage == PACK_STORED_VALUES && tensor->most_values > 1 &&
           strstr(pack_dtype_name(tensor->type.dtype), "float");
}

void pack_review_tensors(struct pack_review *review)
{
    struct pack_review_tensors inline_tensors = {0};
    PACK_EACH (tensor, review->graph->tensors) {
        review_tensor(review, *tensor);
        if ((*tensor)->storage != PACK_STORED_EXTERNAL && (*tensor)->extent.length)
            PACK_APPEND(review->scratch, inline_tensors, *tensor);
        else if (is_listed_float(*tensor) && review->check->options->deep)
            pack_not_checked(review->sink, "non-finite numbers in some inline tensors",
                             "they are stored as lists of integers, not as bytes");
    }
    pack_review_payloads(review, review->graph->file, &inline_tensors);
}
