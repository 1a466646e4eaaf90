/* A ticket says in the queue what a session is to run. The values of secret variables stay in this process, so they pin
 * its entry. Thread-safe. */
#pragma once

#include "agent/state.h"
#include "repo/queue.h"
#include "repo/sessions.h"
#include "run/session.h"

/* What to run. Of the options, it reads those that a user can choose. */
typedef struct {
    SessionOptions options;
    const GPtrArray *names; /* NULL for every mapping */
} Order;

/* Checks the order against its project, and fills in the entry's name, context, version and ticket. */
bool ticket_prepare(const Agent *agent, Arena *arena, const Order *order, QueueEntry *entry, GError **error);
/* The same for a restart of `session`, with other values for some variables. */
bool ticket_prepare_restart(const Agent *agent, Arena *arena, Project *project, const SessionRecord *session,
                            const GPtrArray *variables, QueueEntry *entry, GError **error);

/* What a ticket orders, with its secret values. */
Order ticket_order(Arena *arena, const char *text);
/* Forgets those, once its session has run. */
void ticket_spend(const char *text);
