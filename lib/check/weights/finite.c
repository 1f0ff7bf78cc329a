/* Reports the non-finite numbers of a file, and its matrices of zeros. */
#include <inttypes.h>
#include <string.h>

#include "base/option.h"
#include "check/weights/weights.h"
#include "diag/batch.h"
#include "diag/rules/file.def"
#include "diag/rules/weights.def"

bool pack_check_reads_payloads(struct pack_check *check)
{
    if (!check->options->deep)
        pack_not_checked(check->sink, "the values of weights",
                         "they are read only with " PACK_OPTION(deep));
    return check->options->deep;
}

/* A stored attention mask says so in its name, or is largely made of minus infinity. */
static bool is_mask(const struct pack_payload *payload, uint64_t elements)
{
    return payload->negative_infinities >= elements / 4 || strcasestr(payload->name, "mask");
}

static void report(struct pack_batch *batch, const struct pack_file *file,
                   const struct pack_payload *payload, struct pack_span span, bool masks)
{
    uint64_t elements = payload->length / (pack_dtype_bits(payload->dtype) / 8);
    uint64_t infinities = payload->positive_infinities + payload->negative_infinities;
    bool only_negative = masks && !payload->nans && !payload->positive_infinities;
    if (payload->nans + infinities == 0 || (only_negative && is_mask(payload, elements)))
        return;
    pack_batch_add(
        batch, only_negative ? &pack_rule_weights_minus_infinity : &pack_rule_weights_not_finite,
        span,
        "`%s`: tensor `%s` holds non-finite numbers: %" PRIu64 " NaN and %" PRIu64
        " infinite of %" PRIu64 ", the first at element %" PRIu64,
        file->path, payload->name, payload->nans, infinities, elements, payload->first);
}

void pack_check_finite(struct pack_check *check, struct pack_file *file,
                       struct pack_payloads *payloads, struct pack_span span, bool masks)
{
    struct pack_problem problem = {0};
    if (!pack_finite_scan(file, payloads, &problem)) {
        pack_report_problem(check->sink, &pack_rule_file_unreadable, &problem, span);
        return;
    }
    struct pack_batch batch = {.sink = check->sink};
    PACK_EACH (payload, *payloads) {
        if (payload->is_matrix && payload->leading_zeros == payload->length)
            pack_batch_add(&batch, &pack_rule_weights_all_zeros, span,
                           "`%s`: tensor `%s` is all zeros", file->path, payload->name);
        else if (pack_finite_applies(payload->dtype))
            report(&batch, file, payload, span, masks);
    }
    pack_count_checked(check->sink, "scanned_tensors", payloads->count);
}

bool pack_is_weight_matrix(const char *name, const struct pack_type *type)
{
    enum {
        LEAST_SIDE = 4
    };
    static const char *const meant[] = {"lora", "zero",  "zp",    "bias",       "mask",
                                        "past", "cache", "state", "token_type", "Constant"};
    int sides = 0;
    for (int axis = 0; axis < type->rank; axis++)
        sides += pack_type_extent(type, axis) >= LEAST_SIDE;
    for (size_t i = 0; sides >= 2 && i < PACK_COUNT_OF(meant); i++) {
        if (strcasestr(name, meant[i]))
            return false;
    }
    /* Wider integers are indices. */
    return sides >= 2 && type->dtype != PACK_BOOL &&
           (pack_finite_applies(type->dtype) || pack_dtype_bits(type->dtype) <= 8);
}

bool pack_check_can_scan(struct pack_check *check, enum pack_dtype dtype)
{
    if (pack_starts_with(pack_dtype_name(dtype), "float") && !pack_finite_applies(dtype))
        pack_not_checked(check->sink, "non-finite numbers in floats of 8 bits or fewer",
                         "only wider floats are scanned");
    return pack_finite_applies(dtype);
}

void pack_check_stored_numbers(struct pack_check *check, struct pack_file *file,
                               const struct pack_stored_tensor *tensors, size_t count,
                               struct pack_span span)
{
    if (!pack_check_reads_payloads(check))
        return;
    struct pack_payloads payloads = {0};
    for (size_t i = 0; i < count; i++) {
        const bool is_matrix = pack_is_weight_matrix(tensors[i].name, &tensors[i].type);
        if ((pack_check_can_scan(check, tensors[i].type.dtype) || is_matrix) && tensors[i].length)
            PACK_APPEND(check->arena, payloads,
                        (struct pack_payload){.name = tensors[i].name,
                                              .dtype = tensors[i].type.dtype,
                                              .offset = tensors[i].offset,
                                              .length = tensors[i].length,
                                              .is_matrix = is_matrix});
    }
    pack_check_finite(check, file, &payloads, span, false);
}
