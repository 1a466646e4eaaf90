/* Datastores from a workbook that describes them, one row for each column. docs/workbooks.md lists the headings. */
#pragma once

#include "base/table.h"

/* The Table list, from every sheet that has the headings. References within it have no `to_schema`. */
GPtrArray *workbook_definitions(Arena *arena, const char *path, GError **error);
