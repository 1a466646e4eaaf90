/* Streamed results. Pages come one after another; while one worker fetches, the others decode theirs. */
#include "drivers/trino/trino.h"

#include "drivers/result.h"
#include "drivers/trino/decode.h"

enum { WORKERS = 3 };

typedef struct {
    GString *page;
    Decoder *decoder;
} Worker;

typedef struct {
    Source base;
    Trino *trino;
    Statement *statement;
    Worker workers[WORKERS];

    GMutex turn;
    GString *first_page; /* the one that brought the columns, */
    Text first_rows;     /* and its rows until a worker takes them */
    bool has_failed;
    int64_t sequence;
} Query;

static bool advance(Query *query, GString *page, Text *rows, GError **error)
{
    query->has_failed = !statement_advance(query->statement, page, rows, error);
    return trino_note_outcome(query->trino, query->statement, !query->has_failed);
}

/* *rows stays empty at the end. */
static bool take_page(Query *query, GString *page, Text *rows, int64_t *sequence, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&query->turn);
    *rows = query->first_rows;
    query->first_rows = (Text){0};
    while (rows->length == 0 && !query->has_failed && statement_has_more(query->statement))
        if (!advance(query, page, rows, error))
            return false;
    *sequence = query->sequence;
    query->sequence += rows->length > 0;
    return true;
}

static bool query_next(Source *source, int number, Batch **batch, GError **error)
{
    Query *query = (Query *)source;
    Worker *worker = &query->workers[number];
    Text rows;
    int64_t sequence = 0;
    *batch = NULL;
    if (!take_page(query, worker->page, &rows, &sequence, error))
        return false;
    if (rows.length == 0)
        return true;
    if (!worker->decoder)
        worker->decoder = decoder_new(query->statement->columns, source->columns);
    if (!(*batch = decoder_read(worker->decoder, rows)))
        return connection_fail(&query->trino->base, error, "the rows of a page do not match the result's columns");
    (*batch)->sequence = sequence;
    return true;
}

static void query_free(Source *source)
{
    Query *query = (Query *)source;
    for (int i = 0; i < WORKERS; i++)
        decoder_free(query->workers[i].decoder);
    statement_free(query->statement);
    g_mutex_clear(&query->turn);
    g_free(query);
}

static GPtrArray *columns_of(const Connection *connection, Arena *arena, const Statement *statement)
{
    GPtrArray *columns = arena_list(arena);
    EACH(const ResultColumn, sent, statement->is_update ? NULL : statement->columns) {
        Column *column = column_new(arena, sent->name, TYPE_OF(TYPE_UNKNOWN));
        sql_read_type(arena, connection->dialect, sent->type, column);
        list_add(columns, column);
    }
    return columns;
}

/* What is no query is read to its end here, because it has not surely worked before that. */
static bool await_columns(Query *query, GError **error)
{
    const Statement *statement = query->statement;
    while (statement_has_more(statement) && (statement->is_update || list_length(statement->columns) == 0)) {
        if (!advance(query, query->first_page, &query->first_rows, error))
            return false;
        if (query->first_rows.length > 0 && !statement->columns)
            return connection_fail(&query->trino->base, error, "it sent rows before their columns");
    }
    if (statement->is_update || list_length(statement->columns) == 0)
        query->first_rows = (Text){0};
    return true;
}

Source *trino_query(Connection *connection, const QueryRequest *request, GError **error)
{
    Trino *trino = (Trino *)connection;
    Statement *statement = trino_statement(trino, request->sql, error);
    if (!statement)
        return NULL;
    Query *query = g_new(Query, 1);
    *query = (Query){.base = {.workers = MIN(WORKERS, source_max_workers()), .next = query_next, .free = query_free},
                     .trino = trino,
                     .statement = statement,
                     .first_page = arena_string(statement->arena)};
    g_mutex_init(&query->turn);
    for (int i = 0; i < WORKERS; i++)
        query->workers[i].page = arena_string(statement->arena);
    g_autoptr(Source) source = &query->base;
    if (!await_columns(query, error))
        return NULL;
    source->columns = columns_of(connection, statement->arena, statement);
    return result_take_columns(connection, source, request, error) ? g_steal_pointer(&source) : NULL;
}

GPtrArray *trino_describe(Connection *connection, Arena *arena, const char *sql, GError **error)
{
    Trino *trino = (Trino *)connection;
    g_autoptr(Statement) statement =
        trino_statement(trino, arena_printf(arena, "SELECT * FROM (%s\n) LIMIT 0", sql), error);
    if (!statement || !trino_note_outcome(trino, statement, statement_finish(statement, error)))
        return NULL;
    return columns_of(connection, arena, statement);
}
