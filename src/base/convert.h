/* The one strict conversion between text and values, for every format and driver. A value is kept exactly or not at
 * all: 2.6 is no integer, 30 February is no date, and text is never cut. */
#pragma once

#include "base/batch.h"

/* How values are written, where that is not the canonical form. All zero is canonical. */
typedef struct {
    char decimal_mark;  /* 0 is a point */
    const char *format; /* a date or number mask: DD/MM/YYYY */
    bool round;         /* extra digits of a decimal are rounded, half away from zero */
} Spelling;

/* Stores `text` in a row of the vector and returns NULL, or returns why it does not fit ("is not a date") and leaves
 * the row undefined. Text values point at `text` itself; other memory comes from `batch`. `spelling` may be NULL. */
const char *value_from_text(Batch *batch, Vector *vector, size_t row, Text text, const Spelling *spelling);

/* Appends a value that is not NULL in canonical form, which value_from_text() reads back unchanged: true and false;
 * decimals with their scale; the shortest digits of a float, or NaN, Infinity, -Infinity; ISO dates and times with a
 * space, and no zeros at the end of a fraction; +00 behind a timestamptz; a blob as \x and hexadecimal digits. */
void value_append_text(GString *out, const Vector *vector, size_t row);

/* The canonical form of one value given as text, in the arena; or NULL, with the reason in *why. */
const char *value_canonical(Arena *arena, Type type, const char *text, const char **why);

/* Between days from 1970 and the calendar. */
int32_t days_from_civil(int year, int month, int day);
void civil_from_days(int32_t days, int *year, int *month, int *day);
