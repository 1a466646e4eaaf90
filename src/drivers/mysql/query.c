/* Streamed results. They come in the binary protocol, because the text protocol keeps only six digits of a FLOAT; text
 * serves the few statements that cannot be prepared. */
#include "drivers/mysql/mysql.h"

#include "drivers/mysql/cell.h"
#include "drivers/result.h"

#include <mysqld_error.h>
#include <string.h>

enum { WORKERS = 2, FIRST_ROWS = 64, BATCH_ROWS = 2048, BATCH_CELLS = 1 << 18, BATCH_BYTES = 1 << 20 };

typedef struct {
    Source base;
    Mysql *my;
    Arena *arena;
    MYSQL_STMT *statement; /* either this, */
    MYSQL_RES *text_rows;  /* or this */
    MYSQL_BIND *binds;
    Cell *cells;
    bool is_query;

    GMutex turn; /* one worker fetches while the other's rows are used */
    bool at_end;
    int64_t sequence;
    Batch *batches[WORKERS];
} Query;

typedef enum { FETCHED, FETCH_ENDED, FETCH_FAILED } Fetch;

static bool fetch_cut_cells(Query *query)
{
    for (guint i = 0; i < query->base.columns->len; i++) {
        Cell *cell = &query->cells[i];
        if (cell->is_null || !cell->bytes || cell->length <= cell->bytes->len)
            continue;
        g_string_set_size(cell->bytes, cell->length + cell->length / 4);
        query->binds[i].buffer = cell->bytes->str;
        query->binds[i].buffer_length = cell->bytes->len;
        if (mysql_stmt_fetch_column(query->statement, &query->binds[i], i, 0))
            return false;
    }
    return !mysql_stmt_bind_result(query->statement, query->binds);
}

static Fetch fetch_binary(Query *query)
{
    int status = mysql_stmt_fetch(query->statement);
    if (status == 0 || (status == MYSQL_DATA_TRUNCATED && fetch_cut_cells(query)))
        return FETCHED;
    return status == MYSQL_NO_DATA ? FETCH_ENDED : FETCH_FAILED;
}

static Fetch fetch_text(Query *query)
{
    MYSQL_ROW row = mysql_fetch_row(query->text_rows);
    if (!row)
        return mysql_errno(query->my->link) ? FETCH_FAILED : FETCH_ENDED;
    const unsigned long *lengths = mysql_fetch_lengths(query->text_rows);
    for (guint i = 0; i < query->base.columns->len; i++) {
        Cell *cell = &query->cells[i];
        cell->is_null = (my_bool)!row[i];
        cell->length = lengths[i];
        if (row[i])
            g_string_append_len(g_string_truncate(cell->bytes, 0), row[i], (gssize)lengths[i]);
    }
    return FETCHED;
}

/* A procedure may have further results, and fail after the first. */
static bool skip_further_results(Query *query)
{
    MYSQL *link = query->my->link;
    while (mysql_more_results(link)) {
        if ((query->statement ? mysql_stmt_next_result(query->statement) : mysql_next_result(link)) > 0)
            return false;
        if (!query->statement)
            mysql_free_result(mysql_use_result(link));
        else if (mysql_stmt_field_count(query->statement) && mysql_stmt_store_result(query->statement))
            return false;
    }
    return true;
}

static bool end(Query *query, bool worked, GError **error)
{
    query->at_end = true;
    worked = (worked && skip_further_results(query)) || my_fail(query->my, query->statement, error);
    /* A killed sleep() or get_lock() gives a value, not an error. */
    if (worked && query->is_query && g_cancellable_is_cancelled(query->my->base.cancel))
        worked = fail_cancelled(error);
    return my_end(query->my, worked, error);
}

static bool fill(Query *query, Batch *batch, GError **error)
{
    batch_clear(batch);
    batch->sequence = query->sequence++;
    while (batch->rows < BATCH_ROWS && batch->rows * batch->width < BATCH_CELLS && batch_bytes(batch) < BATCH_BYTES) {
        Fetch fetch = query->statement ? fetch_binary(query) : fetch_text(query);
        if (fetch != FETCHED)
            return end(query, fetch == FETCH_ENDED, error);
        if (batch->rows == batch->capacity)
            batch_reserve(batch, 2 * batch->capacity);
        for (guint i = 0; i < batch->width; i++)
            cell_store(&query->cells[i], batch, i, batch->rows);
        batch->rows++;
    }
    return true;
}

static bool query_next(Source *source, int worker, Batch **batch, GError **error)
{
    Query *query = (Query *)source;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&query->turn);
    *batch = NULL;
    if (query->at_end)
        return true;
    if (g_cancellable_is_cancelled(query->my->base.cancel))
        return fail_cancelled(error);
    if (!query->batches[worker])
        query->batches[worker] = batch_new(source->columns, FIRST_ROWS);
    *batch = query->batches[worker];
    return fill(query, *batch, error);
}

/* The protocol has no way to skip rows. A few are cheaper to read than a kill, which needs a second link. */
static void stop_early(Query *query)
{
    enum { CHEAP_ROWS = 10000 };
    Fetch fetch = FETCHED;
    for (int64_t rows = 0; fetch == FETCHED; rows++) {
        if (rows == CHEAP_ROWS && query->is_query)
            my_kill(query->my);
        fetch = query->statement ? fetch_binary(query) : fetch_text(query);
    }
    end(query, fetch == FETCH_ENDED, NULL);
}

static void query_free(Source *source)
{
    Query *query = (Query *)source;
    if (!query->at_end)
        stop_early(query);
    if (query->statement)
        mysql_stmt_close(query->statement);
    mysql_free_result(query->text_rows);
    for (int i = 0; i < WORKERS; i++)
        batch_free(query->batches[i]);
    g_mutex_clear(&query->turn);
    arena_free(query->arena);
    g_free(query);
}

static GPtrArray *columns_of(Mysql *my, Arena *arena, const MYSQL_FIELD *fields, unsigned count)
{
    GPtrArray *columns = arena_list(arena);
    for (unsigned i = 0; i < count; i++)
        list_add(columns, cell_column(arena, my->base.dialect, &fields[i]));
    return columns;
}

static bool take_fields(Query *query, const MYSQL_FIELD *fields, unsigned count)
{
    query->base.columns = columns_of(query->my, query->arena, fields, count);
    query->cells = arena_alloc(query->arena, count * sizeof *query->cells);
    query->binds = arena_alloc(query->arena, count * sizeof *query->binds);
    for (unsigned i = 0; i < count; i++) {
        Cell *cell = &query->cells[i];
        cell_bind(cell, query->arena, &fields[i], &query->binds[i]);
        if (!query->statement && !cell->bytes)
            *cell = (Cell){.kind = CELL_TEXT, .bytes = arena_string(query->arena)};
    }
    return !query->statement || !count || !mysql_stmt_bind_result(query->statement, query->binds);
}

static bool bind_texts(Query *query, const GPtrArray *texts)
{
    MYSQL_BIND *binds = arena_alloc(query->arena, (list_length(texts) + 1) * sizeof *binds);
    EACH(char, text, texts)
        binds[text_index] =
            (MYSQL_BIND){.buffer_type = MYSQL_TYPE_STRING, .buffer = text, .buffer_length = strlen(text)};
    return !list_length(texts) || !mysql_stmt_bind_param(query->statement, binds);
}

static bool run(Query *query, const char *sql, const GPtrArray *parameters)
{
    MYSQL *link = query->my->link;
    MYSQL_STMT *statement = query->statement = mysql_stmt_init(link);
    if (statement && mysql_stmt_prepare(statement, sql, strlen(sql)) == 0 &&
        mysql_stmt_param_count(statement) == list_length(parameters))
        return bind_texts(query, parameters) && mysql_stmt_execute(statement) == 0 &&
               take_fields(query, mariadb_stmt_fetch_fields(statement), mysql_stmt_field_count(statement));
    unsigned code = statement ? mysql_stmt_errno(statement) : 0;
    if (code && code != ER_UNSUPPORTED_PS && code != ER_MAX_PREPARED_STMT_COUNT_REACHED)
        return false;
    g_clear_pointer(&query->statement, mysql_stmt_close);
    if (mysql_query(link, sql) != 0)
        return false;
    query->text_rows = mysql_use_result(link);
    return query->text_rows ? take_fields(query, mysql_fetch_fields(query->text_rows), mysql_field_count(link))
                            : take_fields(query, NULL, 0);
}

Source *my_query(Connection *connection, const QueryRequest *request, GError **error)
{
    Mysql *my = (Mysql *)connection;
    if (!my_start(my, error))
        return NULL;
    Query *query = g_new(Query, 1);
    *query = (Query){.base = {.workers = MIN(WORKERS, source_max_workers()), .next = query_next, .free = query_free},
                     .my = my,
                     .arena = arena_new(),
                     .is_query = statement_is_query(request->sql)};
    g_mutex_init(&query->turn);
    g_autoptr(Source) source = &query->base;
    bool started = run(query, request->sql, request->parameters);
    if ((!started || !source->columns->len) && !end(query, started, error))
        return NULL;
    return result_take_columns(connection, source, request, error) ? g_steal_pointer(&source) : NULL;
}

GPtrArray *my_describe(Connection *connection, Arena *arena, const char *sql, GError **error)
{
    Mysql *my = (Mysql *)connection;
    if (!my_start(my, error))
        return NULL;
    MYSQL_STMT *statement = mysql_stmt_init(my->link);
    bool prepared =
        (statement && mysql_stmt_prepare(statement, sql, strlen(sql)) == 0) || my_fail(my, statement, error);
    GPtrArray *columns =
        prepared ? columns_of(my, arena, mariadb_stmt_fetch_fields(statement), mysql_stmt_field_count(statement))
                 : NULL;
    if (statement)
        mysql_stmt_close(statement);
    return my_end(my, prepared, error) ? columns : NULL;
}
