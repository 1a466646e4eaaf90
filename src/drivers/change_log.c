#include "drivers/log_reader.h"

/* The server goes on sending while a load runs, for as long as the socket has room: about this many changes. */
enum { LOAD_ROWS = 16384, FIRST_CAPACITY = 64 };

bool log_fail_gap(const Connection *connection, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    server_fail(connection->server, error, "changes may be missing: %s", why);
    if (error)
        (*error)->code = ERROR_ABSENT;
    return false;
}

bool log_refuse(const Connection *connection, GError **error, const char *remedy, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail_at(error, NOWHERE, "server %s: cannot capture changes from the log: %s", connection->server->name, why);
    return error_hint(error, "%s", remedy);
}

static const LogReader *reader_of(const Connection *connection, GError **error)
{
    if (!connection->driver->log)
        log_refuse(connection, error, "choose another `capture`, such as trigger",
                   "Weir reads only those of postgresql:// and mysql:// servers");
    return connection->driver->log;
}

bool change_log_check(Connection *connection, const LogSet *set, GError **error)
{
    const LogReader *reader = reader_of(connection, error);
    return reader && reader->check(connection, set, error);
}

const char *change_log_start(Connection *connection, Arena *arena, const LogSet *set, GError **error)
{
    const LogReader *reader = reader_of(connection, error);
    return reader ? reader->start(connection, arena, set, error) : NULL;
}

bool change_log_stop(Connection *connection, const char *name, GError **error)
{
    const LogReader *reader = connection->driver->log;
    return !reader || !reader->stop || reader->stop(connection, name, error);
}

bool change_log_retained(Connection *connection, const char *name, const char *position, int64_t *bytes, GError **error)
{
    const LogReader *reader = reader_of(connection, error);
    return reader && reader->retained(connection, name, position, bytes, error);
}

static TableChanges no_changes(Arena *arena, const LoggedTable *table)
{
    GPtrArray *columns = LIST_OF(arena, column_new(arena, "date", TYPE_OF(TYPE_TIMESTAMP)),
                                 column_new(arena, "stamp", TYPE_OF(TYPE_BIGINT)));
    list_add_all(columns, table->key);
    return (TableChanges){columns,
                          .batch = arena_own(arena, batch_new(columns, FIRST_CAPACITY), (GDestroyNotify)batch_free)};
}

ChangeLog *change_log_open(Connection *connection, const LogSet *set, const char *position, GError **error)
{
    const LogReader *reader = reader_of(connection, error);
    if (!reader)
        return NULL;
    Arena *arena = arena_new();
    g_autoptr(ChangeLog) log = arena_alloc(arena, reader->size);
    *log = (ChangeLog){connection, set, arena, arena_strdup(arena, position),
                       .tables = arena_alloc(arena, set->tables->len * sizeof(TableChanges))};
    EACH(const LoggedTable, table, set->tables)
        log->tables[table_index] = no_changes(arena, table);
    return reader->open(log, error) ? g_steal_pointer(&log) : NULL;
}

void change_log_close(ChangeLog *log)
{
    if (log)
        arena_free(log->arena);
}

Batch *log_add(ChangeLog *log, guint table, int64_t date)
{
    Batch *batch = log->tables[table].batch;
    if (batch->rows == batch->capacity)
        batch_reserve(batch, 2 * batch->capacity);
    VECTOR_AT(&batch->vectors[CHANGE_DATE], int64_t, batch->rows) = date;
    VECTOR_AT(&batch->vectors[CHANGE_STAMP], int64_t, batch->rows) = log->stamp;
    if (!log->stamp)
        vector_set_null(&batch->vectors[CHANGE_STAMP], batch->rows);
    batch->rows++;
    log->tables[table].count++;
    log->waiting++;
    return batch;
}

void log_unlist(ChangeLog *log, guint table, const char *why)
{
    if (!log->tables[table].unlisted)
        log->tables[table].unlisted = why;
}

bool log_has_changes(const ChangeLog *log)
{
    for (guint i = 0; i < log->set->tables->len; i++)
        if (log->tables[i].count || log->tables[i].unlisted)
            return true;
    return false;
}

bool log_is_quiet(ChangeLog *log, const char *end)
{
    log->stretch = arena_printf(log->arena, "%s %u %s %s", log->set->name, log->set->tables->len, log->position, end);
    return g_strcmp0(log->stretch, log->connection->quiet_log) == 0;
}

/* As after the key's type was widened. */
static bool unlist_misfit(void *data, const Reject *reject G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    ((TableChanges *)data)->unlisted = "a key does not fit the journal";
    return true;
}

static bool load_table(ChangeLog *log, guint table, GError **error)
{
    TableChanges *changes = &log->tables[table];
    if (!changes->batch->rows)
        return true;
    LoadRequest request = {.into = log->into[table].into,
                           .intake = {log->into[table].intake.columns, .reject = unlist_misfit, .data = changes}};
    changes->batch->sequence = 0;
    OneBatch rows = source_of_batch(changes->columns, changes->batch);
    return connection_load(log->connection, &request, &rows.source, NULL, error);
}

static bool load_batches(ChangeLog *log, GError **error)
{
    const LogReader *reader = log->connection->driver->log;
    if (reader->complete && !reader->complete(log, error))
        return false;
    for (guint i = 0; i < log->set->tables->len; i++) {
        if (!load_table(log, i, error))
            return false;
        batch_clear(log->tables[i].batch);
    }
    log->waiting = 0;
    return true;
}

bool log_make_room(ChangeLog *log, GError **error)
{
    return log->waiting < LOAD_ROWS || load_batches(log, error);
}

bool change_log_read(ChangeLog *log, const LoadRequest *into, int64_t stamp, GError **error)
{
    log->into = into;
    log->stamp = stamp;
    Connection *connection = log->connection;
    if (!connection->driver->log->read(log, error) || !load_batches(log, error))
        return false;
    g_free(connection->quiet_log);
    connection->quiet_log = log_has_changes(log) ? NULL : g_strdup(log->stretch);
    return true;
}

int64_t change_log_count(const ChangeLog *log, guint table)
{
    return log->tables[table].count;
}

const char *change_log_unlisted(const ChangeLog *log, guint table)
{
    return log->tables[table].unlisted;
}

const char *change_log_position(const ChangeLog *log)
{
    return log->position;
}

void change_log_confirm(Connection *connection, const char *name, const char *position)
{
    const LogReader *reader = connection->driver->log;
    if (reader && reader->confirm)
        reader->confirm(connection, name, position);
}
