/* Where the table lies on a sheet: below its titles, and in the columns that are used. */
#pragma once

#include "formats/layout.h"
#include "formats/workbook/sheet.h"

typedef struct {
    GPtrArray *names;
    HeaderIndex *index; /* of those */
    guint *places;      /* for each name, its column on the sheet */
    Heading heading;
    guint top_row;   /* the header's, or else the first of data */
    guint first_row; /* of data */
    guint titles;
    /* Rows among the data that seem to be none; or 0. */
    guint units_row, totals_row, first_note_row;
    const Cell *header; /* for each name; NULL where a row like it would be data */
} Grid;

/* By the table's options, and by the columns that a model gives it. A sheet without cells has no names. */
Grid grid_find(Arena *arena, const Sheet *sheet, const Table *table);
/* Fails where the sheet is empty, or its header is in doubt. */
bool grid_check(const Grid *grid, const char *file, const char *sheet, GError **error);
/* What the cursor's row seems to hold if that is no data, as for cells_reject_no_data(); else NULL. */
const char *grid_row_holds(const Grid *grid, const SheetCursor *cursor);
/* The column on the sheet for one of the table's, or -1. Without a header, a model's columns count by position. */
int grid_place(const Grid *grid, const Table *table, const char *column);
