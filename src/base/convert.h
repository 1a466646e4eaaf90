/* The one strict conversion between text and values, for every format and driver. A value is kept exactly or not at
 * all: 2.6 is no integer, 30 February is no date, and text is never cut. */
#pragma once

#include "base/batch.h"

#include <string.h>

static inline Text text_from(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline bool text_equals(Text text, const char *string)
{
    return text.length == strlen(string) && (!text.length || memcmp(text.data, string, text.length) == 0);
}

/* Makes room for `size` more bytes and a NUL, and gives their place. End with text_extend(). */
static inline char *text_room(GString *out, size_t size)
{
    size_t length = out->len;
    if (out->allocated_len <= length + size)
        g_string_truncate(g_string_set_size(out, length + size), length);
    return out->str + length;
}

static inline void text_extend(GString *out, char *end)
{
    *end = '\0';
    out->len = (size_t)(end - out->str);
}

/* g_string_append_len() for inner loops. */
static inline void text_append(GString *out, Text text)
{
    char *end = text_room(out, text.length);
    if (text.length == 1)
        *end = *text.data;
    else if (text.length)
        memcpy(end, text.data, text.length);
    text_extend(out, end + text.length);
}

/* Without the spaces, tabs and no-break spaces around it. */
Text text_trimmed(Text text);
/* Compares with a word in ASCII, in any letter case. */
bool text_is_word(Text text, const char *word);
/* How many bytes at its start are ASCII. */
size_t text_ascii_length(Text text);
/* How many bytes at its start are valid UTF-8, in which U+0000 is a character like any other. */
size_t text_valid_length(Text text);
size_t text_characters(Text text);
/* Appends it for a message: in single quotes, on one line, as valid UTF-8, and cut short if it is long. */
void text_append_excerpt(GString *out, Text text);

typedef enum { ORDER_UNKNOWN, ORDER_DAY_FIRST, ORDER_MONTH_FIRST } DateOrder;

/* How values are written, where that is not the canonical form. All zero is canonical. */
typedef struct {
    char decimal_mark;  /* 0 is a point. With '.' or ',' thousands may be grouped, and (5) and 5- are negative */
    DateOrder order;    /* for 01/02/2024 */
    const char *format; /* a date or number mask: DD/MM/YYYY, 9.999,99, 999V99 */
    bool round;         /* extra digits of a decimal, a float or a second are rounded, half away from zero */
} Spelling;

/* Stores `text` in a row of the vector and returns NULL, or returns why it does not fit ("is not a date") and leaves
 * the row undefined. Text values point at `text` itself; other memory comes from `batch`. `spelling` may be NULL.
 * Blanks around any value but text and blobs are ignored. Without a spelling it takes:
 * - numbers as [+-]digits[.digits][e[+-]digits] where the value fits (2.0 and 1e3 are integers); NaN and [+-]Infinity
 *   for floats; true/false, t/f, yes/no, y/n, on/off and 1/0 in any letter case;
 * - YYYY-MM-DD[( |T)HH:MI[:SS[.digits]][Z|(+|-)HH[[:]MI]]], and the other forms of moment_parse() that need no order.
 *   A date is a timestamp at midnight, and the other way round. An offset is converted to UTC; none means UTC. */
const char *value_from_text(Batch *batch, Vector *vector, size_t row, Text text, const Spelling *spelling);

/* The fast way through a column: converts the rows of `texts` from `row` on, passing over NULLs, for as long as they
 * are plainly written and fit. Returns the row at which it stopped, which is value_from_text()'s to judge, or `rows`.
 * Where `decimal_mark` is 0 it takes a point, but stops at a number such as 1.234, whose point may group thousands. */
size_t values_from_plain_text(Vector *vector, const Vector *texts, size_t row, size_t rows, char decimal_mark);

/* Appends a value that is not NULL in canonical form, which value_from_text() reads back unchanged: true and false;
 * decimals with their scale; the shortest digits of a float, or NaN, Infinity, -Infinity; ISO dates and times with a
 * space, and no zeros at the end of a fraction; +00 behind a timestamptz; a blob as \x and hexadecimal digits. */
void value_append_text(GString *out, const Vector *vector, size_t row);

enum { VALUE_TEXT_MAX = 48 };
/* The same for any layout but LAYOUT_TEXT, into room for VALUE_TEXT_MAX bytes. Returns the end, and adds no NUL. */
char *value_print(char *out, const Vector *vector, size_t row);

/* As value_append_text(), but by the spelling's mask and decimal mark. */
void value_append_spelled(GString *out, const Vector *vector, size_t row, const Spelling *spelling);

/* The canonical form of one value given as text, in the arena; or NULL, with the reason in *why. */
const char *value_canonical(Arena *arena, Type type, const char *text, const char **why);

/* Appends "COLUMN: 'VALUE' WHY", as every reject of a value says it. */
void misfit_describe(GString *out, const Column *column, Text value, const char *why);

/* Between days from 1970 and the calendar. */
int32_t days_from_civil(int year, int month, int day);
void civil_from_days(int32_t days, int *year, int *month, int *day);
