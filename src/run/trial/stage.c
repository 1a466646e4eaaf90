#include "run/trial/stage.h"

#include "base/convert.h"
#include "base/names.h"
#include "drivers/live_catalog.h"
#include "project/overlay.h"
#include "project/server.h"
#include "run/check.h"
#include "run/datastores.h"

#include <ftw.h>
#include <stdio.h>

/* Keeps a row of NULLs from reading as a blank line. */
#define MARKER "weir$row"

static bool execute(TrialStage *stage, const Schema *schema, const char *sql, GError **error)
{
    Connection *connection = pool_acquire(stage->pool, schema->server, OPEN_CREATE, stage->cancel, error);
    bool done = connection && connection_execute(connection, sql, NULL, error);
    pool_release(stage->pool, connection, true);
    return done;
}

/* Whatever the real files look like, those of a test are plain CSV. */
static void make_files_plain(TrialStage *stage, const char *logical)
{
    const Model *model = project_model(stage->project, logical);
    EACH(Table, table, model ? model->datastores : NULL) {
        table->file = text_rows_file(project_arena(stage->project), table->name);
        EACH(Column, column, table->columns) {
            column->format = NULL;
            column->start = column->width = 0;
        }
    }
}

/* Logical schemas that share a server still do. */
static bool stand_in(TrialStage *stage, const char *logical, guint number, GError **error)
{
    Arena *arena = project_arena(stage->project);
    DeclaredSchema outline = project_declared_schema(stage->project, stage->context, logical);
    int server = names_find(project_context_servers(stage->project, stage->context), outline.server);
    const char *url = outline.has_sql ? arena_printf(arena, "duckdb:server%d.duckdb", server)
                                      : arena_printf(arena, "file:files%u", number);
    Schema *schema = ARENA_NEW(arena, Schema);
    *schema = (Schema){logical, server_from_url(arena, outline.server, url, stage->folder, error),
                       .name = outline.has_sql ? outline.schema : NULL};
    if (!schema->server)
        return false;
    project_put_schema(stage->project, schema);
    if (!outline.has_sql)
        make_files_plain(stage, logical);
    if (!schema->name)
        return true;
    const Dialect *dialect = dialect_of(schema->server, error);
    return dialect &&
           execute(stage, schema,
                   arena_printf(arena, "CREATE SCHEMA IF NOT EXISTS %s", sql_schema_name(arena, dialect, schema)),
                   error);
}

bool stage_open(TrialStage *stage, GError **error)
{
    stage->folder = arena_own(stage->arena, g_dir_make_tmp("weir-test-XXXXXX", error), g_free);
    if (!stage->folder)
        return false;
    stage->pool = pool_new();
    stage->compiler =
        (Compiler){stage->project, stage->context, .catalog = live_catalog_new(stage->pool, stage->cancel)};
    EACH(const char, logical, project_logical_schemas(stage->project, stage->context))
        if (!stand_in(stage, logical, logical_index, error))
            return false;
    stage->scratch = project_put_url(stage->project, "scratch", "file:.", NULL, stage->folder, error);
    return stage->scratch != NULL;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

void stage_close(TrialStage *stage)
{
    enum { OPEN_FOLDERS = 8 };
    g_clear_pointer(&stage->compiler.catalog, live_catalog_free);
    g_clear_pointer(&stage->pool, pool_free);
    if (stage->folder)
        nftw(stage->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static bool check_values(const TrialStage *stage, const TrialData *data, const TextRows *rows, const Table *model,
                         GError **error)
{
    EACH(const Column, given, rows->columns) {
        const Column *column = columns_find(model->columns, given->name);
        EACH(const char *, values, column && column->declared ? rows->rows : NULL) {
            const char *why = NULL;
            if (values[given_index] && !value_canonical(stage->arena, column->type, values[given_index], &why))
                return fail_at(error, data->rows->key_place, "row %u: %s: '%s' %s", values_index + 1, column->name,
                               values[given_index], why);
        }
    }
    return true;
}

/* The model's columns without their constraints, and then the others that the rows have. */
static GPtrArray *columns_of(Arena *arena, const Table *model, const TextRows *rows)
{
    GPtrArray *columns = arena_list(arena);
    EACH(const Column, modelled, model ? model->columns : NULL) {
        Column *column = column_new(arena, modelled->name, modelled->type);
        column->declared = modelled->declared;
        list_add(columns, column);
    }
    EACH(const Column, given, rows->columns)
        if (!columns_find(columns, given->name))
            list_add(columns, column_new(arena, given->name, TYPE_OF(TYPE_UNKNOWN)));
    return columns;
}

static bool write_rows(const TrialStage *stage, const Schema *schema, const char *name, const TextRows *rows,
                       const GPtrArray *columns, GError **error)
{
    const char *text = text_rows_csv(stage->arena, rows, columns_names(stage->arena, columns));
    return project_write_file(schema->server->path, arena_printf(stage->arena, "%s.csv", name), text, error);
}

static TextRows *with_marker(Arena *arena, const TextRows *rows)
{
    TextRows marked = {arena_list_copy(arena, rows->columns), arena_list(arena)};
    list_add(marked.columns, column_new(arena, MARKER, TYPE_OF(TYPE_TEXT)));
    EACH(const char *, values, rows->rows) {
        const char **longer = arena_alloc(arena, sizeof(char *) * marked.columns->len);
        memcpy(longer, values, sizeof(char *) * rows->columns->len);
        longer[rows->columns->len] = "x";
        list_add(marked.rows, longer);
    }
    return ARENA_COPY(arena, TextRows, &marked);
}

/* The rows pass through a file, so that a column which no model types gets its type as a file's does. */
static bool give_table(TrialStage *stage, const Schema *schema, const char *name, const Table *model,
                       const TextRows *rows, GError **error)
{
    Arena *arena = stage->arena;
    const TextRows *marked = with_marker(arena, rows);
    Table *file = table_new(arena, "given");
    file->file = text_rows_file(arena, file->name);
    file->columns = columns_of(arena, model, marked);
    project_put_datastore(stage->project, stage->scratch->logical, file);
    if (!write_rows(stage, stage->scratch, file->name, marked, file->columns, error))
        return false;
    const Table *typed = datastore_described(&stage->compiler, stage->scratch, file->name, error);
    const Dialect *dialect = typed ? dialect_of(schema->server, error) : NULL;
    if (!dialect)
        return false;
    GPtrArray *columns = arena_list_copy(arena, typed->columns);
    g_ptr_array_remove(columns, columns_find(columns, MARKER));
    const char *table = sql_table_name(arena, dialect, schema, name);
    if (!execute(stage, schema, arena_printf(arena, "DROP TABLE IF EXISTS %s", table), error))
        return false;
    Connection *connection = pool_acquire(stage->pool, schema->server, OPEN_CREATE, stage->cancel, error);
    if (!connection)
        return false;
    FileTable copy = {stage->pool, stage->cancel, stage->scratch, typed, columns};
    bool done = file_table_create(&copy, connection, "TABLE", table, error);
    pool_release(stage->pool, connection, true);
    return done;
}

bool stage_give(TrialStage *stage, const TrialData *data, GError **error)
{
    const Schema *schema = project_schema(stage->project, stage->context, data->schema, NOWHERE, error);
    const TextRows *rows = schema ? text_rows_from_node(stage->arena, data->rows, stage->folder, error) : NULL;
    if (!rows)
        return false;
    const Table *model = project_datastore(stage->project, data->schema, data->name);
    const char *name = model ? model->name : data->name;
    const GPtrArray *columns = columns_of(stage->arena, model, rows);
    if (!columns->len) {
        fail_at(error, data->rows->key_place, "neither a model nor these rows tell the columns of %s", data->datastore);
        return error_hint(error, "give a CSV header behind \"|\"");
    }
    if (!schema->server->technology)
        return write_rows(stage, schema, name, rows, columns, error);
    return (!model || check_values(stage, data, rows, model, error)) &&
           give_table(stage, schema, name, model, rows, error);
}

static Source *open_rows(const TrialStage *stage, Connection *connection, const Schema *schema, const Table *table,
                         GError **error)
{
    if (!schema->server->technology)
        return connection_read(connection, schema, table, table->columns, error);
    const Dialect *dialect = dialect_of(schema->server, error);
    if (!dialect)
        return NULL;
    const char *sql =
        arena_printf(stage->arena, "SELECT * FROM %s", sql_table_name(stage->arena, dialect, schema, table->name));
    return connection_query(connection, &(QueryRequest){.sql = sql, .columns = table->columns}, error);
}

TextRows *stage_read(TrialStage *stage, const TrialData *data, GError **error)
{
    live_catalog_forget(stage->compiler.catalog, NULL, NULL);
    const Schema *schema = project_schema(stage->project, stage->context, data->schema, NOWHERE, error);
    const Table *table = schema ? datastore_described(&stage->compiler, schema, data->name, error) : NULL;
    Connection *connection =
        table ? pool_acquire(stage->pool, schema->server, OPEN_EXISTING, stage->cancel, error) : NULL;
    if (!connection)
        return NULL;
    Source *source = open_rows(stage, connection, schema, table, error);
    TextRows *rows = source ? text_rows_from_source(stage->arena, source, error) : NULL;
    source_free(source);
    pool_release(stage->pool, connection, true);
    return rows;
}

typedef struct {
    Arena *arena;
    TextRows *rows;
} Listing;

static bool keep_listing(void *data, Source *source, GError **error)
{
    Listing *listing = data;
    listing->rows = text_rows_from_source(listing->arena, source, error);
    return listing->rows != NULL;
}

TextRows *stage_read_rejects(TrialStage *stage, const TrialData *data, GError **error)
{
    Catalog *catalog = stage->compiler.catalog;
    live_catalog_forget(catalog, NULL, NULL);
    const Schema *schema = project_schema(stage->project, stage->context, data->schema, NOWHERE, error);
    Listing listing = {stage->arena, NULL};
    if (!schema || !rejects_list(&stage->compiler, stage->pool, data->datastore, false, keep_listing, &listing, error))
        return NULL;
    /* Rejects are kept as text, and are to be compared as the datastore's values are. */
    const Table *table = datastore_described(&stage->compiler, schema, data->name, NULL);
    EACH(Column, column, table ? listing.rows->columns : NULL) {
        const Column *stored = columns_find(table->columns, column->name);
        column->type = stored ? stored->type : column->type;
    }
    return listing.rows;
}
