/* Goes through the tasks of a module, phase by phase, and counts what they do. */
#include "base/names.h"
#include "km/load/atomic.h"
#include "run/load/execution.h"
#include "run/task.h"

#include <stdlib.h>
#include <string.h>

enum { LARGE_FLOW_ROWS = 2000, PASSES_PAST_LIMIT = 10 };

bool run_statement(Execution *execution, const Schema *schema, const char *name, const char *sql, GError **error)
{
    ModuleTask definition = {.name = name, .built_in = true};
    Task task = {.definition = &definition, .name = name, .schema = schema, .sql = sql};
    explanation_add_task(execution->out, &task, NULL, NULL);
    return !execution->step || task_run(execution->step, &task, NULL, NULL, error);
}

/* A query with a counter gives the count itself. */
static bool gives_count(const Task *task)
{
    return task->definition->counter != COUNTER_NONE && task->sql && !task->source_sql &&
           g_str_has_prefix(task->sql, "select count(");
}

const GPtrArray *run_query(Execution *execution, const Schema *schema, const char *name, const char *sql, int64_t *sum,
                           GError **error)
{
    Connection *connection = step_connection(execution->step, schema->server, error);
    if (!connection)
        return NULL;
    GError *failure = NULL;
    TaskLog *log = step_task_begin(execution->step, name, schema->server, sql, NULL, NULL);
    const GPtrArray *result = connection_rows(connection, execution->arena, sql, &failure);
    EACH(const char *, row, sum ? result : NULL)
        *sum += row[0] ? strtoll(row[0], NULL, 10) : 0;
    step_task_end(execution->step, log, sum ? *sum : 0, failure);
    if (!result)
        g_propagate_error(error, failure);
    return result;
}

static bool merges_new_rows(const Recipe *recipe, const Task *task)
{
    return task->definition->counter == COUNTER_UPDATE && task->sql && recipe->subject->target &&
           g_str_has_prefix(task->sql, "merge into") && strstr(task->sql, "when not matched");
}

/* Also finds by how many rows the task makes `table` grow. */
static bool run_between_counts(Execution *execution, const Task *task, const char *table, int64_t *rows,
                               int64_t *growth, GError **error)
{
    const char *sql = arena_printf(execution->arena, "select count(*) from %s", table);
    int64_t before = 0;
    int64_t after = 0;
    bool done = run_query(execution, task->schema, "Count rows before", sql, &before, error) &&
                task_run(execution->step, task, NULL, rows, error) &&
                run_query(execution, task->schema, "Count rows after", sql, &after, error);
    *growth = done ? after - before : 0;
    return done;
}

/* MERGE gives one count for its inserts and its updates; the target's growth tells them apart. */
static bool run_merge(Execution *execution, const Recipe *recipe, const Task *task, Tally *counted, int64_t *rows,
                      GError **error)
{
    const Subject *subject = recipe->subject;
    const char *table = subject->mirror_table ? subject->mirror_table->sql : subject->table;
    int64_t growth = 0;
    if (!run_between_counts(execution, task, table, rows, &growth, error))
        return false;
    int64_t inserted = CLAMP(growth, 0, *rows);
    counted->counts.inserted += inserted;
    *rows -= inserted;
    return true;
}

/* A server that only inserts does not say how many rows. NULL unless the task fills a work table there. */
static const WorkTable *uncounted_table(const Recipe *recipe, const Task *task)
{
    if (!options_flag(recipe->options, "ONLY_INSERTS"))
        return NULL;
    TaskCounter counter = task->definition->counter;
    return counter == COUNTER_FLOW    ? recipe->subject->flow_table
           : counter == COUNTER_ERROR ? recipe->subject->reject_table
                                      : NULL;
}

static bool run_counted(Execution *execution, const Recipe *recipe, const Task *task, int64_t *rows, GError **error)
{
    const WorkTable *table = uncounted_table(recipe, task);
    return table ? run_between_counts(execution, task, table->sql, &(int64_t){0}, rows, error)
                 : task_run(execution->step, task, NULL, rows, error);
}

static void count_rows(Tally *tally, TaskCounter counter, int64_t rows)
{
    int64_t *const counters[] = {
        [COUNTER_INSERT] = &tally->counts.inserted,
        [COUNTER_UPDATE] = &tally->counts.updated,
        [COUNTER_DELETE] = &tally->counts.deleted,
        [COUNTER_ERROR] = &tally->counts.rejected,
        [COUNTER_FLOW] = &tally->flow_rows,
        [COUNTER_DISPLACED] = &tally->displaced,
        [COUNTER_ASIDE] = &tally->aside,
    };
    if (counter != COUNTER_NONE)
        *counters[counter] += rows;
    tally->flow_counted |= counter == COUNTER_FLOW;
}

static bool may_work_carefully(const Recipe *recipe, const GError *failure)
{
    const Subject *subject = recipe->subject;
    const char *symptom = subject->dialect ? dialect_text(subject->dialect, "load.untune_on") : NULL;
    return !recipe->careful && (subject->hopeful || subject->sifted || (symptom && strstr(failure->message, symptom)));
}

/* As the plan's units name what they fill. */
static const char *subject_name(const Subject *subject)
{
    const Target *target = subject->target;
    return target ? arena_printf(subject->arena, "%s.%s", target->schema->logical, target->table->name)
                  : subject->stage->table->name;
}

/* `counted` takes what the task's counter counts. */
static bool perform(Execution *execution, Recipe *recipe, const ModuleTask *definition, Check *check, Tally *tally,
                    Tally *counted, GError **error)
{
    Task *task = NULL;
    if (!recipe_render(recipe, definition, check, &task, error))
        return false;
    if (task && execution->out)
        explanation_add_task(execution->out, task, &recipe->rendering, subject_name(recipe->subject));
    if (!task || !execution->step)
        return true;
    if (task->into && name_equal(task->into, "recycled"))
        tally->only_recycled = tally->flow_counted && tally->flow_rows == 0;
    int64_t rows = 0;
    bool done = task->into          ? run_bulk(execution, recipe, task, tally, &rows, error)
                : gives_count(task) ? run_query(execution, task->schema, task->name, task->sql, &rows, error) != NULL
                : merges_new_rows(recipe, task) ? run_merge(execution, recipe, task, counted, &rows, error)
                                                : run_counted(execution, recipe, task, &rows, error);
    execution->doubted |= !done && may_work_carefully(recipe, *error);
    count_rows(counted, definition->counter, rows);
    for (TaskCounter counter = COUNTER_INSERT; counter < COUNTER_FLOW; counter++)
        count_rows(counted, counter, task->reported[counter]);
    if (check && definition->counter == COUNTER_ERROR)
        check->found += rows;
    return done;
}

/* In clean-up the first failure is kept, and the rest is tried. */
static bool goes_on(TaskPhase phase, GError **failure, GError **error)
{
    if (*failure && error && !*error)
        *error = g_steal_pointer(failure);
    bool failed = *failure || (error && *error);
    g_clear_error(failure);
    return !failed || phase == PHASE_CLEANUP;
}

/* `found->counts.rejected` takes the violations, and `deleted` the rows that were removed for them. */
static bool run_checker(Execution *execution, Recipe *checker, TaskPhase phase, Tally *tally, Tally *found,
                        GError **error)
{
    int64_t found_before = found->counts.rejected;
    EACH(const ModuleTask, task, checker->rendering.module->tasks) {
        GError *failure = NULL;
        if (checker->phases[task_index] != phase)
            continue;
        recipe_set(checker, "FOUND", found->counts.rejected > found_before);
        if (list_length(task->for_each) == 0)
            perform(execution, checker, task, NULL, tally, found, &failure);
        EACH(Check, check, checker->subject->checks)
            if (!failure && task_is_for(checker, task, check))
                perform(execution, checker, task, check, tally, found, &failure);
        if (!goes_on(phase, &failure, error))
            return false;
    }
    return !*error;
}

/* A row that leaves can leave another without its parent, or keep a key taken that would have been freed. */
static bool arm_cascades(const Subject *subject)
{
    bool any = false;
    EACH(Check, check, subject->checks) {
        check->idle = !check->cascades;
        any |= check->cascades;
    }
    return any;
}

static bool check_until_clean(Execution *execution, const GPtrArray *recipes, bool delete_errors, Tally *tally,
                              GError **error)
{
    const Subject *subject = ((const Recipe *)recipes->pdata[0])->subject;
    Tally found;
    int passes_past_limit = 0;
    do {
        found = (Tally){0};
        EACH(Recipe, checker, recipes) {
            recipe_set(checker, "DELETE_ERRORS", delete_errors);
            EACH(Check, check, subject->checks)
                check->found = 0;
            Counts before = found.counts;
            if (!run_checker(execution, checker, PHASE_APPLY, tally, &found, error))
                return false;
            /* A module that does not count the rows that it removes has its violations counted. */
            int64_t removed = found.counts.deleted - before.deleted;
            if (subject->query)
                tally->counts.rejected += removed > 0 ? removed : found.counts.rejected - before.rejected;
        }
        if (!subject->query) {
            tally->violations += found.counts.rejected;
            tally->counts.deleted += found.counts.deleted;
        }
        passes_past_limit += subject->query && !tally_is_within_limit(execution, subject->target, tally, false, NULL);
    } while (found.counts.deleted > 0 && passes_past_limit < PASSES_PAST_LIMIT && arm_cascades(subject));
    return true;
}

/* Parents on other servers are copied just before the check, so that they show what the mapping has loaded. */
static bool copy_parents(Execution *execution, const Subject *subject, TaskPhase phase, GError **error)
{
    EACH(const Check, check, subject->checks) {
        Recipe *recipe = check->parent_copy ? recipe_for_stage(&execution->setting, check->parent_copy, error) : NULL;
        Tally tally = {.examples = arena_list(execution->arena)};
        if (check->parent_copy &&
            (!recipe || !run_phase(execution, recipe, phase == PHASE_APPLY ? PHASE_FILL : phase, &tally, error)))
            return false;
    }
    return true;
}

bool run_checks(Execution *execution, const GPtrArray *recipes, TaskPhase phase, bool delete_errors, Tally *tally,
                GError **error)
{
    if (list_length(recipes) == 0)
        return true;
    if (!copy_parents(execution, ((const Recipe *)recipes->pdata[0])->subject, phase, error))
        return false;
    if (phase == PHASE_APPLY)
        return check_until_clean(execution, recipes, delete_errors, tally, error);
    EACH(Recipe, checker, recipes)
        if (!run_checker(execution, checker, phase, tally, &(Tally){0}, error))
            return false;
    return true;
}

static bool run_commit(Execution *execution, Recipe *recipe, const ModuleTask *task, Tally *tally, GError **error)
{
    commit_state_facts(execution, recipe, tally);
    if (!execution->step || !options_allow(recipe->options, task))
        return perform(execution, recipe, task, NULL, tally, tally, error);
    return commit_prepare(execution, recipe, tally, error) &&
           perform(execution, recipe, task, NULL, tally, tally, error) &&
           commit_record(execution, recipe, tally, error);
}

/* A row that was set aside is not loaded, so the checks must have listed it. */
static bool run_flow_control(Execution *execution, const Recipe *recipe, bool deletes, Tally *tally, GError **error)
{
    const Subject *subject = recipe->subject;
    bool sifts = subject->sifted && execution->step;
    if (sifts && tally->aside == 0)
        return true;
    if (!survey_flow(execution, recipe, error) ||
        !run_checks(execution, recipe->flow_checks, PHASE_APPLY, deletes, tally, error))
        return false;
    if (sifts && tally->aside != tally->counts.rejected) {
        execution->doubted = true;
        return fail(error, "%s: some rows break a rule as they are read, and not as they are stored",
                    target_label(execution->arena, subject->target));
    }
    return tally_is_within_limit(execution, subject->target, tally, false, error);
}

static bool run_own_task(Execution *execution, Recipe *recipe, const ModuleTask *task, Tally *tally, GError **error)
{
    if (task->commits && recipe->subject->target && subject_is_atomic(recipe->subject))
        return run_commit(execution, recipe, task, tally, error);
    bool deletes = false;
    Include include = task_include(task, &deletes);
    if (include == INCLUDE_NONE && list_length(task->for_each) == 0)
        return perform(execution, recipe, task, NULL, tally, tally, error);
    EACH(Check, check, include == INCLUDE_NONE ? recipe->subject->checks : NULL)
        if (task_is_for(recipe, task, check) && !perform(execution, recipe, task, check, tally, tally, error))
            return false;
    if (include == INCLUDE_NONE || !options_allow(recipe->options, task))
        return true;
    if (include == INCLUDE_STATIC)
        return run_checks(execution, recipe->static_checks, PHASE_APPLY, deletes, tally, error);
    return run_flow_control(execution, recipe, deletes, tally, error);
}

bool run_phase(Execution *execution, Recipe *recipe, TaskPhase phase, Tally *tally, GError **error)
{
    GError *failure = NULL;
    EACH(const ModuleTask, task, recipe->rendering.module->tasks) {
        if (tally->flow_rows >= LARGE_FLOW_ROWS)
            recipe_set(recipe, "LARGE_FLOW", true);
        if (recipe->phases[task_index] == phase)
            run_own_task(execution, recipe, task, tally, &failure);
        if (!goes_on(phase, &failure, error))
            return false;
    }
    if ((phase == PHASE_PREPARE || phase == PHASE_CLEANUP) &&
        run_checks(execution, recipe->flow_checks, phase, false, tally, &failure))
        run_checks(execution, recipe->static_checks, phase, false, tally, &failure);
    goes_on(phase, &failure, error);
    return !*error;
}
