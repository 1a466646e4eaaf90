/* The sheet that a datastore stands for, and the rest of what format_xlsx and format_xls are made of. */
#pragma once

#include "formats/cells.h"
#include "formats/memo.h"
#include "formats/workbook/book.h"

typedef struct {
    const char *name;
    const Sheet *sheet;
    const char *others; /* where no name chose it: the sheets that were passed over, or NULL */
} ChosenSheet;

/* A Memo of the ChosenSheet in one of the files. Without the option `sheet`, that is the one named like the table, or
 * else the first visible one that holds more than a short note. */
Memo *workbook_sheet(const FileSet *files, guint index, GError **error);

/* The name of the table's own sheet, in the arena: the option `sheet`, or else its name without an extension. */
const char *workbook_sheet_name(Arena *arena, const Table *table);

CellSource *workbook_cells(const FileSet *files, const GPtrArray *columns, GError **error);
FileWriter *xlsx_write(const char *path, const char *previous, bool append, const Table *table, GError **error);
