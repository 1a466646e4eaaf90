#include "base/source.h"

/* One connection writes, so more readers than this only wait for it. */
enum { MOST_WORKERS = 8 };

typedef struct {
    Source *source;
    BatchStep prepare, write;
    void *data;
    GMutex lock;
    GCond turn_passed;
    int64_t next_sequence;
    bool writing;
    GError *failure;
} Drain;

typedef struct {
    Drain *drain;
    int number;
} Worker;

void source_free(Source *source)
{
    if (source)
        source->free(source);
}

double source_progress(Source *source)
{
    return source->progress ? source->progress(source) : -1;
}

const char *source_remarks(Source *source)
{
    return source->remarks ? source->remarks(source) : NULL;
}

static bool take_batch(Source *source, int worker G_GNUC_UNUSED, Batch **batch, GError **error G_GNUC_UNUSED)
{
    *batch = g_steal_pointer(&((OneBatch *)source)->batch);
    return true;
}

OneBatch source_of_batch(const GPtrArray *columns, Batch *batch)
{
    return (OneBatch){{.columns = columns, .workers = 1, .next = take_batch}, batch};
}

int source_max_workers(void)
{
    /* Asking reads a file, and takes longer than a small query. */
    static _Atomic int known;
    if (!known)
        known = (int)MIN(g_get_num_processors(), MOST_WORKERS);
    return known;
}

/* False if another worker has failed. */
static bool take_turn(Drain *drain, int64_t sequence)
{
    g_mutex_lock(&drain->lock);
    while (!drain->failure && drain->write &&
           (drain->writing || (sequence != BATCH_UNORDERED && sequence != drain->next_sequence)))
        g_cond_wait(&drain->turn_passed, &drain->lock);
    bool taken = !drain->failure;
    drain->writing = true;
    g_mutex_unlock(&drain->lock);
    return taken;
}

static void pass_turn(Drain *drain, GError *failure)
{
    g_mutex_lock(&drain->lock);
    if (!drain->failure)
        drain->failure = g_steal_pointer(&failure);
    drain->writing = false;
    drain->next_sequence++;
    g_cond_broadcast(&drain->turn_passed);
    g_mutex_unlock(&drain->lock);
    g_clear_error(&failure);
}

static void *work(void *data)
{
    const Worker *worker = data;
    Drain *drain = worker->drain;
    GError *error = NULL;
    Batch *batch = NULL;
    while (drain->source->next(drain->source, worker->number, &batch, &error)) {
        if (!batch)
            return NULL;
        if (drain->prepare && !drain->prepare(drain->data, worker->number, batch, &error))
            break;
        if (!take_turn(drain, batch->sequence))
            return NULL;
        if (drain->write && !drain->write(drain->data, worker->number, batch, &error))
            break;
        pass_turn(drain, NULL);
    }
    g_assert(error);
    pass_turn(drain, error);
    return NULL;
}

bool source_drain(Source *source, BatchStep prepare, BatchStep write, void *data, GError **error)
{
    Drain drain = {.source = source, .prepare = prepare, .write = write, .data = data};
    g_mutex_init(&drain.lock);
    g_cond_init(&drain.turn_passed);
    g_autofree Worker *workers = g_new(Worker, source->workers);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (int i = 1; i < source->workers; i++) {
        workers[i] = (Worker){&drain, i};
        g_ptr_array_add(threads, g_thread_new("reader", work, &workers[i]));
    }
    work(&(Worker){&drain, 0});
    EACH(GThread, thread, threads)
        g_thread_join(thread);
    g_mutex_clear(&drain.lock);
    g_cond_clear(&drain.turn_passed);
    if (drain.failure)
        g_propagate_error(error, drain.failure);
    return !drain.failure;
}
