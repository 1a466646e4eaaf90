/* Reads any bytes as a text file: the result is rows and rejects in valid UTF-8, or an error. */
#pragma once

#include "base/convert.h"
#include "formats/format.h"

#include <glib/gstdio.h>
#include <unistd.h>

static bool check_batch(void *data G_GNUC_UNUSED, int worker G_GNUC_UNUSED, const Batch *batch,
                        GError **error G_GNUC_UNUSED)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint column = 0; column < batch->width; column++)
        for (size_t row = 0; row < batch->rows; row++)
            if (!vector_is_null(&batch->vectors[column], row))
                value_append_text(text, &batch->vectors[column], row);
    EACH(const Reject, reject, batch->rejects)
        g_string_append(g_string_append(text, reject->text), reject->message);
    g_assert(text_valid_length((Text){text->str, text->len}) == text->len);
    /* Every value fits the type that was inferred from it. */
    g_assert(batch->misfits->len == 0);
    return true;
}

/* Where the first byte says so, the second half of the input is repeated, to reach past the first chunk. */
static void read_as_file(Arena *arena, Table *table, const char *extension, const uint8_t *data, size_t size)
{
    enum { LONG_FILE = 70000 };
    GString *content = g_string_append_len(arena_string(arena), (const char *)data + 1, (gssize)size - 1);
    while (data[0] == 0xff && content->len < LONG_FILE && size > 1)
        g_string_append_len(content, (const char *)data + size / 2, (gssize)(size - size / 2));
    table->file.path = arena_printf(arena, "%s/weir-fuzz-%d.%s", g_get_tmp_dir(), getpid(), extension);
    g_assert(g_file_set_contents_full(table->file.path, content->str, (gssize)content->len, G_FILE_SET_CONTENTS_NONE,
                                      0600, NULL));
    FileSet files = {.paths = LIST_OF(arena, table->file.path), .table = table};
    const Format *format = format_of(table);
    g_autoptr(GError) error = NULL;
    if (!table->columns->len)
        table->columns = format->describe(arena, &files, &error);
    g_autoptr(Source) source = table->columns && format->infer(arena, &files, table->columns, &error)
                                   ? format->read(&files, table->columns, &error)
                                   : NULL;
    bool read = source && source_drain(source, check_batch, NULL, NULL, &error);
    g_assert(read ? !error : g_utf8_validate(error->message, -1, NULL));
    g_unlink(table->file.path);
}

G_GNUC_UNUSED static Column *declare(Arena *arena, Table *table, const char *name, Type type)
{
    Column *column = column_new(arena, name, type);
    column->declared = type.kind != TYPE_UNKNOWN;
    list_add(table->columns, column);
    return column;
}
