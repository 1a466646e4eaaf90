/* The small parts of an .xlsx package that change when a sheet is written, held as trees. */
#pragma once

#include "formats/workbook/xlsx.h"

typedef struct Outline Outline;

/* Of `previous`, or of a workbook without sheets where that is NULL. It lives in the arena. */
Outline *outline_open(Arena *arena, const Xlsx *previous, GError **error);
/* The namespace of the workbook's elements, which a strict workbook has of its own. */
const char *outline_namespace(const Outline *outline);

/* Returns the name of its part. */
const char *outline_add_sheet(Outline *outline, const char *name);
/* The style that shows cells by this number format. One that is there already is used again. */
guint outline_style(Outline *outline, const char *code);

/* The new content of parts, by name: a string, or NULL for a part that goes. */
GHashTable *outline_parts(Outline *outline);
