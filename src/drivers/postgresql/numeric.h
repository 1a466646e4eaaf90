/* PostgreSQL's binary form of a numeric: the number of its digits in base 10000, the first one's power, the sign, the
 * decimal places to show, and then the digits; each takes two bytes. */
#pragma once

#include "base/batch.h"

enum {
    NUMERIC_MAX_FIXED_BYTES = 8 + 2 * 11, /* for 38 decimal digits */
    NUMERIC_MAX_WHOLE_DIGITS = 131072,
    NUMERIC_MAX_SCALE = 16383,
};

/* False if the field is too short for what it announces. The functions below take only fields that pass. */
bool numeric_is_whole(Text field);
/* The value scaled as for `type`, a decimal of at most 38 digits. False where it is not plain that it fits. */
bool numeric_to_scaled(const char *field, Type type, Int128 *value);
/* Plain digits, NaN, Infinity or -Infinity, in batch memory. */
Text numeric_to_text(Batch *batch, const char *field);

/* These return the end of what they wrote. */
char *numeric_from_scaled(char *at, Int128 value, int scale);
/* The reverse of numeric_to_text(); it writes at most NUMERIC_MAX_FIXED_BYTES more than the text has. The server
 * refuses what this writes for a number past its limits. */
char *numeric_from_text(char *at, Text text);
