/* Rows that wait to be written to a document. */
#pragma once

#include "formats/xml/reader.h"

/* One load of one table. */
typedef struct {
    const Table *table; /* its name, and the names of the columns that the load fills */
    bool replace;
    int64_t count;
    Spool rows;
} XmlChange;

/* Reads the source to its end. The change lives in the arena. */
XmlChange *change_collect(Arena *arena, const char *table, bool replace, Source *source, GError **error);

/* In a list of XmlChange, those of the table that still count: the last that replaces it, and all after that. */
GPtrArray *changes_of(Arena *arena, const GPtrArray *changes, const char *table);
/* The view's rows as they are after such `changes`. Borrows its arguments. */
CellSource *changed_cells(const XmlView *view, const GPtrArray *changes, const GPtrArray *columns, GError **error);
