#include "run/load/stages.h"

#include <inttypes.h>

StageRun *stage_run_new(Execution *execution, const Stage *stage, GError **error)
{
    StageRun *run = ARENA_NEW(execution->arena, StageRun);
    *run = (StageRun){.stage = stage, .tally.examples = arena_list(execution->arena)};
    if (stage->kind != STAGE_GUARD && !(run->recipe = recipe_for_stage(&execution->setting, stage, error)))
        return NULL;
    return run;
}

StageRun *stage_run_of(const GPtrArray *runs, const Stage *stage)
{
    EACH(StageRun, run, runs)
        if (run->stage == stage)
            return run;
    g_assert_not_reached();
}

static bool trip_guard(void *data, const char *const *values, GError **error)
{
    const Stage *stage = data;
    g_autoptr(GString) message = g_string_new(stage->message);
    for (guint i = 0; i < stage->query->columns->len; i++)
        g_string_append_printf(message, "%s%s", i > 0 ? ", " : " ", values[i] ? values[i] : "NULL");
    return fail(error, "%s", message->str);
}

static bool test_guard(void *stage, Source *source, GError **error)
{
    return source_visit_rows(source, trip_guard, stage, error);
}

bool query_run(Execution *execution, const Query *query, const char *name, SourceReader read, void *reader,
               GError **error)
{
    if (!execution->step)
        return run_statement(execution, query->schema, name, query->sql, error);
    GError *failure = NULL;
    TaskLog *log = step_task_begin(execution->step, name, query->schema->server, query->sql, NULL, NULL);
    g_autoptr(Source) source = open_query(execution, query, query->schema, query->sql, NULL, &failure);
    bool done = source && (read ? read(reader, source, &failure) : source_drain(source, NULL, NULL, NULL, &failure));
    step_task_end(execution->step, log, 0, failure);
    if (failure)
        g_propagate_error(error, failure);
    return done;
}

static bool reserve_sequence(Execution *execution, const Stage *stage, const GPtrArray *runs, GError **error)
{
    int64_t first = stage->sequence->start;
    int64_t count = stage_run_of(runs, stage->counted)->tally.flow_rows;
    if (execution->step && !execution->previews &&
        !step_reserve_sequence(execution->step, stage->sequence, count, &first, error))
        return false;
    const char *sql = arena_printf(execution->arena, "insert into %s values (%" PRId64 ")", stage->table->sql, first);
    return run_statement(execution, stage->table->schema,
                         arena_printf(execution->arena, "Reserve values of %s", stage->sequence->name), sql, error);
}

bool stage_run_fill(Execution *execution, StageRun *run, const GPtrArray *runs, GError **error)
{
    if (run->stage->kind == STAGE_GUARD)
        return query_run(execution, run->stage->query, "Look for rows that stop the mapping", test_guard,
                         (void *)run->stage, error);
    if (run->stage->kind == STAGE_SEQUENCE)
        return reserve_sequence(execution, run->stage, runs, error);
    for (TaskPhase phase = PHASE_FILL; phase <= PHASE_APPLY; phase++)
        if (!run_phase(execution, run->recipe, phase, &run->tally, error))
            return false;
    return true;
}
