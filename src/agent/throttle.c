#include "agent/throttle.h"

#include "agent/http/server.h"

enum { FAILURE_SECONDS = 60, MOST_FAILURES_FOR_A_NAME = 5, MOST_FAILURES_OF_A_CLIENT = 20 };

typedef struct {
    int count;
    int64_t since;
} Failures;

static GMutex lock;
static GHashTable *counts; /* of Failures: for a client, and for a client with a user's name */

static gboolean has_lapsed(void *key G_GNUC_UNUSED, void *failures, void *data G_GNUC_UNUSED)
{
    return g_get_monotonic_time() - ((Failures *)failures)->since > FAILURE_SECONDS * G_TIME_SPAN_SECOND;
}

/* Adds to a count of this minute, and gives it. */
static int count_failures(const char *key, int more)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!counts)
        counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (more)
        g_hash_table_foreach_remove(counts, has_lapsed, NULL);
    Failures *failures = g_hash_table_lookup(counts, key);
    if (!more)
        return failures && !has_lapsed(NULL, failures, NULL) ? failures->count : 0;
    if (!failures) {
        failures = g_memdup2(&(Failures){0, g_get_monotonic_time()}, sizeof *failures);
        g_hash_table_insert(counts, g_strdup(key), failures);
    }
    return failures->count += more;
}

static const char *client_and_name(const Request *request, const char *name)
{
    g_autofree char *folded = g_utf8_strdown(name, -1);
    return arena_printf(request->arena, "%s %.200s", request_client(request), folded);
}

bool throttle_allows(Request *request, const char *name, GError **error)
{

    if (count_failures(request_client(request), 0) < MOST_FAILURES_OF_A_CLIENT &&
        count_failures(client_and_name(request, name), 0) < MOST_FAILURES_FOR_A_NAME)
        return true;
    answer_header(request, "Retry-After", arena_printf(request->arena, "%d", FAILURE_SECONDS));
    return refuse(request, error, 429, "too many logins have failed: wait a minute");
}

void throttle_count_failure(const Request *request, const char *name)
{
    count_failures(request_client(request), 1);
    count_failures(client_and_name(request, name), 1);
}
