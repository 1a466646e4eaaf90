/* Runs the sessions that it takes from the repository's queue, a limited number at once. Thread-safe. */
#pragma once

#include "agent/state.h"
#include "repo/repository.h"

Dispatcher *dispatcher_new(Agent *agent);
void dispatcher_start(Dispatcher *dispatcher);
/* Takes no more, waits for the running sessions, and cancels those that outlast the agent's `drain_seconds`. */
void dispatcher_drain(Dispatcher *dispatcher);
void dispatcher_free(Dispatcher *dispatcher);

/* Says that something has been queued. */
void dispatcher_wake(Dispatcher *dispatcher);

/* Rises when a session of this agent ends. */
int dispatcher_changes(Dispatcher *dispatcher);
/* Waits until it differs from `seen`, or for that long. */
void dispatcher_await(Dispatcher *dispatcher, int seen, int milliseconds);
/* For each step of the session that runs here and has told its rows: {step, rows, share?, seconds}. */
json_t *dispatcher_progress(Dispatcher *dispatcher, int64_t session);

/* Of the runs on this agent since it started. */
typedef struct {
    int running;
    int64_t ended[STATUS_ERROR + 1];
    Counts counts;
    double seconds;
} Totals;

Totals dispatcher_totals(Dispatcher *dispatcher);
