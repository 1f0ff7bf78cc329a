/* The search for non-finite numbers, eight bytes at a time. */
#include "format/weights/finite.h"

#include <string.h>

#include "base/number.h"
#include "store/digest.h"

/* Masks for one number, and for a word full of them. */
struct layout {
    enum pack_dtype dtype;
    size_t width;
    uint64_t exponent, exponents, signs;
};

static const struct layout layouts[] = {
    {PACK_FLOAT16, 2, 0x7c00, 0x7c007c007c007c00, 0x8000800080008000},
    {PACK_BFLOAT16, 2, 0x7f80, 0x7f807f807f807f80, 0x8000800080008000},
    {PACK_FLOAT32, 4, 0x7f800000, 0x7f8000007f800000, 0x8000000080000000},
    {PACK_FLOAT64, 8, 0x7ff0000000000000, 0x7ff0000000000000, 0x8000000000000000},
};

struct scan {
    struct pack_payload *payload, *end;
    uint64_t position;              /* of the next byte to look at */
    char partial[sizeof(uint64_t)]; /* of a number that two pieces share */
    size_t partial_length;
};

static const struct layout *layout_of(enum pack_dtype dtype)
{
    for (size_t i = 0; i < PACK_COUNT_OF(layouts); i++)
        if (layouts[i].dtype == dtype)
            return &layouts[i];
    return NULL;
}

bool pack_finite_applies(enum pack_dtype dtype)
{
    return layout_of(dtype) != NULL;
}

/* An exponent of all ones carries into the sign bit when its lowest bit is added. */
static bool may_hold_any(const struct layout *layout, const char *bytes, size_t length)
{
    uint64_t lowest = layout->signs - layout->exponents, carries = 0;
    size_t whole = length - length % sizeof carries;
    for (size_t at = 0; at < whole; at += sizeof carries)
        carries |= (pack_little_endian(bytes + at, sizeof carries) & layout->exponents) + lowest;
    carries |= (pack_little_endian(bytes + whole, length - whole) & layout->exponents) + lowest;
    return (carries & layout->signs) != 0;
}

static void count_numbers(struct pack_payload *payload, const struct layout *layout,
                          const char *bytes, size_t length, uint64_t offset)
{
    if (!may_hold_any(layout, bytes, length))
        return;
    uint64_t sign = UINT64_C(1) << (8 * layout->width - 1);
    for (size_t at = 0; at < length; at += layout->width) {
        uint64_t bits = pack_little_endian(bytes + at, layout->width);
        if ((bits & layout->exponent) != layout->exponent)
            continue;
        if (!payload->nans && !payload->positive_infinities && !payload->negative_infinities)
            payload->first = (offset + at - payload->offset) / layout->width;
        if ((bits & ~sign) != layout->exponent)
            payload->nans++;
        else if (bits & sign)
            payload->negative_infinities++;
        else
            payload->positive_infinities++;
    }
}

/* Takes the bytes of the current payload from `scan->position` on. */
static void take(struct scan *scan, const struct layout *layout, const char *bytes, size_t length)
{
    size_t at = 0;
    while (scan->partial_length && at < length) {
        scan->partial[scan->partial_length++] = bytes[at++];
        if (scan->partial_length == layout->width) {
            count_numbers(scan->payload, layout, scan->partial, layout->width,
                          scan->position + at - layout->width);
            scan->partial_length = 0;
        }
    }
    size_t rest = (length - at) % layout->width, whole = length - at - rest;
    count_numbers(scan->payload, layout, bytes + at, whole, scan->position + at);
    memcpy(scan->partial + scan->partial_length, bytes + at + whole, rest);
    scan->partial_length += rest;
}

static void count_zeros(const struct scan *scan, const char *bytes, size_t length)
{
    struct pack_payload *payload = scan->payload;
    if (length && payload->leading_zeros == scan->position - payload->offset && !bytes[0] &&
        !memcmp(bytes, bytes + 1, length - 1))
        payload->leading_zeros += length;
}

static void advance(struct scan *scan)
{
    do
        scan->payload++;
    while (scan->payload < scan->end && scan->payload->offset < scan->position);
    scan->partial_length = 0;
}

static void visit(void *context, uint64_t offset, struct pack_slice piece)
{
    struct scan *scan = context;
    uint64_t piece_end = offset + piece.length;
    while (scan->payload < scan->end && scan->payload->offset < piece_end) {
        const struct pack_payload *payload = scan->payload;
        const struct layout *layout = layout_of(payload->dtype);
        uint64_t end = payload->offset + payload->length, stop = end < piece_end ? end : piece_end;
        if (scan->position < payload->offset)
            scan->position = payload->offset;
        const char *bytes = piece.data + (scan->position - offset);
        count_zeros(scan, bytes, stop - scan->position);
        if (layout)
            take(scan, layout, bytes, stop - scan->position);
        scan->position = stop;
        if (end > piece_end)
            return;
        advance(scan);
    }
}

static int compare_offsets(const void *left_item, const void *right_item)
{
    const struct pack_payload *left = left_item, *right = right_item;
    if (left->offset != right->offset)
        return left->offset < right->offset ? -1 : 1;
    return strcmp(left->name, right->name);
}

bool pack_finite_scan(struct pack_file *file, struct pack_payloads *payloads,
                      struct pack_problem *problem)
{
    if (!payloads->count)
        return true;
    PACK_SORT(*payloads, compare_offsets);
    struct scan scan = {.payload = payloads->items, .end = payloads->items + payloads->count};
    /* A cached blob's digest is verified later, and this pass can supply it. */
    return pack_file_visit(file, visit, &scan, pack_file_blob(file).name != NULL, problem);
}
