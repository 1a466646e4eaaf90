/* A stream of batches that several threads can read at once. Every driver and format yields one. */
#pragma once

#include "base/batch.h"

typedef struct Source Source;

/* An implementation puts this first in its own struct. */
struct Source {
    const GPtrArray *columns; /* of Column */
    int workers;              /* how many threads may read, at least 1 */

    /* Worker number `worker` gets its next batch, which may be empty, or NULL when no work is left for it. The batch is
     * the source's, and lasts until that worker's next call. A consumer may use fewer workers than it is offered, and
     * still gets every row once each worker that it started has had its NULL. */
    bool (*next)(Source *source, int worker, Batch **batch, GError **error);

    /* Optional: the share that has been read, from 0 to 1. May be called from any thread. */
    double (*progress)(Source *source);

    /* Optional: what the log should say once all is read ("skipped 2 blank lines"), or NULL. The source's own. */
    const char *(*remarks)(Source *source);

    /* May come before the end. */
    void (*free)(Source *source);
};

void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* The two optional functions, for any source: -1 and NULL where it has none. */
double source_progress(Source *source);
const char *source_remarks(Source *source);

/* A source of one batch, which stays the caller's, or of none for NULL. It needs no freeing. */
typedef struct {
    Source source;
    Batch *batch; /* until it is taken */
} OneBatch;

OneBatch source_of_batch(const GPtrArray *columns, Batch *batch);

/* The most workers that a source should offer on this machine. */
int source_max_workers(void);

typedef bool (*BatchStep)(void *data, int worker, const Batch *batch, GError **error);

/* Reads the source to its end on all its workers. `prepare` runs on many batches at once: encode there, into a buffer
 * of that worker. `write` then runs on the same thread, one batch at a time, in the source's order. Either may be NULL.
 * The first error stops all. Memory stays at one batch a worker. */
bool source_drain(Source *source, BatchStep prepare, BatchStep write, void *data, GError **error);
