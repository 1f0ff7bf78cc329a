/* Reads LoRA factors from safetensors and from JSON. */
#include "format/weights/lora.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "doc/json_scan.h"
#include "format/weights/limits.h"

enum {
    PIECE_NUMBERS = 16 * 1024,
    END_BYTES = 64, /* that are read of each end of a large JSON adapter */
    MOST_TAILS = 8, /* leading parts that a weight key may leave out */
};

struct reader {
    struct pack_arena *arena, *scratch;
    struct pack_factors *factors;
    enum pack_factor_depth depth;
    struct pack_json_scanner *json;
};

/* Marks a tail that several keys share. */
static const struct pack_factor_pair ambiguous;

static struct reader begin(struct pack_arena *arena, struct pack_file *file,
                           enum pack_factor_depth depth)
{
    struct pack_factors *factors = PACK_NEW(arena, struct pack_factors);
    factors->file = file;
    return (struct reader){arena, pack_arena_child(arena), factors, depth, NULL};
}

static struct pack_factor_pair *pair_for(struct reader *reader, struct pack_slice key)
{
    struct pack_factors *factors = reader->factors;
    struct pack_factor_pair *pair = pack_map_get_bytes(&factors->index, key.data, key.length);
    if (pair)
        return pair;
    pair = PACK_NEW(reader->arena, struct pack_factor_pair);
    pair->key = pack_strndup(reader->arena, key.data, key.length);
    *pack_map_slot(reader->arena, &factors->index, pair->key, key.length) = pair;
    PACK_APPEND(reader->arena, factors->pairs, pair);
    return pair;
}

/* The weights are a fixed, irregular pattern of signs, so that the order of the numbers counts. */
static void add_to_sums(struct pack_factor *factor, uint64_t position, float value)
{
    uint64_t scrambled = position * position * UINT64_C(0x9e3779b97f4a7c15);
    factor->sum += value;
    factor->weighted_sum += (double)value * (1 - (int)(scrambled >> 63) * 2);
    factor->magnitude += (double)value * value;
}

bool pack_factor_agrees(const struct pack_factor *left, const struct pack_factor *right,
                        double ratio)
{
    /* bfloat16 is off by up to 2^-8 of each number, and those errors add up as a random walk. */
    double norm = sqrt(left->magnitude), smallest_half = 0x1p-24;
    double slack = norm / 64 + fabs(left->sum) / 128 + smallest_half * (double)left->count;
    return fabs(left->sum - ratio * right->sum) <= slack &&
           fabs(left->weighted_sum - ratio * right->weighted_sum) <= slack &&
           fabs(norm - ratio * sqrt(right->magnitude)) <= slack;
}

static float number_at(enum pack_dtype dtype, const char *bytes, size_t position)
{
    if (dtype == PACK_FLOAT32)
        return pack_float_from_bits((uint32_t)pack_little_endian(bytes + 4 * position, 4));
    if (dtype == PACK_FLOAT64) {
        union {
            uint64_t bits;
            double real;
        } number = {pack_little_endian(bytes + 8 * position, 8)};
        return (float)number.real;
    }
    uint16_t bits = (uint16_t)pack_little_endian(bytes + 2 * position, 2);
    return dtype == PACK_FLOAT16 ? pack_float_from_half(bits) : pack_float_from_bfloat(bits);
}

static bool read_stored(struct reader *reader, struct pack_stream *stream, char *piece,
                        struct pack_factor *factor)
{
    const struct pack_stored_tensor *tensor = factor->tensor;
    enum pack_dtype dtype = tensor->type.dtype;
    if (!pack_dtype_is_float(dtype) && dtype != PACK_FLOAT64)
        return pack_problem_set(reader->arena, &reader->factors->problem, PACK_PROBLEM_UNSUPPORTED,
                                factor->span, "factor `%s` is %s, which is not read as numbers",
                                tensor->name, tensor->dtype_name);
    float *values = NULL;
    if (reader->depth == PACK_FACTOR_VALUES)
        factor->values = values = PACK_NEW_ARRAY(reader->arena, float, factor->count);
    bool readable = pack_stream_skip(stream, tensor->offset - pack_stream_position(stream));
    for (uint64_t done = 0; readable && done < factor->count; done += PIECE_NUMBERS) {
        size_t count = factor->count - done < PIECE_NUMBERS ? factor->count - done : PIECE_NUMBERS;
        readable = pack_stream_read(stream, piece, count * (pack_dtype_bits(dtype) / 8));
        for (size_t i = 0; readable && i < count; i++) {
            if (values)
                values[done + i] = number_at(dtype, piece, i);
            else
                add_to_sums(factor, done + i, number_at(dtype, piece, i));
        }
    }
    return readable ||
           pack_problem_set(reader->arena, &reader->factors->problem, PACK_PROBLEM_UNREADABLE,
                            factor->span, "factor `%s` cannot be read", tensor->name);
}

static int compare_offsets(const void *left_item, const void *right_item)
{
    const struct pack_stored_tensor *left = (*(struct pack_factor *const *)left_item)->tensor;
    const struct pack_stored_tensor *right = (*(struct pack_factor *const *)right_item)->tensor;
    if (left->offset != right->offset)
        return left->offset < right->offset ? -1 : 1;
    return (left->length > right->length) - (left->length < right->length);
}

static void read_stored_numbers(struct reader *reader)
{
    PACK_VEC(struct pack_factor *) in_order = {0};
    PACK_EACH (pair, reader->factors->pairs)
        for (int side = 0; side < PACK_FACTOR_SIDES; side++)
            if ((*pair)->sides[side].present)
                PACK_APPEND(reader->scratch, in_order, &(*pair)->sides[side]);
    PACK_SORT(in_order, compare_offsets);
    struct pack_stream *stream = pack_stream_open(reader->scratch, reader->factors->file);
    char *piece = pack_block_resize(reader->scratch, NULL, PIECE_NUMBERS * sizeof(double));
    PACK_EACH (factor, in_order)
        if (!read_stored(reader, stream, piece, *factor))
            return;
}

static void add_stored(struct reader *reader, const struct pack_stored_tensor *tensor)
{
    static const char *const suffixes[PACK_FACTOR_SIDES] = {".lora_A.weight", ".lora_B.weight"};
    size_t length = strlen(tensor->name);
    for (int side = 0; side < PACK_FACTOR_SIDES && length <= PACK_MAX_WEIGHT_KEY; side++) {
        if (!pack_ends_with(tensor->name, suffixes[side]))
            continue;
        struct pack_slice key = {tensor->name, length - strlen(suffixes[side])};
        pair_for(reader, key)->sides[side] =
            (struct pack_factor){.present = true,
                                 .count = tensor->elements,
                                 .tensor = tensor,
                                 .span = PACK_FILE_SPAN(reader->factors->file->path)};
        return;
    }
    PACK_APPEND(reader->arena, reader->factors->others, tensor->name);
}

static void index_tails(struct reader *reader, const struct pack_factor_pair *pair)
{
    const char *tail = pair->key;
    for (int i = 0; i < MOST_TAILS && (tail = strchr(tail, '.')); i++) {
        tail++;
        void **slot = pack_map_slot(reader->arena, &reader->factors->tails, tail, strlen(tail));
        *slot = (void *)(*slot ? &ambiguous : pair);
    }
}

const struct pack_factors *pack_factors_from_safetensors(struct pack_arena *arena,
                                                         struct pack_file *file,
                                                         enum pack_factor_depth depth)
{
    const struct pack_safetensors *header = pack_safetensors_read(file);
    struct reader reader = begin(arena, file, depth);
    reader.factors->problem = header->problem;
    if (header->tensors.count / PACK_FACTOR_SIDES > PACK_MAX_WEIGHT_KEYS)
        pack_problem_set(arena, &reader.factors->problem, PACK_PROBLEM_LIMIT,
                         PACK_FILE_SPAN(file->path), "it goes beyond the limit of %d weight keys",
                         PACK_MAX_WEIGHT_KEYS);
    if (reader.factors->problem.kind == PACK_PROBLEM_NONE) {
        PACK_EACH (tensor, header->tensors)
            add_stored(&reader, tensor);
        PACK_EACH (pair, reader.factors->pairs)
            index_tails(&reader, *pair);
        if (depth != PACK_FACTOR_SHAPES)
            read_stored_numbers(&reader);
    }
    pack_arena_destroy(reader.scratch);
    return reader.factors;
}

static bool refuse_as(struct reader *reader, enum pack_problem_kind kind, const char *message)
{
    const struct pack_problem *syntax = pack_json_problem(reader->json);
    if (syntax->kind != PACK_PROBLEM_NONE)
        return pack_problem_set(reader->arena, &reader->factors->problem, syntax->kind,
                                syntax->span, "%s", syntax->message);
    return pack_problem_set(reader->arena, &reader->factors->problem, kind,
                            pack_json_span(reader->json), "%s", message);
}

static bool refuse(struct reader *reader, const char *message)
{
    return refuse_as(reader, PACK_PROBLEM_MALFORMED, message);
}

static bool skip_value(struct reader *reader)
{
    return pack_json_skip(reader->json, pack_json_next(reader->json)) ||
           refuse(reader, "a value is incomplete");
}

static bool read_list(struct reader *reader, const char *key, struct pack_factor *factor)
{
    *factor = (struct pack_factor){.present = true, .span = pack_json_span(reader->json)};
    float *values = NULL;
    size_t capacity = 0;
    bool is_list = pack_json_next(reader->json) == PACK_JSON_ARRAY;
    enum pack_json_token token = PACK_JSON_ERROR;
    for (; is_list && (token = pack_json_next(reader->json)) == PACK_JSON_NUMBER; factor->count++) {
        if (reader->depth == PACK_FACTOR_SUMS)
            add_to_sums(factor, factor->count, (float)pack_json_real(reader->json));
        if (reader->depth != PACK_FACTOR_VALUES)
            continue;
        if (factor->count == capacity) {
            capacity = capacity ? 2 * capacity : 64;
            values = pack_block_resize(reader->arena, values, capacity * sizeof *values);
        }
        values[factor->count] = (float)pack_json_real(reader->json);
    }
    factor->values = values;
    return token == PACK_JSON_ARRAY_END ||
           refuse(reader, pack_format(reader->scratch,
                                      "a factor of `%s` is not a flat list of numbers", key));
}

static bool read_pair(struct reader *reader)
{
    struct pack_slice key = pack_json_text(reader->json);
    if (key.length > PACK_MAX_WEIGHT_KEY || reader->factors->pairs.count >= PACK_MAX_WEIGHT_KEYS)
        return refuse_as(reader, PACK_PROBLEM_LIMIT,
                         pack_format(reader->scratch,
                                     "it goes beyond the limit of %d weight keys of %d bytes",
                                     PACK_MAX_WEIGHT_KEYS, PACK_MAX_WEIGHT_KEY));
    size_t known = reader->factors->pairs.count;
    struct pack_factor_pair *pair = pair_for(reader, key.length ? key : (struct pack_slice){"", 0});
    if (reader->factors->pairs.count == known)
        return refuse(reader, pack_format(reader->scratch, "`%s` is listed twice", pair->key));
    if (pack_json_next(reader->json) == PACK_JSON_OBJECT) {
        enum pack_json_token token;
        while ((token = pack_json_next(reader->json)) == PACK_JSON_KEY) {
            bool is_a = pack_json_text_is(reader->json, "a");
            struct pack_factor *factor = &pair->sides[is_a ? PACK_FACTOR_A : PACK_FACTOR_B];
            if (!(is_a || pack_json_text_is(reader->json, "b")
                      ? read_list(reader, pair->key, factor)
                      : skip_value(reader)))
                return false;
        }
        if (token == PACK_JSON_OBJECT_END)
            return true;
    }
    return refuse(
        reader, pack_format(reader->scratch, "`%s` is not an object with `a` and `b`", pair->key));
}

static bool read_targets(struct reader *reader)
{
    enum pack_json_token token = pack_json_next(reader->json);
    bool is_object = token == PACK_JSON_OBJECT;
    while (is_object && (token = pack_json_next(reader->json)) == PACK_JSON_KEY)
        if (!read_pair(reader))
            return false;
    return token == PACK_JSON_OBJECT_END || refuse(reader, "`targets` is not an object");
}

static bool read_document(struct reader *reader)
{
    enum pack_json_token token = pack_json_next(reader->json);
    bool is_object = token == PACK_JSON_OBJECT, has_targets = false;
    while (is_object && (token = pack_json_next(reader->json)) == PACK_JSON_KEY) {
        bool is_targets = pack_json_text_is(reader->json, "targets");
        has_targets |= is_targets;
        if (!(is_targets ? read_targets(reader) : skip_value(reader)))
            return false;
    }
    return (token == PACK_JSON_OBJECT_END && has_targets &&
            pack_json_next(reader->json) == PACK_JSON_END) ||
           refuse(reader, "the file is not an object with `targets`");
}

const struct pack_factors *pack_factors_from_json(struct pack_arena *arena, struct pack_file *file,
                                                  enum pack_factor_depth depth)
{
    struct reader reader = begin(arena, file, depth);
    reader.json =
        pack_json_scan_stream(reader.scratch, file->path, pack_stream_open(reader.scratch, file));
    read_document(&reader);
    pack_arena_destroy(reader.scratch);
    return reader.factors;
}

bool pack_factors_look_whole(struct pack_stream *stream)
{
    static const char space[] = " \t\r\n";
    char head[END_BYTES + 1] = "", tail[END_BYTES + 1] = "";
    uint64_t size = pack_stream_size(stream);
    if (size / 2 < END_BYTES || !pack_stream_read(stream, head, END_BYTES) ||
        !pack_stream_skip(stream, size - END_BYTES - END_BYTES) ||
        !pack_stream_read(stream, tail, END_BYTES))
        return false;
    size_t first = pack_text_byte_order_mark(pack_text_of(head)), last = END_BYTES;
    first += strspn(head + first, space);
    while (last > 0 && strspn(tail + last - 1, space))
        last--;
    return (first == END_BYTES || head[first] == '{') && (last == 0 || tail[last - 1] == '}');
}

const struct pack_factor_pair *pack_factors_find(const struct pack_factors *factors,
                                                 const char *weight_key)
{
    const struct pack_factor_pair *pair = pack_map_get(&factors->index, weight_key);
    if (!pair)
        pair = pack_map_get(&factors->tails, weight_key);
    return pair == &ambiguous ? NULL : pair;
}
