#include "base/number.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool pack_parse_uint(const char *text, uint64_t *out)
{
    uint64_t value = 0;
    if (!text || !*text)
        return false;
    for (; *text; text++) {
        if (*text < '0' || *text > '9' || !pack_mul_fits(value, 10, &value) ||
            !pack_add_fits(value, *text - '0', &value))
            return false;
    }
    *out = value;
    return true;
}

bool pack_parse_int(const char *text, int64_t *out)
{
    uint64_t magnitude;
    if (!text || !pack_parse_uint(text + (*text == '-' || *text == '+'), &magnitude))
        return false;
    return pack_mul_fits(magnitude, *text == '-' ? -1 : 1, out);
}

bool pack_parse_real(const char *text, double *out)
{
    if (!text || !*text || text[strspn(text, "0123456789+-.eE")])
        return false;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* built in: allocates nothing */
    if (!plain)
        return false;
    char *end;
    *out = strtod_l(text, &end, plain);
    freelocale(plain);
    return *end == '\0';
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

float pack_float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

float pack_float_from_half(uint16_t bits)
{
    uint32_t sign = (uint32_t)(bits & 0x8000) << 16, rest = (uint32_t)(bits & 0x7fff) << 13;
    if ((bits & 0x7c00) == 0x7c00)
        return pack_float_from_bits(sign | 0x7f800000 | rest);
    return pack_float_from_bits(
        sign | bits_of(pack_float_from_bits(rest) * 0x1p112F)); /* rebias; exact for subnormals */
}

float pack_float_from_bfloat(uint16_t bits)
{
    return pack_float_from_bits((uint32_t)bits << 16);
}

static uint32_t round_off(uint32_t bits, unsigned dropped)
{
    return (bits + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
}

uint16_t pack_half_from_float(float value)
{
    uint32_t sign = bits_of(value) >> 16 & 0x8000;
    float magnitude = fabsf(value);
    if (isnan(value))
        return (uint16_t)(sign | 0x7e00);
    if (magnitude >= 65520.0F)
        return (uint16_t)(sign | 0x7c00);
    if (magnitude < 0x1p-14F)
        return (uint16_t)(sign | (uint32_t)lrintf(magnitude * 0x1p24F));
    return (uint16_t)(sign | round_off(bits_of(magnitude) - (112U << 23), 13));
}

uint16_t pack_bfloat_from_float(float value)
{
    uint32_t bits = bits_of(value);
    return (uint16_t)(isnan(value) ? bits >> 16 | 0x40 : round_off(bits, 16));
}
