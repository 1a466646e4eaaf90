/* Reverse-engineering. The views of information_schema are never joined, and always given the schema and table as
 * constants: otherwise MariaDB opens every table of the server. */
#include "drivers/mysql/mysql.h"

#include "base/names.h"
#include "drivers/catalog_rows.h"

#include <string.h>

enum { TABLE_NAME, TABLE_KIND, TABLE_COMMENT };

/* At these levels of isolation, INSERT ... SELECT locks what it has read. */
static const char *const TABLES =
    "select table_name, case when table_type like '%VIEW' then '1'"
    "  when engine = 'InnoDB' and {isolation} in ('REPEATABLE-READ', 'SERIALIZABLE') then 'transactional' end,"
    " if(table_type like '%VIEW', null, table_comment)"
    " from information_schema.tables where table_schema = {schema} and table_type not in ('SEQUENCE', 'TEMPORARY')";

/* A comment that starts with "weir:" holds the portable type. "recoded" marks text whose bytes are not UTF-8. */
static const char *const COLUMNS =
    "select table_name, 0, null, column_name, if(column_comment like binary 'weir:%', column_comment,"
    "  concat(column_type, if(character_set_name not like 'utf8%' and character_set_name <> 'ascii', ' recoded', ''))),"
    " is_nullable = 'NO', {default}, extra like '%auto_increment%',"
    " extra like '%VIRTUAL GENERATED%' or extra like '%STORED GENERATED%',"
    " if(collation_name in ('utf8mb4_nopad_bin', 'utf8mb4_0900_bin'), null,"
    "  concat('CONVERT({0} USING ', character_set_name, ') COLLATE ', collation_name)),"
    " if(column_comment like binary 'weir:%', null, column_comment)"
    " from information_schema.columns where table_schema = {schema} order by ordinal_position";

/* MariaDB shows a default as SQL; MySQL shows the value, unless it is an expression. */
static const char *const MARIADB_DEFAULT = "nullif(column_default, 'NULL')";
static const char *const MYSQL_DEFAULT =
    "if(column_default is null or extra like '%DEFAULT_GENERATED%' or numeric_precision is not null, column_default,"
    " quote(column_default))";

static const char *const KEYS =
    "select table_name, if(index_name = 'PRIMARY', 'p', if(non_unique, 'I', 'u')), index_name, column_name, null, "
    "null, null"
    " from information_schema.statistics where table_schema = {schema} "
    " and (non_unique = 0 or (index_type = 'BTREE' and sub_part is null)) order by index_name, seq_in_index";

static const char *const REFERENCES =
    "select table_name, 'f', constraint_name, column_name,"
    " if(binary referenced_table_schema = table_schema, null, referenced_table_schema), referenced_table_name,"
    " referenced_column_name from information_schema.key_column_usage where table_schema = {schema}"
    " and referenced_table_name is not null order by constraint_name, ordinal_position";

static const char *const MARIADB_CHECKS =
    "select table_name, 'c', constraint_name, check_clause, null, null, null"
    " from information_schema.check_constraints where constraint_schema = {schema}";

/* MySQL escapes the quotes in a clause. */
static const char *const MYSQL_CHECKS =
    "select table_name, 'c', constraint_name, replace(check_clause, '\\\\''', ''''), null, null, null"
    " from information_schema.check_constraints join information_schema.table_constraints"
    " using (constraint_schema, constraint_name) where constraint_type = 'CHECK' and table_schema = {schema}";

typedef struct {
    Connection *connection;
    bool is_mariadb;
    Arena *arena;
    const char *schema; /* SQL for its name */
} Reading;

/* `table` may be NULL for all. */
static GPtrArray *ask(const Reading *reading, const char *query, const char *table, GError **error)
{
    Arena *arena = reading->arena;
    Connection *connection = reading->connection;
    GString *sql = g_string_assign(arena_string(arena), query);
    g_string_replace(sql, "{default}", reading->is_mariadb ? MARIADB_DEFAULT : MYSQL_DEFAULT, 1);
    g_string_replace(sql, "{isolation}", reading->is_mariadb ? "@@tx_isolation" : "@@transaction_isolation", 1);
    g_string_replace(sql, "{schema}",
                     table ? arena_printf(arena, "%s and table_name = %s", reading->schema,
                                          sql_string(arena, connection->dialect, table))
                           : reading->schema,
                     1);
    return connection_rows(connection, arena, sql->str, error);
}

/* By name. Listing names alone opens no table. */
static GPtrArray *find_tables(const Reading *reading, const char *only, GError **error)
{
    if (!only)
        return ask(reading, TABLES, NULL, error);
    const GPtrArray *names =
        ask(reading, "select table_name from information_schema.tables where table_schema = {schema}", NULL, error);
    GPtrArray *found = names ? arena_list(reading->arena) : NULL;
    EACH(const char *, name, names) {
        if (!name_equal(*name, only))
            continue;
        const GPtrArray *rows = ask(reading, TABLES, *name, error);
        if (!rows)
            return NULL;
        list_add_all(found, rows);
    }
    return found;
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(const char *const *const *)a)[0], (*(const char *const *const *)b)[0]);
}

/* The column rows of `tables`, in their order, with what is known of each table. */
static GPtrArray *join_columns(Arena *arena, GPtrArray *tables, GPtrArray *columns)
{
    GHashTable *by_table = arena_map(arena, g_str_hash, g_str_equal);
    EACH(const char *, table, tables)
        g_hash_table_insert(by_table, (void *)table[TABLE_NAME], table);
    g_ptr_array_sort(columns, by_name); /* stable */
    GPtrArray *joined = arena_list(arena);
    EACH(const char *, column, columns) {
        const char **table = g_hash_table_lookup(by_table, column[COLUMN_ROW_TABLE]);
        if (!table)
            continue;
        column[COLUMN_ROW_TABLE_KIND] = table[TABLE_KIND];
        column[COLUMN_ROW_TABLE_COMMENT] = table[TABLE_COMMENT];
        list_add(joined, column);
    }
    return joined;
}

/* MariaDB's JSON is LONGTEXT with a check that has the column's name. That check is the type, not a condition. */
static GPtrArray *without_json_checks(const Reading *reading, const GPtrArray *checks, const GPtrArray *columns)
{
    Arena *arena = reading->arena;
    GPtrArray *others = arena_list(arena);
    GHashTable *json = arena_map(arena, g_str_hash, g_str_equal);
    EACH(const char *, check, checks) {
        const char *name = sql_identifier(arena, reading->connection->dialect, check[CONSTRAINT_ROW_NAME]);
        if (g_strcmp0(check[CONSTRAINT_ROW_COLUMN], arena_printf(arena, "json_valid(%s)", name)) == 0)
            g_hash_table_add(json,
                             arena_printf(arena, "%s\n%s", check[CONSTRAINT_ROW_TABLE], check[CONSTRAINT_ROW_NAME]));
        else
            list_add(others, check);
    }
    EACH(const char *, column, g_hash_table_size(json) ? columns : NULL)
        if (g_hash_table_contains(json,
                                  arena_printf(arena, "%s\n%s", column[COLUMN_ROW_TABLE], column[COLUMN_ROW_NAME])))
            column[COLUMN_ROW_TYPE] = "json";
    return others;
}

GPtrArray *my_tables(Connection *connection, Arena *arena, const Schema *schema, const char *only, GError **error)
{
    enum { CHECKS_SINCE = 80016 };
    Identity server = {0};
    if (!my_identify(connection, arena, &server, error))
        return NULL;
    const char *name = schema->name ? schema->name : server.database;
    if (!name) {
        fail_at(error, connection->server->place, "server %s: no database is named", connection->server->name);
        error_hint(error, "end its URL with /DATABASE, or give the context's entry a `schema`");
        return NULL;
    }
    Reading reading = {connection, server.is_mariadb, arena, sql_string(arena, connection->dialect, name)};
    GPtrArray *tables = find_tables(&reading, only, error);
    if (!tables || !tables->len)
        return tables;
    const char *table = tables->len == 1 ? ((const char **)tables->pdata[0])[TABLE_NAME] : NULL;
    GPtrArray *columns = ask(&reading, COLUMNS, table, error);
    GPtrArray *keys = columns ? ask(&reading, KEYS, table, error) : NULL;
    GPtrArray *references = keys ? ask(&reading, REFERENCES, table, error) : NULL;
    if (!references)
        return NULL;
    list_add_all(keys, references);
    if (server.version >= CHECKS_SINCE) {
        const GPtrArray *checks = ask(&reading, server.is_mariadb ? MARIADB_CHECKS : MYSQL_CHECKS, table, error);
        if (!checks)
            return NULL;
        list_add_all(keys, without_json_checks(&reading, checks, columns));
    }
    return tables_from_rows(arena, connection->dialect, join_columns(arena, tables, columns), keys);
}
