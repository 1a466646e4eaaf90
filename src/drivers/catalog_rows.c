#include "drivers/catalog_rows.h"

#include "drivers/definition.h"

#include <string.h>

/* Starts a comment in which Weir has recorded what the server cannot: a portable type, or a primary key. */
#define NOTE_MARK "weir:"
/* No name holds it, since it is no UTF-8. */
#define FIELD_END "\xff"

typedef const char *const Field;

static bool is_set(const char *flag)
{
    return g_strcmp0(flag, "true") == 0 || g_strcmp0(flag, "1") == 0;
}

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

static Column *column_from_row(Arena *arena, const Dialect *dialect, Field *row)
{
    Column *column = column_new(arena, row[COLUMN_ROW_NAME], TYPE_OF(TYPE_UNKNOWN));
    const char *comment = unless_empty(row[COLUMN_ROW_COMMENT]);
    bool notes_type = comment && g_str_has_prefix(comment, NOTE_MARK) &&
                      type_parse(comment + strlen(NOTE_MARK), NOWHERE, &column->type, NULL);
    if (!notes_type)
        sql_read_type(arena, dialect, row[COLUMN_ROW_TYPE] ? row[COLUMN_ROW_TYPE] : "", column);
    column->not_null = is_set(row[COLUMN_ROW_NOT_NULL]);
    column->default_sql = row[COLUMN_ROW_DEFAULT];
    column->automatic = is_set(row[COLUMN_ROW_AUTOMATIC]);
    column->read_only = is_set(row[COLUMN_ROW_READ_ONLY]);
    column->loose_form = row[COLUMN_ROW_LOOSE_FORM];
    column->loose_text |= column->loose_form || dialect_says(dialect, "columns.loose", column->type);
    column->description = notes_type ? NULL : comment;
    return column;
}

static void add_key(Arena *arena, Table *table, const GPtrArray *rows)
{
    Field *first = rows->pdata[0];
    char kind = first[CONSTRAINT_ROW_KIND][0];
    Key *key = key_new(arena, first[CONSTRAINT_ROW_NAME]);
    key->enforced = g_ascii_islower(kind);
    EACH(Field, row, rows) {
        if (!row[CONSTRAINT_ROW_COLUMN])
            return;
        list_add(key->columns, row[CONSTRAINT_ROW_COLUMN]);
    }
    if (g_ascii_tolower(kind) == 'p')
        table->primary_key = key;
    else if (kind == 'I')
        list_add(table->indexes, key);
    else
        list_add(table->alternate_keys, key);
}

static void add_reference(Arena *arena, Table *table, const GPtrArray *rows)
{
    Field *first = rows->pdata[0];
    Reference *reference = ARENA_NEW(arena, Reference);
    *reference = (Reference){
        .name = first[CONSTRAINT_ROW_NAME],
        .columns = arena_list(arena),
        .to_schema = first[CONSTRAINT_ROW_TO_SCHEMA],
        .to_table = first[CONSTRAINT_ROW_TO_TABLE],
        .to_columns = arena_list(arena),
    };
    EACH(Field, row, rows) {
        list_add(reference->columns, row[CONSTRAINT_ROW_COLUMN]);
        if (row[CONSTRAINT_ROW_TO_COLUMN])
            list_add(reference->to_columns, row[CONSTRAINT_ROW_TO_COLUMN]);
    }
    list_add(table->references, reference);
}

static void add_constraint(Arena *arena, Table *table, const GPtrArray *rows)
{
    Field *first = rows->pdata[0];
    char kind = first[CONSTRAINT_ROW_KIND][0];
    if (kind == 'f') {
        add_reference(arena, table, rows);
    } else if (kind == 'c') {
        Condition check = {.name = first[CONSTRAINT_ROW_NAME], .text = first[CONSTRAINT_ROW_COLUMN]};
        list_add(table->conditions, ARENA_COPY(arena, Condition, &check));
    } else if (kind == 't' || kind == 'k') {
        Column *column = columns_find(table->columns, first[CONSTRAINT_ROW_NAME]);
        if (column)
            *(kind == 't' ? &column->allows : &column->keeps) = first[CONSTRAINT_ROW_COLUMN];
    } else {
        add_key(arena, table, rows);
    }
}

/* Lists of the rows that agree in their first `width` fields, in the order of first mention. */
static GPtrArray *grouped(Arena *arena, const GPtrArray *rows, size_t width)
{
    GPtrArray *groups = arena_list(arena);
    GHashTable *known = arena_map(arena, g_str_hash, g_str_equal);
    GString *key = arena_string(arena);
    EACH(Field, row, rows) {
        g_string_truncate(key, 0);
        for (size_t i = 0; i < width; i++)
            g_string_append(g_string_append(key, row[i]), FIELD_END);
        GPtrArray *group = g_hash_table_lookup(known, key->str);
        if (!group) {
            list_add(groups, group = arena_list(arena));
            g_hash_table_insert(known, arena_strdup(arena, key->str), group);
        }
        list_add(group, row);
    }
    return groups;
}

static void read_noted_key(Arena *arena, Table *table)
{
    if (!table->description || !g_str_has_prefix(table->description, NOTE_MARK "primary key"))
        return;
    const GPtrArray *parts = definition_parts(arena, g_steal_pointer(&table->description));
    Key *key = key_new(arena, "primary_key");
    EACH(const GPtrArray, part, parts) {
        const char *name = definition_name(part, 0);
        const Column *column = name ? columns_find(table->columns, name) : NULL;
        if (!column)
            return;
        list_add(key->columns, column->name);
    }
    table->primary_key = key->columns->len > 0 ? key : NULL;
}

static Table *table_from_rows(Arena *arena, const Dialect *dialect, const GPtrArray *rows)
{
    Field *first = rows->pdata[0];
    Table *table = table_new(arena, first[COLUMN_ROW_TABLE]);
    table->is_view = is_set(first[COLUMN_ROW_TABLE_KIND]);
    table->is_transactional = g_strcmp0(first[COLUMN_ROW_TABLE_KIND], "transactional") == 0;
    table->description = unless_empty(first[COLUMN_ROW_TABLE_COMMENT]);
    EACH(Field, row, rows)
        if (row[COLUMN_ROW_NAME])
            list_add(table->columns, column_from_row(arena, dialect, row));
    read_noted_key(arena, table);
    return table;
}

GPtrArray *tables_from_rows(Arena *arena, const Dialect *dialect, const GPtrArray *column_rows,
                            const GPtrArray *constraint_rows)
{
    g_autoptr(Arena) scratch = arena_new();
    GPtrArray *tables = arena_list(arena);
    GHashTable *by_name = arena_map(scratch, g_str_hash, g_str_equal);
    EACH(const GPtrArray, rows, grouped(scratch, column_rows, COLUMN_ROW_TABLE + 1)) {
        Table *table = table_from_rows(arena, dialect, rows);
        g_hash_table_insert(by_name, (void *)table->name, table);
        list_add(tables, table);
    }
    EACH(const GPtrArray, rows, grouped(scratch, constraint_rows, CONSTRAINT_ROW_NAME + 1)) {
        Table *table = g_hash_table_lookup(by_name, ((Field *)rows->pdata[0])[CONSTRAINT_ROW_TABLE]);
        if (table)
            add_constraint(arena, table, rows);
    }
    return tables;
}

GPtrArray *tables_from_queries(Connection *connection, Arena *arena, const char *columns_sql,
                               const char *const *constraints_sql, GError **error)
{
    const GPtrArray *columns = connection_rows(connection, arena, columns_sql, error);
    if (!columns)
        return NULL;
    GPtrArray *constraints = arena_list(arena);
    for (; columns->len > 0 && *constraints_sql; constraints_sql++) {
        GPtrArray *rows = connection_rows(connection, arena, *constraints_sql, error);
        if (!rows)
            return NULL;
        list_add_all(constraints, rows);
    }
    return tables_from_rows(arena, connection->dialect, columns, constraints);
}
