/* What commands print. Results go to standard output; messages go to standard error, with secrets masked. */
#pragma once

#include "base/source.h"
#include "cli/command.h"

/* Prints rows as they come, in flat memory. A table takes its column widths from its first rows. */
typedef struct Printer Printer;

/* For a list of Column, which it borrows. The types align a table's numbers, and tell JSON what needs no quotes. */
Printer *printer_new(RowFormat format, const GPtrArray *columns);
/* One canonical text (convert.h) for each column, NULL for NULL. */
void printer_row(Printer *printer, const char *const *values);
/* Prints what is held back, and frees it. */
void printer_end(Printer *printer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Printer, printer_end)

/* A number as printer_row() takes it. */
const char *output_number(Arena *arena, int64_t number);
/* A Column list for a printer, from names that end with NULL. Each is text, unless it has a type: "rows bigint". */
GPtrArray *output_columns(Arena *arena, const char *const *names);

/* A SourceReader for a Call: prints all of it, in its order. A misfit prints as its text; a reject is an error. */
bool output_source(void *call, Source *source, GError **error);

/* Prints text that may hold a secret, such as generated SQL. */
void output_masked(const char *text);
/* One line on standard error. */
void output_message(const char *format, ...) G_GNUC_PRINTF(1, 2);
void output_error(const GError *error);

/* False if standard output could not be written, as on a full disk. */
bool output_flush(GError **error);
