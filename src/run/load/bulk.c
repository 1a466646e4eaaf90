/* The tasks that move rows in bulk: those with `into`. */
#include "base/names.h"
#include "km/load/fragments.h"
#include "run/load/execution.h"

typedef struct {
    Execution *execution;
    Recipe *recipe;
    Subject *subject;
    Tally *tally;
    Listing *unreadable;

    /* A row that a flow table cannot take goes in afterwards, with NULL for what does not fit. The checks then see the
     * whole flow. */
    Spool *stand_ins;
    GPtrArray *held_row; /* the one whose rejects are being collected */
    GString *misfits;
} Pump;

Source *open_query(Execution *execution, const Query *query, const Schema *schema, const char *sql, Connection *writer,
                   GError **error)
{
    Connection *connection = step_connection(execution->step, schema->server, error);
    if (connection && connection == writer && schema->server->technology)
        connection = step_reading_connection(execution->step, schema->server, error);
    if (!connection)
        return NULL;
    if (!schema->server->technology)
        return connection_read(connection, schema, query->file, query->file_columns, error);
    bool is_own = query && query->sql && g_str_equal(sql, query->sql);
    QueryRequest request = {
        .sql = sql, .columns = is_own ? query->columns : NULL, .table = is_own ? query->table : NULL};
    return connection_query(connection, &request, error);
}

static bool flush_stand_in(Pump *pump, GError **error)
{
    if (pump->held_row->len == 0)
        return true;
    g_ptr_array_add(pump->held_row, g_strdup(pump->misfits->str));
    bool added = spool_add(pump->stand_ins, (const char *const *)pump->held_row->pdata, error);
    g_ptr_array_set_size(pump->held_row, 0);
    g_string_truncate(pump->misfits, 0);
    return added;
}

static bool hold_stand_in(Pump *pump, const Reject *reject, GError **error)
{
    guint width = pump->subject->held->len;
    if (!reject->repeats_row && !flush_stand_in(pump, error))
        return false;
    for (guint i = pump->held_row->len; i < width; i++)
        g_ptr_array_add(pump->held_row, g_strdup(reject->values[i]));
    g_autofree char *message = reject_message(reject);
    misfits_append(pump->misfits, width + reject->column, message);
    if (reject->kind == REJECT_TYPE)
        misfits_append(pump->misfits, reject->column, reject->values[reject->column]);
    g_clear_pointer(&pump->held_row->pdata[reject->column], g_free);
    return true;
}

static bool take_reject(void *data, const Reject *reject, GError **error)
{
    Pump *pump = data;
    const Subject *subject = pump->subject;
    if (reject->kind == REJECT_UNREADABLE || !subject->target)
        return reject_unreadable(pump->execution, pump->unreadable, reject, subject->held->len, pump->tally, error);
    if (pump->stand_ins)
        return hold_stand_in(pump, reject, error);
    if (subject->hopeful)
        return fail(error, "a row needs checking");
    return reject_value(subject, reject, pump->tally, error);
}

static void show_progress(void *data, int64_t rows, double share)
{
    const Pump *pump = data;
    step_progress(pump->execution->step, rows, share);
}

/* The held fields: as the target stores them, or in their portable types. */
static Intake held_intake(Pump *pump, bool as_stored)
{
    const Subject *subject = pump->subject;
    GPtrArray *columns = arena_list(subject->arena);
    bool *may_round = arena_alloc(subject->arena, subject->held->len + 2);
    EACH(const Field, field, subject->held) {
        Column *column = as_stored ? ARENA_COPY(subject->arena, Column, field->column)
                                   : column_new(subject->arena, field->column->name, field->column->type);
        column->not_null = field->mandatory;
        list_add(columns, column);
        may_round[field_index] = field->mapped && field->mapped->may_round;
    }
    return (Intake){
        .columns = columns, .may_round = may_round, .reject = take_reject, .progress = show_progress, .data = pump};
}

static void add_text_column(const Subject *subject, Intake *intake, const char *name)
{
    list_add((GPtrArray *)intake->columns,
             column_new(subject->arena, sql_stored_name(subject->arena, subject->dialect, name), TYPE_OF(TYPE_TEXT)));
}

static bool load(Pump *pump, Connection *connection, const LoadRequest *request, Source *source, int64_t *rows,
                 GError **error)
{
    if (!connection_load(connection, request, source, rows, error))
        return false;
    const char *remarks = source_remarks(source);
    if (remarks)
        step_note(pump->execution->step, "%s", remarks);
    return true;
}

static bool load_task_source(Pump *pump, const Task *task, const Server *server, const LoadRequest *request,
                             int64_t *rows, GError **error)
{
    const Subject *subject = pump->subject;
    if (!task->source_schema || (!task->source_schema->server->technology && !subject->query->file))
        return fail_at(error, task->definition->node->place, "the task \"%s\" needs a `source` that runs SQL",
                       task->name);
    if (request->intake.reject)
        pump->unreadable = listing_of_source(pump->execution, subject->query,
                                             subject->origin ? subject->origin : pump->execution->step->name);
    Connection *connection = step_connection(pump->execution->step, server, error);
    g_autoptr(Source) source = connection ? open_query(pump->execution, subject->query, task->source_schema,
                                                       task->source_sql, connection, error)
                                          : NULL;
    if (source && list_length(source->columns) != request->intake.columns->len)
        return fail_at(error, task->definition->node->place, "the task's source gives %u columns, and %u are needed",
                       list_length(source->columns), request->intake.columns->len);
    return source && load(pump, connection, request, source, rows, error);
}

/* `mark` is their IND_UPDATE. */
static bool load_spool(Pump *pump, Spool *spool, Intake intake, const char *mark, int64_t *rows, GError **error)
{
    Subject *subject = pump->subject;
    add_text_column(subject, &intake, subject_flag_column(subject));
    LoadRequest request = {.into = subject_flow_table(subject)->sql, .intake = intake};
    Connection *connection = step_connection(pump->execution->step, subject->schema->server, error);
    g_autoptr(Source) source = spool_source(spool, intake.columns, &mark);
    return connection && load(pump, connection, &request, source, rows, error);
}

static bool load_stand_ins(Pump *pump, const char *mark, int64_t *rows, GError **error)
{
    if (!flush_stand_in(pump, error))
        return false;
    if (spool_rows(pump->stand_ins) == 0)
        return true;
    *rows += spool_rows(pump->stand_ins);
    EACH(Check, check, pump->subject->checks)
        check->idle = false;
    Intake intake = held_intake(pump, false);
    EACH(Column, column, intake.columns)
        column->not_null = false;
    intake.reject = NULL;
    add_text_column(pump->subject, &intake, MISFITS_COLUMN);
    return load_spool(pump, pump->stand_ins, intake, mark, NULL, error);
}

static bool into_flow(Pump *pump, const Task *task, int64_t *rows, GError **error)
{
    Subject *subject = pump->subject;
    LoadRequest request = {
        .into = subject_flow_table(subject)->sql, .keep_order = subject->sorted, .intake = held_intake(pump, false)};
    pump->stand_ins = spool_new(subject->arena, subject->held->len + 1);
    return load_task_source(pump, task, subject->schema->server, &request, rows, error) &&
           load_stand_ins(pump, "I", rows, error);
}

static bool into_recycled(Pump *pump, int64_t *rows, GError **error)
{
    Subject *subject = pump->subject;
    /* A reject that the whole table does not bring anew is gone from the source, and no later load would delete it. */
    if (subject->target->gets_all)
        return true;
    g_autoptr(Arena) arena = arena_new();
    Intake intake = held_intake(pump, false);
    Spool *pending = spool_new(arena, subject->held->len);
    ErrorTable *table = NULL;
    if (!listing_table(pump->execution, arena, pump->tally->listing, false, &table, error) ||
        (table && !error_table_pending(table, subject->origin, columns_names(arena, intake.columns), pending, error)))
        return false;
    pump->stand_ins = spool_new(subject->arena, subject->held->len + 1);
    return spool_rows(pending) == 0 ||
           (load_spool(pump, pending, intake, "R", rows, error) && load_stand_ins(pump, "R", rows, error));
}

/* The mirror has only the model's columns. A file that names none of them has no header, and so tells nothing. */
static bool expect_all_columns(const Pump *pump, GError **error)
{
    const Target *target = pump->subject->target;
    Arena *arena = pump->subject->arena;
    Table *bare = table_copy(arena, target->table);
    bare->columns = arena_list(arena);
    const Table *file = NULL;
    Catalog *catalog = pump->execution->setting.compiler->catalog;
    catalog->table(catalog, target->schema, bare->name, bare, &file, NULL);
    GPtrArray *others = arena_list(arena);
    EACH(const Column, column, file ? file->columns : NULL)
        if (!columns_find(target->table->columns, column->name))
            list_add(others, column->name);
    if (others->len == 0 || others->len == file->columns->len)
        return true;
    fail(error, "%s: writing the file anew would lose what its model lacks: %s", target_label(arena, target),
         arena_join(arena, others, ", "));
    return error_hint(error, "add those columns to the model, or take them out of the file");
}

static bool into_target(Pump *pump, const Task *task, int64_t *rows, GError **error)
{
    const Subject *subject = pump->subject;
    const Target *target = subject->target;
    Table *table = ARENA_COPY(subject->arena, Table, target->table);
    if (g_strcmp0(options_text(pump->recipe->options, "GENERATE_HEADER"), "0") == 0)
        table->file.header = HEADER_NO;
    LoadRequest request = {
        .into = target->schema->server->technology ? subject->table : NULL,
        .schema = target->schema,
        .table = table,
        .replace = options_flag(pump->recipe->options, "REWRITES_FILE"),
        .keep_order = subject->sorted || subject->mirror_table,
        .intake = subject->mirror_table ? (Intake){.columns = table->columns} : held_intake(pump, true),
    };
    if (request.replace && options_flag(pump->recipe->options, "READS_FILE") && !expect_all_columns(pump, error))
        return false;
    return load_task_source(pump, task, target->schema->server, &request, rows, error);
}

static bool into_mirror(Pump *pump, int64_t *rows, GError **error)
{
    const Subject *subject = pump->subject;
    const Target *target = subject->target;
    GPtrArray *columns = arena_list(subject->arena);
    EACH(const Column, column, target->table->columns)
        if (!target->new_columns || !columns_find(target->new_columns, column->name))
            list_add(columns, column);
    const Query *query = query_of_table(subject->arena, target->schema, target->table, NULL, columns, error);
    LoadRequest request = {.into = subject->table, .keep_order = true, .intake = {.columns = query->columns}};
    Connection *connection = step_connection(pump->execution->step, subject->schema->server, error);
    g_autoptr(Source) source =
        connection ? open_query(pump->execution, query, target->schema, NULL, NULL, error) : NULL;
    return source && load(pump, connection, &request, source, rows, error);
}

static bool list_checked_row(void *data, const char *const *values, GError **error)
{
    const Pump *pump = data;
    return reject_checked_row(pump->subject, values, pump->tally, error);
}

static bool into_errors(Pump *pump, const Task *task, int64_t *rows, GError **error)
{
    const Spool *listed = pump->tally->listing->findings.rows;
    int64_t before = spool_rows(listed);
    g_autoptr(Source) source =
        open_query(pump->execution, NULL, pump->subject->schema, task->source_sql ? task->source_sql : "", NULL, error);
    if (source && list_length(source->columns) != pump->subject->held->len + 2)
        return fail_at(error, task->definition->node->place,
                       "the rows for `into: errors` must be those of odiRef.getRule(\"ROW\")");
    bool done = source && source_visit_rows(source, list_checked_row, pump, error);
    *rows = spool_rows(listed) - before;
    return done;
}

static bool move_rows(Pump *pump, const Task *task, int64_t *rows, GError **error)
{
    const Subject *subject = pump->subject;
    bool has_flow = subject->query && subject->dialect;
    if (name_equal(task->into, "flow") && has_flow)
        return into_flow(pump, task, rows, error);
    if (name_equal(task->into, "target") && subject->target && (subject->query || subject->mirror_table))
        return into_target(pump, task, rows, error);
    if (name_equal(task->into, "recycled") && has_flow && subject->marks_misfits)
        return into_recycled(pump, rows, error);
    if (name_equal(task->into, "mirror") && subject->mirror_table)
        return into_mirror(pump, rows, error);
    if (name_equal(task->into, "errors") && subject->target && subject->dialect)
        return into_errors(pump, task, rows, error);
    return fail_at(error, task->definition->into->place, "`into: %s` has no meaning here", task->into);
}

bool run_bulk(Execution *execution, Recipe *recipe, const Task *task, Tally *tally, int64_t *rows, GError **error)
{
    Subject *subject = recipe->subject;
    g_autoptr(GPtrArray) held_row = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) misfits = g_string_new(NULL);
    Pump pump = {execution, recipe, subject, tally, .held_row = held_row, .misfits = misfits};
    bool to_target = name_equal(task->into, "target") && subject->target;
    const char *table = to_target ? subject->target->table->name : task->into;
    const char *description = arena_printf(execution->arena, "-- insert in bulk into %s", table);
    TaskLog *log =
        step_task_begin(execution->step, task->name, (to_target ? subject->target->schema : subject->schema)->server,
                        description, task->source_schema ? task->source_schema->server : NULL, task->source_sql);
    GError *failure = NULL;
    bool done = move_rows(&pump, task, rows, &failure);
    step_task_end(execution->step, log, *rows, failure);
    if (!done)
        g_propagate_error(error, failure);
    return done;
}
