#include "drivers/duckdb/tables.h"

#include "drivers/catalog_rows.h"
#include "drivers/definition.h"

typedef const char *const Field;

enum { OBJECT_NAME, OBJECT_KIND, OBJECT_COMMENT, OBJECT_SQL, OBJECT_INDEX_NAME };

/* Each has the condition on the schema and on table_name for every %1$s. */
#define OBJECTS_SQL                                                                                                    \
    "select table_name, 'table', comment, sql, null::text from duckdb_tables() where %1$s union all "                  \
    "select table_name, 'view', comment, null, null "                                                                  \
    "from (select *, view_name as table_name from duckdb_views() where not internal) where %1$s union all "            \
    "select table_name, 'index', null, sql, index_name from duckdb_indexes() where is_unique and %1$s order by 1"

/* A type that DuckDB lacks is kept as text, and named in a default that gives NULL: nullif('weir:decimal', ...). */
#define COLUMNS_SQL                                                                                                    \
    "select table_name, false, null::text, column_name, coalesce(marked, data_type), not is_nullable, "                \
    "if(marked is null, column_default, null), starts_with(column_default, 'nextval('), false, null, comment from ("   \
    "select *, if(starts_with(column_default, '\"nullif\"(''weir:'), split_part(column_default, '''', 2), null) "      \
    "as marked from duckdb_columns() where not internal and %1$s) order by table_name, column_index"

#define CONSTRAINTS_SQL                                                                                                \
    "select table_name, lower(constraint_type[1]), constraint_name, "                                                  \
    "unnest(if(constraint_type = 'CHECK', [expression], constraint_column_names)), null::text, referenced_table, "     \
    "unnest(referenced_column_names) from duckdb_constraints() where constraint_type <> 'NOT NULL' and %1$s"

static const char *wanted_condition(Arena *arena, const Dialect *dialect, const Schema *schema, const char *only)
{
    const char *catalog = schema->catalog ? sql_string(arena, dialect, schema->catalog) : "current_database()";
    const char *name = schema->name ? sql_string(arena, dialect, schema->name) : "current_schema()";
    const char *table =
        only ? arena_printf(arena, " and lower(table_name) = lower(%s)", sql_string(arena, dialect, only)) : "";
    return arena_printf(arena, "lower(database_name) = lower(%s) and lower(schema_name) = lower(%s)%s", catalog, name,
                        table);
}

static void add_index_rows(Arena *arena, GPtrArray *constraints, Field *index)
{
    EACH(const GPtrArray, part, definition_parts(arena, index[OBJECT_SQL])) {
        const char **row = arena_alloc(arena, CONSTRAINT_ROW_WIDTH * sizeof *row);
        row[CONSTRAINT_ROW_TABLE] = index[OBJECT_NAME];
        row[CONSTRAINT_ROW_KIND] = "u";
        row[CONSTRAINT_ROW_NAME] = index[OBJECT_INDEX_NAME];
        row[CONSTRAINT_ROW_COLUMN] = part->len == 1 ? definition_name(part, 0) : NULL;
        list_add(constraints, row);
    }
}

/* The catalog's columns show neither a collation nor whether they are generated. */
static void read_definition(Table *table, const char *sql)
{
    if (!strstr(sql, " COLLATE ") && !strstr(sql, " GENERATED "))
        return;
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *parts = definition_parts(arena, sql);
    EACH(Column, column, table->columns) {
        if (column_index >= parts->len)
            break;
        column->loose_text = definition_find(parts->pdata[column_index], 1, "collate") > 0;
        column->read_only = definition_find(parts->pdata[column_index], 1, "generated") > 0;
        if (column->read_only)
            column->default_sql = NULL;
    }
}

static void complete_tables(const GPtrArray *tables, const GPtrArray *objects)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    EACH(Table, table, tables)
        g_hash_table_insert(by_name, (void *)table->name, table);
    EACH(Field, object, objects) {
        Table *table = g_hash_table_lookup(by_name, object[OBJECT_NAME]);
        if (!table || object[OBJECT_INDEX_NAME])
            continue;
        table->is_view = g_str_equal(object[OBJECT_KIND], "view");
        table->description = object[OBJECT_COMMENT];
        if (!table->is_view)
            read_definition(table, object[OBJECT_SQL]);
    }
}

static bool any_has_constraints(const GPtrArray *objects)
{
    static const char *const marks[] = {" KEY", " UNIQUE", " CHECK"};
    EACH(Field, object, objects)
        for (size_t i = 0; object[OBJECT_SQL] && i < G_N_ELEMENTS(marks); i++)
            if (strstr(object[OBJECT_SQL], marks[i]))
                return true;
    return false;
}

GPtrArray *duck_tables(Connection *connection, Arena *arena, const Schema *schema, const char *only, GError **error)
{
    if (connection->absent)
        return arena_list(arena);
    const char *wanted = wanted_condition(arena, connection->dialect, schema, only);
    GPtrArray *objects = connection_rows(connection, arena, arena_printf(arena, OBJECTS_SQL, wanted), error);
    if (!objects || objects->len == 0)
        return objects;
    const GPtrArray *columns = connection_rows(connection, arena, arena_printf(arena, COLUMNS_SQL, wanted), error);
    if (!columns)
        return NULL;
    GPtrArray *constraints =
        any_has_constraints(objects)
            ? connection_rows(connection, arena, arena_printf(arena, CONSTRAINTS_SQL, wanted), error)
            : arena_list(arena);
    if (!constraints)
        return NULL;
    EACH(Field, object, objects)
        if (object[OBJECT_INDEX_NAME])
            add_index_rows(arena, constraints, object);
    GPtrArray *tables = tables_from_rows(arena, connection->dialect, columns, constraints);
    complete_tables(tables, objects);
    return tables;
}
