/* The PostgreSQL driver: sessions, transactions and locks. */
#include "drivers/postgresql/postgresql.h"

#include "base/digest.h"
#include "base/secrets.h"
#include "drivers/log_reader.h"
#include "drivers/postgresql/bulk_read.h"
#include "drivers/result.h"

#include <poll.h>
#include <string.h>

/* Values are read and written in these forms, whatever the server's defaults. */
static const char *const REQUIRED_SETTINGS =
    "set timezone = 'UTC'; set datestyle = 'ISO'; set intervalstyle = 'postgres'; set extra_float_digits = 3;"
    "set bytea_output = 'hex'; set standard_conforming_strings = on;";

/* These only make work faster or tidier, and yield to the URL's `options`. */
static const struct {
    const char *name;
    const char *value;
    int since;
    const char *only_if;
} TUNING[] = {
    {"temp_buffers", "256MB", 0, "pg_size_bytes(current_setting('temp_buffers')) < 268435456::int8"},
    {"jit", "off", 110000, NULL},
    /* After a kill -9, the statement stops and lets go of its locks. Servers on Windows refuse the setting. */
    {"client_connection_check_interval", "1s", 140000, "strpos(version(), 'linux') > 0"},
};

static bool set_up_session(Postgres *pg, GError **error)
{
    g_autoptr(GString) sql = g_string_new(REQUIRED_SETTINGS);
    const char *options = PQoptions(pg->link);
    for (size_t i = 0; i < G_N_ELEMENTS(TUNING); i++) {
        if (PQserverVersion(pg->link) < TUNING[i].since || (options && strstr(options, TUNING[i].name)))
            continue;
        if (TUNING[i].only_if)
            g_string_append_printf(sql, "select set_config('%s', '%s', false) where %s;", TUNING[i].name,
                                   TUNING[i].value, TUNING[i].only_if);
        else
            g_string_append_printf(sql, "set %s = '%s';", TUNING[i].name, TUNING[i].value);
    }
    return pg_command(pg, sql->str, error);
}

static bool pg_set_up(Connection *connection, GError **error)
{
    return connection_execute(connection, REQUIRED_SETTINGS, NULL, error);
}

static void ignore_notice(void *data G_GNUC_UNUSED, const char *message G_GNUC_UNUSED)
{
}

/* An unescaped @ or / in a password puts a piece of it into the host, the port or the database. */
static bool is_plausible(const PQconninfoOption *option)
{
    if (g_str_equal(option->keyword, "port"))
        return strspn(option->val, "0123456789,") == strlen(option->val);
    if (g_str_equal(option->keyword, "host"))
        return option->val[0] == '/' || option->val[0] == '@' || !strchr(option->val, '@');
    return !g_str_equal(option->keyword, "dbname") || !strchr(option->val, '@') || !strchr(option->val, '/');
}

static bool check_url(const Server *server, GError **error)
{
    char *cause = NULL;
    PQconninfoOption *options = PQconninfoParse(server->url, &cause);
    bool valid = options != NULL;
    for (const PQconninfoOption *option = options; option && option->keyword; option++) {
        if (option->val && g_str_has_suffix(option->keyword, "password"))
            secret_remember(option->val);
        valid &= !option->val || is_plausible(option);
    }
    PQconninfoFree(options);
    /* libpq quotes the piece that it cannot parse, which may be of the password. */
    g_autofree char *masked = secrets_masked(server->url);
    bool may_show = cause && g_str_equal(masked, server->url);
    if (!valid) {
        fail_at(error, server->place, "server %s: %s", server->name,
                may_show ? g_strchomp(cause) : "its URL is malformed, or has an unknown parameter");
        error_hint(error, "write postgresql://user@host:port/database?sslmode=require; in a password, write @ as "
                          "%%40, / as %%2F and %% as %%25, or give it under `password:`");
    }
    PQfreemem(cause);
    return valid;
}

static PGconn *connect_to(const Server *server, const char *replication)
{
    /* What stands before the URL is a default, and what follows overrides it. */
    const char *timeout = g_getenv("PGCONNECT_TIMEOUT") ? NULL : "15";
    const char *keys[] = {"connect_timeout",
                          "keepalives_idle",
                          "fallback_application_name",
                          "dbname",
                          "user",
                          "password",
                          "client_encoding",
                          "replication",
                          NULL};
    const char *values[] = {timeout,          "60",   "weir",      server->url, server->user,
                            server->password, "UTF8", replication, NULL};
    return PQconnectdbParams(keys, values, true);
}

static void pg_close(Connection *connection)
{
    Postgres *pg = (Postgres *)connection;
    PQfinish(pg->link);
    g_clear_pointer(&pg->prepared, g_hash_table_unref);
    g_free(pg->version);
    g_free(pg);
}

Postgres *pg_connect(const Server *server, const char *replication, GError **error)
{
    if (!check_url(server, error))
        return NULL;
    Postgres *pg = g_new0(Postgres, 1);
    pg->base.server = server;
    pg->link = connect_to(server, replication);
    PQsetNoticeProcessor(pg->link, ignore_notice, NULL);
    bool connected = PQstatus(pg->link) == CONNECTION_OK && PQsetnonblocking(pg->link, true) == 0;
    if (connected ? set_up_session(pg, error) : pg_fail(pg, NULL, error))
        return pg;
    pg_close(&pg->base);
    return NULL;
}

static Connection *pg_open(const Server *server, OpenMode mode G_GNUC_UNUSED, GCancellable *cancel G_GNUC_UNUSED,
                           GError **error)
{
    return (Connection *)pg_connect(server, NULL, error);
}

static const char *pg_version(Connection *connection)
{
    Postgres *pg = (Postgres *)connection;
    const char *full = PQparameterStatus(pg->link, "server_version");
    if (!pg->version)
        pg->version = full ? g_strdup_printf("PostgreSQL %.*s", (int)strcspn(full, " "), full) : g_strdup("PostgreSQL");
    return pg->version;
}

/* An idle server speaks only to say goodbye. */
static bool pg_alive(Connection *connection)
{
    struct pollfd socket = {.fd = PQsocket(((Postgres *)connection)->link), .events = POLLIN};
    return socket.fd >= 0 && poll(&socket, 1, 0) == 0;
}

static bool pg_execute(Connection *connection, const char *sql, int64_t *rows, GError **error)
{
    Postgres *pg = (Postgres *)connection;
    if (!pg_send_for_last(pg, sql, error))
        return false;
    PQsetSingleRowMode(pg->link); /* so that an unwanted result is not gathered in memory */
    g_autoptr(PGresult) result = pg_finish(pg, error);
    if (!result)
        return false;
    *rows = pg_changed_rows(result);
    return true;
}

static Source *pg_query(Connection *connection, const QueryRequest *request, GError **error)
{
    Postgres *pg = (Postgres *)connection;
    bool can_copy =
        list_length(request->columns) && !list_length(request->parameters) && statement_is_query(request->sql);
    return can_copy ? pg_bulk_source(pg, request, error) : pg_statement_source(pg, request, error);
}

/* BEGIN travels with the transaction's first statement. */
static bool pg_begin(Connection *connection G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return true;
}

static bool pg_commit(Connection *connection, GError **error)
{
    Postgres *pg = (Postgres *)connection;
    /* The server would answer by rolling back, and call that a success. */
    if (PQtransactionStatus(pg->link) == PQTRANS_INERROR)
        return connection_fail(connection, error, "cannot commit: an earlier statement of the transaction failed");
    pg->committing = true;
    bool worked = pg_command(pg, "commit", error);
    pg->committing = false;
    return worked;
}

static bool pg_rollback(Connection *connection, GError **error)
{
    return pg_command((Postgres *)connection, "rollback", error);
}

static bool pg_lock(Connection *connection, const char *name, bool wait, bool *taken, GError **error)
{
    g_autofree char *sql =
        g_strdup_printf("select pg_%sadvisory_lock(%" G_GINT64_FORMAT ")", wait ? "" : "try_", digest_number(name));
    g_autoptr(PGresult) result = pg_run((Postgres *)connection, sql, error);
    *taken = result && (wait || *PQgetvalue(result, 0, 0) == 't');
    return result != NULL;
}

static void pg_unlock(Connection *connection)
{
    connection->broken |= !pg_command((Postgres *)connection, "select pg_advisory_unlock_all()", NULL);
}

const Driver driver_postgresql = {
    .scheme = "postgresql",
    .open = pg_open,
    .close = pg_close,
    .version = pg_version,
    .alive = pg_alive,
    .begin = pg_begin,
    .commit = pg_commit,
    .rollback = pg_rollback,
    .lock = pg_lock,
    .unlock = pg_unlock,
    .load = pg_load,
    .tables = pg_tables,
    .set_up = pg_set_up,
    .execute = pg_execute,
    .query = pg_query,
    .parameter_sign = "$",
    .describe = pg_describe,
    .pass_through = pg_pass_through,
    .keeps_misfit = wire_keeps_misfit,
    .log = &log_reader_wal,
};
