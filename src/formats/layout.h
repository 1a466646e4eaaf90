/* Where the header is, among the first rows of a delimited file or a sheet. */
#pragma once

#include "formats/cells.h"

/* So many rows are enough to tell. */
enum { HEAD_ROWS = 60 };

typedef struct {
    size_t header; /* its row; where there is none, the first row of data */
    bool has_header;
    size_t matches;    /* how many of a model's columns it names */
    const char *doubt; /* set where the rows can be read in two ways: a sentence that says so, */
    const char *hint;  /* and what to do */
} Heading;

/* `rows` is a list of lists of cells (strings, "" where blank); at least one cell is not blank. Rows above the header
 * are a title. The table's `header` and `skip` switch guessing off; `columns` is NULL, or a model's, to look for. */
Heading heading_find(const GPtrArray *rows, const FileOptions *options, const GPtrArray *columns);

/* True for a row right below the header that has words above numbers, and nothing else: ",kg,EUR". */
bool row_holds_units(const GPtrArray *rows, size_t row);
/* True for a last row such as "Total,,1234.50", below the row `above`. */
bool row_holds_totals(const GPtrArray *row, const GPtrArray *above);

/* How many of a row's cells are not blank. */
size_t row_filled(const GPtrArray *row);
