#pragma once
#include "base/cell.h"
#include "drivers/live_catalog.h"
#include "sql/dialect.h"

typedef struct {
    Arena *arena;
    char *folder;
    Server server;
    Schema schema;
    GCancellable *cancel;
    Connection *connection;
} Fixture;

static inline Connection *connect_again(Fixture *f)
{
    g_autoptr(GError) error = NULL;
    Connection *connection = connection_open(&f->server, OPEN_CREATE, f->cancel, &error);
    g_assert_no_error(error);
    return connection;
}

static inline int64_t run(Fixture *f, const char *sql)
{
    g_autoptr(GError) error = NULL;
    int64_t rows = -1;
    connection_execute(f->connection, sql, &rows, &error);
    g_assert_no_error(error);
    return rows;
}

/* The first column, with bars between its rows. */
static inline const char *ask(Fixture *f, const char *sql)
{
    g_autoptr(GError) error = NULL;
    GPtrArray *values = arena_list(f->arena);
    EACH(const char *const, row, connection_rows(f->connection, f->arena, sql, &error))
        list_add(values, row[0] ? row[0] : "NULL");
    g_assert_no_error(error);
    return arena_join(f->arena, values, "|");
}

static inline void assert_failed(bool worked, GError **error, const char *mention)
{
    g_assert_false(worked);
    if (!strstr((*error)->message, mention))
        g_error("\"%s\" does not mention \"%s\"", (*error)->message, mention);
    g_clear_error(error);
}

static inline GPtrArray *one_column(Fixture *f, const char *type)
{
    Column *column = column_new(f->arena, "v", TYPE_OF(TYPE_TEXT));
    g_assert_true(type_parse(type, NOWHERE, &column->type, NULL));
    return LIST_OF(f->arena, column);
}

/* The values of a query as `type`, with misfits in brackets. */
static inline const char *ask_as(Fixture *f, const char *type, const char *sql)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = connection_query(f->connection, &(QueryRequest){sql, one_column(f, type), NULL}, &error);
    g_assert_no_error(error);
    GString *out = arena_string(f->arena);
    for (Batch *batch; source->next(source, 0, &batch, &error) && batch;)
        for (size_t row = 0, misfit = 0; row < batch->rows; row++) {
            g_string_append(out, out->len ? "|" : "");
            const Misfit *next = misfit < batch->misfits->len ? &g_array_index(batch->misfits, Misfit, misfit) : NULL;
            if (next && next->row == row && ++misfit)
                g_string_append_printf(out, "[%.*s]", (int)next->text.length, next->text.data);
            else if (vector_is_null(batch->vectors, row))
                g_string_append(out, "NULL");
            else
                value_append_text(out, batch->vectors, row);
        }
    g_assert_no_error(error);
    return out->str;
}

/* Loads the rows of a query on the embedded engine into column v of table t. */
static inline bool load(Fixture *f, const char *type, const char *sql, bool keep_order, GError **error)
{
    g_autoptr(Connection) embedded = connection_open(schema_embedded()->server, OPEN_CREATE, NULL, NULL);
    g_autoptr(Source) source = connection_query(embedded, &(QueryRequest){.sql = sql}, error);
    LoadRequest request = {.into = "t", .keep_order = keep_order, .intake = {.columns = one_column(f, type)}};
    return source && connection_load(f->connection, &request, source, NULL, error);
}

static inline void *cancel_soon(void *cancel)
{
    g_usleep(20000);
    g_cancellable_cancel(cancel);
    return NULL;
}

static inline const Table *find(Fixture *f, Catalog *catalog, const char *name)
{
    const Table *table = NULL;
    g_autoptr(GError) error = NULL;
    catalog->table(catalog, &f->schema, name, NULL, &table, &error);
    g_assert_no_error(error);
    return table;
}

static inline void test_round_trip(Fixture *f, const void *engine)
{
    static const char *const cases[][2] = {
        {"boolean", "true|false"},
        {"smallint", "-32768|32767"},
        {"integer", "-2147483648|2147483647"},
        {"bigint", "-9223372036854775808|9223372036854775807"},
        {"decimal(4,2)", "-99.99|0.10"},
        {"decimal(9,0)", "999999999|-1"},
        {"decimal(15,4)", "99999999999.9999|-0.0001"},
        {"decimal(18,2)", "9999999999999999.99|-0.01"},
        {"decimal(38,10)", "-9999999999999999999999999999.9999999999"},
        {"decimal(50,1)", "1234567890123456789012345678901234567890123456789.5"},
        {"real", "0.1|-1.5|Infinity"},
        {"double", "0.30000000000000004|-Infinity"},
        {"text", "007|twelve bytes|thirteen byte|caf\xc3\xa9 "},
        {"blob", "\\x|\\x00ff"},
        {"date", "0001-01-01|9999-12-31"},
        {"time", "00:00:00|23:59:59.999999"},
        {"timestamp", "0001-01-01 00:00:00|9999-12-31 23:59:59.999999"},
        {"timestamptz", "1969-12-31 23:59:59.5+00"},
        {"uuid", "00000000-0000-0000-0000-000000000001|ffffffff-0000-0000-0000-000000000000"},
        {"json", "1.50|{\"a\": [1]}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Column *column = one_column(f, cases[i][0])->pdata[0];
        run(f, "drop table if exists t");
        run(f, arena_printf(f->arena, "create table t (v %s)",
                            sql_type(f->arena, dialect_built_in(engine), column->type, false)));
        g_autoptr(GError) error = NULL;
        load(f, cases[i][0], arena_printf(f->arena, "select unnest(split('%s', '|') || [null])", cases[i][1]), false,
             &error);
        g_assert_no_error(error);
        g_assert_cmpstr(ask_as(f, cases[i][0], "select v from t"), ==, arena_printf(f->arena, "%s|NULL", cases[i][1]));
    }
}

static inline void test_locks(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    g_autoptr(Connection) other = connect_again(f);
    bool taken = false;
    g_assert_true(connection_lock(f->connection, "a", true, NULL, NULL));
    g_assert_true(connection_lock(f->connection, "a", false, &taken, NULL) && taken);
    g_assert_true(connection_lock(other, "b", false, &taken, NULL) && taken);
    g_assert_true(connection_lock(other, "a", false, &taken, NULL) && !taken);
    connection_unlock(f->connection);
    g_assert_true(connection_lock(other, "a", false, &taken, NULL) && taken);

    GThread *thread = g_thread_new("cancel", cancel_soon, f->cancel);
    g_autoptr(GError) error = NULL;
    connection_lock(f->connection, "b", true, NULL, &error);
    g_thread_join(thread);
    g_assert_error(error, WEIR_ERROR, ERROR_CANCELLED);
}
