/* A few rows as text: those that a test gives or expects, and those that a load leaves. */
#pragma once

#include "base/source.h"

typedef struct {
    GPtrArray *columns; /* of Column */
    GPtrArray *rows;    /* each an array with a string, or NULL, for each column */
} TextRows;

/* How such rows are kept as a file: NAME.csv, with a header. */
FileOptions text_rows_file(Arena *arena, const char *name);
/* From CSV text or from a list of maps; every column is text. `scratch` is a folder that it may write to. */
TextRows *text_rows_from_node(Arena *arena, const Node *node, const char *scratch, GError **error);
/* In canonical form. A row that cannot be read is an error. */
TextRows *text_rows_from_source(Arena *arena, Source *source, GError **error);

/* As CSV with a header of `names`; a column that the rows lack is NULL. */
const char *text_rows_csv(Arena *arena, const TextRows *rows, const GPtrArray *names);

/* Compares them in any order, in the columns of `expected` and by the types of `actual`. Appends what differs. */
void text_rows_compare(Arena *arena, const char *label, const TextRows *expected, const TextRows *actual, GString *out);
