/* The slot, and the bounds of a reading. */
#include "drivers/postgresql/wal/wal.h"

#include "base/digest.h"

static const char *const *first_row(Connection *connection, Arena *arena, const char *sql, GError **error)
{
    const GPtrArray *rows = connection_rows(connection, arena, sql, error);
    return rows ? rows->pdata[0] : NULL;
}

/* A publication belongs to one database, but the names of slots are common to all. */
static const char *slot_of(const Connection *connection, Arena *arena, const char *name)
{
    return arena_printf(arena, "%s_%s", name, digest_in(arena, PQdb(((const Postgres *)connection)->link), 12));
}

static bool check_server(Connection *connection, Arena *arena, const LogSet *set, GError **error)
{
    enum { OLDEST = 130000 };
    enum { LEVEL, IS_STANDBY, FREE_SLOTS };
    if (PQserverVersion(((Postgres *)connection)->link) < OLDEST)
        return log_refuse(connection, error, "choose `capture: trigger`", "that needs PostgreSQL 13 or later");
    const char *const *row = first_row(
        connection, arena,
        arena_printf(
            arena,
            "select current_setting('wal_level'), pg_is_in_recovery(), current_setting('max_replication_slots')"
            "::int - (select count(*) from pg_replication_slots where slot_name <> %s)",
            sql_string(arena, connection->dialect, slot_of(connection, arena, set->name))),
        error);
    if (!row)
        return false;
    if (!g_str_equal(row[LEVEL], "logical"))
        return log_refuse(connection, error, "set wal_level = logical, and restart the server", "wal_level is %s",
                          row[LEVEL]);
    if (g_str_equal(row[IS_STANDBY], "true"))
        return log_refuse(connection, error, "connect to the primary", "it is a standby");
    if (g_ascii_strtoll(row[FREE_SLOTS], NULL, 10) <= 0)
        return log_refuse(connection, error, "raise max_replication_slots and restart the server, or drop a slot",
                          "all of its max_replication_slots are in use");
    g_autoptr(GError) refusal = NULL;
    return wal_connect(connection, arena, &refusal) ||
           log_refuse(connection, error, "the user needs the attribute REPLICATION, and max_wal_senders a free place",
                      "%s", refusal->message);
}

static bool wal_check(Connection *connection, const LogSet *set, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    if (!check_server(connection, arena, set, error))
        return false;
    EACH(const LoggedTable, table, set->tables)
        if (!wal_check_table(connection, table, error))
            return false;
    return true;
}

/* Selects `what` of the slot, if this database has it. */
static const char *about_slot(const Connection *connection, Arena *arena, const char *name, const char *what)
{
    return arena_printf(arena,
                        "select %s from pg_replication_slots where slot_name = %s and database = current_database()",
                        what, sql_string(arena, connection->dialect, slot_of(connection, arena, name)));
}

static bool wal_stop(Connection *connection, const char *name, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *sql = about_slot(connection, arena, name, "pg_drop_replication_slot(slot_name)");
    g_autoptr(PGresult) result = wal_use_slot((Postgres *)connection, sql, error);
    return result != NULL;
}

static const char *wal_start(Connection *connection, Arena *arena, const LogSet *set, GError **error)
{
    const char *digests = wal_read_tables(connection, arena, set, NULL, error);
    if (!digests || !wal_stop(connection, set->name, error))
        return NULL;
    const char *const *row =
        first_row(connection, arena,
                  arena_printf(arena, "select lsn::text from pg_create_logical_replication_slot(%s, 'pgoutput')",
                               sql_string(arena, connection->dialect, slot_of(connection, arena, set->name))),
                  error);
    return row ? arena_printf(arena, "%s%s", row[0], digests) : NULL;
}

/* The server itself would pass over a gap. */
static bool wal_retained(Connection *connection, const char *name, const char *position, int64_t *bytes, GError **error)
{
    enum { CONFIRMED, HELD, STATUS, PUBLICATION };
    g_autoptr(Arena) arena = arena_new();
    Lsn from = lsn_parse(position);
    const char *what = arena_printf(arena,
                                    "confirmed_flush_lsn::text, (pg_current_wal_lsn() - restart_lsn)::int8, wal_status,"
                                    " (select format(' %%s ', oid) from pg_publication where pubname = %s)",
                                    sql_string(arena, connection->dialect, name));
    const GPtrArray *rows = connection_rows(connection, arena, about_slot(connection, arena, name, what), error);
    if (!rows)
        return false;
    name = slot_of(connection, arena, name);
    if (!rows->len)
        return log_fail_gap(connection, error, "the replication slot %s is gone", name);
    const char *const *row = rows->pdata[0];
    if (!row[CONFIRMED] || !row[HELD] || g_strcmp0(row[STATUS], "lost") == 0)
        return log_fail_gap(connection, error,
                            "the server has given up the replication slot %s (see max_slot_wal_keep_size)", name);
    if (lsn_parse(row[CONFIRMED]) > from)
        return log_fail_gap(connection, error, "the replication slot %s is at %s, past the journal's " LSN_FORMAT, name,
                            row[CONFIRMED], LSN_PARTS(from));
    if (!row[PUBLICATION] || !strstr(position, row[PUBLICATION]))
        return log_fail_gap(connection, error, "the publication of the slot %s was dropped", name);
    *bytes = g_ascii_strtoll(row[HELD], NULL, 10);
    return true;
}

/* A snapshot reads "oldest:first unseen:running,running". The log has the lower halves of these numbers. */
static bool note_snapshot(Wal *wal, GError **error)
{
    const char *const *row =
        first_row(wal->base.connection, wal->base.arena, "select pg_current_snapshot()::text", error);
    if (!row)
        return false;
    g_auto(GStrv) ids = g_strsplit_set(row[0], ":,", -1);
    wal->first_unseen = (uint32_t)g_ascii_strtoull(ids[1], NULL, 10);
    for (char **id = ids + 2; *id; id++)
        g_hash_table_add(wal->running, GUINT_TO_POINTER((uint32_t)g_ascii_strtoull(*id, NULL, 10)));
    return true;
}

static void unlist_altered(Wal *wal)
{
    g_auto(GStrv) before = g_strsplit(wal->base.position, " ", -1);
    g_auto(GStrv) now = g_strsplit(wal->digests, " ", -1);
    for (guint i = 0; i < wal->base.set->tables->len; i++)
        if (!g_strv_contains((const char *const *)before, now[i + 2]))
            log_unlist(&wal->base, i, "its columns, partitions or publication changed");
}

static bool wal_open(ChangeLog *log, GError **error)
{
    Wal *wal = (Wal *)log;
    wal->safe = wal->from = lsn_parse(log->position);
    wal->slot = slot_of(log->connection, log->arena, log->set->name);
    wal->relations = arena_map(log->arena, NULL, NULL);
    wal->running = arena_map(log->arena, NULL, NULL);
    wal->has_parts = arena_alloc(log->arena, log->set->tables->len * sizeof(bool));
    if (!wal_retained(log->connection, log->set->name, log->position, &(int64_t){0}, error) ||
        !note_snapshot(wal, error))
        return false;
    wal->digests = wal_read_tables(log->connection, log->arena, log->set, wal, error);
    if (wal->digests)
        unlist_altered(wal);
    return wal->digests != NULL;
}

static bool wal_read(ChangeLog *log, GError **error)
{
    Wal *wal = (Wal *)log;
    const char *const *end = first_row(log->connection, log->arena, "select pg_current_wal_insert_lsn()::text", error);
    if (!end || (!log_is_quiet(log, *end) && !wal_stream(wal, error)))
        return false;
    if (log_has_changes(log) || wal->safe - wal->from >= LOG_QUIET_BYTES)
        log->position = arena_printf(log->arena, LSN_FORMAT "%s", LSN_PARTS(wal->safe), wal->digests);
    return true;
}

/* Unlike a reply in the stream, this needs no link to stay open until the journal commits, which would hold up a
 * shutdown of the server. */
static void wal_confirm(Connection *connection, const char *name, const char *position)
{
    g_autoptr(Arena) arena = arena_new();
    Lsn lsn = lsn_parse(position);
    const char *literal = arena_printf(arena, "'" LSN_FORMAT "'", LSN_PARTS(lsn));
    const char *advance = arena_printf(arena, "pg_replication_slot_advance(slot_name, %s)", literal);
    const char *sql =
        arena_printf(arena, "%s and confirmed_flush_lsn < %s", about_slot(connection, arena, name, advance), literal);
    PQclear(wal_use_slot((Postgres *)connection, sql, NULL));
}

const LogReader log_reader_wal = {
    .size = sizeof(Wal),
    .check = wal_check,
    .start = wal_start,
    .stop = wal_stop,
    .retained = wal_retained,
    .open = wal_open,
    .read = wal_read,
    .confirm = wal_confirm,
};
