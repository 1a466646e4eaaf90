#include "flow/call.h"

const char *call_cursor_sql(Arena *arena, const Dialect *dialect, const char *query)
{
    return dialect_fill(arena, dialect, "plan.cursor",
                        (const char *[]){query, sql_string(arena, dialect, query), NULL});
}

const char *call_sql(Arena *arena, const Dialect *dialect, const Rel *call, const GPtrArray *arguments,
                     const char *alias, GError **error)
{
    GPtrArray *columns = arena_list(arena);
    EACH(const Column, column, call->stated_columns) {
        list_add(columns, arena_printf(arena, "%s %s", sql_identifier(arena, dialect, column->name),
                                       sql_type(arena, dialect, column->type, false)));
    }
    const char *parts[] = {arena_printf(arena, "%s(%s)", call->sql, arena_join(arena, arguments, ", ")), alias,
                           arena_join(arena, columns, ", "), NULL};
    const char *sql = dialect_fill(arena, dialect, columns->len ? "plan.call_with_columns" : "plan.call", parts);
    if (!sql)
        fail(error, "%s has no table functions", dialect_name(dialect));
    return sql;
}
