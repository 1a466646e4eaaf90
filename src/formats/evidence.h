/* What the values of a column tell of its type and of their own spelling. */
#pragma once

#include "formats/cells.h"

enum {
    SEEN_TEXT = 1 << 0, /* a value that only text keeps whole */
    SEEN_NESTED = 1 << 1,
    SEEN_BOOLEAN = 1 << 2,
    SEEN_NUMBER = 1 << 3,
    SEEN_DATE = 1 << 4,
    SEEN_TIME = 1 << 5,
    SEEN_TIMESTAMP = 1 << 6,
    SEEN_TIMESTAMPTZ = 1 << 7,
    SEEN_KINDS = (1 << 8) - 1,

    SEEN_POINT = 1 << 8,           /* 1.5 */
    SEEN_COMMA = 1 << 9,           /* 1,5 */
    SEEN_COMMA_GROUPS = 1 << 10,   /* 1,234,567 */
    SEEN_POINT_GROUPS = 1 << 11,   /* 1.234.567, 1.234,5 */
    SEEN_POINT_IN_DOUBT = 1 << 12, /* 1.234 */
    SEEN_COMMA_IN_DOUBT = 1 << 13, /* 1,234 */
    SEEN_MAYBE_CODE = 1 << 14,     /* 601 234 567 or (12): an amount only among others that have a fraction */
    SEEN_BEYOND_BIGINT = 1 << 15,  /* a whole number */
    SEEN_BEYOND_DOUBLE = 1 << 16,  /* more digits, or a larger exponent, than a double has */
    SEEN_DAY_FIRST = 1 << 17,      /* 31/01/2024 */
    SEEN_MONTH_FIRST = 1 << 18,    /* 01/31/2024 */
    SEEN_ORDER_IN_DOUBT = 1 << 19, /* 01/02/2024 */
    SEEN_EMPTY = 1 << 20,          /* a cell with nothing in it that is not NULL */

    SEEN_FOR_POINT = SEEN_POINT | SEEN_COMMA_GROUPS,
    SEEN_FOR_COMMA = SEEN_COMMA | SEEN_POINT_GROUPS,
    SEEN_MARK_IN_DOUBT = SEEN_POINT_IN_DOUBT | SEEN_COMMA_IN_DOUBT,
    SEEN_ORDER = SEEN_DAY_FIRST | SEEN_MONTH_FIRST,
};

/* All zero is none. */
typedef struct {
    unsigned seen;
    int whole, scale;    /* the most digits before and behind the mark, of the numbers that are not in doubt */
    char date_separator; /* of a date that needs an order */
} Evidence;

/* A column of a batch; `origins` may be NULL. It stops where only text can be the type, unless it is `thorough`: then
 * the type is known, and strings count as values too. */
void evidence_add_all(Evidence *evidence, const Vector *cells, const uint8_t *origins, size_t rows, bool thorough);
void evidence_merge(Evidence *evidence, const Evidence *more);

/* The SEEN_ flags of one cell. */
unsigned evidence_of(Text cell);
