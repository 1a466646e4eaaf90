#include "drivers/duckdb/tables.h"

#include "drivers/catalog_rows.h"
#include "drivers/definition.h"

typedef const char *const Field;

enum { OBJECT_NAME, OBJECT_KIND, OBJECT_COMMENT, OBJECT_SQL, OBJECT_INDEX_NAME };
enum { TABLE_HAS_INDEXES = OBJECT_INDEX_NAME + 1, TABLE_DATABASE, TABLE_SCHEMA };

/* Each has the condition on the schema and on table_name for every %1$s. */
#define TABLES_SQL                                                                                                     \
    "select table_name, 'table', comment, sql, null::text, index_count > 0, database_name, schema_name "               \
    "from duckdb_tables() where %1$s"
#define VIEWS_SQL                                                                                                      \
    "select table_name, 'view', comment, null, null "                                                                  \
    "from (select *, view_name as table_name from duckdb_views() where not internal) where %1$s"
#define INDEXES_SQL "select table_name, 'index', null, sql, index_name from duckdb_indexes() where is_unique and %1$s"

/* A type that DuckDB lacks is kept as text, and named in a default that gives NULL: nullif('weir:decimal', ...). */
#define COLUMNS_SQL                                                                                                    \
    "select table_name, false, null::text, column_name, coalesce(marked, data_type), not is_nullable, "                \
    "if(marked is null, column_default, null), starts_with(column_default, 'nextval('), false, null, comment from ("   \
    "select *, if(starts_with(column_default, '\"nullif\"(''weir:'), split_part(column_default, '''', 2), null) "      \
    "as marked from %s) order by table_name, column_index"

/* Unlike duckdb_columns(), this does not bind each of the system's views first. It has no comments. */
#define ONE_TABLE_SQL                                                                                                  \
    "(select %s as table_name, name as column_name, type as data_type, not \"notnull\" as is_nullable, "               \
    "dflt_value as column_default, null::text as comment, cid as column_index from pragma_table_info(%s))"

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
        table->is_transactional = !table->is_view;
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

static bool add_rows(Connection *connection, Arena *arena, const char *sql, GPtrArray *rows, GError **error)
{
    const GPtrArray *found = connection_rows(connection, arena, sql, error);
    list_add_all(rows, found);
    return found != NULL;
}

static bool any_has_indexes(const GPtrArray *tables)
{
    EACH(Field, table, tables)
        if (g_str_equal(table[TABLE_HAS_INDEXES], "true"))
            return true;
    return false;
}

static const char *columns_of_table(Arena *arena, const Dialect *dialect, Field *table)
{
    const char *name = arena_printf(arena, "%s.%s.%s", sql_identifier(arena, dialect, table[TABLE_DATABASE]),
                                    sql_identifier(arena, dialect, table[TABLE_SCHEMA]),
                                    sql_identifier(arena, dialect, table[OBJECT_NAME]));
    return arena_printf(arena, ONE_TABLE_SQL, sql_string(arena, dialect, table[OBJECT_NAME]),
                        sql_string(arena, dialect, name));
}

/* Each of the catalog's functions takes milliseconds, so none is called that cannot add anything. */
GPtrArray *duck_tables(Connection *connection, Arena *arena, const Schema *schema, const char *only, GError **error)
{
    GPtrArray *objects = arena_list(arena);
    if (connection->absent)
        return objects;
    const char *wanted = wanted_condition(arena, connection->dialect, schema, only);
    if (!add_rows(connection, arena, arena_printf(arena, TABLES_SQL, wanted), objects, error))
        return NULL;
    bool is_one_table = only && objects->len == 1;
    /* A quote inside a name does not survive pragma_table_info(). */
    const char *from = is_one_table && !strchr(wanted, '"')
                           ? columns_of_table(arena, connection->dialect, objects->pdata[0])
                           : arena_printf(arena, "duckdb_columns() where not internal and %s", wanted);
    if ((any_has_indexes(objects) &&
         !add_rows(connection, arena, arena_printf(arena, INDEXES_SQL, wanted), objects, error)) ||
        (!is_one_table && !add_rows(connection, arena, arena_printf(arena, VIEWS_SQL, wanted), objects, error)))
        return NULL;
    if (objects->len == 0)
        return objects;
    GPtrArray *constraints = arena_list(arena);
    const GPtrArray *columns = connection_rows(connection, arena, arena_printf(arena, COLUMNS_SQL, from), error);
    if (!columns || (any_has_constraints(objects) &&
                     !add_rows(connection, arena, arena_printf(arena, CONSTRAINTS_SQL, wanted), constraints, error)))
        return NULL;
    EACH(Field, object, objects)
        if (object[OBJECT_INDEX_NAME])
            add_index_rows(arena, constraints, object);
    GPtrArray *tables = tables_from_rows(arena, connection->dialect, columns, constraints);
    complete_tables(tables, objects);
    return tables;
}
