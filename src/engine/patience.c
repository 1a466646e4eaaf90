#include "engine/patience.h"

enum { DEFAULT_LIMIT_SECONDS = 600, SILENT_MICROSECONDS = 500000, SHORTEST_NAP = 1000, LONGEST_NAP = 50000 };

static double limit_seconds(void)
{
    const char *given = g_getenv("WEIR_LOCK_WAIT");
    char *end = NULL;
    double seconds = given ? g_ascii_strtod(given, &end) : 0;
    return given && end != given && !*end ? seconds : DEFAULT_LIMIT_SECONDS;
}

bool patience_wait(Patience *patience, int holder, GError **error)
{
    if (g_cancellable_is_cancelled(patience->cancel))
        return fail_cancelled(error);
    int64_t now = g_get_monotonic_time();
    if (!patience->since)
        patience->since = now;
    int64_t waited = now - patience->since;
    g_autofree char *who = holder > 0 ? g_strdup_printf("process %d", holder) : g_strdup("another session");
    if (!patience->endless && (double)waited >= limit_seconds() * G_USEC_PER_SEC) {
        fail(error, "%s is still in use by %s after %g s", patience->path, who, limit_seconds());
        return error_hint(error, "close it there, or set WEIR_LOCK_WAIT to the seconds to wait");
    }
    if (!patience->announced && waited >= SILENT_MICROSECONDS) {
        g_printerr("waiting for %s, which is in use by %s\n", patience->path, who);
        patience->announced = true;
    }
    g_usleep(CLAMP(waited / 8, SHORTEST_NAP, LONGEST_NAP));
    return true;
}
