/* Decimals of any width. Operations keep the scale that PostgreSQL's numeric would have. */
#pragma once

#include "base/convert.h"

enum { DECIMAL_MAX_DIGITS = 10000, DIVISION_PLACES = 28 };

/* `digits` / 10^scale. There are no zeros at the high end, so zero has no digits. */
typedef struct {
    GByteArray *digits; /* from 0 to 9, the lowest first */
    int scale;
    bool negative;
} Decimal;

typedef enum { ROUND_NEAREST, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN } Rounding;

bool decimal_read(Decimal *decimal, Text text, GError **error);
void decimal_append(GString *out, const Decimal *decimal);
/* Appends letters from a to z that sort as the numbers do. No key is the start of another. */
void decimal_append_key(GString *out, const Decimal *decimal);

/* These leave their result in `a`, and may change `b`. */
void decimal_add(Decimal *a, Decimal *b);
void decimal_multiply(Decimal *a, const Decimal *b);
/* Leaves the remainder in `a`, and the whole part of the quotient in `quotient`. `b` is not zero. */
void decimal_divide(Decimal *a, Decimal *b, Decimal *quotient);
/* To exactly this many places; to none where that is negative. */
void decimal_round(Decimal *a, int places, Rounding rounding);
/* Drops the zeros at the end of its fraction. */
void decimal_trim(Decimal *a);
