/* The inside of sessions and steps. Private to run/session/. */
#pragma once

#include "base/follower.h"
#include "base/json_values.h"
#include "repo/sessions.h"
#include "repo/steps.h"
#include "run/session/control.h"
#include "run/variables.h"

enum { DEFAULT_LOG_LEVEL = 5, TASK_LOG_LEVEL = 3, VARIABLES_LOG_LEVEL = 6, MOST_DEPTH = 64 };

/* What a session shares with its children. */
typedef struct {
    const SessionOptions *options;
    Repository *repository;
    Pool *pool;

    /* Guards what follows, and all that the threads of a session or a step share. */
    GMutex lock;
    GCond changed;
    GPtrArray *sessions;   /* those that run, parents first */
    GPtrArray *steps;      /* those that run */
    GPtrArray *children;   /* the GThread of each asynchronous session */
    GHashTable *scenarios; /* from file to Project, which idle connections point into */
    GThread *watcher;
    bool ending;
} Runtime;

/* A step's connection to one server. */
typedef struct {
    Connection *connection;
    bool reading, tainted;
    bool borrowed;       /* it is not the pool's */
    bool deferred;       /* its transaction is the session's to commit */
    guint rollbacks;     /* the connection's, when it became so */
    GPtrArray *receipts; /* of the loads in that transaction; in the session's arena, and may be NULL */
} Link;

typedef struct Elsewhere Elsewhere;

struct Session {
    Runtime *runtime;
    Arena *arena; /* once it runs, under the runtime's lock */
    Project *project;
    Catalog *catalog;
    Variables *variables;
    SessionRecord record;
    const GPtrArray *names; /* what it runs; NULL for all */
    Elsewhere *elsewhere;   /* set where it only stands in for a session on another agent */
    Follower cancel;
    int depth;
    int64_t began; /* this run */
    int step_count;
    Summary summary;
    bool had_failure;   /* optional steps too */
    StopRequest stop;   /* its own, or its parent's */
    StepFacts previous; /* of the latest step that has ended */

    GHashTable *settled;  /* from path to the StepRecord of an earlier run, or of a failed attempt */
    json_t *changed;      /* from each variable that a restart was given, to the number of that run; may be NULL */
    GHashTable *failed;   /* the paths that have failed in this run */
    GHashTable *parts;    /* from SessionPart to what it made; NULL until there is one */
    GMutex marking;       /* guards `markers` */
    GPtrArray *markers;   /* of Marker */
    GPtrArray *held;      /* of Link: open transactions */
    const Step *borrower; /* the step that has them */
    bool lost_held;       /* one was rolled back */
    bool undid_held;      /* or a step did that on purpose, or failed after its own load; until step_take_undoing() */
};

typedef struct StepState {
    Environment environment; /* first, so that it leads to the rest */
    Session *session;
    Step *parent;
    StepRecord record;
    StepFacts facts;
    Follower cancel;
    int depth;
    int64_t deadline; /* by the monotonic clock, or 0 */
    int64_t last_progress;
    bool timed_out, warned, only_waits, has_children, child_failed, written;
    bool branch, had_failure, keeps_finished;
    Settled settles; /* if it ends well */
    const char *remark;
    json_t *assigned; /* variables' new values, its children's too */

    GPtrArray *tasks; /* of TaskLog: those that run, or that are not written yet */
    int task_count;
    bool tasks_changed;
    GError *log_failure;

    GPtrArray *links;
    GHashTable *started; /* how often it has started each scenario */
} StepState;

/* runtime.c */
bool runtime_open(Runtime *runtime, const SessionOptions *options, bool create, GError **error);
/* Waits for the asynchronous sessions. */
void runtime_close(Runtime *runtime);
/* With the lock held. */
void runtime_announce(Runtime *runtime, const SessionEvent *event);

/* session.c */
typedef struct {
    Project *project;
    const char *context;
    const char *name;
    const char *version;
    const GPtrArray *names;
    const GPtrArray *variables;
    const char *keywords;
    int log_level; /* negative: the default, or what it was */
    bool restartable;
    const Step *parent;
    const char *origin;
    bool outlives_step; /* so it does not follow the cancel of that step */
} SessionRequest;

/* For what a session keeps of a request, which it may outlive. */
GPtrArray *texts_copied(Arena *arena, const GPtrArray *texts);
Session *session_begin(Runtime *runtime, const SessionRequest *request, GError **error);
/* Of `request`, it reads what can differ between runs: project, variables, log level and parent. */
Session *session_resume(Runtime *runtime, const SessionRecord *record, const SessionRequest *request, GError **error);
/* Takes `failure`, which may be NULL, and frees the session. */
bool session_end(Session *session, GError *failure, Summary *summary, GError **error);

/* jobs.c */
/* Finds what would stop `names` from starting. */
bool jobs_check(Project *project, const char *context, const GPtrArray *names, GError **error);
/* Runs the session's `names`, and ends it. */
bool session_run_jobs(Session *session, Summary *summary, GError **error);

/* elsewhere.c. `first` is the first stand-in that the same call has had, or NULL. */
Session *stand_in_begin(Runtime *runtime, const SessionRequest *request, const ScenarioStart *start,
                        const AgentAddress *address, const SessionRecord *first, GError **error);
bool stand_in_run(Session *session, Summary *summary, GError **error);

/* step_log.c; with the lock held. */
void step_log_write(Step *step);
void step_announce(Step *step, EventKind kind, const char *message);

/* links.c. The first tells whether the step's work waits for the session's commit. */
bool step_release_links(Step *step, bool worked);
bool session_end_held(Session *session, bool commit, GError **error);

/* step_access.c */
void session_end_parts(Session *session, bool committed);

/* proof.c */
void session_drop_markers(Session *session);
