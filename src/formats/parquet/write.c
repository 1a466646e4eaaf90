/* A Parquet file cannot grow, so an append writes its rows again, in their own types, before the new ones. */
#include "formats/parquet/parquet.h"

#include "sql/dialect.h"

#include <errno.h>
#include <glib/gstdio.h>

typedef struct {
    FileWriter writer;
    Arena *arena;
    Engine *engine;
    const Table *table;
    const char *path;
    const char *earlier; /* the file whose rows come first, or NULL */
    bool has_written;
} Writer;

/* Column `index` of the new rows, in a type that goes with the earlier rows' without changing a value. */
static const char *new_column(const Writer *writer, guint index, const GPtrArray *earlier, GError **error)
{
    Arena *arena = writer->arena;
    const Column *column = writer->table->columns->pdata[index];
    const Column *stored = columns_find(earlier, column->name);
    const char *name = sql_identifier(arena, dialect_built_in("duckdb"), column->name);
    bool is_written_as_text = type_layout(column->type) == LAYOUT_TEXT && column->type.kind != TYPE_BLOB;
    if (stored && (type_holds(stored->type, column->type) || (is_written_as_text && stored->type.kind == TYPE_TEXT)))
        return arena_printf(arena, "cast(#%u as %s) as %s", index + 1, stored->native, name);
    if (!stored || type_holds(column->type, stored->type))
        return arena_printf(arena, "#%u as %s", index + 1, name);
    fail(error, "column %s is %s in the file, which cannot take %s", column->name, type_text(arena, stored->type),
         type_text(arena, column->type));
    return NULL;
}

/* The engine copies the earlier rows, and must not cut any of their values short. */
static bool check_copies_whole(const Writer *writer, const char *earlier, const GPtrArray *stored, GError **error)
{
    Arena *arena = writer->arena;
    FileSet files = {.paths = LIST_OF(arena, earlier), .table = writer->table};
    EACH(const StoredColumn, own, stored) {
        if (!parquet_check_whole(own, error))
            return parquet_blame(writer->table->file.path, error);
        if (!own->raw)
            continue;
        Column *seen = column_new(arena, own->column.name, TYPE_OF(TYPE_UNKNOWN));
        if (!parquet_infer(arena, &files, LIST_OF(arena, seen), error))
            return false;
        if (!type_is_dated(seen->type)) {
            fail(error, "%s: an append would cut digits from the file's column %s", writer->table->file.path,
                 seen->name);
            return error_hint(error, "write the new rows to a file of their own, and read both with a glob");
        }
    }
    return true;
}

/* The statement up to the query of the new rows. */
static const char *copy_begin(const Writer *writer, const char *earlier, GError **error)
{
    Arena *arena = writer->arena;
    const GPtrArray *stored = earlier ? parquet_columns(writer->engine, arena, earlier, error) : arena_list(arena);
    if (earlier && !check_copies_whole(writer, earlier, stored, error))
        return NULL;
    GPtrArray *columns = arena_list(arena);
    for (guint i = 0; i < writer->table->columns->len; i++) {
        const char *column = stored ? new_column(writer, i, stored, error) : NULL;
        if (!column) {
            parquet_blame(writer->table->file.path, error);
            return NULL;
        }
        list_add(columns, column);
    }
    const char *first =
        earlier ? arena_printf(arena, "select * from %s union all by name ", parquet_scan(arena, earlier)) : "";
    return arena_printf(arena, "copy (%sselect %s from (", first, arena_join(arena, columns, ", "));
}

static bool copy(Writer *writer, const char *earlier, Source *source, int64_t *rows, GError **error)
{
    const char *begin = copy_begin(writer, earlier, error);
    const char *end = arena_printf(writer->arena, ")) to %s (format parquet, compression snappy, use_tmp_file false)",
                                   sql_string(writer->arena, dialect_built_in("duckdb"), writer->path));
    return begin && engine_feed(writer->engine, begin, source, true, end, rows, error);
}

static bool write_rows(FileWriter *base, Source *source, int64_t *rows, GError **error)
{
    Writer *writer = (Writer *)base;
    if (!writer->has_written) {
        writer->has_written = true;
        return copy(writer, writer->earlier, source, rows, error);
    }
    const char *aside = arena_printf(writer->arena, "%s.part", writer->path);
    if (g_rename(writer->path, aside) != 0)
        return fail(error, "cannot write %s: %s", aside, g_strerror(errno));
    bool copied = copy(writer, aside, source, rows, error);
    g_unlink(aside);
    return copied;
}

static bool finish(FileWriter *base, GError **error)
{
    const Writer *writer = (Writer *)base;
    OneBatch nothing = source_of_batch(writer->table->columns, NULL);
    return writer->has_written || write_rows(base, &nothing.source, NULL, error);
}

static void writer_free(FileWriter *base)
{
    Writer *writer = (Writer *)base;
    engine_close(writer->engine);
    arena_free(writer->arena);
}

FileWriter *parquet_write(const char *path, const char *previous, bool append, const Table *table, GError **error)
{
    Engine *engine = engine_open(ENGINE_MEMORY, NULL, NULL, error);
    if (!engine)
        return NULL;
    Arena *arena = arena_new();
    Writer writer = {
        .writer = {.write = write_rows, .finish = finish, .free = writer_free},
        .arena = arena,
        .engine = engine,
        .table = table,
        .path = arena_strdup(arena, path),
        .earlier = append ? arena_strdup(arena, previous) : NULL,
    };
    return &ARENA_COPY(arena, Writer, &writer)->writer;
}
