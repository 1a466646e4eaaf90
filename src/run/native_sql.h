/* Runs SQL as a user typed it, outside any session. Each statement commits, unless the SQL begins a transaction. */
#pragma once

#include "drivers/pool.h"
#include "flow/flow.h"

typedef struct {
    const Compiler *compiler; /* needs no environment */
    Pool *pool;
    GCancellable *cancel;
    bool (*show)(void *data, Source *result, GError **error); /* for each query */
    void *data;
} NativeRun;

/* Stops at the first statement that fails. Where the schema's server has no SQL, the embedded engine runs the queries,
 * with a copy of each datastore that they name. */
bool native_sql_run(const NativeRun *run, const Schema *schema, const char *sql, GError **error);
