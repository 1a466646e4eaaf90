/* The FileWriter of all text formats. Workers print, encode and compress their batches at the same time. */
#pragma once

#include "formats/text/file.h"

typedef struct TextWriter TextWriter;

typedef struct {
    /* Appends the batch's rows, in UTF-8. Runs on many threads at once. */
    bool (*print)(const void *data, const Batch *batch, GString *out, GError **error);
    const void *data;
    const char *between; /* optional: comes between two batches that have rows, */
    bool continues;      /* and before the first as well, if this is set */
    const char *closing; /* optional: ends the file */
} RowPrinter;

/* Takes the arena, also on failure. The table's path decides on gzip. The encoding is that of `like`, which may be
 * NULL, or else the table's. */
TextWriter *text_writer_new(Arena *arena, const char *path, const Table *table, const TextFile *like, GError **error);
void text_writer_free(TextWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextWriter, text_writer_free)

bool text_writer_put(TextWriter *writer, Text text, GError **error);
/* Writes the text of another file, without the white space at its end that `trimmed` lists, and then without `closer`
 * unless that is 0. *last, which may be NULL, gets the last byte written. */
bool text_writer_copy(TextWriter *writer, const TextFile *file, const char *trimmed, char closer, char *last,
                      GError **error);

/* The same up to the end of its last line, which gets a line break if it has none. In a file of one column, blank lines
 * are rows once others follow them: there they are kept. */
bool text_writer_copy_lines(TextWriter *writer, const TextFile *file, const char *line_break, bool keep_blank_lines,
                            GError **error);

/* Hands the writer over for its rows. */
FileWriter *text_writer_start(TextWriter *writer, const RowPrinter *printer);

/* Opens the file to append to, into *file; leaves that NULL where there is none, or nothing in it. */
bool text_writer_open_previous(const char *previous, bool append, const Table *table, TextFile **file, GError **error);
