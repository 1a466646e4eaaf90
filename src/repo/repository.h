/* The repository: what Weir remembers between runs. Many processes may use one at once. Thread-safe. */
#pragma once

#include "project/project.h"

typedef enum { STATUS_RUNNING, STATUS_DONE, STATUS_WARNING, STATUS_ERROR, STATUS_SKIPPED, STATUS_QUEUED } Status;

/* "done" */
const char *status_name(Status status);
/* STATUS_ERROR for a name that is none. */
Status status_named(const char *name);
/* Neither running nor queued. */
bool status_has_ended(Status status);

typedef struct {
    int64_t inserted, updated, deleted, rejected, unchanged;
} Counts;

void counts_add(Counts *sum, const Counts *more);
/* The names of its members in their order, and NULL. */
extern const char *const count_names[];
int64_t count_at(const Counts *counts, int position);

typedef struct Repository Repository;

/* The one that weir.yaml names, else the one in .weir/. Where that is not there, it is made if `create`; else the
 * answer is an empty one in memory. It does not point into the project. */
Repository *repository_of(Project *project, bool create, GError **error);
/* The same for a project's folder, whose other files may have mistakes. */
Repository *repository_open(const char *folder, bool create, GError **error);
Repository *repository_in_memory(GError **error);
bool repository_is_lasting(const Repository *repository);
void repository_close(Repository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repository, repository_close)
