#include "run/agreement/vectors.h"

#include <math.h>

struct pack_map pack_vectors_keep(struct pack_arena *arena, const struct pack_result *result)
{
    struct pack_map kept = {0};
    PACK_EACH (output, result->outputs) {
        struct pack_tensors *rows = PACK_NEW(arena, struct pack_tensors);
        PACK_EACH (row, output->rows)
            PACK_APPEND(arena, *rows, pack_tensor_copy(arena, *row));
        pack_map_put(arena, &kept, pack_strdup(arena, output->output->name.text), rows);
    }
    return kept;
}

/* Two vectors of zeros agree. One that holds NaN agrees with nothing. */
static double cosine_of(const struct pack_tensor *old, const struct pack_tensor *new, size_t start,
                        size_t width)
{
    double product = 0, old_square = 0, new_square = 0;
    for (size_t i = start; i < start + width; i++) {
        double before = pack_tensor_real(old, i), after = pack_tensor_real(new, i);
        product += before * after;
        old_square += before * before;
        new_square += after * after;
    }
    double cosine = old_square + new_square == 0 ? 1 : product / sqrt(old_square * new_square);
    return isnan(cosine) ? 0 : cosine;
}

static bool is_comparable(const struct pack_tensor *old, const struct pack_tensor *new)
{
    return pack_dtype_is_float(old->dtype) && pack_dtype_is_float(new->dtype) && old->rank > 0 &&
           old->rank == new->rank && old->count == new->count &&
           old->dims[old->rank - 1] == new->dims[new->rank - 1];
}

void pack_vectors_compare(const struct pack_map *kept, const struct pack_result *result,
                          struct pack_agreement *agreement)
{
    double sum = 0;
    PACK_EACH (output, result->outputs) {
        const struct pack_tensors *rows = pack_map_get(kept, output->output->name.text);
        for (size_t row = 0; rows && row < rows->count && row < output->rows.count; row++) {
            const struct pack_tensor *old = rows->items[row], *new = output->rows.items[row];
            size_t width = is_comparable(old, new) ? (size_t)old->dims[old->rank - 1] : 0;
            for (size_t start = 0; width && start < old->count; start += width) {
                double cosine = cosine_of(old, new, start, width);
                sum += cosine;
                agreement->least_cosine = fmin(agreement->least_cosine, cosine);
                agreement->cosine = sum / (double)++agreement->positions;
            }
        }
    }
}
