/* One scan of a large flow table tells which rules of single rows it breaks, so that the others need none. */
#include "run/load/execution.h"

/* Engines limit the columns of a result. */
enum { MOST_RULES = 500 };

static GPtrArray *surveyed_checks(Arena *arena, const Recipe *recipe)
{
    GPtrArray *checks = arena_list(arena);
    EACH(const Recipe, checker, recipe->flow_checks)
        if (!module_is_all_built_in(checker->rendering.module))
            return checks;
    EACH(Check, check, recipe->subject->checks) {
        /* The check module changes the rows for such a rule, before it checks any. */
        if (check->keeps_stored)
            return arena_list(arena);
        if (check->repeats && !check->idle && checks->len < MOST_RULES)
            list_add(checks, check);
    }
    return checks;
}

bool survey_flow(Execution *execution, const Recipe *recipe, GError **error)
{
    Arena *arena = execution->arena;
    const Subject *subject = recipe->subject;
    const GPtrArray *checks = surveyed_checks(arena, recipe);
    if (checks->len < 2 || !subject->staged || !options_flag(recipe->options, "LARGE_FLOW"))
        return true;
    GPtrArray *items = arena_list(arena);
    EACH(const Check, check, checks)
        list_add(items, arena_printf(arena, "max(case when %s then 1 else 0 end)", check->broken));
    const char *sql =
        arena_printf(arena, "select %s from %s S", arena_join(arena, items, ", "), subject->flow_table->sql);
    const GPtrArray *rows = run_query(execution, subject->schema, "Find the rules that are broken", sql, NULL, error);
    EACH(const char *, row, rows)
        EACH(Check, check, checks)
            check->idle = g_strcmp0(row[check_index], "0") == 0;
    return rows != NULL;
}
