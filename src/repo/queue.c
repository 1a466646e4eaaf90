#include "repo/queue.h"

#include "repo/database.h"

#include <inttypes.h>

static int64_t add_session(Repository *repository, const QueueEntry *entry, int64_t now, const char *skipped)
{
    int64_t id = database_next_session(repository);
    database_run(repository,
                 "insert into sessions (id, guid, name, context, version, parent, runs, status, began, ended, message,"
                 " caller, schedule, call_key, ticket, queued, due, pin, retries, retry_delay)"
                 " values ($1, '', $2, $3, $4, 0, 0, $5, $6, $7, $8, $9, $10, $11, $12, $6, 0, $13, $14, $15)",
                 "lttttlltttttlil", id, entry->name, entry->context, entry->version,
                 status_name(skipped ? STATUS_SKIPPED : STATUS_QUEUED), now, skipped ? now : 0, skipped, entry->caller,
                 entry->schedule, entry->key, entry->ticket, entry->pinned ? database_pin(repository) : 0,
                 entry->retries, entry->retry_delay);
    return id;
}

static int64_t count_queued(Repository *repository)
{
    return database_number(repository, "select count(*) from sessions where status = 'queued'", "");
}

/* Counting takes as long as the queue is, so the span of its numbers is looked at first. */
static bool is_full(Repository *repository)
{
    return database_number(repository,
                           "select (select max(id) from sessions) - (select min(id) from sessions"
                           " where status = 'queued')",
                           "") >= MOST_QUEUED - 1 &&
           count_queued(repository) >= MOST_QUEUED;
}

int64_t repository_enqueue(Repository *repository, const QueueEntry *entry, GError **error)
{
    database_begin(repository, TO_KEEP);
    int64_t id =
        entry->key ? database_number(repository, "select id from sessions where call_key = $1", "t", entry->key) : 0;
    if (!id && is_full(repository))
        fail(&repository->failure, "%d sessions are queued, and no more can be", MOST_QUEUED);
    id = id ? id : add_session(repository, entry, g_get_real_time(), NULL);
    return database_end(repository, error) ? id : 0;
}

bool repository_requeue(Repository *repository, int64_t session, const QueueEntry *entry, GError **error)
{
    database_begin(repository, TO_KEEP);
    bool queued = database_run(repository,
                               "update sessions set status = 'queued', ticket = $1, caller = $2, pin = $3, due = 0,"
                               " queued = $4, ended = null, message = null where id = $5 and status = 'error'",
                               "ttlll", entry->ticket, entry->caller, entry->pinned ? database_pin(repository) : 0,
                               g_get_real_time(), session);
    return database_end(repository, error) &&
           (queued || fail_at(error, NOWHERE, "session %" PRId64 " has just been restarted", session));
}

const char *repository_unused_ticket(Repository *repository, Arena *arena, int64_t session)
{
    database_begin(repository, TO_READ);
    const GPtrArray *rows =
        database_rows(repository, arena, "select ticket from sessions where id = $1 and runs = 0", "l", session);
    database_end(repository, NULL);
    return rows->len ? cell_text(&(Cells){rows->pdata[0]}) : NULL;
}

GPtrArray *repository_waiting(Repository *repository, Arena *arena, QueuePart part, int limit, GError **error)
{
    database_begin(repository, TO_READ);
    GPtrArray *list =
        database_rows(repository, arena,
                      "select id, runs, ticket from sessions where status = 'queued' and due <= $1"
                      " and (pin = $2 or pin = $3) and ($4 = 0 or call_key is not null) order by id limit $5",
                      "lllii", g_get_real_time(), repository->pin ? repository->pin : -1,
                      (int64_t)(part == QUEUE_ALL ? 0 : -1), part == QUEUE_CHILDREN, limit);
    EACH(const char *const, row, list) {
        Cells cells = row;
        Waiting *waiting = list->pdata[row_index] = ARENA_NEW(arena, Waiting);
        waiting->session = cell_number(&cells);
        waiting->runs = (int)cell_number(&cells);
        waiting->ticket = cell_text(&cells);
    }
    return database_end(repository, error) ? list : NULL;
}

bool repository_waiting_fail(Repository *repository, const Waiting *waiting, const char *message, bool *failed)
{
    database_begin(repository, TO_WRITE);
    bool changed = database_run(repository,
                                "update sessions set status = 'error', ended = $1, message = $2"
                                " where id = $3 and status = 'queued' and runs = $4",
                                "ltli", g_get_real_time(), message, waiting->session, waiting->runs);
    bool written = database_end(repository, NULL);
    *failed = written && changed;
    return written;
}

bool repository_count_active(Repository *repository, int64_t *queued, int64_t *running, GError **error)
{
    if (!database_record_deaths(repository, error))
        return false;
    database_begin(repository, TO_READ);
    *queued = count_queued(repository);
    *running = database_number(repository, "select count(*) from sessions where status = 'running'", "");
    return database_end(repository, error);
}

int64_t repository_schedule_handled(Repository *repository, const char *name, const char *context, int64_t now,
                                    bool anew, GError **error)
{
    database_begin(repository, TO_WRITE);
    int64_t handled = database_number(repository,
                                      "insert into schedules values (lower($1), lower($2), $3)"
                                      " on conflict (name, context) do update set handled = case"
                                      " when $4 = 1 and schedules.handled < $3 then $3 else schedules.handled end"
                                      " returning handled",
                                      "ttli", name, context, now, anew);
    return database_end(repository, error) ? handled : 0;
}

static bool is_active(Repository *repository, const QueueEntry *entry)
{
#define OF_SCHEDULE " and lower(schedule) = lower($1) and lower(context) = lower($2)"
    return database_number(repository,
                           "select 1 from sessions where status = 'running'" OF_SCHEDULE
                           " union all select 1 from sessions where status = 'queued'" OF_SCHEDULE " limit 1",
                           "tt", entry->schedule, entry->context);
}

bool repository_schedule_fire(Repository *repository, Firing *firing, GError **error)
{
    const QueueEntry *entry = &firing->entry;
    if (!database_record_deaths(repository, error))
        return false;
    database_begin(repository, TO_KEEP);
    bool overlaps = !firing->skipped && firing->overlap != OVERLAP_ALLOW && is_active(repository, entry);
    if (overlaps && firing->overlap == OVERLAP_SKIP)
        firing->skipped = "an earlier session of its schedule had not ended";
    if ((!overlaps || firing->skipped) &&
        database_run(
            repository,
            "update schedules set handled = $1 where name = lower($2) and context = lower($3) and handled = $4", "lttl",
            firing->until, entry->schedule, entry->context, firing->from))
        firing->session = add_session(repository, entry, firing->until, firing->skipped);
    return database_end(repository, error);
}
