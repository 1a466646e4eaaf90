/* Waiting for a database file that another process holds. */
#pragma once

#include "base/error.h"

#include <gio/gio.h>

/* One wait. Set the first three. */
typedef struct {
    const char *path;
    GCancellable *cancel; /* may be NULL */
    bool endless;         /* else it gives up after WEIR_LOCK_WAIT seconds, 600 by default */
    int64_t since;
    bool announced;
} Patience;

/* Sleeps for a moment before the caller tries again, and says so on standard error once that has gone on for a while.
 * False when it is time to give up. `holder` is a process id, or 0 if that is unknown. */
bool patience_wait(Patience *patience, int holder, GError **error);
