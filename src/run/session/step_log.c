/* What a running step tells the log and whoever watches. */
#include "base/secrets.h"
#include "run/session/state.h"

#include <string.h>

enum { MOST_LOGGED_BYTES = 1 << 20 };
static const int64_t PROGRESS_PERIOD = 100 * G_TIME_SPAN_MILLISECOND;

/* It owns its strings. */
struct TaskLog {
    TaskRecord record;
};

static GMutexLocker *lock(const Step *step)
{
    return g_mutex_locker_new(&step->session->runtime->lock);
}

static char *loggable(const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *masked = secrets_masked(text);
    return g_utf8_make_valid(masked, (gssize)strnlen(masked, MOST_LOGGED_BYTES));
}

static void task_free(TaskLog *task)
{
    const TaskRecord *record = &task->record;
    const char *const owned[] = {record->name, record->code, record->source_code, record->message};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free((char *)owned[i]);
    g_free(task);
}

void step_log_write(Step *step)
{
    StepState *state = step->state;
    Session *session = step->session;
    repository_step_write(session->runtime->repository, &state->record, state->tasks, session->record.log_level,
                          state->log_failure || !state->record.ended ? NULL : &state->log_failure);
    state->written = true;
    state->tasks_changed = false;
    guint kept = 0;
    EACH(TaskLog, task, state->tasks) {
        if (task->record.status == STATUS_RUNNING && !state->record.ended)
            state->tasks->pdata[kept++] = task;
        else
            task_free(task);
    }
    g_ptr_array_set_size(state->tasks, (int)kept);
}

static SessionEvent event_of(const Step *step, EventKind kind)
{
    const StepRecord *record = &step->state->record;
    return (SessionEvent){.kind = kind,
                          .session = step->session_id,
                          .step = step->number,
                          .name = step->name,
                          .depth = step->state->depth,
                          .share = -1,
                          .seconds = (double)((record->ended ? record->ended : g_get_real_time()) - record->began) /
                                     G_USEC_PER_SEC,
                          .status = record->status,
                          .counts = record->counts};
}

void step_announce(Step *step, EventKind kind, const char *message)
{
    SessionEvent event = event_of(step, kind);
    event.message = message;
    event.elsewhere = step->session->elsewhere != NULL;
    runtime_announce(step->session->runtime, &event);
}

void step_progress(Step *step, int64_t rows, double share)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(step);
    int64_t now = g_get_monotonic_time();
    if (now - step->state->last_progress < PROGRESS_PERIOD)
        return;
    step->state->last_progress = now;
    SessionEvent event = event_of(step, EVENT_PROGRESS);
    event.rows = rows;
    event.share = share;
    runtime_announce(step->session->runtime, &event);
}

static TaskLog *add_task(Step *step, TaskRecord record)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(step);
    TaskLog *task = g_new(TaskLog, 1);
    task->record = record;
    task->record.step = step->number;
    task->record.number = ++step->state->task_count;
    task->record.began = g_get_real_time();
    list_add(step->state->tasks, task);
    step->state->tasks_changed = true;
    return task;
}

TaskLog *step_task_begin(Step *step, const char *name, const Server *server, const char *sql, const Server *source,
                         const char *source_sql)
{
    return add_task(step, (TaskRecord){.name = loggable(name),
                                       .server = server ? server->name : NULL,
                                       .code = loggable(sql),
                                       .source_server = source ? source->name : NULL,
                                       .source_code = loggable(source_sql),
                                       .log_level = TASK_LOG_LEVEL});
}

void task_log_set_level(Step *step, TaskLog *task, int level)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(step);
    task->record.log_level = level;
}

static void end_task(Step *step, TaskLog *task, Status status, int64_t rows, const GError *failure)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(step);
    task->record.status = status;
    task->record.rows = rows;
    task->record.ended = g_get_real_time();
    task->record.message = failure ? loggable(failure->message) : NULL;
    step->state->tasks_changed = true;
}

void step_task_end(Step *step, TaskLog *task, int64_t rows, const GError *failure)
{
    end_task(step, task, failure ? STATUS_ERROR : STATUS_DONE, rows, failure);
}

void step_task_excuse(Step *step, TaskLog *task, const GError *failure)
{
    end_task(step, task, STATUS_WARNING, 0, failure);
}

G_GNUC_PRINTF(1, 0) static char *loggable_format(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return loggable(text);
}

void step_note(Step *step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_task(step, (TaskRecord){.status = STATUS_DONE, .message = loggable_format(format, arguments)});
    va_end(arguments);
}

void step_warn(Step *step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = loggable_format(format, arguments);
    va_end(arguments);
    add_task(step, (TaskRecord){.status = STATUS_WARNING, .message = g_strdup(message)});
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = lock(step);
    step->state->warned = true;
    step_announce(step, EVENT_WARNING, message);
}

void step_remark(Step *step, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    step->state->remark = arena_own(step->arena, loggable_format(format, arguments), g_free);
    va_end(arguments);
}
