/* A session: one run, made of steps, and logged in the repository. */
#pragma once

#include "drivers/pool.h"
#include "repo/repository.h"
#include "run/step.h"

typedef enum {
    EVENT_BEGAN,
    EVENT_PROGRESS, /* at most some ten a second for each step */
    EVENT_WARNING,
    EVENT_ENDED,
    EVENT_SKIPPED, /* it waits for a step that failed */
} EventKind;

typedef struct {
    EventKind kind;
    int64_t session;
    int step; /* its number */
    const char *name;
    bool elsewhere;      /* the step only follows a child on another agent */
    int depth;           /* how many packages and parent sessions it is inside */
    const char *message; /* a warning, a failure, why it was skipped, or what a step without rows did; may be NULL */
    int64_t rows;        /* progress: so far, */
    double share;        /* and of the whole; negative if unknown */
    double seconds;      /* since the step began */
    Status status;       /* once it has ended */
    Counts counts;
} SessionEvent;

/* All but `project` may be zero. */
typedef struct {
    Project *project;
    const char *context;
    const GPtrArray *variables; /* each "name=value" */
    const char *version;        /* run that version of a scenario, and not the current files */
    const char *name;           /* of the session, where that is not what it runs */
    const char *keywords;
    int jobs;             /* the most steps at once; 0: a number that suits the machine */
    int log_level;        /* 1 + ODI's level from 0 to 6; 0 is the default, level 5 */
    GCancellable *cancel; /* stops the running statements, and rolls back */
    void (*observe)(void *data, const SessionEvent *event); /* from any thread, but one call at a time */
    void *observer;

    Repository *repository;     /* instead of the project's: repository_in_memory() leaves no trace */
    Pool *pool;                 /* instead of one of its own */
    int64_t queued;             /* the session in the queue that this run is to take */
    const char *agent;          /* the name of the agent that runs it */
    int64_t clock;              /* a fixed time for sysdate and history, in µs from 1970 */
    bool ignores_journals;      /* a journalized source is read whole, and nothing is consumed */
    GAsyncQueue *journal_reads; /* journal/follow.h's */
} SessionOptions;

typedef struct {
    int64_t session; /* 0 if the error came before a session could start */
    Status status;
    Counts counts;
    int steps, failed, skipped;
    double seconds;
} Summary;

/* These run a whole session, and always fill in `summary`. Where it ends as an error they return false, and the error
 * holds the message of each step that failed. */

/* Runs mappings ("NAME+" too), procedures and packages; every mapping if `names` is NULL. Mappings run side by side
 * where lineage allows; anything else runs after the names before it, and before those that follow. A failure skips
 * only what waits for it. */
bool session_run(const SessionOptions *options, const GPtrArray *names, Summary *summary, GError **error);

/* Runs `work` as a session's only step. Such a session cannot be restarted. */
typedef bool (*StepWork)(Step *step, void *data, GError **error);
bool session_run_work(const SessionOptions *options, const char *name, StepWork work, void *data, Summary *summary,
                      GError **error);

/* Goes on with a failed session, in its own context and with its variables; `id` 0 is the latest that failed. */
bool session_restart(const SessionOptions *options, int64_t id, Summary *summary, GError **error);

/* What a session that runs `names` is called. */
const char *session_name(Arena *arena, const GPtrArray *names);
/* Finds what would keep session_run() from starting, and starts nothing. `open` gets those of the variables that may be
 * stored, and `secret` the others. */
bool session_check(const SessionOptions *options, const GPtrArray *names, GPtrArray *open, GPtrArray *secret,
                   GError **error);
