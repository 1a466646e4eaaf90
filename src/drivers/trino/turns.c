/* Trino has no locks, but its coordinator lists all recent statements. So each statement of a connection that holds
 * locks ends with a line that names them, and a thread repeats that line every few seconds:
 *
 *     -- weir MACHINE.PROCESS.RANDOM EDITION LOCK LOCK ...
 *
 * A holder's latest edition counts, until it has been silent for a lease. To take a lock, a connection reads the list
 * with a statement that claims it. Of two who do so at once at least one sees the other, and steps back. */
#include "drivers/trino/trino.h"

#include "base/digest.h"
#include "base/sleep.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

enum {
    BEAT_SECONDS = 10,
    LEASE_SECONDS = 60,
    MARGIN_SECONDS = 10, /* a holder gives up this long before others would give it up */
    LONGEST_BEAT_SECONDS = 5,
    TRIES_WITHOUT_WAITING = 3,
    POLL_MILLISECONDS = 1000,
    DIGEST_DIGITS = 16,
};

/* The columns of the list, and the words of a line. */
enum { ROW_ID, ROW_IS_RUNNING, ROW_IS_RECENT, ROW_LINE };
enum { WORD_HOLDER = 2, WORD_EDITION, WORD_LOCKS };

#define LIST_SQL                                                                                                       \
    "SELECT * FROM (SELECT query_id, state NOT IN ('FINISHED', 'FAILED') AS is_running,"                               \
    " created > now() - INTERVAL '%d' SECOND AS is_recent, element_at(split(query, chr(10)), -1) AS line"              \
    " FROM system.runtime.queries WHERE source = 'weir') WHERE (is_running OR is_recent) AND line LIKE '-- weir %%'"

struct Turns {
    const TrinoAddress *address;
    char *machine; /* the same for processes that can see each other */
    char *holder;
    GThread *beating;
    GCancellable *stop;

    GMutex mutex; /* guards what follows */
    GPtrArray *locks;
    int edition;
    int64_t announced; /* when the server last heard of them */
    bool has_lapsed;
};

static char *machine_digest(void)
{
    g_autofree char *boot = NULL;
    g_autofree char *processes = g_file_read_link("/proc/self/ns/pid", NULL);
    bool is_known = processes && g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);
    g_autofree char *identity = is_known ? g_strconcat(boot, processes, NULL) : g_uuid_string_random();
    return digest_new(identity, DIGEST_DIGITS);
}

const char *turns_tag(Turns *turns, Arena *arena, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&turns->mutex);
    turns->has_lapsed |=
        turns->locks->len > 0 && seconds_since_boot() - turns->announced > LEASE_SECONDS - MARGIN_SECONDS;
    if (turns->has_lapsed && turns->locks->len > 0) {
        server_fail(turns->address->server, error,
                    "it has not heard from this load for a minute, so that another may "
                    "have taken its turn");
        return NULL;
    }
    return arena_printf(arena, "\n-- weir %s %d %s", turns->holder, turns->edition,
                        arena_join(arena, turns->locks, " "));
}

/* A statement is listed from its second page on, even while it waits in a queue. */
static void announce(Turns *turns, Http *http)
{
    g_autoptr(Arena) arena = arena_new();
    int64_t began = seconds_since_boot();
    const char *tag = turns_tag(turns, arena, NULL);
    if (!tag)
        return;
    g_autoptr(Statement) statement = statement_new(http, NULL, turns->stop, arena_printf(arena, "SELECT 1%s", tag));
    int pages = 0;
    while ((pages < 2 || seconds_since_boot() - began < LONGEST_BEAT_SECONDS) && statement_has_more(statement) &&
           statement_advance(statement, arena_string(arena), &(Text){0}, NULL))
        pages++;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&turns->mutex);
    if (pages > 1)
        turns->announced = MAX(turns->announced, began);
}

static void *beat(void *data)
{
    Turns *turns = data;
    Http *http = http_new(turns->address);
    while (cancellable_sleep(turns->stop, (int64_t)BEAT_SECONDS * 1000, NULL))
        announce(turns, http);
    http_free(http);
    return NULL;
}

static Turns *turns_new(const TrinoAddress *address)
{
    Turns *turns = g_new(Turns, 1);
    *turns = (Turns){.address = address,
                     .machine = machine_digest(),
                     .stop = g_cancellable_new(),
                     .locks = g_ptr_array_new_with_free_func(g_free)};
    turns->holder = g_strdup_printf("%s.%d.%08x%08x", turns->machine, getpid(), g_random_int(), g_random_int());
    g_mutex_init(&turns->mutex);
    turns->beating = g_thread_new("turns", beat, turns);
    return turns;
}

void trino_unlock(Connection *connection)
{
    Trino *trino = (Trino *)connection;
    Turns *turns = g_steal_pointer(&trino->turns);
    if (!turns)
        return;
    g_cancellable_cancel(turns->stop);
    g_thread_join(turns->beating);
    g_clear_object(&turns->stop);
    g_ptr_array_set_size(turns->locks, 0);
    turns->edition++;
    announce(turns, trino->http);
    g_ptr_array_unref(turns->locks);
    g_mutex_clear(&turns->mutex);
    g_free(turns->machine);
    g_free(turns->holder);
    g_free(turns);
}

/* Adds the lock to the line, or takes it off again; it is the last. */
static void set_claim(Turns *turns, const char *lock, bool claims)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&turns->mutex);
    if (turns->locks->len == 0)
        turns->announced = seconds_since_boot();
    if (claims)
        g_ptr_array_add(turns->locks, g_strdup(lock));
    else
        g_ptr_array_set_size(turns->locks, (int)turns->locks->len - 1);
    turns->edition++;
}

/* A process on this machine need not be waited for. */
static bool has_died(const Turns *turns, const char *holder)
{
    if (!g_str_has_prefix(holder, turns->machine) || holder[DIGEST_DIGITS] != '.')
        return false;
    int64_t process = g_ascii_strtoll(holder + DIGEST_DIGITS + 1, NULL, 10);
    return process > 0 && process <= G_MAXINT && kill((pid_t)process, 0) != 0 && errno == ESRCH;
}

/* NULL for the connection's own line, and for one that is malformed. */
static const char **words_of(const Turns *turns, Arena *arena, const char *const *row)
{
    char **words =
        arena_own(arena, g_strsplit(row[ROW_LINE] ? row[ROW_LINE] : "", " ", -1), (GDestroyNotify)g_strfreev);
    bool is_other = g_strv_length(words) >= WORD_LOCKS && !g_str_equal(words[WORD_HOLDER], turns->holder);
    return is_other ? (const char **)words : NULL;
}

static int64_t edition_of(const char **words)
{
    return g_ascii_strtoll(words[WORD_EDITION], NULL, 10);
}

static bool is_held(const Turns *turns, Arena *arena, const GPtrArray *rows, const char *lock)
{
    GHashTable *latest = arena_map(arena, g_str_hash, g_str_equal);
    EACH(const char *, row, rows) {
        const char **words = g_strcmp0(row[ROW_IS_RECENT], "true") == 0 ? words_of(turns, arena, row) : NULL;
        const char **known = words ? g_hash_table_lookup(latest, words[WORD_HOLDER]) : NULL;
        if (words && (!known || edition_of(words) > edition_of(known)))
            g_hash_table_insert(latest, (void *)words[WORD_HOLDER], words);
    }
    GHashTableIter holders;
    void *holder = NULL;
    void *words = NULL;
    for (g_hash_table_iter_init(&holders, latest); g_hash_table_iter_next(&holders, &holder, &words);)
        if (g_strv_contains((const char **)words + WORD_LOCKS, lock) && !has_died(turns, holder))
            return true;
    return false;
}

/* The statement of a holder that was killed runs on for minutes, and could still commit. It is ended, or where that is
 * not allowed, waited for. True if there was one. */
static bool end_orphans(Trino *trino, Arena *arena, const GPtrArray *rows, const char *lock)
{
    bool found = false;
    EACH(const char *, row, rows) {
        const char **words = g_strcmp0(row[ROW_IS_RUNNING], "true") == 0 ? words_of(trino->turns, arena, row) : NULL;
        if (!words || !row[ROW_ID] || !g_strv_contains(words + WORD_LOCKS, lock))
            continue;
        const char *sql = arena_printf(arena, "CALL system.runtime.kill_query(%s, 'the load that sent it has ended')",
                                       sql_string(arena, trino->base.dialect, row[ROW_ID]));
        connection_execute(&trino->base, sql, NULL, NULL);
        found = true;
    }
    return found;
}

static bool look(Trino *trino, const char *lock, bool *is_free, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *rows = connection_rows(&trino->base, arena, arena_printf(arena, LIST_SQL, LEASE_SECONDS), error);
    *is_free = rows && !is_held(trino->turns, arena, rows, lock) && !end_orphans(trino, arena, rows, lock);
    return rows != NULL;
}

static bool try_claim(Trino *trino, const char *lock, bool *taken, GError **error)
{
    set_claim(trino->turns, lock, true);
    bool looked = look(trino, lock, taken, error);
    if (!*taken)
        set_claim(trino->turns, lock, false);
    return looked;
}

bool trino_lock(Connection *connection, const char *name, bool wait, bool *taken, GError **error)
{
    Trino *trino = (Trino *)connection;
    g_autofree char *lock = digest_new(name, DIGEST_DIGITS);
    if (!trino->turns)
        trino->turns = turns_new(trino->address);
    if ((*taken = g_ptr_array_find_with_equal_func(trino->turns->locks, lock, g_str_equal, NULL)))
        return true;
    bool is_free = true;
    for (int tries = 1;; tries++) {
        if (is_free && !try_claim(trino, lock, taken, error))
            return false;
        if (*taken)
            return true;
        /* This look also tells the others that the claim is withdrawn. */
        if (!look(trino, lock, &is_free, error))
            return false;
        if (!wait && (!is_free || tries == TRIES_WITHOUT_WAITING))
            return true;
        if (!cancellable_sleep(connection->cancel,
                               g_random_int_range(0, POLL_MILLISECONDS) + (is_free ? 0 : POLL_MILLISECONDS), error))
            return false;
    }
}
