#include "plan/changes.h"

#include "base/digest.h"
#include "base/names.h"

#include <inttypes.h>

/* With the logical schema in it, since several may share a physical one, and several of those a work schema. */
static WorkTable named(const Captured *captured, const char *prefix, const char *stem)
{
    Arena *arena = captured->arena;
    const Schema *schema = captured->schema;
    const Dialect *dialect = captured->dialect;
    g_autofree char *logical = g_utf8_strdown(schema->logical, -1);
    const char *set = sql_stored_name(arena, dialect, arena_strdup(arena, logical));
    if (schema->work_schema && schema->name)
        set = arena_printf(arena, "%s_%s", set, schema->name);
    WorkTable table = {.schema = work_schema(arena, schema)};
    table.name = work_name(arena, dialect, arena_printf(arena, "%s$_", sql_stored_name(arena, dialect, prefix)),
                           arena_printf(arena, "%s_%s", set, stem), "");
    table.sql = sql_table_name(arena, dialect, table.schema, table.name);
    return table;
}

WorkTable captured_object(const Captured *captured, const char *prefix)
{
    return named(captured, prefix, captured->name);
}

WorkTable captured_state(const Captured *captured, const char *name)
{
    return named(captured, "JS", sql_stored_name(captured->arena, captured->dialect, name));
}

const char *captured_log_name(const Captured *captured)
{
    return arena_printf(captured->arena, "weir_%s",
                        digest_in(captured->arena, captured_state(captured, "set").sql, 12));
}

const char *captured_source(const Captured *captured)
{
    return sql_table_name(captured->arena, captured->dialect, captured->schema, captured->name);
}

static const char *column_of(const Captured *captured, const char *alias, const Column *column)
{
    return arena_printf(captured->arena, "%s.%s", alias,
                        sql_identifier(captured->arena, captured->dialect, column->name));
}

const char *captured_exact(const Captured *captured, const Column *column, const char *sql)
{
    return column->loose_text
               ? dialect_fill(captured->arena, captured->dialect, "journal.exact", (const char *[]){sql, NULL})
               : sql;
}

const char *captured_same_key(const Captured *captured, const char *a, const char *b)
{
    Arena *arena = captured->arena;
    GPtrArray *terms = arena_list(arena);
    EACH(const Column, column, captured->key) {
        const char *one = column_of(captured, a, column);
        const char *other = column_of(captured, b, column);
        list_add(terms, arena_printf(arena, "%s = %s", one, other));
        if (column->loose_text)
            list_add(terms, arena_printf(arena, "%s = %s", captured_exact(captured, column, one),
                                         captured_exact(captured, column, other)));
    }
    return arena_join(arena, terms, " and ");
}

const char *changes_keys(const Captured *captured, int64_t after, int64_t until)
{
    Arena *arena = captured->arena;
    GPtrArray *selected = arena_list(arena);
    GPtrArray *groups = arena_list(arena);
    EACH(const Column, column, captured->key) {
        const char *value = column_of(captured, "J", column);
        list_add(selected, value);
        list_add(groups, value);
        if (column->loose_text)
            list_add(groups, captured_exact(captured, column, value));
    }
    const char *end = until == JOURNAL_OPEN_END ? "or J.JRN_WINDOW is null"
                                                : arena_printf(arena, "and J.JRN_WINDOW <= %" PRId64, until);
    return arena_printf(
        arena, "select %s, max(J.JRN_DATE) as JRN_DATE from %s J\n  where J.JRN_WINDOW > %" PRId64 " %s group by %s",
        arena_join(arena, selected, ", "), captured_object(captured, "J").sql, after, end,
        arena_join(arena, groups, ", "));
}

/* A key that only the model declares may have no index, and each lookup would then scan the table. */
static bool key_is_indexed(const Captured *captured)
{
    const GPtrArray *names = columns_names(captured->arena, captured->key);
    EACH(const Key, key, captured->table->alternate_keys)
        if (key->enforced && names_same(key->columns, names))
            return true;
    const Key *primary = captured->table->primary_key;
    return primary && primary->enforced && names_same(primary->columns, names);
}

const char *changes_from(const Captured *captured, const char *keys, bool deleted)
{
    const char *arguments[] = {captured_source(captured), captured_same_key(captured, "S", "J"), NULL};
    return arena_printf(captured->arena, "(%s) J\n  %s %s", keys, deleted ? "left join" : "join",
                        key_is_indexed(captured)
                            ? dialect_fill(captured->arena, captured->dialect, "journal.lookup", arguments)
                            : arena_printf(captured->arena, "%s S on %s", arguments[0], arguments[1]));
}

const char *changes_value(const Captured *captured, const Column *column)
{
    return column_of(captured, list_has(captured->key, column) ? "J" : "S", column);
}

static const char *flag_literal(const Captured *captured, const char *flag)
{
    return sql_literal(captured->arena, captured->dialect, (Type){.kind = TYPE_TEXT, .size = 1}, flag);
}

const char *changes_flag(const Captured *captured)
{
    return arena_printf(captured->arena, "case when %s is null then %s else %s end",
                        column_of(captured, "S", captured->key->pdata[0]), flag_literal(captured, "D"),
                        flag_literal(captured, "I"));
}

const char *changes_whole_mark(Arena *arena, const Dialect *dialect, const JournalWindow *window, const Column *mark)
{
    g_autoptr(GDateTime) now = g_date_time_new_from_unix_utc(window->now / G_USEC_PER_SEC);
    g_autofree char *date = g_date_time_format(now, "%F %T");
    return sql_literal(arena, dialect, mark->type, mark->type.kind == TYPE_TIMESTAMP ? arena_strdup(arena, date) : "I");
}

/* The source's columns, and then these three marks. */
static const char *select_marked(const Captured *captured, GPtrArray *values, const char *flag, const char *date,
                                 const char *pending)
{
    Arena *arena = captured->arena;
    const Dialect *dialect = captured->dialect;
    return arena_printf(arena, "select %s,\n  %s as %s, %s as %s, %s as %s", arena_join(arena, values, ", "), flag,
                        sql_identifier(arena, dialect, JOURNAL_FLAG_COLUMN), date,
                        sql_identifier(arena, dialect, JOURNAL_DATE_COLUMN), pending,
                        sql_identifier(arena, dialect, JOURNAL_PENDING_COLUMN));
}

static const char *changed_rows(const Captured *captured, const Journalized *source, const char *keys)
{
    GPtrArray *values = arena_list(captured->arena);
    EACH(const Column, column, source->table->columns)
        list_add(values, changes_value(captured, column));
    return arena_printf(
        captured->arena, "%s\n  from %s",
        select_marked(captured, values, changes_flag(captured), "J.JRN_DATE", flag_literal(captured, "I")),
        changes_from(captured, keys, source->passes_deleted));
}

static const char *all_rows(const Captured *captured, const Journalized *source, const char *keys)
{
    Arena *arena = captured->arena;
    GPtrArray *values = arena_list(arena);
    EACH(const Column, column, source->table->columns)
        list_add(values, column_of(captured, "S", column));
    const char *flag = flag_literal(captured, "I");
    const char *now =
        changes_whole_mark(arena, captured->dialect, &source->window, &(Column){.type = TYPE_OF(TYPE_TIMESTAMP)});
    if (!source->tells_pending)
        return arena_printf(arena, "%s\n  from %s S", select_marked(captured, values, flag, now, flag),
                            captured_source(captured));
    const char *pending = arena_printf(arena, "case when %s is not null then %s end",
                                       column_of(captured, "J", captured->key->pdata[0]), flag);
    return arena_printf(
        arena, "%s\n  from %s S left join (%s) J on %s",
        select_marked(captured, values, flag, arena_printf(arena, "coalesce(J.JRN_DATE, %s)", now), pending),
        captured_source(captured), keys, captured_same_key(captured, "S", "J"));
}

const char *changes_table(Arena *arena, const Dialect *dialect, const Datastore *datastore)
{
    const Journalized *source = datastore->journalized;
    Captured captured = {arena, source->schema, dialect, source->table->name, source->table, source->key};
    const char *keys = changes_keys(&captured, source->window.after, source->window.until);
    if (datastore->keys_only)
        return arena_printf(arena, "(%s)", keys);
    if (!source->window.whole)
        return arena_printf(arena, "(%s)", changed_rows(&captured, source, keys));
    if (!source->passes_deleted)
        return arena_printf(arena, "(%s)", all_rows(&captured, source, keys));
    return arena_printf(arena, "(%s\n  where %s is null\n  union all %s)", changed_rows(&captured, source, keys),
                        column_of(&captured, "S", captured.key->pdata[0]), all_rows(&captured, source, keys));
}
