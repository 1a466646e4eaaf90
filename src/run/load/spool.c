#include "run/load/spool.h"

#include "base/convert.h"
#include "base/temporary.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { BATCH_ROWS = 2048, BATCH_BYTES = 4 << 20, NO_VALUE = -1 };

struct Spool {
    guint width;
    int64_t rows;
    FILE *file;
};

static void spool_close(void *data)
{
    Spool *spool = data;
    if (spool->file)
        (void)fclose(spool->file);
}

Spool *spool_new(Arena *arena, guint width)
{
    Spool *spool = ARENA_NEW(arena, Spool);
    spool->width = width;
    return arena_own(arena, spool, spool_close);
}

int64_t spool_rows(const Spool *spool)
{
    return spool->rows;
}

static bool spool_failed(GError **error)
{
    fail(error, "cannot keep rejects in a temporary file: %s", g_strerror(errno));
    return error_hint(error, "make room in %s, or set TMPDIR", g_get_tmp_dir());
}

static bool spool_open(Spool *spool, GError **error)
{
    int descriptor = temporary_open(error);
    if (descriptor < 0)
        return false;
    spool->file = fdopen(descriptor, "a+b");
    return spool->file || spool_failed(error);
}

bool spool_add(Spool *spool, const char *const *values, GError **error)
{
    if (!spool->file && !spool_open(spool, error))
        return false;
    for (guint i = 0; i < spool->width; i++) {
        int64_t length = values[i] ? (int64_t)strlen(values[i]) : NO_VALUE;
        if (fwrite(&length, sizeof length, 1, spool->file) != 1 ||
            (length > 0 && fwrite(values[i], (size_t)length, 1, spool->file) != 1))
            return spool_failed(error);
    }
    spool->rows++;
    return true;
}

typedef struct {
    Source source;
    Spool *spool;
    Arena *arena;
    const char *const *constants;
    Batch *batch;
    int64_t rows_read;
    int64_t batches;
} Reader;

static bool read_cell(Reader *reader, guint column)
{
    Batch *batch = reader->batch;
    Vector *vector = &batch->vectors[column];
    const char *data = NULL;
    int64_t length = NO_VALUE;
    if (column >= reader->spool->width) {
        data = reader->constants[column - reader->spool->width];
        length = data ? (int64_t)strlen(data) : NO_VALUE;
    } else if (fread(&length, sizeof length, 1, reader->spool->file) != 1) {
        return false;
    } else if (length != NO_VALUE) {
        char *room = batch_alloc(batch, (size_t)length);
        if (length > 0 && fread(room, (size_t)length, 1, reader->spool->file) != 1)
            return false;
        data = room;
    }
    if (length == NO_VALUE)
        vector_set_null(vector, batch->rows);
    else
        VECTOR_AT(vector, Text, batch->rows) = (Text){data, (size_t)length};
    return true;
}

static bool reader_next(Source *source, int worker G_GNUC_UNUSED, Batch **result, GError **error)
{
    Reader *reader = (Reader *)source;
    Batch *batch = reader->batch;
    const Spool *spool = reader->spool;
    *result = NULL;
    if (reader->rows_read == spool->rows)
        return true;
    if (reader->rows_read == 0 && fseek(spool->file, 0, SEEK_SET) != 0)
        return spool_failed(error);
    batch_clear(batch);
    while (reader->rows_read < spool->rows && batch->rows < BATCH_ROWS && batch_bytes(batch) < BATCH_BYTES) {
        for (guint column = 0; column < batch->width; column++)
            if (!read_cell(reader, column))
                return spool_failed(error);
        batch->rows++;
        reader->rows_read++;
    }
    batch->sequence = reader->batches++;
    *result = batch;
    return true;
}

static void reader_free(Source *source)
{
    Reader *reader = (Reader *)source;
    batch_free(reader->batch);
    arena_free(reader->arena);
}

Source *spool_source(Spool *spool, const GPtrArray *columns, const char *const *constants)
{
    Arena *arena = arena_new();
    GPtrArray *texts = arena_list(arena);
    EACH(const Column, column, columns)
        list_add(texts, column_new(arena, column->name, TYPE_OF(TYPE_TEXT)));
    Reader *reader = ARENA_NEW(arena, Reader);
    *reader = (Reader){
        .source = {.columns = texts, .workers = 1, .next = reader_next, .free = reader_free},
        .spool = spool,
        .arena = arena,
        .constants = constants,
        .batch = batch_new(texts, BATCH_ROWS),
    };
    return &reader->source;
}

typedef struct {
    RowVisitor visit;
    void *data;
} Visit;

static bool visit_batch(void *data, int worker G_GNUC_UNUSED, const Batch *batch, GError **error)
{
    const Visit *visit = data;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t row = 0; row < batch->rows; row++) {
        for (guint column = 0; column < batch->width; column++) {
            const Vector *vector = &batch->vectors[column];
            bool is_null = vector_is_null(vector, row);
            if (!is_null)
                value_append_text(g_string_truncate(text, 0), vector, row);
            g_ptr_array_add(cells, is_null ? NULL : g_utf8_make_valid(text->str, (gssize)text->len));
        }
    }
    for (guint i = 0; batch->misfits && i < batch->misfits->len; i++) {
        const Misfit *misfit = &g_array_index(batch->misfits, Misfit, i);
        cells->pdata[misfit->row * batch->width + misfit->column] =
            g_utf8_make_valid(misfit->text.data, (gssize)misfit->text.length);
    }
    for (size_t row = 0; row < batch->rows; row++)
        if (!visit->visit(visit->data, (const char *const *)cells->pdata + row * batch->width, error))
            return false;
    return true;
}

bool source_visit_rows(Source *source, RowVisitor visit, void *data, GError **error)
{
    return source_drain(source, NULL, visit_batch, &(Visit){visit, data}, error);
}
