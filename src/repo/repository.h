/* The repository: what Weir remembers between runs. Many processes may use one at once. Thread-safe. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef enum { STATUS_RUNNING, STATUS_DONE, STATUS_WARNING, STATUS_ERROR, STATUS_SKIPPED } Status;

/* "done" */
const char *status_name(Status status);

typedef struct {
    int64_t inserted, updated, deleted, rejected, unchanged;
} Counts;

void counts_add(Counts *sum, const Counts *more);

typedef struct Repository Repository;

/* The one in .weir/ of a project's folder. Where there is none, it is made if `create`; else the answer is an empty one
 * in memory. */
Repository *repository_open(const char *folder, bool create, GError **error);
Repository *repository_in_memory(GError **error);
void repository_close(Repository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repository, repository_close)
