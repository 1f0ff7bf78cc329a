#include "base/shape.h"

#include "base/number.h"

bool pack_type_elements(const struct pack_type *type, uint64_t *out_count)
{
    *out_count = 1;
    for (int i = 0; i < type->rank; i++) {
        int64_t size = type->dims[i].size;
        if (size < 0 || !pack_mul_fits(*out_count, size, out_count) || *out_count > INT64_MAX)
            return false;
    }
    return true;
}

bool pack_type_bytes(const struct pack_type *type, uint64_t *out_bytes)
{
    uint64_t count, bits;
    unsigned width = pack_dtype_bits(type->dtype);
    if (!width || !pack_type_elements(type, &count) || !pack_mul_fits(count, width, &bits))
        return false;
    *out_bytes = bits / 8 + (bits % 8 != 0);
    return true;
}
