#include "cli/logs.h"
#include "cli/output.h"
#include "km/moment.h"
#include "repo/sessions.h"
#include "repo/steps.h"

#include <inttypes.h>

static gboolean steps_only;

static const char *const columns[] = {"step integer",
                                      "name",
                                      "task",
                                      "status",
                                      "began",
                                      "seconds double",
                                      "rows bigint",
                                      "inserted bigint",
                                      "updated bigint",
                                      "deleted bigint",
                                      "rejected bigint",
                                      "unchanged bigint",
                                      "message",
                                      "server",
                                      "code",
                                      "source_server",
                                      "source_code",
                                      NULL};

static const char *seconds(Arena *arena, Status status, int64_t began, int64_t ended)
{
    ended = status == STATUS_RUNNING ? g_get_real_time() : ended;
    return ended ? arena_printf(arena, "%.3f", (double)(ended - began) / G_USEC_PER_SEC) : NULL;
}

static void print_step(Printer *printer, Arena *arena, const StepRecord *step)
{
    const Counts *counts = &step->counts;
    printer_row(printer,
                (const char *const[]){output_number(arena, step->number), step->name, NULL, status_name(step->status),
                                      step->began ? moment_text(arena, step->began) : NULL,
                                      seconds(arena, step->status, step->began, step->ended), NULL,
                                      output_number(arena, counts->inserted), output_number(arena, counts->updated),
                                      output_number(arena, counts->deleted), output_number(arena, counts->rejected),
                                      output_number(arena, counts->unchanged), step->message, NULL, NULL, NULL, NULL});
}

static void print_task(Printer *printer, Arena *arena, const StepRecord *step, const TaskRecord *task)
{
    printer_row(printer, (const char *const[]){
                             output_number(arena, step->number), step->name, task->name ? task->name : "(note)",
                             status_name(task->status), moment_text(arena, task->began),
                             seconds(arena, task->status, task->began, task->ended),
                             task->name ? output_number(arena, task->rows) : NULL, NULL, NULL, NULL, NULL, NULL,
                             task->message, task->server, task->code, task->source_server, task->source_code});
}

static void write_lines(GString *out, int indent, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++)
        if (*g_strchomp(*line))
            g_string_append_printf(out, "%*s%s\n", indent, "", *line);
}

static void write_outcome(GString *out, Arena *arena, Status status, int64_t began, int64_t ended, const Counts *counts)
{
    g_string_append_printf(out, ": %s", status_name(status));
    for (int i = 0; count_names[i]; i++)
        if (count_at(counts, i))
            g_string_append_printf(out, ", %" PRId64 " %s", count_at(counts, i), count_names[i]);
    if (seconds(arena, status, began, ended))
        g_string_append_printf(out, ", %s s", seconds(arena, status, began, ended));
    g_string_append_c(out, '\n');
}

static void write_task(GString *out, Arena *arena, int indent, const TaskRecord *task)
{
    if (task->name) {
        g_string_append_printf(out, "%*s%s", indent, "", task->name);
        if (task->server)
            g_string_append_printf(out, " (on %s)", task->server);
        if (task->rows > 0)
            g_string_append_printf(out, ", %" PRId64 " row%s", task->rows, task->rows == 1 ? "" : "s");
        write_outcome(out, arena, task->status, task->began, task->ended, &(Counts){0});
    }
    if (task->source_code && *task->source_code)
        write_lines(out, indent + 4,
                    arena_printf(arena, "-- from %s:\n%s\n%s", task->source_server, task->source_code,
                                 task->code ? "-- into:" : ""));
    write_lines(out, indent + 4, task->code);
    write_lines(out, indent + (task->name ? 2 : 0), task->message);
}

static void write_step(Arena *arena, const StepRecord *step, const GPtrArray *tasks)
{
    GString *out = arena_string(arena);
    int indent = 0;
    for (const char *at = step->path; at && *++at;)
        indent += *at == '/' ? 2 : 0;
    g_string_append_printf(out, "%*s%d. %s (%s", indent, "", step->number, step->name, step->kind);
    if (step->attempt > 1)
        g_string_append_printf(out, ", attempt %d", step->attempt);
    if (step->run > 1)
        g_string_append_printf(out, ", restart %d", step->run - 1);
    g_string_append_c(out, ')');
    write_outcome(out, arena, step->status, step->began, step->ended, &step->counts);
    bool explained = false;
    EACH(const TaskRecord, task, tasks) {
        write_task(out, arena, indent + 3, task);
        explained = explained || task->status == STATUS_ERROR;
    }
    if (!explained)
        write_lines(out, indent + 3, step->message);
    output_masked(out->str);
}

static void write_session(Arena *arena, const SessionRecord *session)
{
    GString *out = arena_string(arena);
    g_string_append_printf(out, "Session %" PRId64 ", %s%s%s, in %s, from %s UTC", session->id, session->name,
                           session->version ? " version " : "", session->version ? session->version : "",
                           session->context, moment_text(arena, session->began));
    write_outcome(out, arena, session->status, session->began, session->ended, &session->counts);
    write_lines(out, 2, session->message);
    output_masked(out->str);
}

static bool run(Call *call, GError **error)
{
    int64_t id = 0;
    g_autoptr(Repository) repository = call_session_id(call, &id, error) ? log_open(call, false, error) : NULL;
    const SessionRecord *session = repository ? repository_session(repository, call->arena, id, error) : NULL;
    const GPtrArray *steps = session ? repository_steps(repository, call->arena, session->id, error) : NULL;
    if (!steps)
        return false;
    g_autoptr(Printer) printer =
        call->format == ROWS_TABLE ? NULL : printer_new(call->format, output_columns(call->arena, columns));
    if (!printer)
        write_session(call->arena, session);
    EACH(const StepRecord, step, steps) {
        g_autoptr(Arena) arena = arena_new();
        const GPtrArray *tasks =
            steps_only ? arena_list(arena) : repository_tasks(repository, arena, session->id, step->number, error);
        if (!tasks)
            return false;
        if (printer)
            print_step(printer, arena, step);
        else
            write_step(arena, step, tasks);
        EACH(const TaskRecord, task, printer ? tasks : NULL)
            print_task(printer, arena, step, task);
    }
    return true;
}

const Command command_log = {
    .usage = "[ID]",
    .summary = "Show a session's steps and tasks, with their code, counts and times",
    .details = "The default is the latest session that is not the child of another. On a terminal, and with\n"
               "--format table, it is an outline; otherwise each step and each task is a row.",
    .example = "weir log\nweir log 42 --steps",
    .max_arguments = 1,
    .options =
        (const GOptionEntry[]){{"steps", 0, 0, G_OPTION_ARG_NONE, &steps_only, "Leave out the tasks", NULL}, {0}},
    .prints_rows = true,
    .run = run,
};
