/* Numbers as they are written, before they have a type. */
#pragma once

#include "base/convert.h"

enum { SPELLED_NUMBER_MAX = 96 };

typedef struct {
    bool negative;
    Text whole;    /* digits; one of these two */
    Text fraction; /* may be empty */
    bool has_exponent;
    int exponent;
    char grouped_by; /* the first byte of the separator of thousands, or 0 */
    bool accounting; /* its sign was written as (5) or 5- */
    char digits[SPELLED_NUMBER_MAX];
} Numeral;

/* False if it is no number. The result may point into `text` and into itself. */
bool numeral_parse(Text text, char decimal_mark, Numeral *numeral);
/* Digits before the point without leading zeros, once the exponent is applied; negative for 0.05. */
int64_t numeral_magnitude(const Numeral *numeral);
/* From the first digit that is not zero to the last such. */
int64_t numeral_significant_digits(const Numeral *numeral);
/* Digits behind the point as they were written, once the exponent is applied. */
int64_t numeral_scale(const Numeral *numeral);

/* value_from_text() for a vector of any type of number. */
const char *number_from_text(Batch *batch, Vector *vector, size_t row, Text text, const Spelling *spelling);
/* Stores `value` / 10^`scale` in an integer or a decimal of fixed width, or returns why it does not fit. */
const char *number_from_scaled(Vector *vector, size_t row, Int128 value, int scale, bool round);
/* The value of an integer or a decimal of fixed width, times 10^scale. */
Int128 number_scaled(const Vector *vector, Layout layout, size_t row);

static const int64_t POWERS_OF_TEN[DECIMAL_MAX_NARROW + 1] = {1,
                                                              10,
                                                              100,
                                                              1000,
                                                              10000,
                                                              100000,
                                                              1000000,
                                                              10000000,
                                                              100000000,
                                                              1000000000,
                                                              10000000000,
                                                              100000000000,
                                                              1000000000000,
                                                              10000000000000,
                                                              100000000000000,
                                                              1000000000000000,
                                                              10000000000000000,
                                                              100000000000000000,
                                                              1000000000000000000};

/* For 0 to 38. */
static inline Int128 power_of_ten(int exponent)
{
    Int128 power = 1;
    for (; exponent > DECIMAL_MAX_NARROW; exponent -= DECIMAL_MAX_NARROW)
        power *= POWERS_OF_TEN[DECIMAL_MAX_NARROW];
    return power * POWERS_OF_TEN[exponent];
}

/* What a number mask says. */
typedef struct {
    char decimal_mark; /* 0: it does not say */
    char group_mark;   /* 0: none */
    bool implied;      /* V: the point is not written */
    int scale;
    int zeros; /* a whole part is written with at least so many digits */
    Text prefix, suffix;
} NumberMask;

NumberMask number_mask_parse(const char *mask);
/* Appends a number, which is given in canonical form, as the spelling has it. No digit is dropped. */
void number_append_spelled(GString *out, Text canonical, const Spelling *spelling);

/* These return the end of what they wrote. */
char *print_scaled(char *out, Int128 value, int scale);
char *print_float(char *out, double value, bool single);
/* Exactly `width` digits. */
char *print_padded(char *out, uint64_t value, int width);
