/* Tables and their columns. Trino has no constraints. */
#include "drivers/trino/trino.h"

#include "drivers/catalog_rows.h"

/* For SQL: the catalog as a name and as a string, and the schema as a string. */
typedef struct {
    const char *catalog, *catalog_text, *schema_text;
} Whereabouts;

static bool locate(const Connection *connection, Arena *arena, const Schema *schema, Whereabouts *where, GError **error)
{
    const Dialect *dialect = connection->dialect;
    const char *catalog = NULL;
    const char *name = NULL;
    trino_place((const Trino *)connection, arena, schema, &catalog, &name);
    if (!catalog || !name) {
        fail_at(error, connection->server->place, "server %s: no %s is named", connection->server->name,
                catalog ? "schema" : "catalog");
        return error_hint(error, "end the URL with /CATALOG/SCHEMA, or give `catalog` and `schema` in the context");
    }
    *where = (Whereabouts){sql_identifier(arena, dialect, catalog), sql_string(arena, dialect, catalog),
                           sql_string(arena, dialect, name)};
    return true;
}

/* Rows of a table's name, its comment, and whether it is a view. */
static GPtrArray *table_rows(Connection *connection, Arena *arena, const Whereabouts *where, const char *one,
                             GError **error)
{
    const char *sql =
        arena_printf(arena,
                     "SELECT table_name, comment, false FROM system.metadata.table_comments"
                     " WHERE catalog_name = %s AND schema_name = %s%s UNION ALL"
                     " SELECT table_name, NULL, true FROM %s.information_schema.views WHERE table_schema = %s%s",
                     where->catalog_text, where->schema_text, one, where->catalog, where->schema_text, one);
    return connection_rows(connection, arena, sql, error);
}

/* They go into the first row of each table. */
static void add_table_facts(Arena *arena, const GPtrArray *columns, const GPtrArray *tables)
{
    GHashTable *first_rows = arena_map(arena, g_str_hash, g_str_equal);
    EACH(const char *, row, columns)
        if (!g_hash_table_contains(first_rows, row[COLUMN_ROW_TABLE]))
            g_hash_table_insert(first_rows, (void *)row[COLUMN_ROW_TABLE], row);
    EACH(const char *, table, tables) {
        const char **row = g_hash_table_lookup(first_rows, table[0]);
        if (row && g_strcmp0(table[2], "true") == 0)
            row[COLUMN_ROW_TABLE_KIND] = table[2];
        else if (row)
            row[COLUMN_ROW_TABLE_COMMENT] = table[1];
    }
}

/* Two plain queries cost the coordinator much less than one that joins them. */
GPtrArray *trino_tables(Connection *connection, Arena *arena, const Schema *schema, const char *only, GError **error)
{
    Whereabouts where = {0};
    if (!locate(connection, arena, schema, &where, error))
        return NULL;
    const char *one =
        only ? arena_printf(arena, " AND table_name = lower(%s)", sql_string(arena, connection->dialect, only)) : "";
    const char *sql = arena_printf(
        arena,
        "SELECT table_name, NULL, NULL, column_name, data_type, is_nullable = 'NO', column_default, NULL, NULL, NULL,"
        " comment FROM %s.information_schema.columns WHERE table_schema = %s%s ORDER BY table_name, ordinal_position",
        where.catalog, where.schema_text, one);
    GPtrArray *columns = connection_rows(connection, arena, sql, error);
    const GPtrArray *tables = list_length(columns) > 0 ? table_rows(connection, arena, &where, one, error) : columns;
    if (!tables)
        return NULL;
    add_table_facts(arena, columns, tables);
    return tables_from_rows(arena, connection->dialect, columns, NULL);
}

GPtrArray *trino_names(Connection *connection, Arena *arena, const Schema *schema, GError **error)
{
    Whereabouts where = {0};
    if (!locate(connection, arena, schema, &where, error))
        return NULL;
    const char *sql =
        arena_printf(arena, "SELECT table_name FROM %s.information_schema.tables WHERE table_schema = %s ORDER BY 1",
                     where.catalog, where.schema_text);
    GPtrArray *names = connection_rows(connection, arena, sql, error);
    EACH(char *, row, names)
        names->pdata[row_index] = row[0];
    return names;
}
