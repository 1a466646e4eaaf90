/* GLib builds its locks on futexes, which ThreadSanitizer cannot see. In such a build these stand in front of them. */
#include <glib.h>

#ifdef __SANITIZE_THREAD__
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

void g_mutex_lock(GMutex *mutex)
{
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

gboolean g_mutex_trylock(GMutex *mutex)
{
    gboolean taken = REAL(g_mutex_trylock)(mutex);
    if (taken)
        __tsan_acquire(mutex);
    return taken;
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_cond_wait)(condition, mutex);
    __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 end)
{
    __tsan_release(mutex);
    gboolean signalled = REAL(g_cond_wait_until)(condition, mutex, end);
    __tsan_acquire(mutex);
    return signalled;
}

gboolean(g_once_init_enter)(volatile void *location)
{
    gboolean first = REAL(g_once_init_enter)(location);
    __tsan_acquire((void *)location);
    return first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    REAL(g_once_init_leave)(location, result);
}

typedef struct {
    GOnce *once;
    GThreadFunc function;
    void *argument;
} OnceCall;

static void *call_once(void *data)
{
    const OnceCall *call = data;
    void *result = call->function(call->argument);
    __tsan_release((void *)&call->once->status);
    return result;
}

void *g_once_impl(GOnce *once, GThreadFunc function, void *argument)
{
    void *result = REAL(g_once_impl)(once, call_once, &(OnceCall){once, function, argument});
    __tsan_acquire((void *)&once->status);
    return result;
}

/* What libraries that were built without it do inside is beyond judging. */
const char *__tsan_default_options(void)
{
    return "ignore_noninstrumented_modules=1";
}
#endif
