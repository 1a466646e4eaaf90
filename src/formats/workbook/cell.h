/* What a cell holds, as text. Excel stores numbers, dates and times alike as doubles; a cell's format tells which. */
#pragma once

#include "base/batch.h"

enum { SHEET_MAX_ROWS = 1048576, SHEET_MAX_COLUMNS = 16384, CELL_DIGITS = 15 };

typedef enum {
    HOLDS_NOTHING,
    HOLDS_TEXT, /* as it was typed */
    /* These are in canonical form (convert.h). */
    HOLDS_NUMBER,
    HOLDS_BOOLEAN,
    HOLDS_MOMENT, /* a date, a time, or both */
    /* These have no value. */
    HOLDS_ERROR,     /* #DIV/0! */
    HOLDS_NO_RESULT, /* a formula that was never calculated */
} CellKind;

typedef struct {
    CellKind kind;
    Text text;
} Cell;

/* True for a cell that shows nothing, or only white space. */
bool cell_is_blank(Cell cell);

typedef enum { SHOWS_NUMBER, SHOWS_TEXT, SHOWS_DATE, SHOWS_DATE_AND_TIME, SHOWS_TIME, SHOWS_DURATION } Shows;

typedef struct {
    uint8_t shows; /* Shows */
    uint8_t zeros; /* the width of a format that pads codes with zeros: 00000 */
} CellFormat;

/* A workbook's number formats, by their id, while its styles are being read. Free with g_hash_table_unref. */
GHashTable *cell_codes_new(void);
void cell_codes_add(GHashTable *codes, uint32_t id, Text code);
/* Appends to a list of CellFormat the next style, which names one of those or one that is built in. */
void cell_style_add(GArray *formats, GHashTable *codes, uint32_t id);
/* From a workbook's list of CellFormat. A style that is not there is the general one. */
static inline CellFormat cell_format_of(const GArray *formats, uint32_t style)
{
    return style < formats->len ? g_array_index(formats, CellFormat, style) : (CellFormat){0};
}

typedef struct {
    char bytes[64];
} CellBuffer;

/* The cell for a number in XML Schema's spelling; blank if `number` is none. Its text lies in `number` or `buffer`. */
Cell cell_from_digits(Text number, CellFormat format, bool from_1904, CellBuffer *buffer);
Cell cell_from_double(double number, CellFormat format, bool from_1904, CellBuffer *buffer);
Cell cell_from_boolean(bool value);

/* The number that stands for a day (from 1970). False for days that Excel cannot show, or counts wrongly. */
bool cell_serial_of_day(int32_t day, bool from_1904, int32_t *serial);

/* Appends the letters of a column that is counted from 0. */
void cell_append_letters(GString *out, guint column);
