#include "drivers/driver.h"

#include "base/convert.h"
#include "base/names.h"

static const Driver *const drivers[] = {
    &driver_duckdb, &driver_sqlite, &driver_postgresql, &driver_mysql, &driver_file, &driver_xml,
    &driver_jdbc,   &driver_odbc,   &driver_access,     &driver_trino, &driver_jms,
};

static bool fail_on(const Server *server, GError **error, const char *format, va_list arguments) G_GNUC_PRINTF(3, 0);

static bool fail_on(const Server *server, GError **error, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    return fail(error, "server %s: %s", server->name, g_strchomp(message));
}

bool server_fail(const Server *server, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_on(server, error, format, arguments);
    va_end(arguments);
    return false;
}

bool connection_fail(const Connection *connection, GError **error, const char *format, ...)
{
    if (g_cancellable_is_cancelled(connection->cancel))
        return fail_cancelled(error);
    va_list arguments;
    va_start(arguments, format);
    fail_on(connection->server, error, format, arguments);
    va_end(arguments);
    return false;
}

const char *connection_column_list(const Connection *connection, Arena *arena, const GPtrArray *columns)
{
    GPtrArray *names = arena_list(arena);
    EACH(const Column, column, columns)
        list_add(names, sql_identifier(arena, connection->dialect, column->name));
    return arena_join(arena, names, ", ");
}

static const Driver *driver_of(const Server *server, GError **error)
{
    g_autoptr(GPtrArray) schemes = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        if (name_equal(drivers[i]->scheme, server->driver))
            return drivers[i];
        list_add(schemes, drivers[i]->scheme);
    }
    fail_at(error, server->place, "server %s: there is no driver for \"%s:\"", server->name, server->driver);
    error_suggest(error, server->driver, schemes);
    return NULL;
}

Connection *connection_open(const Server *server, OpenMode mode, GCancellable *cancel, GError **error)
{
    const Driver *driver = driver_of(server, error);
    if (!driver)
        return NULL;
    const Dialect *dialect = server->technology ? dialect_of(server, error) : NULL;
    if (server->technology && !dialect)
        return NULL;
    Connection *connection = driver->open(server, mode, cancel, error);
    if (!connection)
        return NULL;
    connection->driver = driver;
    connection->server = server;
    connection->dialect = dialect;
    connection->has_run_sql = false;
    connection_watch(connection, cancel);
    return connection;
}

void connection_close(Connection *connection)
{
    if (!connection)
        return;
    connection_watch(connection, NULL);
    connection_rollback(connection, NULL);
    connection_unlock(connection);
    g_free(connection->quiet_log);
    connection->driver->close(connection);
}

const Server *connection_server(const Connection *connection)
{
    return connection->server;
}

const char *connection_version(Connection *connection)
{
    return connection->driver->version(connection);
}

ValueLimits connection_limits(const Connection *connection)
{
    ValueLimits limits = dialect_limits(connection->dialect);
    limits.charset = connection->charset;
    return limits;
}

Intake connection_intake(const Connection *connection, Intake intake)
{
    if (connection->dialect)
        intake.limits = connection_limits(connection);
    const Driver *judge = connection->kin ? connection->kin : connection->driver;
    intake.keeps_misfit = judge->keeps_misfit;
    intake.refuses = judge->refuses;
    return intake;
}

static void interrupt(GCancellable *cancel G_GNUC_UNUSED, void *data)
{
    Connection *connection = data;
    if (connection->driver->interrupt)
        connection->driver->interrupt(connection);
}

void connection_watch(Connection *connection, GCancellable *cancel)
{
    if (cancel == connection->cancel)
        return;
    g_cancellable_disconnect(connection->cancel, connection->cancel_handler);
    g_set_object(&connection->cancel, cancel);
    connection->cancel_handler = cancel ? g_cancellable_connect(cancel, G_CALLBACK(interrupt), connection, NULL) : 0;
}

static bool may_start(const Connection *connection, GError **error)
{
    return !g_cancellable_is_cancelled(connection->cancel) || fail_cancelled(error);
}

static bool may_run_sql(Connection *connection, GError **error)
{
    connection->has_run_sql = true;
    if (!connection->driver->execute)
        return fail_at(error, NOWHERE, "server %s runs no SQL", connection->server->name);
    return may_start(connection, error);
}

/* Whatever an interrupted server says, the cause is the request to stop. */
static bool outcome(const Connection *connection, bool worked, GError **error)
{
    if (worked || !g_cancellable_is_cancelled(connection->cancel))
        return worked;
    g_clear_error(error);
    return fail_cancelled(error);
}

bool connection_execute(Connection *connection, const char *sql, int64_t *rows, GError **error)
{
    int64_t unwanted;
    rows = rows ? rows : &unwanted;
    *rows = 0;
    return may_run_sql(connection, error) &&
           outcome(connection, connection->driver->execute(connection, sql, rows, error), error);
}

Source *connection_query(Connection *connection, const QueryRequest *request, GError **error)
{
    if (!may_run_sql(connection, error))
        return NULL;
    Source *source = connection->driver->query(connection, request, error);
    outcome(connection, source != NULL, error);
    return source;
}

static void add_text_rows(Arena *arena, GPtrArray *rows, const Batch *batch)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint first = rows->len;
    for (size_t row = 0; row < batch->rows; row++) {
        const char **values = arena_alloc(arena, (batch->width + 1) * sizeof *values);
        for (guint column = 0; column < batch->width; column++) {
            if (vector_is_null(&batch->vectors[column], row))
                continue;
            value_append_text(g_string_truncate(text, 0), &batch->vectors[column], row);
            values[column] = arena_strndup(arena, text->str, text->len);
        }
        list_add(rows, values);
    }
    for (guint i = 0; i < batch->misfits->len; i++) {
        const Misfit *misfit = &g_array_index(batch->misfits, Misfit, i);
        const char **values = rows->pdata[first + misfit->row];
        values[misfit->column] = arena_strndup(arena, misfit->text.data, misfit->text.length);
    }
}

GPtrArray *source_text_rows(Source *source, Arena *arena, GError **error)
{
    GPtrArray *rows = arena_list(arena);
    for (;;) {
        Batch *batch = NULL;
        if (!source->next(source, 0, &batch, error))
            return NULL;
        if (!batch)
            return rows;
        add_text_rows(arena, rows, batch);
    }
}

GPtrArray *connection_rows(Connection *connection, Arena *arena, const char *sql, GError **error)
{
    g_autoptr(Source) source = connection_query(connection, &(QueryRequest){.sql = sql}, error);
    GPtrArray *rows = source ? source_text_rows(source, arena, error) : NULL;
    outcome(connection, rows != NULL, error);
    return rows;
}

Source *connection_read(Connection *connection, const Schema *schema, const Table *table, const GPtrArray *columns,
                        GError **error)
{
    g_assert(connection->driver->read);
    return may_start(connection, error) ? connection->driver->read(connection, schema, table, columns, error) : NULL;
}

static bool load_rows(Connection *connection, const LoadRequest *request, Source *source, int64_t *rows, GError **error)
{
    const Driver *driver = connection->driver;
    bool done = false;
    if (driver->pass_through && !driver->pass_through(connection, request, source, &done, rows, error))
        return false;
    if (done)
        return true;
    g_autoptr(Source) converted = source_converted(source, &request->intake);
    return driver->load(connection, request, converted, rows, error);
}

bool connection_load(Connection *connection, const LoadRequest *request, Source *source, int64_t *rows, GError **error)
{
    int64_t unwanted;
    rows = rows ? rows : &unwanted;
    *rows = 0;
    LoadRequest complete = *request;
    complete.intake = connection_intake(connection, request->intake);
    if (!complete.intake.cancel)
        complete.intake.cancel = connection->cancel;
    return may_start(connection, error) &&
           outcome(connection, load_rows(connection, &complete, source, rows, error), error);
}

bool connection_begin(Connection *connection, GError **error)
{
    g_assert(!connection->in_transaction);
    connection->in_transaction =
        may_start(connection, error) && outcome(connection, connection->driver->begin(connection, error), error);
    return connection->in_transaction;
}

bool connection_commit(Connection *connection, GError **error)
{
    g_assert(connection->in_transaction);
    if (!may_start(connection, error) || !connection->driver->commit(connection, error)) {
        connection_rollback(connection, NULL);
        return false;
    }
    connection->in_transaction = false;
    return true;
}

bool connection_rollback(Connection *connection, GError **error)
{
    if (!connection->in_transaction)
        return true;
    g_autoptr(GCancellable) cancel = connection->cancel ? g_object_ref(connection->cancel) : NULL;
    connection_watch(connection, NULL);
    bool worked = connection->driver->rollback(connection, error);
    connection->in_transaction = false;
    connection->rollbacks++;
    connection->broken |= !worked;
    connection_watch(connection, cancel);
    return worked;
}

guint connection_rollbacks(const Connection *connection)
{
    return connection->rollbacks;
}

const char *connection_pending_file(Connection *connection, const char **draft)
{
    return connection->driver->pending_file ? connection->driver->pending_file(connection, draft) : NULL;
}

bool connection_has_messages(const Connection *connection)
{
    return connection->has_messages;
}

bool connection_acknowledge(Connection *connection, GError **error)
{
    bool had_messages = connection->has_messages;
    connection->has_messages = false;
    return !had_messages || connection->driver->acknowledge(connection, error);
}

bool connection_in_transaction(const Connection *connection)
{
    return connection->in_transaction;
}

bool connection_is_broken(const Connection *connection)
{
    return connection->broken;
}

bool connection_lock(Connection *connection, const char *name, bool wait, bool *taken, GError **error)
{
    return connection_lock_in(connection, NULL, name, wait, taken, error);
}

bool connection_lock_in(Connection *connection, const Schema *schema, const char *name, bool wait, bool *taken,
                        GError **error)
{
    const Driver *driver = connection->driver;
    const char *scope = driver->lock_scope ? driver->lock_scope(connection, schema) : NULL;
    g_autofree char *scoped = scope ? g_strconcat(scope, "/", name, NULL) : NULL;
    bool unwanted;
    taken = taken ? taken : &unwanted;
    *taken = false;
    connection->has_locks = true;
    if (!may_start(connection, error))
        return false;
    name = scoped ? scoped : name;
    bool worked = driver->lock_in ? driver->lock_in(connection, schema, name, wait, taken, error)
                                  : driver->lock(connection, name, wait, taken, error);
    return outcome(connection, worked, error);
}

void connection_unlock(Connection *connection)
{
    if (!connection->has_locks)
        return;
    g_autoptr(GCancellable) cancel = connection->cancel ? g_object_ref(connection->cancel) : NULL;
    connection_watch(connection, NULL);
    connection->driver->unlock(connection);
    connection->has_locks = connection->has_messages = false;
    connection_watch(connection, cancel);
}
