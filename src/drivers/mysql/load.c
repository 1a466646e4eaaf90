/* Loads through LOAD DATA LOCAL, or through long INSERT statements where the server forbids that. LOAD DATA LOCAL only
 * warns when it changes a value or skips a row, so here a warning fails the load, which is then undone.
 *
 * One thread reads, encodes and sends: it is several times faster than the server, which the socket's buffer keeps
 * busy meanwhile. */
#include "drivers/mysql/mysql.h"

#include "drivers/mysql/value.h"

#include <errmsg.h>
#include <mysqld_error.h>
#include <string.h>

/* Warnings come only at the end of a file, so a long load is several. */
enum { FILE_BYTES = 64 << 20 };

struct Upload {
    Mysql *my;
    Arena *arena;
    const LoadRequest *request;
    Source *source;
    ValueForm *forms;
    ValueWriter *writers;
    GString *buffer;
    size_t sent;  /* of the buffer */
    int64_t rows; /* that the source gave */
    int64_t stored;
    size_t file_size; /* so far */
    bool started;
    bool at_end;
    GError *failure; /* of the source */
};

/* Whatever file the server names, it gets the load's rows or nothing. */
static int open_upload(void **handle, const char *name G_GNUC_UNUSED, void *data)
{
    Upload *upload = ((Mysql *)data)->upload;
    *handle = upload && !upload->started ? upload : NULL;
    if (*handle)
        upload->started = true;
    return *handle == NULL;
}

static int read_upload(void *handle, char *into, unsigned room)
{
    Upload *upload = handle;
    while (upload->sent == upload->buffer->len) {
        if (upload->file_size >= FILE_BYTES)
            return 0;
        Batch *batch = NULL;
        if (!upload->source->next(upload->source, 0, &batch, &upload->failure))
            return -1;
        upload->at_end = !batch;
        if (upload->at_end)
            return 0;
        tabbed_append(g_string_truncate(upload->buffer, 0), batch, upload->writers);
        upload->sent = 0;
        upload->file_size += upload->buffer->len;
        upload->rows += (int64_t)batch->rows;
    }
    size_t length = MIN(room, upload->buffer->len - upload->sent);
    memcpy(into, upload->buffer->str + upload->sent, length);
    upload->sent += length;
    return (int)length;
}

static void close_upload(void *handle G_GNUC_UNUSED)
{
}

static int explain_upload(void *handle G_GNUC_UNUSED, char *message, unsigned room)
{
    g_strlcpy(message, "Weir sends no file that a server asks for; load files with `weir copy` or a mapping", room);
    return CR_UNKNOWN_ERROR;
}

void my_guard_files(Mysql *my)
{
    mysql_set_local_infile_handler(my->link, open_upload, read_upload, close_upload, explain_upload, my);
}

/* These are about the statement, not about its rows. */
static bool is_harmless(const char *code)
{
    enum { DEPRECATED_WITHOUT_REPLACEMENT = 1681 };
    int64_t number = g_ascii_strtoll(code, NULL, 10);
    return number == ER_BINLOG_UNSAFE_STATEMENT || number == ER_WARN_DEPRECATED_SYNTAX ||
           number == DEPRECATED_WITHOUT_REPLACEMENT;
}

static bool check_warnings(Mysql *my, GError **error)
{
    enum { CODE = 1, MESSAGE };
    unsigned count = mysql_warning_count(my->link);
    if (!count)
        return true;
    MYSQL_RES *warnings = mysql_query(my->link, "show warnings") == 0 ? mysql_store_result(my->link) : NULL;
    if (!warnings)
        return my_fail(my, NULL, error);
    MYSQL_ROW row = NULL;
    while ((row = mysql_fetch_row(warnings)) && is_harmless(row[CODE]))
        count--;
    g_autofree char *message = g_utf8_make_valid(row ? row[MESSAGE] : "the load gave more warnings than it lists", -1);
    mysql_free_result(warnings);
    return !count || connection_fail(&my->base, error, "%s", message);
}

static const char *load_statement(const Upload *upload)
{
    Arena *arena = upload->arena;
    GPtrArray *fields = arena_list(arena);
    GPtrArray *assignments = arena_list(arena);
    EACH(const Column, column, upload->request->intake.columns) {
        const ValueForm *form = &upload->forms[column_index];
        const char *name = sql_identifier(arena, upload->my->base.dialect, column->name);
        const char *field = *form->before ? arena_printf(arena, "@weir_%u", column_index) : name;
        list_add(fields, field);
        if (*form->before)
            list_add(assignments, arena_printf(arena, "%s = %s%s%s", name, form->before, field, form->after));
    }
    return arena_printf(arena, "load data local infile 'rows' into table %s character set utf8mb4 (%s)%s%s",
                        upload->request->into, arena_join(arena, fields, ", "), assignments->len ? " set " : "",
                        arena_join(arena, assignments, ", "));
}

static bool forbids_local_files(unsigned code)
{
    enum { DISABLED_ON_MYSQL = 3948, DISABLED_ON_MARIADB = 4166 };
    return code == ER_NOT_ALLOWED_COMMAND || code == DISABLED_ON_MYSQL || code == DISABLED_ON_MARIADB;
}

/* Also true, with the source unread, where it finds that the server forbids this. */
static bool send_as_file(Upload *upload, GError **error)
{
    Mysql *my = upload->my;
    my->upload = upload;
    upload->started = false;
    upload->file_size = 0;
    bool worked = mysql_query(my->link, load_statement(upload)) == 0;
    my->upload = NULL;
    if (upload->failure) {
        g_propagate_error(error, g_steal_pointer(&upload->failure));
        return false;
    }
    if (!worked) {
        my->no_local_files = !upload->started && forbids_local_files(mysql_errno(my->link));
        return my->no_local_files || my_fail(my, NULL, error);
    }
    upload->stored += (int64_t)mysql_affected_rows(my->link);
    return check_warnings(my, error);
}

static void append_literal(Upload *upload, const ValueForm *form, Text text)
{
    GString *sql = upload->buffer;
    size_t start = g_string_append_c(g_string_append(sql, form->before), '\'')->len;
    g_string_set_size(sql, start + 2 * text.length);
    g_string_truncate(sql,
                      start + mysql_real_escape_string(upload->my->link, sql->str + start, text.data, text.length));
    g_string_append(g_string_append_c(sql, '\''), form->after);
}

static void append_row(Upload *upload, const Batch *batch, size_t row, const Text **misfits, GString *scratch)
{
    for (guint column = 0; column < batch->width; column++) {
        const ValueForm *form = &upload->forms[column];
        const Text *misfit = misfits ? misfits[row * batch->width + column] : NULL;
        g_string_append_c(upload->buffer, column ? ',' : '(');
        if (misfit) {
            append_literal(upload, form, *misfit);
        } else if (vector_is_null(&batch->vectors[column], row)) {
            g_string_append(upload->buffer, "NULL");
        } else {
            form->write(g_string_truncate(scratch, 0), &batch->vectors[column], row);
            append_literal(upload, form, (Text){scratch->str, scratch->len});
        }
    }
    g_string_append(upload->buffer, "),");
}

/* The server works on one statement while the next is written. */
static bool await_insert(Upload *upload, GError **error)
{
    bool awaited = upload->started;
    upload->started = false;
    return !awaited || (my_finish(upload->my, &upload->stored, error) && check_warnings(upload->my, error));
}

static bool send_insert(Upload *upload, size_t head_length, GError **error)
{
    GString *sql = upload->buffer;
    if (sql->len == head_length)
        return true;
    if (!await_insert(upload, error))
        return false;
    upload->started = mysql_send_query(upload->my->link, sql->str, sql->len - 1) == 0;
    g_string_truncate(sql, head_length);
    return upload->started || my_fail(upload->my, NULL, error);
}

static bool insert_batch(Upload *upload, const Batch *batch, size_t head_length, GError **error)
{
    enum { STATEMENT_BYTES = 1 << 18 };
    g_autofree const Text **misfits = batch_misfit_cells(batch);
    g_autoptr(GString) scratch = g_string_new(NULL);
    upload->rows += (int64_t)batch->rows;
    for (size_t row = 0; row < batch->rows; row++) {
        append_row(upload, batch, row, misfits, scratch);
        if (upload->buffer->len >= STATEMENT_BYTES && !send_insert(upload, head_length, error))
            return false;
    }
    return true;
}

static bool send_as_inserts(Upload *upload, GError **error)
{
    Arena *arena = upload->arena;
    g_string_printf(upload->buffer, "insert into %s (%s) values ", upload->request->into,
                    connection_column_list(&upload->my->base, arena, upload->request->intake.columns));
    size_t head_length = upload->buffer->len;
    bool worked = true;
    Batch *batch = NULL;
    do
        worked = upload->source->next(upload->source, 0, &batch, error) &&
                 (batch ? insert_batch(upload, batch, head_length, error) : send_insert(upload, head_length, error));
    while (worked && batch);
    return await_insert(upload, worked ? error : NULL) && worked;
}

static bool send_rows(Upload *upload, GError **error)
{
    Mysql *my = upload->my;
    if (!my_start(my, error))
        return false;
    bool worked = true;
    while (worked && !my->no_local_files && !upload->at_end)
        worked = send_as_file(upload, error);
    worked = worked && (!my->no_local_files || send_as_inserts(upload, error));
    if (worked && upload->stored != upload->rows)
        worked = connection_fail(&my->base, error, "%s took %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " rows",
                                 upload->request->into, upload->stored, upload->rows);
    return my_end(my, worked, error);
}

static bool send_in_savepoint(Upload *upload, GError **error)
{
    Mysql *my = upload->my;
    if (!my_command(my, "savepoint weir_load", error))
        return false;
    if (send_rows(upload, error))
        return true;
    my->rolled_back |= mysql_query(my->link, "rollback to weir_load") != 0;
    return false;
}

static bool send_in_transaction(Upload *upload, GError **error)
{
    Connection *connection = &upload->my->base;
    if (connection_begin(connection, error) && send_rows(upload, error))
        return connection_commit(connection, error);
    connection_rollback(connection, NULL);
    return false;
}

bool my_load(Connection *connection, const LoadRequest *request, Source *source, int64_t *rows, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *columns = request->intake.columns;
    Upload upload = {(Mysql *)connection,
                     arena,
                     request,
                     source,
                     .forms = arena_alloc(arena, columns->len * sizeof(ValueForm)),
                     .writers = arena_alloc(arena, columns->len * sizeof(ValueWriter)),
                     .buffer = arena_string(arena)};
    EACH(const Column, column, columns) {
        upload.forms[column_index] = my_value_form(column);
        upload.writers[column_index] = upload.forms[column_index].write;
    }
    bool worked = connection->in_transaction ? send_in_savepoint(&upload, error) : send_in_transaction(&upload, error);
    *rows = worked ? upload.stored : 0;
    return worked;
}
