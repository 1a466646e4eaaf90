/* What the readers of all text-like formats share. A reader only cuts its files into cells of text; from those,
 * cells_read() makes the typed source that Format.read promises, and infer.h finds types. */
#pragma once

#include "base/convert.h"
#include "formats/format.h"

/* What a format knows of a cell besides its text. */
typedef enum {
    CELL_TEXT,   /* nothing: it may be a value in any spelling */
    CELL_VALUE,  /* a number, boolean, date or time of the format's own, given in canonical form */
    CELL_STRING, /* marked as a string: inference never takes it for a number or a boolean */
    CELL_NESTED, /* a JSON array or object */
} CellOrigin;

typedef struct CellSource CellSource;

/* An implementation puts this first in its own struct. Its batches hold rows of one file, with `file` and `lines` set;
 * their vectors are valid UTF-8 text, whatever the columns' types (see cells_batch_new). */
struct CellSource {
    Source source;
    /* Optional: a CellOrigin for each row of one column of the worker's latest batch. Without it all are CELL_TEXT. */
    const uint8_t *(*origins)(CellSource *source, int worker, guint column);
    /* Optional: a row of that batch as it stands in the file. Without it, rejects show the cells joined by commas. */
    Text (*record)(CellSource *source, int worker, size_t row);
    /* The file comes from where commas are decimal marks, so that 1.234 alone does not prove a decimal point. */
    bool doubts_point;
    /* An empty cell that is not NULL was written so on purpose, and only a column of text keeps it. */
    bool means_empty_text;
};

/* Starts to read some columns (perhaps none) of the files; `_file` and `_line` are never among them. It may be called
 * again, on any thread, while an earlier source is open. Both arguments outlive the source. */
typedef CellSource *(*CellsOpen)(const FileSet *files, const GPtrArray *columns, GError **error);

/* Format.read, for a format that has a CellsOpen. It converts the cells, fills `_file` and `_line`, and tells
 * unreadable rows from misfits. At the first value whose spelling is in doubt (1,234 or 01/02/2024), it reads the files
 * through once to decide it; where they do not tell, that is an error which asks for the option. A blank cell is NULL
 * in any column but one of text. It keeps a copy of `files`, whose parts it borrows. */
Source *cells_read(CellsOpen open, const FileSet *files, const GPtrArray *columns, GError **error);

/* A batch with `width` vectors of text. */
Batch *cells_batch_new(guint width, size_t capacity);
/* Lists a row of `batch->file` that is left out as unreadable. Copies `record`. */
void cells_reject(Batch *batch, int64_t line, Text record, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* The same for a row that seems to hold `what` (units, totals, a note), and no data. */
void cells_reject_no_data(Batch *batch, int64_t line, Text record, const char *what);

/* One of `files->paths` as messages and `_file` show it; points into that path. */
const char *file_label(const FileSet *files, guint index);

/* The column names for a header's cells (strings): trimmed, `column_3` for an empty third, `name_2` for a second
 * `name`. */
GPtrArray *header_names(Arena *arena, const GPtrArray *cells);
/* The position in such `names` of a column: by exact spelling, then in any letter case, then ignoring what parts
 * words ("Unit Price" for unit_price) where only one matches so. -1 if there is none. */
int header_find(const GPtrArray *names, const char *column);

/* The same for many look-ups in one list, which it borrows. */
typedef struct HeaderIndex HeaderIndex;
HeaderIndex *header_index_new(Arena *arena, const GPtrArray *names);
int header_index_find(HeaderIndex *index, const char *column);

/* True if its columns are a model's, and not just what Format.describe found. */
bool table_is_modelled(const Table *table);
