#include "run/task.h"

#include "drivers/live_catalog.h"
#include "run/bound_rows.h"
#include "run/session/control.h"
#include "run/statements.h"
#include "run/tool_host.h"
#include "sql/script.h"

static const unsigned ROWS_ONLY = STATEMENT_QUERY | STATEMENT_CHANGE;

typedef struct {
    Step *step;
    const Task *task;
    const char *part; /* or NULL */
    BoundRows *source;
    Connection *connection;
    GPtrArray *statements;
    unsigned kinds;
    int64_t rows;
    bool excusable; /* a failure has left all else as it was */
} Running;

static GPtrArray *task_statements(Arena *arena, const Task *task)
{
    return script_statements(arena, dialect_or_standard(task->schema->server, NULL), task->sql);
}

unsigned task_kinds(Arena *arena, const Task *task)
{
    return task->sql ? statement_kinds(task_statements(arena, task)) : 0;
}

static bool run_statements(Running *running, GError **error)
{
    if (running->source)
        return bound_rows_execute(running->source, running->connection, running->statements, &running->rows, error);
    EACH(const char, statement, running->statements) {
        if (statement_run(running->connection, statement, &running->rows, error))
            continue;
        if (running->statements->len > 1)
            g_prefix_error(error, "statement %u of %u: ", statement_index + 1, running->statements->len);
        return false;
    }
    return true;
}

/* Where each statement commits alone, the mark comes first, so that a restart never repeats one unasked. */
static bool run_marked(Running *running, GError **error)
{
    Step *step = running->step;
    if (!step_mark_part(step, running->part, running->task->schema, error))
        return false;
    bool done = run_statements(running, error);
    if (!done && running->rows == 0 && !connection_is_broken(running->connection) &&
        !g_cancellable_is_cancelled(step->cancel))
        step_forget_part(step, running->part);
    return done;
}

static bool run_in_own_transaction(Running *running, GError **error)
{
    Step *step = running->step;
    const Schema *schema = running->task->schema;
    bool done = connection_begin(running->connection, error) && run_statements(running, error) &&
                (!running->part || step_mark_part(step, running->part, schema, error)) &&
                connection_commit(running->connection, error);
    if (!done)
        connection_rollback(running->connection, NULL);
    return done;
}

/* For a task whose failure is ignored, inside a transaction that must outlast it. */
static bool run_guarded(Running *running, GError **error)
{
    Connection *connection = running->connection;
    const Dialect *dialect = dialect_of(running->task->schema->server, NULL);
    bool saves = dialect_has(dialect, "tasks.savepoints");
    const char *release = saves ? dialect_text(dialect, "tasks.savepoint.release") : NULL;
    if (saves && !connection_execute(connection, dialect_text(dialect, "tasks.savepoint.set"), NULL, error))
        return running->excusable = false;
    if (run_statements(running, error))
        return !release || !connection_in_transaction(connection) ||
               connection_execute(connection, release, NULL, error);
    running->excusable = connection_execute(connection,
                                            saves ? dialect_text(dialect, "tasks.savepoint.undo")
                                                  : sql_one_row(running->step->arena, dialect, "1"),
                                            NULL, NULL);
    if (!running->excusable)
        error_hint(error, "`ignore_errors` cannot help here: this failure has ended the whole transaction");
    return false;
}

static bool run_on_connection(Running *running, GError **error)
{
    bool is_open = connection_in_transaction(running->connection);
    if (is_open && running->task->definition->ignore_errors && running->task->schema->server->technology)
        return run_guarded(running, error);
    if (is_open || !(running->kinds & STATEMENT_CHANGE) || (running->kinds & ~ROWS_ONLY))
        return run_statements(running, error);
    if (running->part && server_has(running->task->schema->server, "load.commits_alone"))
        return run_marked(running, error);
    if (running->part || running->source || running->statements->len > 1)
        return run_in_own_transaction(running, error);
    return run_statements(running, error);
}

/* The schema may be one that the task is about to create. */
static bool enter_task_schema(Running *running, SchemaUse *use, GError **error)
{
    bool creates = statement_creates_schema(running->task->sql);
    return schema_enter(use, running->step, running->task->schema, creates ? NULL : error) || creates;
}

static bool run_sql(Running *running, GError **error)
{
    Step *step = running->step;
    const Task *task = running->task;
    running->statements = task_statements(step->arena, task);
    running->kinds = statement_kinds(running->statements);
    if (!running->statements->len)
        return true;
    running->connection = step_connection(step, task->schema->server, error);
    if (!running->connection)
        return false;
    if (task->definition->built_in)
        return run_on_connection(running, error);

    g_auto(SchemaUse) use = {0};
    bool done =
        (!running->part || !(running->kinds & STATEMENT_CHANGE) || step_prepare_proof(step, task->schema, error)) &&
        (!task->schema->name || enter_task_schema(running, &use, error)) && run_on_connection(running, error);
    if (running->kinds & ~ROWS_ONLY) {
        step_taint_connection(step, task->schema->server);
        live_catalog_forget(step->compiler.catalog, task->schema, NULL);
    }
    return done;
}

static bool run_tool(Running *running, GError **error)
{
    Step *step = running->step;
    if (!running->source)
        return tool_run(step, running->task, step->compiler.environment, &running->rows, error);
    for (const Environment *row; (row = bound_rows_next(running->source, error));)
        if (!step_may_go_on(step, error) || !tool_run(step, running->task, row, &running->rows, error))
            return false;
    return !*error;
}

static void count_rows(const Running *running, Counts *counts)
{
    int64_t *const fields[COUNTER_FLOW] = {NULL, &counts->inserted, &counts->updated, &counts->deleted,
                                           &counts->rejected};
    for (TaskCounter counter = COUNTER_INSERT; counter < COUNTER_FLOW; counter++)
        *fields[counter] +=
            running->task->reported[counter] + (counter == running->task->definition->counter ? running->rows : 0);
}

static bool run_logged(Running *running, Counts *counts, GError **error)
{
    Step *step = running->step;
    const Task *task = running->task;
    const ModuleTask *definition = task->definition;
    if (!definition->always && definition->phase != PHASE_CLEANUP && !step_may_go_on(step, error))
        return false;
    TaskLog *log =
        step_task_begin(step, task->name, task->sql ? task->schema->server : NULL,
                        task->sql ? template_unprotect(step->arena, task->sql) : tool_command_text(step->arena, task),
                        task->source_schema ? task->source_schema->server : NULL, task->source_sql);
    task_log_set_level(step, log, definition->log_level);
    GError *failure = NULL;
    g_autoptr(BoundRows) source = task->source_sql ? bound_rows_read(step, task, &failure) : NULL;
    running->source = source;
    running->excusable = definition->ignore_errors;
    bool done = !failure && (task->sql ? run_sql(running, &failure) : run_tool(running, &failure));
    running->rows = done ? running->rows + task->reported[COUNTER_NONE] : 0;
    if (done && counts)
        count_rows(running, counts);
    if (!done && running->excusable && !g_error_matches(failure, WEIR_ERROR, ERROR_CANCELLED)) {
        step_task_excuse(step, log, failure);
        g_clear_error(&failure);
        return true;
    }
    step_task_end(step, log, running->rows, failure);
    if (failure)
        g_propagate_error(error, failure);
    return done;
}

bool task_run(Step *step, const Task *task, Counts *counts, int64_t *rows, GError **error)
{
    Running running = {.step = step, .task = task};
    bool done = run_logged(&running, counts, error);
    if (rows)
        *rows = running.rows;
    return done;
}

bool task_run_once(Step *step, const Task *task, const char *part, Counts *counts, GError **error)
{
    return run_logged(&(Running){.step = step, .task = task, .part = part}, counts, error);
}
