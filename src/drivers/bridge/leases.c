/* Locks for a server that has none. Each is a row of the table L$_TURNS, which a second connection writes and a thread
 * keeps fresh. To take one, add a row and then read: of two who do so at once at least one sees the other, and steps
 * back. A row that a waiter has seen unchanged for a whole lease is a dead holder's. */
#include "drivers/bridge/bridge.h"

#include "base/digest.h"
#include "base/sleep.h"

#include <inttypes.h>
#include <sys/stat.h>

enum {
    BEAT_SECONDS = 10,
    TRUSTED_SECONDS = 30, /* after a renewal, a holder commits without another */
    LEASE_SECONDS = 90,
    STALE_SECONDS = 24 * 3600, /* more than the clocks of two machines differ by */
    POLL_MILLISECONDS = 500,
    INSERT_TRIES = 3,
    DIGEST_DIGITS = 32,
};

enum { ROW_MACHINE, ROW_HOLDER, ROW_BEAT };

#define COLUMNS                                                                                                        \
    "TURN_NAME char(32) not null, MACHINE char(32) not null, HOLDER char(32) not null, BEAT decimal(18) not null"

typedef struct Leases {
    Bridge *bridge;
    char *machine, *holder;
    GThread *beating;
    GCancellable *stop;
    int64_t renewed; /* atomic */

    GMutex mutex; /* guards what follows */
    Connection *connection;
    GHashTable *held; /* from a table's name in SQL to the set of this holder's turns in it */
} Leases;

/* What a waiter has seen of the others. */
typedef struct {
    Arena *arena;
    const char *table, *turn;
    GHashTable *first_seen; /* from a holder and its beat to the time */
} Claim;

static int64_t beat_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

/* The same for all who share this machine's locks of that address, and for nobody else. */
static char *machine_of(const char *address)
{
    g_autofree char *boot = NULL;
    struct stat root = {0};
    if (stat("/", &root) != 0 || !g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL))
        boot = g_uuid_string_random();
    g_autofree char *all =
        g_strdup_printf("%s %ju %ju %s", boot, (uintmax_t)root.st_dev, (uintmax_t)root.st_ino, address);
    return digest_new(all, DIGEST_DIGITS);
}

static Leases *leases_new(Bridge *bridge, const char *address)
{
    g_autofree char *random = g_uuid_string_random();
    Leases *leases = g_new0(Leases, 1);
    *leases =
        (Leases){.bridge = bridge,
                 .machine = machine_of(address),
                 .holder = digest_new(random, DIGEST_DIGITS),
                 .held = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref)};
    g_mutex_init(&leases->mutex);
    return leases;
}

/* With the mutex held. The pool may have given the bridge another Server since the last call. */
static Connection *own_connection(Leases *leases, GError **error)
{
    const Server *server = leases->bridge->base.server;
    if (leases->connection)
        leases->connection->server = server;
    if (leases->connection && leases->connection->broken)
        g_clear_pointer(&leases->connection, connection_close);
    if (!leases->connection)
        leases->connection = connection_open(server, OPEN_CREATE, NULL, error);
    return leases->connection;
}

G_GNUC_PRINTF(4, 5) static bool run(Leases *leases, int64_t *rows, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Connection *connection = own_connection(leases, error);
    return connection && connection_execute(connection, sql, rows, error);
}

/* False if a row is gone, or the server does not answer. */
static bool renew(Leases *leases)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leases->mutex);
    int64_t started = seconds_since_boot();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, leases->held);
    for (void *table, *turns; g_hash_table_iter_next(&iterator, &table, &turns);) {
        int64_t rows = 0;
        if (!run(leases, &rows, NULL, "update %s set BEAT = %" PRId64 " where HOLDER = '%s'", (char *)table, beat_now(),
                 leases->holder) ||
            rows < g_hash_table_size(turns))
            return false;
    }
    __atomic_store_n(&leases->renewed, started, __ATOMIC_SEQ_CST);
    return true;
}

static void *beat(void *data)
{
    Leases *leases = data;
    while (cancellable_sleep(leases->stop, (int64_t)BEAT_SECONDS * 1000, NULL))
        renew(leases);
    return NULL;
}

/* The table is made when it is found missing; another session may be making it too. */
static bool add_row(Leases *leases, const Claim *claim, GError **error)
{
    const char *create = dialect_fill(claim->arena, leases->bridge->base.dialect, "load.statements.create_errors",
                                      (const char *[]){claim->table, COLUMNS, NULL});
    g_autoptr(GError) failure = NULL;
    g_autoptr(GError) refusal = NULL;
    for (int i = 0; i < INSERT_TRIES; i++) {
        g_clear_error(&failure);
        g_clear_error(&refusal);
        if (run(leases, NULL, &failure,
                "insert into %s (TURN_NAME, MACHINE, HOLDER, BEAT) values ('%s', '%s', '%s', %" PRId64 ")",
                claim->table, claim->turn, leases->machine, leases->holder, beat_now()))
            return true;
        run(leases, NULL, &refusal, "%s", create);
    }
    fail(error, "cannot write to %s, by which loads take turns: %s", claim->table, failure->message);
    if (refusal)
        error_hint(error, "nor can it be created: %s", refusal->message);
    return error_hint(error,
                      "every user who loads there must be able to read and change it; `work_schema` says where it is");
}

static bool is_dead(const Leases *leases, const Claim *claim, const char *const *row)
{
    /* Whoever lived on this machine would still have the machine's own lock. */
    if (g_str_equal(row[ROW_MACHINE], leases->machine) ||
        beat_now() - g_ascii_strtoll(row[ROW_BEAT], NULL, 10) > STALE_SECONDS)
        return true;
    char *sign = arena_printf(claim->arena, "%s %s", row[ROW_HOLDER], row[ROW_BEAT]);
    if (!g_hash_table_contains(claim->first_seen, sign))
        g_hash_table_insert(claim->first_seen, sign, GSIZE_TO_POINTER(seconds_since_boot()));
    return seconds_since_boot() - (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(claim->first_seen, sign)) >
           LEASE_SECONDS;
}

static bool remove_row(Leases *leases, const Claim *claim, const char *holder, const char *condition, int64_t *rows,
                       GError **error)
{
    return run(leases, rows, error, "delete from %s where TURN_NAME = '%s' and HOLDER = %s%s", claim->table,
               claim->turn, sql_string(claim->arena, leases->bridge->base.dialect, holder), condition);
}

/* Removes the dead, unless they have just renewed after all. */
static bool find_rivals(Leases *leases, const Claim *claim, bool *found, GError **error)
{
    Arena *arena = claim->arena;
    const char *sql =
        arena_printf(arena, "select MACHINE, HOLDER, BEAT from %s where TURN_NAME = '%s' and HOLDER <> '%s'",
                     claim->table, claim->turn, leases->holder);
    const GPtrArray *rows = connection_rows(leases->connection, arena, sql, error);
    EACH(const char *const, row, rows) {
        int64_t removed = 0;
        const char *unchanged =
            arena_printf(arena, " and BEAT = %" PRId64, (int64_t)g_ascii_strtoll(row[ROW_BEAT], NULL, 10));
        if (is_dead(leases, claim, row) && !remove_row(leases, claim, row[ROW_HOLDER], unchanged, &removed, error))
            return false;
        *found |= removed == 0;
    }
    return rows != NULL;
}

static bool try_claim(Leases *leases, const Claim *claim, bool *taken, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&leases->mutex);
    GHashTable *turns = g_hash_table_lookup(leases->held, claim->table);
    if ((*taken = turns && g_hash_table_contains(turns, claim->turn)))
        return true;
    int64_t started = seconds_since_boot();
    bool has_rival = false;
    if (!add_row(leases, claim, error))
        return false;
    bool worked = find_rivals(leases, claim, &has_rival, error);
    if (!worked || has_rival)
        return remove_row(leases, claim, leases->holder, "", NULL, worked ? error : NULL) && worked;
    if (!turns)
        g_hash_table_insert(leases->held, g_strdup(claim->table),
                            turns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL));
    g_hash_table_add(turns, g_strdup(claim->turn));
    if (!leases->beating) {
        leases->renewed = started;
        leases->stop = g_cancellable_new();
        leases->beating = g_thread_new("leases", beat, leases);
    }
    return *taken = true;
}

static const char *table_in(Arena *arena, const Dialect *dialect, const Schema *schema)
{
    Schema work = schema ? *schema : (Schema){0};
    work.name = work.work_schema ? work.work_schema : work.name;
    return sql_table_name(arena, dialect, &work, sql_stored_name(arena, dialect, "L$_TURNS"));
}

bool leases_take(Bridge *bridge, const Schema *schema, const char *address, const char *name, bool wait, bool *taken,
                 GError **error)
{
    if (!bridge->leases)
        bridge->leases = leases_new(bridge, address);
    g_autoptr(Arena) arena = arena_new();
    Claim claim = {arena, table_in(arena, bridge->base.dialect, schema), digest_in(arena, name, DIGEST_DIGITS),
                   arena_map(arena, g_str_hash, g_str_equal)};
    while (try_claim(bridge->leases, &claim, taken, error)) {
        if (*taken || !wait)
            return true;
        /* At random, so that two who stepped back together do not meet again. */
        if (!cancellable_sleep(bridge->base.cancel, g_random_int_range(POLL_MILLISECONDS, 2 * POLL_MILLISECONDS),
                               error))
            return false;
    }
    return false;
}

bool leases_check(Bridge *bridge, GError **error)
{
    Leases *leases = bridge->leases;
    if (!leases || !leases->beating ||
        seconds_since_boot() - __atomic_load_n(&leases->renewed, __ATOMIC_SEQ_CST) < TRUSTED_SECONDS || renew(leases))
        return true;
    return connection_fail(&bridge->base, error,
                           "cannot commit: this load could not keep its turn, which another may have now");
}

void leases_release(Bridge *bridge)
{
    Leases *leases = bridge->leases;
    if (!leases || !leases->beating)
        return;
    g_cancellable_cancel(leases->stop);
    g_thread_join(g_steal_pointer(&leases->beating));
    g_clear_object(&leases->stop);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, leases->held);
    bool released = true;
    for (void *table; g_hash_table_iter_next(&iterator, &table, NULL); g_hash_table_iter_remove(&iterator))
        released &= run(leases, NULL, NULL, "delete from %s where HOLDER = '%s'", (char *)table, leases->holder);
    /* A later turn under the same name would keep the rows that stay alive. */
    if (!released)
        leases_free(bridge);
}

void leases_free(Bridge *bridge)
{
    Leases *leases = g_steal_pointer(&bridge->leases);
    if (!leases)
        return;
    if (leases->connection)
        leases->connection->server = bridge->base.server;
    connection_close(leases->connection);
    g_hash_table_unref(leases->held);
    g_mutex_clear(&leases->mutex);
    g_free(leases->machine);
    g_free(leases->holder);
    g_free(leases);
}
