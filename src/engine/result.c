/* engine_query() */
#include "engine/decode.h"
#include "engine/link.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_prepared_statement, duckdb_destroy_prepare)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_extracted_statements, duckdb_destroy_extracted)

typedef struct {
    duckdb_data_chunk chunk; /* the batch's text points into it */
    Batch *batch;
} Reader;

typedef struct {
    Source source;
    Engine *engine;
    Arena *arena;
    const char *select; /* the statement, if it is one */
    int64_t began;
    Stored *stored;
    Reader *readers;

    GMutex mutex; /* guards what follows */
    duckdb_result result;
    int64_t sequence;
    bool finished;
} Result;

/* A thread that fails interrupts the others, and a stream at times reports only that. The query then runs once more,
 * without a stream, to fail for its true cause. */
static bool fail_amid_rows(Result *result, GError **error)
{
    Engine *engine = result->engine;
    engine->has_failed = true;
    if (duckdb_result_error_type(&result->result) != DUCKDB_ERROR_INTERRUPT)
        return engine_fail(engine, duckdb_result_error(&result->result), error);
    if (result->select && !engine_is_aborted(engine) &&
        !engine_execute(engine, arena_printf(result->arena, "explain analyze %s", result->select), NULL, error))
        return false;
    return engine_fail(engine, "the query failed amid its rows, and DuckDB has not kept the cause", error);
}

static bool fetch(Result *result, Reader *reader, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&result->mutex);
    if (result->finished)
        return true;
    if (g_cancellable_is_cancelled(result->engine->cancel))
        return fail_cancelled(error);
    reader->chunk = duckdb_fetch_chunk(result->result);
    if (!reader->chunk) {
        result->finished = true;
        return !duckdb_result_error(&result->result) || fail_amid_rows(result, error);
    }
    if (!reader->batch)
        reader->batch = batch_new(result->source.columns, duckdb_data_chunk_get_size(reader->chunk));
    reader->batch->sequence = result->sequence++;
    return true;
}

static bool result_next(Source *source, int worker, Batch **batch, GError **error)
{
    Result *result = (Result *)source;
    Reader *reader = &result->readers[worker];
    duckdb_destroy_data_chunk(&reader->chunk);
    *batch = NULL;
    if (!fetch(result, reader, error))
        return false;
    if (!reader->chunk)
        return true;
    *batch = reader->batch;
    batch_reserve(*batch, duckdb_data_chunk_get_size(reader->chunk));
    batch_clear(*batch);
    (*batch)->rows = duckdb_data_chunk_get_size(reader->chunk);
    for (guint column = 0; (*batch)->rows > 0 && column < (*batch)->width; column++)
        decode_vector(*batch, column, duckdb_data_chunk_get_vector(reader->chunk, column), &result->stored[column]);
    return true;
}

static void result_free(Source *source)
{
    Result *result = (Result *)source;
    for (int i = 0; i < source->workers; i++) {
        duckdb_destroy_data_chunk(&result->readers[i].chunk);
        batch_free(result->readers[i].batch);
    }
    duckdb_destroy_result(&result->result);
    /* Only the next statement ends a query that was left unfinished, and with it its transaction. */
    if (!result->finished)
        duckdb_query(result->engine->connection, "select 1", NULL);
    lull_statement_ends(instance_lull(result->engine->instance), result->began);
    g_mutex_clear(&result->mutex);
    arena_free(result->arena);
}

static Result *result_new(Engine *engine)
{
    Arena *arena = arena_new();
    Result *result = ARENA_NEW(arena, Result);
    result->source = (Source){.workers = source_max_workers(), .next = result_next, .free = result_free};
    result->engine = engine;
    result->arena = arena;
    result->readers = arena_alloc(arena, result->source.workers * sizeof(Reader));
    result->finished = true;
    g_mutex_init(&result->mutex);
    return result;
}

/* DuckDB turns some statements, such as PIVOT, into several; all but the last of them run here. */
static bool prepare(Engine *engine, const char *sql, duckdb_prepared_statement *prepared, GError **error)
{
    g_auto(duckdb_extracted_statements) statements = NULL;
    idx_t count = duckdb_extract_statements(engine->connection, sql, &statements);
    if (count == 0) {
        const char *message = duckdb_extract_statements_error(statements);
        return engine_fail(engine, message && *message ? message : "there is no statement to run", error);
    }
    for (idx_t i = 0;; i++) {
        duckdb_destroy_prepare(prepared);
        if (duckdb_prepare_extracted_statement(engine->connection, statements, i, prepared) != DuckDBSuccess)
            return engine_fail(engine, duckdb_prepare_error(*prepared), error);
        if (i == count - 1)
            return true;
        g_auto(duckdb_result) result = {0};
        if (duckdb_execute_prepared(*prepared, &result) != DuckDBSuccess)
            return engine_fail(engine, duckdb_result_error(&result), error);
    }
}

/* The query's own columns, and how they are stored. */
static GPtrArray *learn_columns(Result *result, duckdb_prepared_statement prepared)
{
    idx_t count = duckdb_prepared_statement_column_count(prepared);
    GPtrArray *columns = arena_list(result->arena);
    result->stored = arena_alloc(result->arena, (count + 1) * sizeof(Stored));
    for (idx_t i = 0; i < count; i++) {
        g_auto(duckdb_logical_type) type = duckdb_prepared_statement_column_logical_type(prepared, i);
        char *name = (char *)duckdb_prepared_statement_column_name(prepared, i);
        result->stored[i] = stored_as(type);
        list_add(columns, column_new(result->arena, name, result->stored[i].type));
        duckdb_free(name);
    }
    return columns;
}

/* `sql` with every column in a type that can be decoded; NULL if each is already. */
static char *recast_query(const char *sql, const Stored *stored, guint count)
{
    static const char *const recasts[] = {[RECAST_NONE] = "", [RECAST_TEXT] = "::varchar", [RECAST_JSON] = "::json"};
    g_autoptr(GString) recast = g_string_new("select ");
    bool needed = false;
    for (guint i = 0; i < count; i++) {
        g_string_append_printf(recast, "%s#%u%s", i ? ", " : "", i + 1, recasts[stored[i].recast]);
        needed |= stored[i].recast != RECAST_NONE;
    }
    if (!needed)
        return NULL;
    g_autofree char *bare = g_strchomp(g_strdup(sql));
    if (g_str_has_suffix(bare, ";"))
        bare[strlen(bare) - 1] = '\0';
    return g_strdup_printf("%s from (\n%s\n)", recast->str, bare);
}

/* A query is bound again when it runs, and a table or file may have changed since it was prepared. */
static bool is_as_prepared(Result *result, guint count)
{
    bool same = duckdb_column_count(&result->result) == count;
    for (guint i = 0; same && i < count; i++) {
        g_auto(duckdb_logical_type) type = duckdb_column_logical_type(&result->result, i);
        Stored stored = stored_as(type);
        same = !stored.recast && stored.id == result->stored[i].id && type_equal(stored.type, result->stored[i].type);
    }
    return same;
}

/* CHECKPOINT is such a call. */
static bool only_reports_success(duckdb_prepared_statement prepared, const GPtrArray *columns)
{
    return duckdb_prepared_statement_type(prepared) == DUCKDB_STATEMENT_TYPE_CALL && columns->len == 1 &&
           columns_find(columns, "Success");
}

static bool start(Result *result, const char *sql, const GPtrArray *parameters, const GPtrArray *wanted, GError **error)
{
    Engine *engine = result->engine;
    g_auto(duckdb_prepared_statement) prepared = NULL;
    if (!prepare(engine, sql, &prepared, error))
        return false;
    GPtrArray *columns = learn_columns(result, prepared);
    if (wanted && wanted->len != columns->len)
        return engine_fail(engine, "the query does not have the columns that were expected of it", error);
    g_autofree char *recast = recast_query(sql, result->stored, columns->len);
    if (recast && !prepare(engine, recast, &prepared, NULL))
        return engine_fail(engine, "only a SELECT can return nested values, enums or intervals: cast them to text",
                           error);
    EACH(const char, text, parameters)
        duckdb_bind_varchar(prepared, text_index + 1, text);
    if (duckdb_prepared_statement_type(prepared) == DUCKDB_STATEMENT_TYPE_SELECT && !list_length(parameters))
        result->select = arena_strdup(result->arena, recast ? recast : sql);
    if (duckdb_execute_prepared_streaming(prepared, &result->result) != DuckDBSuccess)
        return engine_fail(engine, duckdb_result_error(&result->result), error);
    result->finished = duckdb_result_return_type(result->result) != DUCKDB_RESULT_TYPE_QUERY_RESULT ||
                       only_reports_success(prepared, columns);
    result->source.columns = result->finished ? arena_list(result->arena) : wanted ? wanted : columns;
    return result->finished || is_as_prepared(result, columns->len) ||
           engine_fail(engine, "the columns of the query changed while it started", error);
}

Source *engine_query(Engine *engine, const char *sql, const GPtrArray *columns, GError **error)
{
    return engine_query_bound(engine, sql, NULL, columns, error);
}

Source *engine_query_bound(Engine *engine, const char *sql, const GPtrArray *parameters, const GPtrArray *columns,
                           GError **error)
{
    if (!engine_enter(engine, error))
        return NULL;
    Result *result = result_new(engine);
    result->began = lull_statement_begins(instance_lull(engine->instance), sql);
    bool started = start(result, sql, parameters, columns, error);
    engine_leave(engine);
    if (started)
        return &result->source;
    result_free(&result->source);
    return NULL;
}
