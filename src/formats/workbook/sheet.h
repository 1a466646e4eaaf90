/* The cells of one sheet, parsed once and then read as often as describing, inferring and loading need. */
#pragma once

#include "formats/spool.h"
#include "formats/workbook/cell.h"

enum { SHEET_TAIL = 8 };

/* The texts that cells name by number. */
typedef struct {
    Spool texts;
    Spool offsets;
    uint64_t count;
} SharedTexts;

/* How far down a column reaches. */
typedef struct {
    guint last_cell;
    guint last_value; /* a cell that is not a text in the format for text */
} ColumnReach;

typedef struct {
    Spool cells;
    SharedTexts shared;
    guint width;        /* of the widest row */
    ColumnReach *reach; /* for each column */
    guint rows;         /* those with a cell that is not blank */
    guint last_row;
    size_t tail[SHEET_TAIL]; /* where the last rows start, in a ring */
    bool is_calculated;      /* set by whoever fills it, once a formula shows a true result */
} Sheet;

Sheet *sheet_new(Arena *arena);

/* Writing. Rows count from 1 and columns from 0; a row's cells come together. */
void sheet_share(Sheet *sheet, Text text);
void sheet_put(Sheet *sheet, guint row, guint column, Cell cell, CellFormat format);
/* For the 0 that some libraries store in every formula. Unless the sheet `is_calculated`, it is read as no result. */
void sheet_put_doubted(Sheet *sheet, guint row, guint column, Cell cell, CellFormat format);
void sheet_put_shared(Sheet *sheet, guint row, guint column, uint64_t index, CellFormat format);
bool sheet_seal(Sheet *sheet, GError **error);

typedef struct {
    const Sheet *sheet;
    const uint8_t *at;
    guint row;
    Cell *cells;   /* as many as the sheet is wide; their texts are the sheet's */
    guint *filled; /* the columns in which it has a cell */
    guint count;
} SheetCursor;

void sheet_cursor_start(SheetCursor *cursor, const Sheet *sheet);
void sheet_cursor_clear(SheetCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SheetCursor, sheet_cursor_clear)
/* Moves to the next row that has a cell. False at the end. */
bool sheet_cursor_next(SheetCursor *cursor);
/* Before the first move: leaves only the last SHEET_TAIL rows. */
void sheet_cursor_skip_to_tail(SheetCursor *cursor);
bool sheet_cursor_is_blank(const SheetCursor *cursor);
/* Gives back the memory that reading has taken. */
void sheet_rest(const Sheet *sheet);
