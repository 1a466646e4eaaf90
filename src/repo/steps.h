/* The log of steps and their tasks. */
#pragma once

#include "base/arena.h"
#include "repo/repository.h"

/* Whether a restart passes over a step. */
typedef enum {
    SETTLED_NO,
    SETTLED_YES,
    SETTLED_ON_COMMIT, /* once the transaction that the session holds open has committed */
} Settled;

typedef struct {
    int64_t session;
    int number;
    int parent;       /* the number of the package or parallel step that it is in, or 0 */
    const char *path; /* the same in each run of the session: "night#1/load#1" */
    const char *name;
    const char *kind;
    int run, attempt;
    Status status;
    const char *outcome; /* what a restart takes over from it, as JSON; may be NULL */
    Settled settled;
    int64_t began, ended;
    const char *message;
    Counts counts;
} StepRecord;

/* A note is a task without a name. */
typedef struct {
    int step, number;
    const char *name;
    const char *server, *code;
    const char *source_server, *source_code;
    int log_level;
    Status status;
    int64_t rows;
    int64_t began, ended;
    const char *message;
} TaskRecord;

/* Adds or replaces a step and some of its tasks (of TaskRecord), in one transaction. Once it has ended well, its tasks
 * above `log_level` go. */
bool repository_step_write(Repository *repository, const StepRecord *step, const GPtrArray *tasks, int log_level,
                           GError **error);
/* Turns the session's SETTLED_ON_COMMIT into yes or no. */
bool repository_steps_settle(Repository *repository, int64_t session, bool committed, GError **error);
/* For a step that starts over: nothing inside it counts as done, except a load's own commit. */
bool repository_step_forget(Repository *repository, int64_t session, const char *path, GError **error);

/* In order. */
GPtrArray *repository_steps(Repository *repository, Arena *arena, int64_t session, GError **error);
GPtrArray *repository_tasks(Repository *repository, Arena *arena, int64_t session, int step, GError **error);
