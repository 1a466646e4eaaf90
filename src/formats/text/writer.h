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

/* Takes the arguments of Format.write. The table's path decides on gzip. The encoding is that of the file which is
 * appended to, or else the table's. */
TextWriter *text_writer_open(const char *path, const char *previous, bool append, const Table *table, GError **error);
void text_writer_free(TextWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextWriter, text_writer_free)

/* Memory that lasts as long as the writer. */
Arena *text_writer_arena(const TextWriter *writer);
/* The file that is appended to; NULL where there is none, or nothing in it. */
TextFile *text_writer_previous(const TextWriter *writer);
/* That file's, or a line feed. */
const char *text_writer_line_break(const TextWriter *writer);

bool text_writer_put(TextWriter *writer, Text text, GError **error);
/* Writes the text of the previous file, without the white space at its end that `trimmed` lists, and then without
 * `closer` unless that is 0. *last, which may be NULL, gets the last byte written. */
bool text_writer_copy(TextWriter *writer, const char *trimmed, char closer, char *last, GError **error);

/* The same up to the end of its last line, which gets a line break if it has none. In a file of one column, blank lines
 * are rows once others follow them: there they are kept. */
bool text_writer_copy_lines(TextWriter *writer, bool keep_blank_lines, GError **error);

/* Hands the writer over for its rows. */
FileWriter *text_writer_start(TextWriter *writer, const RowPrinter *printer);
