#include "cli/output.h"

#include "base/convert/json.h"
#include "base/secrets.h"
#include "cli/cells.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

/* A table's widths come from this many rows; one long value does not widen its column past MAX_PADDING. */
enum { SAMPLE_ROWS = 1000, MAX_PADDING = 80 };

struct Printer {
    RowFormat format;
    const GPtrArray *columns;
    int64_t rows;
    GString *line;
    GPtrArray *held; /* of GStrv: a table's header and first rows, until their widths are settled */
    int *widths;
};

static Text text_of(const char *string)
{
    return string ? text_from(string) : (Text){0};
}

static const Column *column_at(const Printer *printer, guint index)
{
    return printer->columns->pdata[index];
}

static void write_line(Printer *printer)
{
    fwrite(printer->line->str, 1, printer->line->len, stdout);
    g_string_truncate(printer->line, 0);
}

static void write_table_row(Printer *printer, char **cells)
{
    GString *line = printer->line;
    for (guint i = 0; cells[i]; i++) {
        int padding = MAX(0, printer->widths[i] - cell_width(cells[i]));
        int before = type_is_number(column_at(printer, i)->type) ? padding : 0;
        g_string_append_printf(line, "%*s%s%*s", before, "", cells[i], padding - before + 2, "");
    }
    while (line->len && line->str[line->len - 1] == ' ')
        g_string_truncate(line, line->len - 1);
    g_string_append_c(line, '\n');
    write_line(printer);
}

static void write_rule(Printer *printer)
{
    for (guint i = 0; i < printer->columns->len; i++) {
        g_string_append(printer->line, i ? "  " : "");
        for (int n = 0; n < printer->widths[i]; n++)
            g_string_append(printer->line, "─");
    }
    g_string_append_c(printer->line, '\n');
    write_line(printer);
}

static void release_held(Printer *printer)
{
    EACH(char *, cells, printer->held) {
        write_table_row(printer, cells);
        if (cells_index == 0)
            write_rule(printer);
    }
    g_clear_pointer(&printer->held, g_ptr_array_unref);
}

static void add_table_row(Printer *printer, const Text *values)
{
    g_auto(GStrv) cells = g_new0(char *, printer->columns->len + 1);
    for (guint i = 0; i < printer->columns->len; i++) {
        GString *cell = g_string_new(NULL);
        cell_append_visible(cell, values[i]);
        cells[i] = g_string_free(cell, FALSE);
    }
    if (!printer->held) {
        write_table_row(printer, cells);
        return;
    }
    for (guint i = 0; cells[i]; i++)
        printer->widths[i] = MAX(printer->widths[i], MIN(cell_width(cells[i]), MAX_PADDING));
    g_ptr_array_add(printer->held, g_steal_pointer(&cells));
    if (printer->held->len > SAMPLE_ROWS)
        release_held(printer);
}

static void add_csv_row(Printer *printer, const Text *values)
{
    for (guint i = 0; i < printer->columns->len; i++) {
        if (i)
            g_string_append_c(printer->line, ',');
        cell_append_csv(printer->line, values[i]);
    }
    g_string_append_c(printer->line, '\n');
    write_line(printer);
}

static void add_json_row(Printer *printer, const Text *values)
{
    g_string_append(printer->line, printer->rows ? ",\n {" : "[{");
    EACH(const Column, column, printer->columns) {
        g_string_append(printer->line, column_index ? ", " : "");
        json_append_string(printer->line, text_of(column->name));
        g_string_append(printer->line, ": ");
        cell_append_json(printer->line, values[column_index], column->type);
    }
    g_string_append_c(printer->line, '}');
    write_line(printer);
}

static void (*const ADD_ROW[])(Printer *, const Text *) = {
    [ROWS_TABLE] = add_table_row,
    [ROWS_CSV] = add_csv_row,
    [ROWS_JSON] = add_json_row,
};

static void add_row(Printer *printer, const Text *values)
{
    ADD_ROW[printer->format](printer, values);
    printer->rows++;
}

Printer *printer_new(RowFormat format, const GPtrArray *columns)
{
    Printer *printer = g_new(Printer, 1);
    *printer = (Printer){format, columns, .line = g_string_new(NULL), .widths = g_new0(int, columns->len)};
    if (format == ROWS_TABLE)
        printer->held = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    if (format != ROWS_JSON) {
        g_autofree Text *names = g_new0(Text, columns->len);
        EACH(const Column, column, columns)
            names[column_index] = text_of(column->name);
        ADD_ROW[format](printer, names);
    }
    return printer;
}

void printer_row(Printer *printer, const char *const *values)
{
    g_autofree Text *texts = g_new0(Text, printer->columns->len);
    for (guint i = 0; i < printer->columns->len; i++)
        texts[i] = text_of(values[i]);
    add_row(printer, texts);
}

void printer_end(Printer *printer)
{
    release_held(printer);
    if (printer->format == ROWS_JSON)
        fputs(printer->rows ? "]\n" : "[]\n", stdout);
    g_string_free(printer->line, TRUE);
    g_free(printer->widths);
    g_free(printer);
}

const char *output_number(Arena *arena, int64_t number)
{
    return arena_printf(arena, "%" PRId64, number);
}

GPtrArray *output_columns(Arena *arena, const char *const *names)
{
    GPtrArray *columns = arena_list(arena);
    for (; *names; names++) {
        const char *space = strchr(*names, ' ');
        Type type = TYPE_OF(TYPE_TEXT);
        if (space)
            type_parse(space + 1, NOWHERE, &type, NULL);
        list_add(columns, column_new(arena, arena_strndup(arena, *names, strcspn(*names, " ")), type));
    }
    return columns;
}

typedef struct {
    RowFormat format;
    const GPtrArray *columns;
    Printer *printer; /* made with the first batch, so that a query which fails at once prints no header */
    GCancellable *cancel;
} Listing;

static void print_batch_row(Printer *printer, const Batch *batch, size_t row, const Text *const *misfits,
                            GString *spelled)
{
    g_autofree Text *values = g_new0(Text, batch->width);
    g_string_truncate(spelled, 0);
    for (guint i = 0; i < batch->width; i++) {
        size_t start = spelled->len;
        if (!vector_is_null(&batch->vectors[i], row))
            value_append_text(spelled, &batch->vectors[i], row);
        values[i].length = spelled->len - start;
    }
    const char *next = spelled->str;
    for (guint i = 0; i < batch->width; i++) {
        if (!vector_is_null(&batch->vectors[i], row)) {
            values[i].data = next;
            next += values[i].length;
        } else if (misfits && misfits[row * batch->width + i]) {
            values[i] = *misfits[row * batch->width + i];
        }
    }
    add_row(printer, values);
}

static bool print_batch(void *data, int worker G_GNUC_UNUSED, const Batch *batch, GError **error)
{
    Listing *listing = data;
    if (g_cancellable_is_cancelled(listing->cancel))
        return fail_cancelled(error);
    if (list_length(batch->rejects)) {
        const Reject *reject = batch->rejects->pdata[0];
        fail(error, "%s", reject->message);
        return error_locate(error, (Place){reject->file, (int)reject->line, 0});
    }
    if (!listing->printer)
        listing->printer = printer_new(listing->format, listing->columns);
    g_autofree const Text **misfits = batch_misfit_cells(batch);
    g_autoptr(GString) spelled = g_string_new(NULL);
    for (size_t row = 0; row < batch->rows; row++)
        print_batch_row(listing->printer, batch, row, misfits, spelled);
    return output_flush(error);
}

bool output_source(void *data, Source *source, GError **error)
{
    const Call *call = data;
    Listing listing = {call->format, source->columns, .cancel = call->cancel};
    bool done = source_drain(source, NULL, print_batch, &listing, error);
    if (done && !listing.printer)
        listing.printer = printer_new(call->format, source->columns);
    g_clear_pointer(&listing.printer, printer_end);
    return done;
}

void output_masked(const char *text)
{
    g_autofree char *masked = secrets_masked(text);
    fputs(masked, stdout);
}

void output_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *masked = secrets_masked(text);
    fflush(stdout);
    fprintf(stderr, "%s\n", masked);
}

void output_error(const GError *error)
{
    output_message("%s", error->message);
}

bool output_flush(GError **error)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail(error, "cannot write to standard output: %s", g_strerror(errno));
    return true;
}
