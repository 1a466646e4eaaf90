/* libmicrohttpd pulls an answer, and handlers push theirs. So such a handler runs on a thread of its own, and hands one
 * buffer at a time to the connection's thread. */
#include "agent/gate.h"
#include "agent/http/exchange.h"
#include "base/follower.h"
#include "tools/tool.h"

enum { QUIET_SECONDS = 5 };

struct Stream {
    GThread *thread;
    Follower cancel;
    int64_t last_sent, last_admitted;

    GMutex lock;
    GCond changed;
    GString *leaving;
    size_t taken; /* of `leaving` */
    bool begun, returned, abandoned;
};

static bool hand_over(Exchange *exchange, GError **error)
{
    Stream *stream = exchange->stream;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->lock);
    while (stream->taken < stream->leaving->len && !stream->abandoned)
        g_cond_wait(&stream->changed, &stream->lock);
    if (stream->abandoned)
        return fail_cancelled(error);
    GString *spare = g_string_truncate(stream->leaving, 0);
    stream->leaving = exchange->out;
    exchange->out = spare;
    stream->taken = 0;
    stream->begun = true;
    stream->last_sent = g_get_monotonic_time();
    g_cond_broadcast(&stream->changed);
    return true;
}

static void *run_handler(void *data)
{
    Exchange *exchange = data;
    Stream *stream = exchange->stream;
    GError *failure = NULL;
    if (exchange->route->handle(&exchange->request, &failure) && stream->begun)
        hand_over(exchange, NULL);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->lock);
    if (failure)
        g_propagate_error(&exchange->failure, failure);
    stream->returned = true;
    g_cond_broadcast(&stream->changed);
    return NULL;
}

static ssize_t pull(void *data, uint64_t position G_GNUC_UNUSED, char *buffer, size_t room)
{
    Exchange *exchange = data;
    Stream *stream = exchange->stream;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->lock);
    /* The time that the handler takes is not the client's idleness. */
    MHD_set_connection_option(exchange->connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    while (stream->taken == stream->leaving->len && !stream->returned)
        g_cond_wait(&stream->changed, &stream->lock);
    MHD_set_connection_option(exchange->connection, MHD_CONNECTION_OPTION_TIMEOUT, (unsigned)IDLE_SECONDS);
    size_t length = MIN(room, stream->leaving->len - stream->taken);
    if (!length)
        return exchange->failure ? MHD_CONTENT_READER_END_WITH_ERROR : MHD_CONTENT_READER_END_OF_STREAM;
    memcpy(buffer, stream->leaving->str + stream->taken, length);
    stream->taken += length;
    g_cond_broadcast(&stream->changed);
    return (ssize_t)length;
}

struct MHD_Response *stream_run(Exchange *exchange)
{
    Request *request = &exchange->request;
    Stream *stream = exchange->stream = ARENA_NEW(request->arena, Stream);
    stream->leaving = arena_string(request->arena);
    follower_begin(&stream->cancel, request->agent->closing);
    request->cancel = stream->cancel.own;
    g_mutex_init(&stream->lock);
    g_cond_init(&stream->changed);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->lock);
    stream->thread = g_thread_new("stream", run_handler, exchange);
    while (!stream->begun && !stream->returned)
        g_cond_wait(&stream->changed, &stream->lock);
    return stream->begun
               ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BUFFER_BYTES, pull, exchange, NULL)
               : NULL;
}

void stream_end(Exchange *exchange)
{
    Stream *stream = exchange->stream;
    if (!stream)
        return;
    g_mutex_lock(&stream->lock);
    stream->abandoned = true;
    bool returned = stream->returned;
    g_cond_broadcast(&stream->changed);
    g_mutex_unlock(&stream->lock);
    if (!returned)
        g_cancellable_cancel(stream->cancel.own);
    g_thread_join(stream->thread);
    follower_end(&stream->cancel);
    g_cond_clear(&stream->changed);
    g_mutex_clear(&stream->lock);
}

void answer_stream(Request *request, const char *media_type)
{
    g_assert(exchange_of(request)->stream);
    answer_bytes(request, media_type, "", 0);
}

bool stream_write(Request *request, const void *data, size_t length, GError **error)
{
    Exchange *exchange = exchange_of(request);
    g_string_append_len(exchange->out, data, (gssize)length);
    return exchange->out->len < STREAM_BUFFER_BYTES || hand_over(exchange, error);
}

/* Also how a client that has gone is noticed. */
static bool send_comment(Exchange *exchange)
{
    g_string_append(exchange->out, ":\n\n");
    return hand_over(exchange, NULL);
}

void answer_events(Request *request)
{
    answer_stream(request, "text/event-stream");
    answer_header(request, "X-Accel-Buffering", "no");
    send_comment(exchange_of(request));
}

bool event_send(Request *request, const char *name, json_t *data, GError **error)
{
    char *text = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(15));
    g_string_append_printf(exchange_of(request)->out, "event: %s\ndata: %s\n\n", name, text);
    free(text);
    json_decref(data);
    return hand_over(exchange_of(request), error);
}

static bool is_still_admitted(Exchange *exchange)
{
    int64_t now = g_get_monotonic_time();
    if (now - exchange->stream->last_admitted < G_TIME_SPAN_SECOND)
        return true;
    exchange->stream->last_admitted = now;
    return gate_still_admits(&exchange->request);
}

bool event_pause(Request *request, int milliseconds)
{
    Exchange *exchange = exchange_of(request);
    bool is_quiet = g_get_monotonic_time() - exchange->stream->last_sent > QUIET_SECONDS * G_TIME_SPAN_SECOND;
    return (!is_quiet || send_comment(exchange)) && cancellable_sleep(request->cancel, milliseconds, NULL) &&
           is_still_admitted(exchange);
}
