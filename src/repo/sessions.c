#include "repo/sessions.h"

#include "repo/database.h"
#include "repo/values.h"

#include <inttypes.h>

static const char process_died[] = "its process ended without a word: it was killed, or the machine went down";

bool repository_session_begin(Repository *repository, SessionRecord *session, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    database_begin(repository, TO_WRITE);
    /* A counter, so that no number comes again after a purge. */
    const GPtrArray *rows = database_rows(repository, arena,
                                          "insert into counters values ('', 'session', 1) on conflict (context, name)"
                                          " do update set value = counters.value + 1 returning value",
                                          "");
    int64_t id = rows->len ? cell_number(&(Cells){rows->pdata[0]}) : 0;
    session->runs = 1;
    database_run(repository,
                 "insert into sessions (id, guid, name, context, version, request, keywords, parent, origin, log_level,"
                 " runs, status, began) values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, 1, 'running', $11)",
                 "lttttttltil", id, session->guid, session->name, session->context, session->version, session->request,
                 session->keywords, session->parent, session->origin, session->log_level, session->began);
    if (id)
        session_lock_take(repository, id);
    bool begun = database_end(repository, error);
    if (id && !begun)
        session_lock_release(repository, id);
    session->id = begun ? id : 0;
    return begun;
}

bool repository_session_resume(Repository *repository, SessionRecord *session, GError **error)
{
    database_begin(repository, TO_WRITE);
    bool resumed = database_run(repository,
                                "update sessions set request = $1, log_level = $2, status = 'running', stop = null,"
                                " ended = null, message = null, runs = runs + 1"
                                " where id = $3 and status = 'error' and runs = $4",
                                "tili", session->request, session->log_level, session->id, session->runs);
    session->runs++;
    if (resumed)
        session_lock_take(repository, session->id);
    return database_end(repository, error) &&
           (resumed || fail(error, "session %" PRId64 " has just been restarted by another process", session->id));
}

/* A package's counts repeat those of its steps. */
static void close_session(Repository *repository, int64_t id, Status status, int64_t ended, const char *message)
{
    database_run(repository,
                 "update sessions set status = $1, ended = $2, message = $3,"
                 " (inserted, updated, deleted, rejected, unchanged) ="
                 " (select sum(inserted), sum(updated), sum(deleted), sum(rejected), sum(unchanged) from steps"
                 "  where session = $4 and kind not in ('package', 'parallel')) where id = $4",
                 "tltl", status_name(status), ended, message, id);
}

bool repository_session_end(Repository *repository, const SessionRecord *session, const GPtrArray *values,
                            GError **error)
{
    database_begin(repository, TO_WRITE);
    close_session(repository, session->id, session->status, session->ended, session->message);
    EACH(const StoredValue, value, values)
        database_store_value(repository, session->context, value);
    if (session->status != STATUS_ERROR)
        database_run(repository, "delete from proofs where session = $1", "l", session->id);
    /* Inside the transaction, which whoever looks at the lock waits for. */
    session_lock_release(repository, session->id);
    return database_end(repository, error);
}

/* Counts the sessions whose process has died; with TO_WRITE, it records them too. */
static guint find_dead(Repository *repository, Arena *arena, Access access)
{
    guint dead = 0;
    EACH(const char *const, row,
         database_rows(repository, arena, "select id from sessions where status = 'running'", "")) {
        int64_t id = cell_number(&(Cells){row});
        if (session_lock_is_held(repository, id))
            continue;
        dead++;
        if (access == TO_READ)
            continue;
        close_session(repository, id, STATUS_ERROR, 0, process_died);
        database_run(repository, "update steps set status = 'error' where session = $1 and status = 'running'", "l",
                     id);
        database_run(repository, "update tasks set status = 'error' where session = $1 and status = 'running'", "l",
                     id);
    }
    return dead;
}

bool database_record_deaths(Repository *repository, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    database_begin(repository, TO_READ);
    guint dead = find_dead(repository, arena, TO_READ);
    bool read = database_end(repository, error);
    if (!read || !dead)
        return read;
    database_begin(repository, TO_WRITE);
    find_dead(repository, arena, TO_WRITE);
    return database_end(repository, error);
}

static SessionRecord *read_session(Arena *arena, Cells cells)
{
    SessionRecord *session = ARENA_NEW(arena, SessionRecord);
    session->id = cell_number(&cells);
    session->guid = cell_text(&cells);
    session->name = cell_text(&cells);
    session->context = cell_text(&cells);
    session->version = cell_text(&cells);
    session->request = cell_text(&cells);
    session->keywords = cell_text(&cells);
    session->parent = cell_number(&cells);
    session->origin = cell_text(&cells);
    session->log_level = (int)cell_number(&cells);
    session->runs = (int)cell_number(&cells);
    session->status = cell_status(&cells);
    session->began = cell_number(&cells);
    session->ended = cell_number(&cells);
    session->message = cell_text(&cells);
    session->counts = cell_counts(&cells);
    return session;
}

#define SELECT_SESSIONS(narrowing)                                                                                     \
    "select id, guid, name, context, version, request, keywords, parent, origin, log_level, runs, status, began,"      \
    " ended, message, inserted, updated, deleted, rejected, unchanged from sessions"                                   \
    " where id between $1 and $2 and parent between $3 and $4 and ($5 is null or origin = $5)"                         \
    " and ($6 is null or lower(name) like replace(lower($6), '*', '%')) and ($7 is null or lower(context) = "          \
    "lower($7))"                                                                                                       \
    " and ($8 is null or status = $8) and began between $9 and $10 and ($11 = 0 or request is not null)" narrowing     \
    " order by id desc limit $12"

GPtrArray *repository_sessions(Repository *repository, Arena *arena, const SessionFilter *filter, GError **error)
{
    if (!database_record_deaths(repository, error))
        return NULL;
    const char *sql = SELECT_SESSIONS("");
    if (filter->parent)
        sql = filter->origin ? SELECT_SESSIONS(" and parent > 0 and parent = $3 and origin = $5")
                             : SELECT_SESSIONS(" and parent > 0 and parent = $3");
    database_begin(repository, TO_READ);
    GPtrArray *sessions = database_rows(
        repository, arena, sql, "llllttttllil", filter->id, filter->id ? filter->id : INT64_MAX, filter->parent,
        filter->parent || filter->roots ? filter->parent : INT64_MAX, filter->origin, filter->name, filter->context,
        filter->status, filter->from, filter->until ? filter->until : INT64_MAX, filter->restartable,
        filter->limit ? filter->limit : INT64_MAX);
    EACH(const char *const, row, sessions)
        sessions->pdata[row_index] = read_session(arena, row);
    return database_end(repository, error) ? sessions : NULL;
}

SessionRecord *repository_session(Repository *repository, Arena *arena, int64_t id, GError **error)
{
    const GPtrArray *found =
        repository_sessions(repository, arena, &(SessionFilter){.id = id, .roots = !id, .limit = 1}, error);
    if (found && !found->len && id) {
        fail_at(error, NOWHERE, "there is no session %" PRId64, id);
        error_hint(error, "`weir sessions` lists them");
    } else if (found && !found->len) {
        fail_at(error, NOWHERE, "no session has run yet");
    }
    return list_length(found) ? found->pdata[0] : NULL;
}

bool repository_purge(Repository *repository, const GPtrArray *sessions, int64_t *count, GError **error)
{
    database_begin(repository, TO_WRITE);
    for (guint i = sessions->len; i-- > 0;) {
        const SessionRecord *session = sessions->pdata[i];
        if (!database_run(repository,
                          "delete from sessions where id = $1 and status <> 'running' and not exists"
                          " (select 1 from sessions p where p.id = $2 and p.status in ('running', 'error'))",
                          "ll", session->id, session->parent))
            continue;
        database_run(repository, "delete from steps where session = $1", "l", session->id);
        database_run(repository, "delete from tasks where session = $1", "l", session->id);
        database_run(repository, "delete from proofs where session = $1", "l", session->id);
        ++*count;
    }
    return database_end(repository, error);
}

bool repository_request_stop(Repository *repository, int64_t session, StopRequest request, GError **error)
{
    database_begin(repository, TO_WRITE);
    database_run(repository, "update sessions set stop = $1 where id = $2 and status = 'running'", "il", (int)request,
                 session);
    return database_end(repository, error);
}

StopRequest repository_stop_request(Repository *repository, int64_t session)
{
    g_autoptr(Arena) arena = arena_new();
    database_begin(repository, TO_READ);
    const GPtrArray *rows = database_rows(repository, arena, "select stop from sessions where id = $1", "l", session);
    database_end(repository, NULL);
    return rows->len ? (StopRequest)cell_number(&(Cells){rows->pdata[0]}) : STOP_NONE;
}
