#include "engine/feed.h"

#include "engine/encode.h"
#include "engine/in_order.h"
#include "engine/link.h"

#include <inttypes.h>

#define FUNCTION "weir_rows"

/* One thread reads this many rows before the others join in, so that a small source keeps its order. They wait no
 * longer than this for a slow one. */
enum { ROWS_IN_ORDER = 50000, LONGEST_HEAD_START_MICROSECONDS = 1000000 };

/* Makes the optimizer stream the source, and never collect it for a join. */
enum { ASSUMED_ROWS = 100000000 };

/* One worker of the source. Threads share it where there are more threads than workers. */
typedef struct {
    GMutex mutex;
    Batch *batch;
    size_t taken; /* rows of the batch */
    bool finished;
} Lane;

typedef struct {
    int64_t token; /* stands for it in SQL */
    Source *source;
    Lane *lanes;
    int threads;

    GMutex mutex; /* guards what follows */
    GCond head_start_over;
    int threads_started;
    size_t rows;
    bool first_thread_ended;
    GError *failure;
} Feed;

/* One of the engine's threads. */
typedef struct {
    Feed *feed;
    int number;    /* -1 until it first asks for rows */
    GString *kept; /* the last chunk's text, where another thread may take the batch away */
} Puller;

G_LOCK_DEFINE_STATIC(feeds);
static GSList *feeds;

static Feed *find_feed(int64_t token)
{
    Feed *found = NULL;
    G_LOCK(feeds);
    for (GSList *item = feeds; item; item = item->next)
        if (((Feed *)item->data)->token == token)
            found = item->data;
    G_UNLOCK(feeds);
    return found;
}

static void bind(duckdb_bind_info info)
{
    g_auto(duckdb_value) token = duckdb_bind_get_parameter(info, 0);
    Feed *feed = duckdb_is_null_value(token) ? NULL : find_feed(duckdb_get_int64(token));
    if (!feed) {
        duckdb_bind_set_error(info, FUNCTION " is for Weir's own use");
        return;
    }
    EACH(const Column, column, feed->source->columns) {
        g_auto(duckdb_logical_type) type = encoded_type(column->type);
        g_autofree char *name = g_strdup_printf("c%u", column_index);
        duckdb_bind_add_result_column(info, name, type);
    }
    duckdb_bind_set_cardinality(info, ASSUMED_ROWS, false);
    duckdb_bind_set_bind_data(info, feed, NULL);
}

static void start(duckdb_init_info info)
{
    const Feed *feed = duckdb_init_get_bind_data(info);
    duckdb_init_set_max_threads(info, feed->threads);
}

static void puller_free(void *data)
{
    Puller *puller = data;
    if (puller->number == 0) {
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&puller->feed->mutex);
        puller->feed->first_thread_ended = true;
        g_cond_broadcast(&puller->feed->head_start_over);
    }
    g_string_free(puller->kept, TRUE);
    g_free(puller);
}

static void start_thread(duckdb_init_info info)
{
    Puller *puller = g_new(Puller, 1);
    *puller = (Puller){duckdb_init_get_bind_data(info), -1, g_string_new(NULL)};
    duckdb_init_set_init_data(info, puller, puller_free);
}

/* False where the first thread has left nothing to do. */
static bool join(Puller *puller)
{
    Feed *feed = puller->feed;
    int64_t deadline = g_get_monotonic_time() + LONGEST_HEAD_START_MICROSECONDS;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&feed->mutex);
    puller->number = feed->threads_started++;
    while (puller->number > 0 && !feed->first_thread_ended && feed->rows < ROWS_IN_ORDER)
        if (!g_cond_wait_until(&feed->head_start_over, &feed->mutex, deadline))
            break;
    return !feed->first_thread_ended;
}

static void count_rows(Feed *feed, size_t rows)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&feed->mutex);
    feed->rows += rows;
    if (feed->rows >= ROWS_IN_ORDER)
        g_cond_broadcast(&feed->head_start_over);
}

static bool pull_chunk(Puller *puller, duckdb_data_chunk chunk, GError **error)
{
    Feed *feed = puller->feed;
    int worker = puller->number % feed->source->workers;
    Lane *lane = &feed->lanes[worker];
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&lane->mutex);
    while (!lane->finished && (!lane->batch || lane->taken == lane->batch->rows)) {
        lane->taken = 0;
        bool read = feed->source->next(feed->source, worker, &lane->batch, error);
        lane->finished = !read || !lane->batch;
        if (!read)
            return false;
    }
    if (lane->finished)
        return true;
    size_t rows = MIN(lane->batch->rows - lane->taken, duckdb_vector_size());
    encode_chunk(chunk, lane->batch, lane->taken, rows, feed->threads > feed->source->workers ? puller->kept : NULL);
    lane->taken += rows;
    count_rows(feed, rows);
    return true;
}

static void pull(duckdb_function_info info, duckdb_data_chunk chunk)
{
    Puller *puller = duckdb_function_get_local_init_data(info);
    g_autoptr(GError) failure = NULL;
    if ((puller->number < 0 && !join(puller)) || pull_chunk(puller, chunk, &failure))
        return;
    duckdb_function_set_error(info, "the source failed");
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&puller->feed->mutex);
    if (!puller->feed->failure)
        puller->feed->failure = g_steal_pointer(&failure);
}

bool feed_register(duckdb_connection connection)
{
    duckdb_table_function function = duckdb_create_table_function();
    g_auto(duckdb_logical_type) token = duckdb_create_logical_type(DUCKDB_TYPE_BIGINT);
    duckdb_table_function_set_name(function, FUNCTION);
    duckdb_table_function_add_parameter(function, token);
    duckdb_table_function_set_bind(function, bind);
    duckdb_table_function_set_init(function, start);
    duckdb_table_function_set_local_init(function, start_thread);
    duckdb_table_function_set_function(function, pull);
    duckdb_state state = duckdb_register_table_function(connection, function);
    duckdb_destroy_table_function(&function);
    return state == DuckDBSuccess;
}

static Feed *feed_new(Source *source, bool keep_order)
{
    Feed *feed = g_new0(Feed, 1);
    feed->token = (int64_t)g_random_int() << 31 | g_random_int();
    feed->source = source;
    feed->threads = keep_order ? 1 : MAX(source->workers, source_max_workers());
    feed->lanes = g_new0(Lane, source->workers);
    for (int i = 0; i < source->workers; i++)
        g_mutex_init(&feed->lanes[i].mutex);
    g_mutex_init(&feed->mutex);
    g_cond_init(&feed->head_start_over);
    G_LOCK(feeds);
    feeds = g_slist_prepend(feeds, feed);
    G_UNLOCK(feeds);
    return feed;
}

static void feed_free(Feed *feed)
{
    G_LOCK(feeds);
    feeds = g_slist_remove(feeds, feed);
    G_UNLOCK(feeds);
    for (int i = 0; i < feed->source->workers; i++)
        g_mutex_clear(&feed->lanes[i].mutex);
    g_mutex_clear(&feed->mutex);
    g_cond_clear(&feed->head_start_over);
    g_clear_error(&feed->failure);
    g_free(feed->lanes);
    g_free(feed);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Feed, feed_free)

bool engine_feed(Engine *engine, const char *before, Source *source, bool keep_order, const char *after, int64_t *rows,
                 GError **error)
{
    g_autoptr(Source) ordered = keep_order ? source_in_order(source) : NULL;
    g_autoptr(Feed) feed = feed_new(ordered ? ordered : source, keep_order);
    /* DuckDB writes on one thread to keep an order, unless the plan has none; the setting that says so would hold for
     * all connections. A product with one grouped row costs nothing, and has no order. */
    g_autofree char *sql = g_strdup_printf("%s select fed.* from " FUNCTION "(%" PRId64 ") as fed%s %s", before,
                                           feed->token, keep_order ? "" : ", (select distinct true)", after);
    if (engine_execute(engine, sql, NULL, error)) {
        if (rows)
            *rows = (int64_t)feed->rows;
        return true;
    }
    if (feed->failure) {
        g_clear_error(error);
        g_propagate_error(error, g_steal_pointer(&feed->failure));
    }
    return false;
}
