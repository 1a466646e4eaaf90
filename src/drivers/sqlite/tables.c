/* The catalog. Pragmas give columns and keys; checks and the names of constraints are only in a table's SQL. */
#include "drivers/sqlite/lite.h"

#include "base/names.h"
#include "drivers/catalog_rows.h"
#include "drivers/definition.h"
#include "drivers/sqlite/values.h"

typedef const char *const Field;

/* Some hundred thousand rows of a table, and a bound on what a view may cost. */
enum { STEPS_TO_SAMPLE = 2000000 };

enum { OBJECT_NAME, OBJECT_IS_VIEW, OBJECT_SQL };

#define OBJECTS_SQL                                                                                                    \
    "select name, type = 'view', sql from %s.sqlite_schema "                                                           \
    "where type in ('table', 'view') and name not like 'sqlite\\_%%' escape '\\' order by name"

/* In these, %1$s is the table's name and %2$s the schema's, both as strings. A primary key without an index of its own
 * is the rowid, which is never NULL. Any other may hold NULLs unless it is told not to, and is then not relied on. */
#define HAS_KEY_INDEX "exists (select 1 from pragma_index_list(%1$s, %2$s) where origin = 'pk')"

#define COLUMNS_SQL                                                                                                    \
    "select %1$s, %3$s, null, name, type, \"notnull\" or is_rowid, dflt_value, is_rowid, hidden > 1, null, null "      \
    "from (select *, pk and not " HAS_KEY_INDEX " as is_rowid from pragma_table_xinfo(%1$s, %2$s)) "                   \
    "where hidden <> 1 order by cid"

#define CONSTRAINTS_SQL                                                                                                \
    "select %1$s, kind, id, name, null, to_table, to_column from ("                                                    \
    "select iif(min(\"notnull\") over () or not " HAS_KEY_INDEX ", 'p', 'P') as kind, '' as id, name, "                \
    "null as to_table, null as to_column, pk as place from pragma_table_xinfo(%1$s, %2$s) where pk "                   \
    "union all select 'u', list.name, part.name, null, null, part.seqno "                                              \
    "from pragma_index_list(%1$s, %2$s) as list, pragma_index_info(list.name, %2$s) as part "                          \
    "where list.\"unique\" and list.origin <> 'pk' and not list.partial "                                              \
    "union all select 'f', printf('%%09d', 1e8 - id), \"from\", \"table\", \"to\", seq "                               \
    "from pragma_foreign_key_list(%1$s, %2$s)) order by kind, id, place"

/* What follows CONSTRAINT, where that stands before the keyword at `index`. */
static const char *name_before(const GPtrArray *part, int index)
{
    return index >= 2 && definition_find(part, index - 2, "constraint") == index - 2 ? definition_name(part, index - 1)
                                                                                     : NULL;
}

static bool lists_columns(Arena *arena, const char *list, const GPtrArray *columns)
{
    const GPtrArray *parts = definition_list(arena, list);
    bool same = parts->len == columns->len;
    EACH(const GPtrArray, part, parts)
        same = same && name_equal(definition_name(part, 0), columns->pdata[part_index]);
    return same;
}

/* The name that the table's SQL gives to the constraint on `columns` that begins with `keyword`, or NULL. */
static const char *given_name(Arena *arena, const GPtrArray *parts, const char *keyword, const GPtrArray *columns)
{
    EACH(const GPtrArray, part, parts) {
        int at = definition_find(part, 0, keyword);
        const char *name = name_before(part, at);
        if (!name)
            continue;
        bool of_table = definition_find(part, 0, "constraint") == 0;
        const char *list = definition_token(part, at + 1 + (definition_find(part, at, "key") == at + 1), TOKEN_GROUP);
        if (of_table ? list && lists_columns(arena, list, columns)
                     : columns->len == 1 && name_equal(definition_name(part, 0), columns->pdata[0]))
            return name;
    }
    return NULL;
}

static const char *constraint_name(Arena *arena, const Table *table, const GPtrArray *parts, const GPtrArray *columns,
                                   const char *keyword, const char *suffix)
{
    const char *name = given_name(arena, parts, keyword, columns);
    if (!name && g_str_equal(keyword, "foreign"))
        name = given_name(arena, parts, "references", columns);
    return name ? name : arena_printf(arena, "%s_%s_%s", table->name, arena_join(arena, columns, "_"), suffix);
}

static void name_constraints(Arena *arena, Table *table, const GPtrArray *parts)
{
    if (table->primary_key)
        table->primary_key->name = constraint_name(arena, table, parts, table->primary_key->columns, "primary", "pkey");
    EACH(Key, key, table->alternate_keys)
        if (g_str_has_prefix(key->name, "sqlite_autoindex_"))
            key->name = constraint_name(arena, table, parts, key->columns, "unique", "key");
    EACH(Reference, reference, table->references)
        reference->name = constraint_name(arena, table, parts, reference->columns, "foreign", "fkey");
}

static void add_checks(Arena *arena, Table *table, const GPtrArray *parts)
{
    EACH(const GPtrArray, part, parts)
        for (int at = 0; (at = definition_find(part, at, "check")) >= 0; at++) {
            Condition check = {.name = name_before(part, at), .text = definition_token(part, at + 1, TOKEN_GROUP)};
            if (!check.name)
                check.name = arena_printf(arena, "%s_check%u", table->name, table->conditions->len + 1);
            if (check.text)
                list_add(table->conditions, ARENA_COPY(arena, Condition, &check));
        }
}

/* NULL if that fails. */
static sqlite3_stmt *select_columns(Lite *lite, const char *from, const GPtrArray *columns)
{
    g_autoptr(Arena) arena = arena_new();
    sqlite3_stmt *statement = NULL;
    const char *names = connection_column_list(&lite->connection, arena, columns);
    lite_prepare(lite, arena_printf(arena, "select %s from %s", names, from), &statement, NULL, NULL);
    return statement;
}

/* CREATE TABLE AS and views leave computed columns without a type, or with NUM. Their first values then tell it. */
static void find_missing_types(Lite *lite, Arena *arena, const char *from, Table *table)
{
    GPtrArray *untyped = arena_list(arena);
    EACH(Column, column, table->columns)
        if (column->native && names_find(LIST_OF(arena, "", "any", "num"), column->native) >= 0)
            list_add(untyped, column);
    g_autoptr(sqlite3_stmt) statement = untyped->len > 0 ? select_columns(lite, from, untyped) : NULL;
    g_autofree unsigned *classes = g_new0(unsigned, untyped->len);
    lite->steps_left = STEPS_TO_SAMPLE;
    while (statement && sqlite3_step(statement) == SQLITE_ROW)
        for (guint i = 0; i < untyped->len; i++)
            classes[i] |= 1U << sqlite3_column_type(statement, (int)i);
    lite->steps_left = INT64_MAX;
    EACH(Column, column, untyped) {
        column->type = lite_type_holding(classes[column_index]);
        if (column->type.kind == TYPE_BIGINT || column->type.kind == TYPE_BLOB)
            column->native = NULL;
    }
}

/* A prepared query knows where each column comes from, through views too. */
static void find_collations(Lite *lite, Arena *arena, const char *from, Table *table)
{
    g_autoptr(sqlite3_stmt) statement = select_columns(lite, from, table->columns);
    if (!statement)
        return;
    EACH(Column, column, table->columns) {
        int at = (int)column_index;
        const char *origin = sqlite3_column_table_name(statement, at);
        const char *collation = NULL;
        if (origin)
            sqlite3_table_column_metadata(lite->database, sqlite3_column_database_name(statement, at), origin,
                                          sqlite3_column_origin_name(statement, at), NULL, &collation, NULL, NULL,
                                          NULL);
        column->loose_text =
            column->type.kind == TYPE_TEXT && (!collation || g_ascii_strcasecmp(collation, "binary") != 0);
        if (column->loose_text && collation)
            column->loose_form = arena_printf(arena, "{0} COLLATE %s", collation);
    }
}

/* Through a bridge, all that can be known is whether a table's definition names a collation. */
static void suspect_collations(Table *table, Field *object)
{
    EACH(Column, column, table->columns)
        column->loose_text = column->type.kind == TYPE_TEXT &&
                             (table->is_view || !object[OBJECT_SQL] || strcasestr(object[OBJECT_SQL], "collate"));
}

static Table *read_table(Connection *connection, Arena *arena, const Schema *schema, Field *object, GError **error)
{
    const char *name = sql_string(arena, connection->dialect, object[OBJECT_NAME]);
    const char *in = sql_string(arena, connection->dialect, schema->name ? schema->name : "main");
    const char *const constraints[] = {arena_printf(arena, CONSTRAINTS_SQL, name, in), NULL};
    const GPtrArray *found = tables_from_queries(
        connection, arena, arena_printf(arena, COLUMNS_SQL, name, in, object[OBJECT_IS_VIEW]), constraints, error);
    if (list_length(found) == 0)
        return NULL;
    Table *table = found->pdata[0];
    table->is_transactional = !table->is_view;
    const char *from = sql_table_name(arena, connection->dialect, schema, table->name);
    if (connection->driver == &driver_sqlite) {
        find_missing_types((Lite *)connection, arena, from, table);
        find_collations((Lite *)connection, arena, from, table);
    } else {
        suspect_collations(table, object);
    }
    if (!table->is_view && object[OBJECT_SQL]) {
        const GPtrArray *parts = definition_parts(arena, object[OBJECT_SQL]);
        name_constraints(arena, table, parts);
        add_checks(arena, table, parts);
    }
    return table;
}

GPtrArray *lite_tables(Connection *connection, Arena *arena, const Schema *schema, const char *only, GError **error)
{
    const char *in = sql_identifier(arena, connection->dialect, schema->name ? schema->name : "main");
    g_autoptr(Arena) scratch = arena_new();
    const GPtrArray *objects = connection_rows(connection, scratch, arena_printf(scratch, OBJECTS_SQL, in), error);
    if (!objects)
        return NULL;
    GPtrArray *tables = arena_list(arena);
    EACH(Field, object, objects) {
        if (only && !name_equal(object[OBJECT_NAME], only))
            continue;
        g_autoptr(GError) failure = NULL;
        Table *table = read_table(connection, arena, schema, object, &failure);
        if (table)
            list_add(tables, table);
        /* A view of a table that is gone, or a virtual table without its module, must not hide all others. */
        bool is_derived = object[OBJECT_SQL] && !g_str_has_prefix(object[OBJECT_SQL], "CREATE TABLE");
        if (failure && (only || !is_derived || g_cancellable_is_cancelled(connection->cancel))) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
    return tables;
}
