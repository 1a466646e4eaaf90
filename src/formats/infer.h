/* Types for the columns of files, from all of their values. No type is chosen that would lose anything. */
#pragma once

#include "formats/cells.h"

/* Format.infer, for a format that has a CellsOpen: gives each TYPE_UNKNOWN column of `columns` a type, as
 * Catalog.infer describes, and one of dates a `format` where the files show the order of day and month. A spelling that
 * stays in doubt is no error here, but when the column is read. */
bool cells_infer(CellsOpen open, Arena *arena, const FileSet *files, GPtrArray *columns, GError **error);
