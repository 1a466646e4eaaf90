/* A workbook of either kind. Errors here do not name the file: the caller does. */
#pragma once

#include "formats/workbook/sheet.h"

typedef struct {
    const char *name;
    bool hidden;
    const char *part; /* xlsx: its place in the package */
    size_t offset;    /* xls: its place in the stream */
} SheetEntry;

typedef struct Book Book;

/* An implementation puts this first in its own struct. */
struct Book {
    GPtrArray *sheets; /* of SheetEntry: those that have cells, unlike charts */
    bool from_1904;
    /* Fills an empty sheet, and seals it. */
    bool (*load)(Book *book, const SheetEntry *entry, Sheet *sheet, GError **error);
};

/* By what the file holds, whatever its extension. The book lives in the arena, and keeps to the version of the file
 * that it opened. */
Book *book_open(Arena *arena, const char *path, GError **error);
/* In any letter case; NULL if there is none. */
const SheetEntry *book_find(const Book *book, const char *name);

/* Both borrow the descriptor. */
Book *xlsx_open(Arena *arena, int file, GError **error);
Book *xls_open(Arena *arena, int file, GError **error);
