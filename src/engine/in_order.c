#include "engine/in_order.h"

typedef struct {
    Source source;
    Source *inner;
    GThread *thread; /* NULL until the first batch is asked for */

    GMutex mutex; /* guards what follows */
    GCond changed;
    const Batch *offered; /* its worker waits until this is NULL again */
    bool is_taken;
    bool abandoned;
    bool finished;
    GError *failure;
} InOrder;

static bool offer(void *data, int worker G_GNUC_UNUSED, const Batch *batch, GError **error)
{
    InOrder *order = data;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&order->mutex);
    order->offered = batch;
    g_cond_broadcast(&order->changed);
    while (order->offered && !order->abandoned)
        g_cond_wait(&order->changed, &order->mutex);
    return !order->abandoned || fail_cancelled(error);
}

static void *read_ahead(void *data)
{
    InOrder *order = data;
    GError *failure = NULL;
    source_drain(order->inner, NULL, offer, order, &failure);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&order->mutex);
    order->failure = failure;
    order->finished = true;
    g_cond_broadcast(&order->changed);
    return NULL;
}

static bool in_order_next(Source *source, int worker G_GNUC_UNUSED, Batch **batch, GError **error)
{
    InOrder *order = (InOrder *)source;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&order->mutex);
    if (!order->thread)
        order->thread = g_thread_new("reader", read_ahead, order);
    if (order->is_taken) {
        order->offered = NULL;
        g_cond_broadcast(&order->changed);
    }
    while (!order->offered && !order->finished)
        g_cond_wait(&order->changed, &order->mutex);
    *batch = (Batch *)order->offered;
    order->is_taken = *batch != NULL;
    if (!order->failure)
        return true;
    g_propagate_error(error, g_error_copy(order->failure));
    return false;
}

static void in_order_free(Source *source)
{
    InOrder *order = (InOrder *)source;
    g_mutex_lock(&order->mutex);
    order->abandoned = true;
    g_cond_broadcast(&order->changed);
    g_mutex_unlock(&order->mutex);
    if (order->thread)
        g_thread_join(order->thread);
    g_clear_error(&order->failure);
    g_cond_clear(&order->changed);
    g_mutex_clear(&order->mutex);
    g_free(order);
}

Source *source_in_order(Source *source)
{
    InOrder *order = g_new0(InOrder, 1);
    order->source = (Source){.columns = source->columns, .workers = 1, .next = in_order_next, .free = in_order_free};
    order->inner = source;
    g_mutex_init(&order->mutex);
    g_cond_init(&order->changed);
    return &order->source;
}
