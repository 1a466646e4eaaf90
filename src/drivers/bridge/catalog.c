/* Reverse-engineering, from the listings that JDBC and ODBC define alike, or from a technology's own queries. */
#include "drivers/bridge/bridge.h"

#include "base/names.h"
#include "drivers/catalog_rows.h"

#include <stdlib.h>
#include <string.h>

/* The places of values in each listing. */
enum { LISTED_SCHEMA = 1, LISTED_TABLE, LISTING_WIDTH = 24 };
enum { TABLE_KIND = 3, TABLE_REMARKS };
enum { COLUMN_NAME = 3, COLUMN_CODE, COLUMN_TYPE, COLUMN_SIZE, COLUMN_DIGITS = 8, COLUMN_NULLABLE = 10 };
enum { COLUMN_REMARKS = 11, COLUMN_DEFAULT, COLUMN_AUTOMATIC = 22, COLUMN_GENERATED };
enum { KEY_COLUMN = 3, KEY_POSITION, KEY_NAME };
enum { INDEX_NOT_UNIQUE = 3, INDEX_NAME = 5, INDEX_POSITION = 7, INDEX_COLUMN, INDEX_FILTER = 12 };
enum { PARENT_SCHEMA = 1, PARENT_TABLE, PARENT_COLUMN, CHILD_COLUMN = 7, REFERENCE_POSITION, REFERENCE_NAME = 11 };

typedef const char *const Value;

typedef struct {
    Bridge *bridge;
    Arena *arena;
    ListingScope scope;
    GHashTable *tables; /* name to its row of LISTING_TABLES */
    GPtrArray *names;
    GPtrArray *columns, *constraints; /* rows as catalog_rows.h has them */
} Reading;

static int64_t number(const char *text, int64_t absent)
{
    return text ? g_ascii_strtoll(text, NULL, 10) : absent;
}

static bool is_true(const char *text)
{
    return text && *text && strchr("1tTyY", *text);
}

static bool says(const char *text, const char *word)
{
    return text && strcasestr(text, word);
}

/* A schema's name is a pattern to the driver, in which _ stands for any character. */
static bool is_in_schema(const Reading *reading, Value *row)
{
    return row[LISTED_TABLE] &&
           (!reading->scope.schema || !row[LISTED_SCHEMA] || g_str_equal(row[LISTED_SCHEMA], reading->scope.schema));
}

static GPtrArray *list(const Reading *reading, Listing listing, const char *table, GError **error)
{
    ListingScope scope = {reading->scope.catalog, reading->scope.schema, table};
    return bridge_listing(reading->bridge, reading->arena, listing, &scope, LISTING_WIDTH, error);
}

static bool find_tables(Reading *reading, const char *only, GError **error)
{
    const GPtrArray *rows = list(reading, LISTING_TABLES, NULL, error);
    EACH(Value, row, rows) {
        Value kind = row[TABLE_KIND];
        bool has_rows = says(kind, "table") || says(kind, "view");
        bool is_wanted = only ? name_equal(row[LISTED_TABLE], only) : !says(kind, "system") && !says(kind, "temp");
        if (has_rows && is_wanted && is_in_schema(reading, row) &&
            g_hash_table_insert(reading->tables, (void *)row[LISTED_TABLE], (void *)row))
            list_add(reading->names, row[LISTED_TABLE]);
    }
    return rows != NULL;
}

static void add_column(Reading *reading, Value *table, Value *listed)
{
    Field field = {.code = (int)number(listed[COLUMN_CODE], CODE_VARCHAR),
                   .type_name = listed[COLUMN_TYPE],
                   .size = number(listed[COLUMN_SIZE], 0),
                   .scale = (int)number(listed[COLUMN_DIGITS], -1)};
    bool automatic = says(listed[COLUMN_AUTOMATIC], "yes") || says(listed[COLUMN_TYPE], " identity");
    const char *row[COLUMN_ROW_WIDTH] = {
        [COLUMN_ROW_TABLE] = table[LISTED_TABLE],
        [COLUMN_ROW_TABLE_KIND] = says(table[TABLE_KIND], "view") ? "1" : NULL,
        [COLUMN_ROW_TABLE_COMMENT] = table[TABLE_REMARKS],
        [COLUMN_ROW_NAME] = listed[COLUMN_NAME],
        [COLUMN_ROW_TYPE] = bridge_spelling(reading->bridge, reading->arena, &field, true),
        [COLUMN_ROW_NOT_NULL] = number(listed[COLUMN_NULLABLE], 1) == 0 ? "1" : NULL,
        [COLUMN_ROW_DEFAULT] = automatic || name_equal(listed[COLUMN_DEFAULT], "null") ? NULL : listed[COLUMN_DEFAULT],
        [COLUMN_ROW_AUTOMATIC] = automatic ? "1" : NULL,
        [COLUMN_ROW_READ_ONLY] = !automatic && says(listed[COLUMN_GENERATED], "yes") ? "1" : NULL,
        [COLUMN_ROW_COMMENT] = listed[COLUMN_REMARKS],
    };
    list_add(reading->columns, arena_copy(reading->arena, row, sizeof row));
}

static bool list_columns(Reading *reading, const char *name, GError **error)
{
    const GPtrArray *rows = list(reading, LISTING_COLUMNS, name, error);
    EACH(Value, row, rows) {
        Value *table = is_in_schema(reading, row) ? g_hash_table_lookup(reading->tables, row[LISTED_TABLE]) : NULL;
        if (table && (!name || g_str_equal(name, row[LISTED_TABLE])))
            add_column(reading, table, row);
    }
    return rows != NULL;
}

static int by_position(const void *a, const void *b, void *place)
{
    int at = GPOINTER_TO_INT(place);
    return (int)(number((*(Value *const *)a)[at], 0) - number((*(Value *const *)b)[at], 0));
}

static const GPtrArray *list_in_order(const Reading *reading, Listing listing, const char *table, int position,
                                      GError **error)
{
    GPtrArray *rows = list(reading, listing, table, error);
    if (rows)
        g_ptr_array_sort_with_data(rows, by_position, GINT_TO_POINTER(position));
    return rows;
}

static const char **add_constraint(Reading *reading, const char *table, const char *kind, const char *name,
                                   const char *column)
{
    const char *values[CONSTRAINT_ROW_WIDTH] = {table, kind, name, column};
    const char **row = arena_copy(reading->arena, values, sizeof values);
    list_add(reading->constraints, row);
    return row;
}

static bool list_constraints(Reading *reading, const char *table, GError **error)
{
    bool enforced = !dialect_has(reading->bridge->base.dialect, "bridge.catalog.keys_unenforced");
    const GPtrArray *key = list_in_order(reading, LISTING_PRIMARY_KEY, table, KEY_POSITION, error);
    EACH(Value, row, key)
        add_constraint(reading, table, enforced ? "p" : "P", row[KEY_NAME] ? row[KEY_NAME] : "primary",
                       row[KEY_COLUMN]);
    const GPtrArray *indexes = key ? list_in_order(reading, LISTING_INDEXES, table, INDEX_POSITION, error) : NULL;
    EACH(Value, row, indexes)
        if (row[INDEX_NAME] && !is_true(row[INDEX_NOT_UNIQUE]) && !(row[INDEX_FILTER] && *row[INDEX_FILTER]))
            add_constraint(reading, table, enforced ? "u" : "U", row[INDEX_NAME], row[INDEX_COLUMN]);
    const GPtrArray *references =
        indexes ? list_in_order(reading, LISTING_REFERENCES, table, REFERENCE_POSITION, error) : NULL;
    EACH(Value, row, references) {
        const char *name = row[REFERENCE_NAME] ? row[REFERENCE_NAME] : row[PARENT_TABLE];
        const char **added = add_constraint(reading, table, "f", name, row[CHILD_COLUMN]);
        added[CONSTRAINT_ROW_TO_SCHEMA] =
            g_strcmp0(row[PARENT_SCHEMA], reading->scope.schema) ? row[PARENT_SCHEMA] : NULL;
        added[CONSTRAINT_ROW_TO_TABLE] = row[PARENT_TABLE];
        added[CONSTRAINT_ROW_TO_COLUMN] = row[PARENT_COLUMN];
    }
    return references != NULL;
}

static bool has_query(const Reading *reading, const char *path)
{
    return dialect_has(reading->bridge->base.dialect, path);
}

/* Adds the rows of the technology's query at `path`, if it has one, that concern the tables that were found. */
static bool ask(const Reading *reading, const char *path, GPtrArray *into, GError **error)
{
    Arena *arena = reading->arena;
    const Dialect *dialect = reading->bridge->base.dialect;
    const ListingScope *scope = &reading->scope;
    if (!has_query(reading, path))
        return true;
    const char *blanks[] = {
        sql_string(arena, dialect, scope->schema ? scope->schema : ""),
        sql_string(arena, dialect, scope->table ? scope->table : "%"),
        scope->catalog ? arena_printf(arena, "%s.", sql_identifier(arena, dialect, scope->catalog)) : "", NULL};
    const GPtrArray *rows =
        connection_rows(&reading->bridge->base, arena, dialect_fill(arena, dialect, path, blanks), error);
    EACH(Value, row, rows)
        if (g_hash_table_contains(reading->tables, row[0]))
            list_add(into, row);
    return rows != NULL;
}

static bool read_definitions(Reading *reading, GError **error)
{
    /* A backslash in a pattern would escape what follows it. */
    const char *first = reading->names->pdata[0];
    reading->scope.table = reading->names->len == 1 && !strpbrk(first, "\\[") ? first : NULL;
    if (!has_query(reading, "bridge.catalog.columns") && !list_columns(reading, reading->scope.table, error))
        return false;
    bool lists_keys =
        !has_query(reading, "bridge.catalog.constraints") && !bridge_has(reading->bridge, "lists_no_keys");
    EACH(const char, name, lists_keys ? reading->names : NULL)
        if (!says(((Value *)g_hash_table_lookup(reading->tables, name))[TABLE_KIND], "view") &&
            !list_constraints(reading, name, error))
            return false;
    return ask(reading, "bridge.catalog.columns", reading->columns, error) &&
           ask(reading, "bridge.catalog.constraints", reading->constraints, error) &&
           ask(reading, "bridge.catalog.checks", reading->constraints, error) &&
           ask(reading, "bridge.catalog.keeps", reading->constraints, error);
}

/* The primary key's own index is listed as any other, and an index on an expression under a made-up column. */
static void drop_false_keys(Table *table)
{
    for (guint i = table->alternate_keys->len; i-- > 0;) {
        const Key *key = table->alternate_keys->pdata[i];
        bool is_false = table->primary_key && names_same(key->columns, table->primary_key->columns);
        EACH(const char, name, key->columns)
            is_false |= !columns_find(table->columns, name);
        if (is_false)
            g_ptr_array_remove_index(table->alternate_keys, i);
    }
}

static ListingScope scope_of(const Bridge *bridge, Arena *arena, const Schema *schema)
{
    const char *name = schema->name ? sql_stored_schema(arena, bridge->base.dialect, schema->name) : NULL;
    if (!bridge->has_schemas)
        return (ListingScope){.catalog = name ? name : bridge->catalog};
    return (ListingScope){.catalog = schema->catalog ? schema->catalog : bridge->catalog,
                          .schema = name ? name : bridge->schema};
}

GPtrArray *bridge_tables(Connection *connection, Arena *arena, const Schema *schema, const char *only, GError **error)
{
    if (connection->kin)
        return connection->kin->tables(connection, arena, schema, only, error);
    Reading reading = {.bridge = (Bridge *)connection,
                       .arena = arena,
                       .scope = scope_of((Bridge *)connection, arena, schema),
                       .tables = arena_map(arena, g_str_hash, g_str_equal),
                       .names = arena_list(arena),
                       .columns = arena_list(arena),
                       .constraints = arena_list(arena)};
    if (!find_tables(&reading, only, error) || (reading.names->len && !read_definitions(&reading, error)))
        return NULL;
    GPtrArray *tables = tables_from_rows(arena, connection->dialect, reading.columns, reading.constraints);
    EACH(Table, table, tables)
        drop_false_keys(table);
    return tables;
}
