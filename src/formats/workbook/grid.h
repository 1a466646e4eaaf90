/* Where the table lies on a sheet: below its titles, and in the columns that are used. */
#pragma once

#include "formats/workbook/sheet.h"

typedef struct {
    GPtrArray *names;
    guint *places; /* for each name, its column on the sheet */
    bool has_header;
    guint first_row; /* the rows before it are titles and header */
    guint titles;
} Grid;

/* By the table's options, and by the columns that a model gives it. A sheet without cells has no names. */
Grid grid_find(Arena *arena, const Sheet *sheet, const Table *table);
/* The column on the sheet for one of the table's, or -1. Without a header, a model's columns count by position. */
int grid_place(const Grid *grid, const Table *table, const char *column);
