#include "cli/interrupt.h"

#include <semaphore.h>
#include <signal.h>

static GCancellable *cancel;
static GThread *watcher;
static sem_t woken;
static volatile sig_atomic_t interrupted;

/* Cancelling takes locks and talks to servers, which a signal handler must not do: a thread does it. */
static void on_signal(int number G_GNUC_UNUSED)
{
    interrupted = 1;
    sem_post(&woken);
}

static void *watch(void *data G_GNUC_UNUSED)
{
    while (sem_wait(&woken) != 0)
        continue;
    if (interrupted)
        g_cancellable_cancel(cancel);
    return NULL;
}

GCancellable *interrupt_start(void)
{
    cancel = g_cancellable_new();
    sem_init(&woken, 0, 0);
    watcher = g_thread_new("interrupt", watch, NULL);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return cancel;
}

void interrupt_stop(void)
{
    sem_post(&woken);
    g_thread_join(watcher);
    g_clear_object(&cancel);
}
