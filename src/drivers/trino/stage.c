/* Loads by way of a Parquet file in a folder that the cluster can read, and a Hive table over it. Both bear one name,
 * which is also that of a lock for as long as they are in use. */
#include "drivers/trino/trino.h"

#include "engine/engine.h"
#include "formats/parquet/parquet.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <inttypes.h>

/* For a file this small, a table of its own costs more than its rows do in a statement. */
enum { SMALL_FILE_BYTES = 32 << 10, SMALL_FILE_ROWS = 2000 };

#define NAME_PATTERN "^weir_rows_[0-9a-f]{16}$"

typedef struct {
    Trino *trino;
    Arena *arena;
    const char *name, *folder, *file;
    const char *table; /* quoted and qualified */
} Staging;

static Staging staging_named(Trino *trino, Arena *arena, const char *name)
{
    g_auto(GStrv) parts = g_strsplit(trino->address->stage_schema, ".", 2);
    const char *folder = arena_printf(arena, "%s/%s", trino->address->stage_folder, name);
    return (Staging){
        .trino = trino,
        .arena = arena,
        .name = name,
        .folder = folder,
        .file = arena_printf(arena, "%s/rows.parquet", folder),
        .table = sql_table_name(arena, trino->base.dialect, &(Schema){.catalog = parts[0], .name = parts[1]}, name),
    };
}

static bool claim(const Staging *staging, bool *taken, GError **error)
{
    return connection_lock_in(&staging->trino->base, &(Schema){.catalog = "stage"}, staging->name, false, taken, error);
}

/* A folder whose table could not be dropped stays, empty, so that a later load tries again. */
static void discard(const Staging *staging, bool has_table)
{
    const char *drop = arena_printf(staging->arena, "DROP TABLE IF EXISTS %s", staging->table);
    g_unlink(staging->file);
    if (!has_table || connection_execute(&staging->trino->base, drop, NULL, NULL))
        g_rmdir(staging->folder);
}

static bool clear_leftovers(const Staging *own, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(own->trino->address->stage_folder, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_regex_match_simple(NAME_PATTERN, name, G_REGEX_RAW, 0))
            continue;
        Staging other = staging_named(own->trino, own->arena, name);
        bool is_abandoned = false;
        if (!claim(&other, &is_abandoned, error))
            return false;
        if (is_abandoned)
            discard(&other, true);
    }
    return true;
}

static bool write_file(const Staging *staging, Engine *engine, Source *source, int64_t *rows, GError **error)
{
    Arena *arena = staging->arena;
    if (g_mkdir_with_parents(staging->folder, 0777) != 0)
        return fail(error, "cannot make the folder %s: %s", staging->folder, g_strerror(errno));
    GPtrArray *items = arena_list(arena);
    EACH(const Column, column, source->columns) {
        const char *value = arena_printf(arena, "#%u", column_index + 1);
        if (trino_travels_as_text(column->type))
            value = arena_printf(arena, "cast(%s as varchar)", value);
        list_add(items, arena_printf(arena, "%s as c%u", value, column_index));
    }
    const char *before = arena_printf(arena, "copy (select %s from (", arena_join(arena, items, ", "));
    const char *after = arena_printf(arena, ")) to %s (format parquet, compression snappy, use_tmp_file false)",
                                     sql_string(arena, dialect_built_in("duckdb"), staging->file));
    return engine_feed(engine, before, source, false, after, rows, error);
}

static bool insert_as_text(const Staging *staging, Engine *engine, const LoadRequest *request, int64_t *rows,
                           GError **error)
{
    const char *sql = arena_printf(staging->arena, "select * from %s", parquet_scan(staging->arena, staging->file));
    g_autoptr(Source) source = engine_query(engine, sql, NULL, error);
    return source && trino_insert(staging->trino, request, source, rows, error);
}

static bool insert_from_table(const Staging *staging, const LoadRequest *request, int64_t *rows, GError **error)
{
    Arena *arena = staging->arena;
    Connection *connection = &staging->trino->base;
    GPtrArray *names = arena_list(arena);
    GPtrArray *columns = arena_list(arena);
    EACH(const Column, column, request->intake.columns) {
        Type type = trino_travels_as_text(column->type) ? TYPE_OF(TYPE_TEXT) : column->type;
        list_add(names, arena_printf(arena, "c%u", column_index));
        list_add(columns, arena_printf(arena, "c%u %s", column_index, trino_type(arena, connection->dialect, type)));
    }
    const char *location = arena_printf(arena, "%s/%s", staging->trino->address->stage_location, staging->name);
    const char *create =
        arena_printf(arena, "CREATE TABLE %s (%s) WITH (format = 'PARQUET', external_location = %s)", staging->table,
                     arena_join(arena, columns, ", "), sql_string(arena, connection->dialect, location));
    if (!connection_execute(connection, create, NULL, error))
        return error_hint(error, "stage-schema must be a schema of a Hive catalog that can read %s", location);
    const char *insert = arena_printf(arena, "%s FROM %s",
                                      trino_insert_head(staging->trino, arena, request, names, false), staging->table);
    return connection_execute(connection, insert, rows, error);
}

/* Its text must surely fit one statement, however well it was compressed. */
static bool is_small(const Staging *staging, Engine *engine, int64_t rows)
{
    GStatBuf status;
    if (rows > SMALL_FILE_ROWS || g_stat(staging->file, &status) != 0 || status.st_size > SMALL_FILE_BYTES)
        return false;
    const char *sql =
        arena_printf(staging->arena, "select error('long') from %s t having sum(strlen(cast(t as varchar))) * 8 > %ld",
                     parquet_scan(staging->arena, staging->file), staging->trino->address->longest_query);
    return engine_execute(engine, sql, NULL, NULL);
}

bool trino_stage(Trino *trino, const LoadRequest *request, Source *source, int64_t *rows, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Staging staging =
        staging_named(trino, arena, arena_printf(arena, "weir_rows_%08x%08x", g_random_int(), g_random_int()));
    g_autoptr(Engine) engine = engine_open(ENGINE_MEMORY, NULL, trino->base.cancel, error);
    if (!engine || !claim(&staging, NULL, error) || !clear_leftovers(&staging, error))
        return false;
    int64_t written = 0;
    bool loaded = write_file(&staging, engine, source, &written, error);
    bool has_table = loaded && !is_small(&staging, engine, written);
    loaded = loaded && (has_table ? insert_from_table(&staging, request, rows, error)
                                  : insert_as_text(&staging, engine, request, rows, error));
    discard(&staging, has_table);
    if (!loaded || *rows == written)
        return loaded;
    connection_fail(&trino->base, error, "it found %" PRId64 " of the %" PRId64 " rows in %s", *rows, written,
                    staging.file);
    return error_hint(error, "stage-location must name the folder that stage-folder does, on every node");
}
