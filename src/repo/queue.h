/* Sessions that wait for an agent, and how far each schedule has been dealt with. An agent takes a session by beginning
 * or resuming it (sessions.h), which works for one taker only. */
#pragma once

#include "project/schedules.h"
#include "repo/repository.h"

enum { MOST_QUEUED = 100000 };

typedef struct {
    const char *name;
    const char *context;
    const char *ticket;                            /* what the agent needs to start it */
    const char *version, *caller, *schedule, *key; /* each may be NULL */
    bool pinned; /* only this Repository's process may take it, and it fails if that ends first */
    int retries;
    int64_t retry_delay; /* in µs */
} QueueEntry;

/* Gives the session's number, or 0. An entry whose `key` has come before adds nothing, and gives that session. */
int64_t repository_enqueue(Repository *repository, const QueueEntry *entry, GError **error);
/* Queues a failed session again, with the entry's `ticket`, `caller` and `pinned`. */
bool repository_requeue(Repository *repository, int64_t session, const QueueEntry *entry, GError **error);
/* The ticket of a session that has never begun, in the arena; else NULL. */
const char *repository_unused_ticket(Repository *repository, Arena *arena, int64_t session);

typedef struct {
    int64_t session;
    int runs; /* more than 0 where it is to be restarted */
    const char *ticket;
} Waiting;

typedef enum {
    QUEUE_ALL,      /* but those that are pinned to another process */
    QUEUE_PINNED,   /* to this one */
    QUEUE_CHILDREN, /* pinned and with a key, which is how a parent on another agent orders its child */
} QueuePart;

/* The first that are due, as a list of Waiting. */
GPtrArray *repository_waiting(Repository *repository, Arena *arena, QueuePart part, int limit, GError **error);
/* Ends one that could not start. *failed is false if it is no longer waiting, as when another agent has taken it. */
bool repository_waiting_fail(Repository *repository, const Waiting *waiting, const char *message, bool *failed);
bool repository_count_active(Repository *repository, int64_t *queued, int64_t *running, GError **error);

/* The time up to which a schedule has been dealt with. That is `now` for a new one, and with `anew`. 0 on an error. */
int64_t repository_schedule_handled(Repository *repository, const char *name, const char *context, int64_t now,
                                    bool anew, GError **error);

typedef struct {
    QueueEntry entry;
    int64_t from, until; /* it moves the schedule's time, unless another agent has moved it from there first */
    Overlap overlap;
    const char *skipped; /* why nothing is to run, or NULL. It is set where the overlap is the reason */
    int64_t session;     /* set to the one that was recorded, as queued or skipped */
} Firing;

bool repository_schedule_fire(Repository *repository, Firing *firing, GError **error);
