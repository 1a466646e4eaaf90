/* What commands that run nothing compile with. It reads stored variables where there is a repository, and makes none.
 */
#pragma once

#include "drivers/pool.h"
#include "flow/flow.h"

typedef struct {
    Compiler compiler; /* with `foresee` */
    Pool *pool;
} DryRun;

/* `context` may be NULL. `variables`, which may be NULL, holds "name=value". With `stand_ins`, a variable that has no
 * value yet gets some value of its type, so that what uses it can be checked. */
DryRun *dry_run_new(Project *project, const char *context, const GPtrArray *variables, bool stand_ins,
                    GCancellable *cancel, GError **error);
void dry_run_free(DryRun *dry_run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DryRun, dry_run_free)
