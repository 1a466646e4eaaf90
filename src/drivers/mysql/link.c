/* Running statements, and stopping them. */
#include "drivers/mysql/mysql.h"

#include "drivers/result.h"

#include <errmsg.h>
#include <mysqld_error.h>
#include <string.h>
#include <sys/socket.h>

static bool server_in_transaction(const Mysql *my)
{
    unsigned status = 0;
    mariadb_get_infov(my->link, MARIADB_CONNECTION_SERVER_STATUS, &status);
    return status & SERVER_STATUS_IN_TRANS;
}

bool my_start(Mysql *my, GError **error)
{
    if (my->rolled_back)
        return connection_fail(&my->base, error, "the server has rolled the transaction back after an earlier error");
    /* In this order, either the check sees a cancel or the interrupting thread sees a statement. */
    my->running = true;
    if (!g_cancellable_is_cancelled(my->base.cancel))
        return true;
    my->running = false;
    return fail_cancelled(error);
}

bool my_end(Mysql *my, bool worked, GError **error)
{
    my->running = false;
    if (!my->base.in_transaction || my->base.broken || my->rolled_back)
        return worked;
    /* An error does not say what became of the transaction. DDL commits it: what follows must be in a new one. */
    if ((worked || mysql_query(my->link, "do 0") == 0) && server_in_transaction(my))
        return worked;
    if (mysql_query(my->link, "begin") == 0)
        return worked;
    my->rolled_back = true;
    return worked && my_fail(my, NULL, error);
}

static bool is_lost(unsigned code)
{
    return code == CR_SERVER_GONE_ERROR || code == CR_SERVER_LOST || code == CR_SERVER_LOST_EXTENDED ||
           code == CR_SSL_CONNECTION_ERROR || code == CR_COMMANDS_OUT_OF_SYNC || code == ER_CONNECTION_KILLED ||
           code == ER_NET_PACKET_TOO_LARGE || code == CR_NET_PACKET_TOO_LARGE || code == ER_SERVER_SHUTDOWN;
}

/* A time-out does so under innodb_rollback_on_timeout. */
static bool may_roll_back(unsigned code)
{
    return code == ER_LOCK_DEADLOCK || code == ER_LOCK_WAIT_TIMEOUT || code == ER_LOCK_TABLE_FULL ||
           code == ER_CHECKREAD;
}

bool my_fail(Mysql *my, MYSQL_STMT *statement, GError **error)
{
    /* An error amid a statement's rows is recorded on the link alone. */
    if (statement && !mysql_stmt_errno(statement))
        statement = NULL;
    unsigned code = statement ? mysql_stmt_errno(statement) : mysql_errno(my->link);
    g_autofree char *message = g_utf8_make_valid(statement ? mysql_stmt_error(statement) : mysql_error(my->link), -1);
    g_autofree char *raised = code == ER_DATA_OUT_OF_RANGE ? result_raised_message(message, '\'') : NULL;
    my->base.broken |= is_lost(code);
    if (my->base.in_transaction && may_roll_back(code))
        my->rolled_back = mysql_query(my->link, "do 0") != 0 || !server_in_transaction(my);
    connection_fail(&my->base, error, "%s", raised ? raised : message);
    if (code == ER_NET_PACKET_TOO_LARGE)
        error_hint(error, "raise max_allowed_packet on the server");
    return false;
}

bool my_finish(Mysql *my, int64_t *rows, GError **error)
{
    int more = mysql_read_query_result(my->link) != 0;
    while (more == 0) {
        if (mysql_field_count(my->link))
            mysql_free_result(mysql_use_result(my->link));
        else
            *rows += (int64_t)mysql_affected_rows(my->link);
        more = mysql_errno(my->link) ? 1 : mysql_next_result(my->link);
    }
    return more < 0 || my_fail(my, NULL, error);
}

bool my_execute(Connection *connection, const char *sql, int64_t *rows, GError **error)
{
    Mysql *my = (Mysql *)connection;
    if (!my_start(my, error))
        return false;
    bool sent = mysql_send_query(my->link, sql, strlen(sql)) == 0 || my_fail(my, NULL, error);
    return my_end(my, sent && my_finish(my, rows, error), error);
}

bool my_command(Mysql *my, const char *sql, GError **error)
{
    return my_execute(&my->base, sql, &(int64_t){0}, error);
}

static bool kill_through(MYSQL *other, const Mysql *my)
{
    g_autofree char *sql = g_strdup_printf("kill query %lu", my->id);
    return other && mysql_query(other, sql) == 0;
}

void my_kill(Mysql *my)
{
    MYSQL *other = my_connect(my->base.server, NULL);
    kill_through(other, my);
    mysql_close(other);
}

/* A kill that overtakes its statement is lost, so it is repeated. Where none can be sent, the link is cut. */
void my_interrupt(Connection *connection)
{
    enum { TRIES = 200, PAUSE_US = 5000, KILL_EVERY = 20 };
    Mysql *my = (Mysql *)connection;
    if (!my->running)
        return;
    MYSQL *other = my_connect(connection->server, NULL);
    for (int i = 0; i < TRIES && my->running; i++) {
        if (i % KILL_EVERY == 0 && !kill_through(other, my)) {
            shutdown(my->socket, SHUT_RDWR);
            break;
        }
        g_usleep(PAUSE_US);
    }
    mysql_close(other);
}
