/* The driver for MySQL and MariaDB: sessions, transactions and locks. */
#include "drivers/mysql/mysql.h"

#include "base/digest.h"
#include "drivers/log_reader.h"

#include <poll.h>
#include <string.h>

#define AT_LEAST(name, value) ", " name " = cast(greatest(@@" name ", " value ") as unsigned)"

// clang-format off
static const char *const SETTINGS =
    "time_zone = '+00:00', lc_time_names = 'en_US', autocommit = 1, completion_type = 0, sql_notes = 1,"
    "sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',"
    "sql_select_limit = 18446744073709551615, sql_safe_updates = 0, sql_auto_is_null = 0, sql_big_selects = 1"
    /* Past these, the server cuts a result or compares only the start of a text. */
    AT_LEAST("group_concat_max_len", "1 << 30")
    AT_LEAST("max_sort_length", "1 << 16")
    /* Buffers, which it takes only as far as it needs them. */
    AT_LEAST("sort_buffer_size", "64 << 20")
    AT_LEAST("join_buffer_size", "128 << 20")
    AT_LEAST("tmp_table_size", "128 << 20")
    AT_LEAST("max_heap_table_size", "128 << 20")
    /* A link waits for the other end of a load, or only holds a lock. */
    AT_LEAST("net_read_timeout", "86400")
    AT_LEAST("net_write_timeout", "86400")
    AT_LEAST("wait_timeout", "7 * 86400");

/* Level 6 joins by hashing where there is no index; level 4 would do so in spite of one, even once for each outer row.
 * The subquery cache would give 'a' the answer that it found for 'A'. */
static const char *const MARIADB_SETTINGS =
    "names utf8mb4 collate utf8mb4_nopad_bin, max_recursive_iterations = 4294967295, join_cache_level = 6,"
    "optimizer_switch = 'subquery_cache=off'"
    AT_LEAST("join_buffer_space_limit", "512 << 20");
// clang-format on

/* The server reads a numbered comment only from that version on. */
static const char *const MYSQL_SETTINGS =
    "names utf8mb4 collate utf8mb4_bin /*!80017 , collation_connection = utf8mb4_0900_bin */"
    "/*!80003 , cte_max_recursion_depth = 4294967295 */";

/* MariaDB's ODBC driver refuses a statement that starts with SET NAMES. */
static char *settings_statement(bool is_mariadb)
{
    return g_strdup_printf("set %s, %s", SETTINGS, is_mariadb ? MARIADB_SETTINGS : MYSQL_SETTINGS);
}

bool my_identify(Connection *connection, Arena *arena, Identity *identity, GError **error)
{
    if (connection->driver == &driver_mysql) {
        const Mysql *my = (Mysql *)connection;
        *identity = (Identity){my->is_mariadb, mysql_get_server_version(my->link), my->database};
        return true;
    }
    const GPtrArray *rows = connection_rows(connection, arena, "select version(), database()", error);
    EACH(const char *, row, rows) {
        char *at = (char *)row[0];
        *identity = (Identity){.is_mariadb = strstr(row[0], "MariaDB") != NULL, .database = row[1]};
        for (int part = 0; part < 3; part++, at += *at == '.')
            identity->version = identity->version * 100 + g_ascii_strtoull(at, &at, 10);
    }
    return rows != NULL;
}

static bool my_set_up(Connection *connection, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Identity identity = {0};
    g_autofree char *sql =
        my_identify(connection, arena, &identity, error) ? settings_statement(identity.is_mariadb) : NULL;
    return sql && connection_execute(connection, sql, NULL, error);
}

static void my_close(Connection *connection)
{
    Mysql *my = (Mysql *)connection;
    mysql_close(my->link);
    g_free(my->version);
    g_free(my->database);
    g_free(my);
}

static Connection *my_open(const Server *server, OpenMode mode G_GNUC_UNUSED, GCancellable *cancel G_GNUC_UNUSED,
                           GError **error)
{
    MYSQL *link = my_connect(server, error);
    if (!link)
        return NULL;
    Mysql *my = g_new(Mysql, 1);
    *my = (Mysql){.base.server = server,
                  .link = link,
                  .is_mariadb = mariadb_connection(link),
                  .id = mysql_thread_id(link),
                  .socket = mysql_get_socket(link)};
    const char *database = NULL;
    mariadb_get_infov(link, MARIADB_CONNECTION_SCHEMA, &database);
    my->database = g_strdup(database);
    const char *full = mysql_get_server_info(link);
    my->version = g_strdup_printf("%s %.*s", my->is_mariadb ? "MariaDB" : "MySQL", (int)strcspn(full, "-"), full);
    my_guard_files(my);
    g_autofree char *sql = settings_statement(my->is_mariadb);
    if (my_command(my, sql, error))
        return &my->base;
    my_close(&my->base);
    return NULL;
}

static const char *my_version(Connection *connection)
{
    return ((Mysql *)connection)->version;
}

/* An idle server speaks only to say goodbye. */
static bool my_alive(Connection *connection)
{
    return poll(&(struct pollfd){.fd = ((Mysql *)connection)->socket, .events = POLLIN}, 1, 0) == 0;
}

/* Never interrupted, so that the outcome is known. */
static bool steer(Connection *connection, const char *sql, GError **error)
{
    Mysql *my = (Mysql *)connection;
    return mysql_query(my->link, sql) == 0 || my_fail(my, NULL, error);
}

static bool my_begin(Connection *connection, GError **error)
{
    return steer(connection, "begin", error);
}

static bool my_commit(Connection *connection, GError **error)
{
    if (((Mysql *)connection)->rolled_back)
        return connection_fail(connection, error, "cannot commit: the server has rolled the transaction back");
    return steer(connection, "commit", error);
}

static bool my_rollback(Connection *connection, GError **error)
{
    bool worked = steer(connection, "rollback", error);
    ((Mysql *)connection)->rolled_back = false;
    return worked;
}

static const char *my_lock_scope(Connection *connection, const Schema *schema)
{
    const char *database = schema && schema->name ? schema->name : ((Mysql *)connection)->database;
    return database ? database : "";
}

/* The names of the server's locks have at most 64 characters. */
static bool my_lock(Connection *connection, const char *name, bool wait, bool *taken, GError **error)
{
    enum { A_YEAR = 365 * 86400 };
    g_autoptr(Arena) arena = arena_new();
    const char *sql =
        arena_printf(arena, "select get_lock('weir:%s', %d)", digest_in(arena, name, 48), wait ? A_YEAR : 0);
    const GPtrArray *rows = connection_rows(connection, arena, sql, error);
    if (!rows)
        return false;
    *taken = rows->len && g_strcmp0(*(const char **)rows->pdata[0], "1") == 0;
    return *taken || !wait || connection_fail(connection, error, "the wait for the lock \"%s\" was interrupted", name);
}

static void my_unlock(Connection *connection)
{
    connection->broken |= !steer(connection, "do release_all_locks()", NULL);
}

const Driver driver_mysql = {
    .scheme = "mysql",
    .open = my_open,
    .close = my_close,
    .version = my_version,
    .alive = my_alive,
    .begin = my_begin,
    .commit = my_commit,
    .rollback = my_rollback,
    .lock = my_lock,
    .unlock = my_unlock,
    .lock_scope = my_lock_scope,
    .load = my_load,
    .tables = my_tables,
    .set_up = my_set_up,
    .execute = my_execute,
    .query = my_query,
    .parameter_sign = "?",
    .describe = my_describe,
    .interrupt = my_interrupt,
    .keeps_misfit = my_keeps_misfit,
    .refuses = my_refuses,
    .log = &log_reader_binlog,
};
