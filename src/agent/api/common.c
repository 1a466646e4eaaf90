#include "agent/api/common.h"

#include "agent/edition.h"
#include "base/convert.h"
#include "base/secrets.h"

#include <inttypes.h>

const char *variable_text(Arena *arena, const char *name, const json_t *value, GError **error)
{
    if (json_is_string(value) || json_is_null(value))
        return json_is_null(value) ? "" : json_string_value(value);
    if (json_is_integer(value))
        return json_text_in(arena, value);
    /* A fraction has been read as a float. That keeps fifteen digits for sure, so any more must come as a string. */
    char *digits = arena_alloc(arena, G_ASCII_DTOSTR_BUF_SIZE);
    g_ascii_formatd(digits, G_ASCII_DTOSTR_BUF_SIZE, "%.15g", json_real_value(value));
    if (json_is_real(value) && g_ascii_strtod(digits, NULL) == json_real_value(value))
        return digits;
    fail_at(error, NOWHERE, "the value of %.100s must be a string, null, or a number of up to 15 digits", name);
    return NULL;
}

const GPtrArray *request_variables(Request *request, GError **error)
{
    GPtrArray *assignments = arena_list(request->arena);
    json_t *variables = json_object_get(request->json, "variables");
    /* One of the type sql becomes part of the statements, which even a plan has the server describe. */
    if (json_object_size(variables) && !role_allows(request->role, ROLE_OPERATOR)) {
        refuse(request, error, 403, "values of variables need the role operator");
        return NULL;
    }
    for (void *at = json_object_iter(variables); at; at = json_object_iter_next(variables, at)) {
        const char *name = json_object_iter_key(at);
        const char *text = variable_text(request->arena, name, json_object_iter_value(at), error);
        if (!text || (strchr(name, '=') && !fail_at(error, NOWHERE, "%.100s is not the name of a variable", name)))
            return NULL;
        list_add(assignments, arena_printf(request->arena, "%s=%s", name, text));
    }
    return assignments;
}

int64_t request_limit(const Request *request, int64_t usual, int64_t most, GError **error)
{
    int64_t limit = request_integer(request, "limit", usual);
    if (limit >= 1 && limit <= most)
        return limit;
    fail_at(error, NOWHERE, "limit is a number from 1 to %" PRId64, most);
    return 0;
}

Project *request_latest(Request *request, const char **context, GError **error)
{
    editions_refresh(request->agent->editions);
    Project *project = request_project(request, error);
    *context = project ? request_context(request, project, error) : NULL;
    return *context ? project : NULL;
}

bool request_options(Request *request, SessionOptions *options, GError **error)
{
    g_autoptr(Problems) problems = problems_new();
    *options = (SessionOptions){.project = request_draft(request, problems),
                                .cancel = request->cancel,
                                .repository = request_repository(request),
                                .agent = request->agent->name};
    return problems_check(problems, error) && (options->context = request_context(request, options->project, error));
}

DryRun *request_dry_run(Request *request, bool stand_ins, GError **error)
{
    const char *context = NULL;
    Project *project = request_latest(request, &context, error);
    return project ? dry_run_new(project, context, NULL, stand_ins, request->cancel, error) : NULL;
}

static json_t *cell_json(GString *spelled, const Vector *vector, size_t row, const Text *misfit)
{
    if (vector_is_null(vector, row) && !misfit)
        return json_null();
    g_string_truncate(spelled, 0);
    if (misfit)
        text_append(spelled, *misfit);
    else
        value_append_text(spelled, vector, row);
    json_t *string = json_stringn(spelled->str, spelled->len);
    return string ? string : text_to_json(spelled->str);
}

static bool add_rows(void *rows, int worker G_GNUC_UNUSED, const Batch *batch, GError **error G_GNUC_UNUSED)
{
    g_autofree const Text **misfits = batch_misfit_cells(batch);
    g_autoptr(GString) spelled = g_string_new(NULL);
    for (size_t row = 0; row < batch->rows; row++) {
        json_t *cells = json_array();
        for (guint i = 0; i < batch->width; i++)
            json_array_append_new(
                cells, cell_json(spelled, &batch->vectors[i], row, misfits ? misfits[row * batch->width + i] : NULL));
        json_array_append_new(rows, cells);
    }
    return true;
}

bool rows_read(void *object, Source *source, GError **error)
{
    json_object_set_new(object, "columns", columns_to_json(source->columns));
    json_object_set_new(object, "rows", json_array());
    return source_drain(source, NULL, add_rows, json_object_get(object, "rows"), error);
}

const SessionRecord *request_session(Request *request, Arena *arena, GError **error)
{
    int64_t id = request_integer(request, "id", 0);
    const GPtrArray *found =
        id > 0 ? repository_sessions(request_repository(request), arena, &(SessionFilter){.id = id, .limit = 1}, error)
               : arena_list(arena);
    if (found && !found->len)
        refuse(request, error, 404, "there is no session %.40s", request_text(request, "id"));
    return list_length(found) ? found->pdata[0] : NULL;
}

static json_t *number_or_null(int64_t number)
{
    return number ? json_integer(number) : json_null();
}

/* Takes `object`, and adds what sessions, steps and tasks all have. */
static json_t *with_outcome(json_t *object, Status status, int64_t began, int64_t ended, const char *message)
{
    int64_t end = status == STATUS_RUNNING ? g_get_real_time() : ended;
    g_autofree char *masked = message ? secrets_masked(message) : NULL;
    json_object_update_new(object,
                           json_pack("{s:s, s:o, s:o, s:o, s:o}", "status", status_name(status), "began",
                                     time_json(began), "ended", time_json(ended), "seconds",
                                     end && began ? json_real((double)(end - began) / G_USEC_PER_SEC) : json_null(),
                                     "message", text_to_json(masked)));
    return object;
}

static json_t *with_counts(json_t *object, const Counts *counts)
{
    for (int i = 0; count_names[i]; i++)
        json_object_set_new(object, count_names[i], json_integer(count_at(counts, i)));
    return object;
}

json_t *session_json(const SessionRecord *session)
{
    json_t *object =
        json_pack("{s:I, s:o, s:s, s:s?, s:o, s:o, s:i, s:b, s:o, s:o, s:s?, s:o}", "session", (json_int_t)session->id,
                  "name", text_to_json(session->name), "context", session->context, "version", session->version,
                  "keywords", text_to_json(session->keywords), "parent", number_or_null(session->parent), "runs",
                  session->runs, "restartable", session->status == STATUS_ERROR && (session->request || !session->runs),
                  "agent", text_to_json(session->agent), "caller", text_to_json(session->caller), "schedule",
                  session->schedule, "queued", time_json(session->queued));
    return with_counts(
        with_outcome(object, session->status, session->runs ? session->began : 0, session->ended, session->message),
        &session->counts);
}

json_t *step_json(const StepRecord *step)
{
    json_t *object = json_pack("{s:i, s:o, s:o, s:s?, s:o, s:i, s:i}", "step", step->number, "parent",
                               number_or_null(step->parent), "name", text_to_json(step->name), "kind", step->kind,
                               "path", text_to_json(step->path), "run", step->run, "attempt", step->attempt);
    return with_counts(with_outcome(object, step->status, step->began, step->ended, step->message), &step->counts);
}

json_t *task_json(const TaskRecord *task)
{
    json_t *object =
        json_pack("{s:i, s:i, s:o, s:s?, s:o, s:s?, s:o, s:I}", "step", task->step, "task", task->number, "name",
                  text_to_json(task->name), "server", task->server, "code", text_to_json(task->code), "source_server",
                  task->source_server, "source_code", text_to_json(task->source_code), "rows", (json_int_t)task->rows);
    return with_outcome(object, task->status, task->began, task->ended, task->message);
}
