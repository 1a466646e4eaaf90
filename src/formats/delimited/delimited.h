/* What the reader and the writer of delimited files share. */
#pragma once

#include "formats/delimited/head.h"

CellSource *delimited_cells(const FileSet *files, const GPtrArray *columns, GError **error);

/* Sets `layout->positions`: where each of the columns is in the file. */
bool delimited_find_columns(Arena *arena, DelimitedLayout *layout, const GPtrArray *columns, const char *label,
                            GError **error);

/* Format.write */
FileWriter *delimited_write(const char *path, const char *previous, bool append, const Table *table, GError **error);
