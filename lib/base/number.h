/* Checked arithmetic for sizes that come from files, locale-free parsing, and numbers
 * as files store them. */
#ifndef PACK_BASE_NUMBER_H
#define PACK_BASE_NUMBER_H

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define PACK_KIB UINT64_C(1024)
#define PACK_MIB (PACK_KIB * 1024)
#define PACK_GIB (PACK_MIB * 1024)

/* Each is true when the exact result fits `*out`, whatever the integer types. */
#define pack_add_fits(left, right, out) (!__builtin_add_overflow(left, right, out))
#define pack_mul_fits(left, right, out) (!__builtin_mul_overflow(left, right, out))

/* The whole text must be one decimal number, without white space. */
bool pack_parse_uint(const char *text, uint64_t *out);
bool pack_parse_int(const char *text, int64_t *out);
bool pack_parse_real(const char *text, double *out);

/* `width` is at most 8. */
static inline uint64_t pack_little_endian(const void *bytes, size_t width)
{
    uint64_t number = 0;
    memcpy(&number, bytes, width);
    return le64toh(number);
}

float pack_float_from_bits(uint32_t bits);
float pack_float_from_half(uint16_t bits);
float pack_float_from_bfloat(uint16_t bits);

/* Both round to nearest, ties to even. */
uint16_t pack_half_from_float(float value);
uint16_t pack_bfloat_from_float(float value);

#endif
