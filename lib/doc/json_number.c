/* JSON numbers, and the words `true`, `false` and `null`. */
#include <float.h>
#include <math.h>

#include "doc/json_window.h"

enum {
    LONGEST_WORD = 16,
    EXACT_DIGITS = 19, /* fit 64 bits */
    EXACT_POWER = 27,  /* of ten, in a 64-bit significand */
};

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline const char *skip_digits(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t values = pack_json_eight_bytes(at) ^ PACK_EACH_BYTE('0');
        uint64_t others = (values | (values + PACK_EACH_BYTE(0x76))) & PACK_EACH_BYTE(0x80);
        if (others)
            return at + __builtin_ctzll(others) / 8;
    }
    while (at < end && is_digit(*at))
        at++;
    return at;
}

/* Advances over a number. False if it stops where a digit is needed. */
static inline bool skip_number(const char **cursor, const char *end)
{
    const char *digits = *cursor + (**cursor == '-');
    const char *at = digits < end && *digits == '0' ? digits + 1 : skip_digits(digits, end);
    if (at > digits && at < end && *at == '.') {
        digits = at + 1;
        at = skip_digits(digits, end);
    }
    if (at > digits && at < end && (*at | 0x20) == 'e') {
        digits = at + 1 + (at + 1 < end && (at[1] == '-' || at[1] == '+'));
        at = skip_digits(digits, end);
    }
    *cursor = at;
    return at > digits;
}

enum pack_json_token pack_json_read_number(struct pack_json_scanner *scanner)
{
    const char *at;
    bool whole;
    do {
        at = scanner->at;
        whole = skip_number(&at, scanner->end);
    } while (at == scanner->end && pack_json_refill(scanner));
    if (scanner->state == PACK_JSON_FAILED)
        return PACK_JSON_ERROR;
    if (!whole && at < scanner->end && *at == 'I')
        return pack_json_read_word(scanner);
    scanner->text = (struct pack_slice){scanner->at, (size_t)(at - scanner->at)};
    scanner->at = at;
    return whole ? PACK_JSON_NUMBER : pack_json_unexpected(scanner, "a digit");
}

enum pack_json_token pack_json_read_word(struct pack_json_scanner *scanner)
{
    static const struct {
        const char *text;
        enum pack_json_token token;
    } words[] = {
        {"true", PACK_JSON_TRUE},  {"false", PACK_JSON_FALSE},     {"null", PACK_JSON_NULL},
        {"NaN", PACK_JSON_NUMBER}, {"Infinity", PACK_JSON_NUMBER}, {"-Infinity", PACK_JSON_NUMBER},
    };
    if (scanner->end - scanner->at < LONGEST_WORD)
        pack_json_refill(scanner);
    for (size_t i = 0; i < PACK_COUNT_OF(words); i++) {
        size_t length = strlen(words[i].text);
        if ((size_t)(scanner->end - scanner->at) < length ||
            memcmp(scanner->at, words[i].text, length) != 0)
            continue;
        scanner->text = (struct pack_slice){words[i].text, length};
        scanner->at += length;
        if (words[i].token != PACK_JSON_NUMBER || scanner->tolerances & PACK_JSON_NONFINITE)
            return words[i].token;
        return pack_json_fail(
            scanner, PACK_PROBLEM_MALFORMED, pack_json_span(scanner),
            pack_format(scanner->arena, "`%s` is not a number in JSON", words[i].text));
    }
    return pack_json_unexpected(scanner, "a value");
}

bool pack_json_int(const struct pack_json_scanner *scanner, int64_t *out)
{
    const char *at = scanner->text.data, *end = at + scanner->text.length;
    bool negative = at < end && *at == '-';
    at += negative;
    if (at == end || end - at > EXACT_DIGITS)
        return false;
    uint64_t magnitude = 0;
    for (; at < end; at++) {
        if (!is_digit(*at))
            return false;
        magnitude = magnitude * 10 + (uint64_t)(*at - '0');
    }
    return pack_mul_fits(magnitude, negative ? -1 : 1, out);
}

/* One multiplication or division of exact long doubles rounds correctly. So does narrowing the
 * result, unless it lies on the boundary between two doubles. That covers nearly all weights, at a
 * fraction of the cost of strtod(). */
static bool convert_quickly(const char *at, const char *end, double *out)
{
    static const long double powers[EXACT_POWER + 1] = {
        1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
        1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
        1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    uint64_t digits = 0;
    const char *point = NULL;
    for (; at < end && (*at | 0x20) != 'e'; at++) {
        if (*at == '.')
            point = at;
        else if (digits >= UINT64_MAX / 10)
            return false;
        else
            digits = digits * 10 + (uint64_t)(*at - '0');
    }
    int64_t power = point ? point + 1 - at : 0, exponent = 0;
    if (end - at > 5)
        return false;
    for (const char *digit = at; digit < end; digit++)
        exponent = is_digit(*digit) ? exponent * 10 + (*digit - '0') : 0;
    power += end - at > 1 && at[1] == '-' ? -exponent : exponent;
    if (LDBL_MANT_DIG < 64 || power < -EXACT_POWER || power > EXACT_POWER)
        return false;
    long double value = (long double)digits;
    value = power < 0 ? value / powers[-power] : value * powers[power];
    *out = (double)(value * (1 + 2 * LDBL_EPSILON));
    return *out == (double)(value * (1 - 2 * LDBL_EPSILON));
}

double pack_json_real(const struct pack_json_scanner *scanner)
{
    const char *at = scanner->text.data, *end = at + scanner->text.length;
    bool negative = at < end && *at == '-';
    at += negative;
    double value = NAN;
    if (at == end || !is_digit(*at)) {
        value = at < end && *at == 'I' ? INFINITY : NAN;
    } else if (!convert_quickly(at, end, &value)) {
        char *copy = pack_block_resize(scanner->arena, NULL, (size_t)(end - at) + 1);
        memcpy(copy, at, (size_t)(end - at));
        copy[end - at] = '\0';
        if (!pack_parse_real(copy, &value))
            value = NAN;
        pack_block_free(copy);
    }
    return negative ? -value : value;
}
