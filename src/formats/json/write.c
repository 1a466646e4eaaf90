/* A .json file is an array with one record on each line; the others are JSON Lines. */
#include "formats/json/records.h"
#include "formats/text/writer.h"

typedef struct {
    Text *keys;                 /* each with what comes before it, and its colon */
    const char *before, *after; /* each record */
    const char *between;
} Records;

static bool print_rows(const void *data, const Batch *batch, GString *out, G_GNUC_UNUSED GError **error)
{
    const Records *records = data;
    g_autofree const Text **misfits = batch_misfit_cells(batch);
    for (size_t row = 0; row < batch->rows; row++) {
        if (records->between && row)
            text_append(out, text_from(records->between));
        text_append(out, text_from(records->before));
        for (guint column = 0; column < batch->width; column++) {
            text_append(out, records->keys[column]);
            if (misfits && misfits[row * batch->width + column])
                json_append_string(out, *misfits[row * batch->width + column]);
            else if (vector_is_null(&batch->vectors[column], row))
                text_append(out, text_from("null"));
            else
                json_append_value(out, &batch->vectors[column], row);
        }
        text_append(out, text_from(records->after));
    }
    return true;
}

static Records *records_new(Arena *arena, const Table *table, bool array, const char *line_break)
{
    Records *records = ARENA_NEW(arena, Records);
    *records = (Records){.keys = arena_alloc(arena, (table->columns->len + 1) * sizeof(Text)),
                         .before = arena_printf(arena, "%s{", array ? line_break : ""),
                         .after = arena_printf(arena, "}%s", array ? "" : line_break),
                         .between = array ? "," : NULL};
    EACH(const Column, column, table->columns) {
        GString *key = g_string_assign(arena_string(arena), column_index ? "," : "");
        json_append_string(key, text_from(column->name));
        records->keys[column_index] = text_from(g_string_append_c(key, ':')->str);
    }
    return records;
}

FileWriter *json_write(const char *path, const char *previous, bool append, const Table *table, GError **error)
{
    g_autoptr(TextWriter) writer = text_writer_open(path, previous, append, table, error);
    if (!writer)
        return NULL;
    Arena *arena = text_writer_arena(writer);
    TextFile *old = text_writer_previous(writer);
    Shape shape = path_has_extension(table->file.path, "json") ? SHAPE_ARRAY : SHAPE_LINES;
    if (old && !json_find_shape(old, &shape, error))
        return NULL;
    const char *line_break = text_writer_line_break(writer);
    bool array = shape == SHAPE_ARRAY;
    char last = '[';
    bool started = !old    ? text_writer_put(writer, text_from(array ? "[" : ""), error)
                   : array ? text_writer_copy(writer, " \t\r\n", ']', &last, error)
                           : text_writer_copy_lines(writer, false, error);
    if (!started)
        return NULL;
    const Records *records = records_new(arena, table, array, line_break);
    RowPrinter printer = {print_rows, records, records->between, last != '[',
                          array ? arena_printf(arena, "%s]%s", line_break, line_break) : NULL};
    return text_writer_start(g_steal_pointer(&writer), &printer);
}
