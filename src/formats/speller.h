/* Decides how a value is spelled, for readers that convert as they go. Most files never put it to work; the first value
 * in doubt makes it survey the files. Thread-safe. */
#pragma once

#include "formats/cells.h"

typedef struct Speller Speller;

/* `columns` are those being read. Borrows its arguments. */
Speller *speller_new(CellsOpen open, const FileSet *files, const GPtrArray *columns);
void speller_free(Speller *speller);

typedef struct {
    const Column *column;
    const char *file;
    int64_t line;
    Text text;
} Cell;

/* Each completes `spelling` as far as the cell needs it, and fails where only the user can tell. What they set holds
 * for the rest of that column in that file. */
bool speller_decide_mark(Speller *speller, const Cell *cell, Spelling *spelling, GError **error);
bool speller_decide_order(Speller *speller, const Cell *cell, Spelling *spelling, GError **error);
