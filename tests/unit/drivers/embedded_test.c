/* The DuckDB and SQLite drivers, through connection.h. */
#include "fixture.h"

#include <glib/gstdio.h>

static void set_up(Fixture *f, const void *engine)
{
    f->arena = arena_new();
    f->folder = g_dir_make_tmp("weir-test-XXXXXX", NULL);
    const char *path = arena_printf(f->arena, "%s/test.db", f->folder);
    f->server = (Server){.name = "s", .driver = engine, .technology = engine, .url = path, .path = path};
    f->schema = (Schema){.logical = "s", .server = &f->server};
    f->cancel = g_cancellable_new();
    f->connection = connect_again(f);
}

static void tear_down(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    connection_close(f->connection);
    g_unlink(f->server.path);
    g_assert_cmpint(g_rmdir(f->folder), ==, 0);
    g_free(f->folder);
    g_object_unref(f->cancel);
    arena_free(f->arena);
}

static const char *numbers(Fixture *f, int count, const char *expression)
{
    return arena_printf(f->arena,
                        g_str_equal(f->server.driver, "duckdb")
                            ? "select %s from range(1, %d + 1) t(i)"
                            : "with recursive t(i) as (select 1 union all select i + 1 from t where i < %2$d) "
                              "select %1$s from t",
                        expression, count);
}

static void test_round_trip(Fixture *f, const void *engine)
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

static void test_bulk_load(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    static const char rows[] = "select if(i % 7 = 0, null, 'a text that is long: ' || i) from range(300000) t(i)";
    static const char misplaced[] =
        "select count(*) from (select v, row_number() over (order by rowid) - 1 as i from t) "
        "where v <> 'a text that is long: ' || i";
    for (int keep_order = false; keep_order <= true; keep_order++) {
        run(f, "create temporary table t (v text)");
        g_assert_true(load(f, "text", rows, keep_order, NULL));
        g_assert_cmpstr(ask(f, "select count(*) || ' ' || count(distinct v) from t"), ==, "300000 257142");
        if (keep_order)
            g_assert_cmpstr(ask(f, misplaced), ==, "0");
        run(f, "drop table t");
    }
    run(f, "create table t (v text)");
    g_assert_true(load(f, "text", arena_printf(f->arena, "%s where i < 30000", rows), false, NULL));
    g_assert_cmpstr(ask(f, misplaced), ==, "0");
}

static void test_failed_load_leaves_nothing(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    GError *error = NULL;
    run(f, "create table t (v integer check (v <> 5000))");
    assert_failed(load(f, "integer", "from range(9000)", false, &error), &error, "CHECK");
    assert_failed(load(f, "integer", "select if(i < 90000, '1', 'x') from range(99000) t(i)", false, &error), &error,
                  "x");
    const char *breaks = "select if(i < 900000, 1, error('late')) from range(999000) t(i)";
    assert_failed(load(f, "integer", breaks, false, &error), &error, "late");
    g_assert_cmpstr(ask(f, "select count(*) from t"), ==, "0");
}

static void test_transactions(Fixture *f, const void *engine)
{
    GError *error = NULL;
    run(f, "create table t (v integer primary key)");
    g_assert_true(connection_begin(f->connection, NULL));
    g_assert_cmpint(run(f, "insert into t values (1), (2)"), ==, 2);
    g_assert_cmpint(run(f, "create table u (v integer)"), ==, 0);
    g_assert_cmpint(run(f, "update t set v = v"), ==, 2);
    const char *aborts =
        g_str_equal(engine, "sqlite") ? "insert or rollback into t values (1)" : "insert into t values (1)";
    assert_failed(connection_execute(f->connection, aborts, NULL, &error), &error, "server s: ");
    assert_failed(connection_execute(f->connection, "insert into t values (3)", NULL, &error), &error, "transaction");
    assert_failed(connection_commit(f->connection, &error), &error, "transaction");
    g_assert_false(connection_in_transaction(f->connection));
    g_assert_cmpstr(ask(f, "select count(*) from t"), ==, "0");
}

static void *commit_soon(void *connection)
{
    g_usleep(20000);
    g_assert_true(connection_commit(connection, NULL));
    return NULL;
}

static void test_statements_take_turns(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    static const char *const statements[] = {"create table if not exists t as select 0 as v", "update t set v = v + 1"};
    g_autoptr(Connection) other = connect_again(f);
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        g_assert_true(connection_begin(other, NULL) && connection_execute(other, statements[i], NULL, NULL));
        GThread *thread = g_thread_new("commit", commit_soon, other);
        run(f, statements[i]);
        g_thread_join(thread);
    }
    g_assert_cmpstr(ask(f, "select v from t"), ==, "2");
}

static void test_unfinished_query(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    run(f, "create table t (v integer)");
    g_assert_true(connection_begin(f->connection, NULL));
    run(f, "insert into t values (1)");
    source_free(connection_query(f->connection, &(QueryRequest){.sql = numbers(f, INT_MAX - 1, "i")}, NULL));
    g_assert_true(connection_commit(f->connection, NULL));
    g_assert_cmpstr(ask(f, "select count(*) from t"), ==, "1");
}

static void test_cancel(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    run(f, "create table t (v bigint)");
    g_assert_true(connection_begin(f->connection, NULL));
    run(f, "insert into t values (1)");
    GThread *thread = g_thread_new("cancel", cancel_soon, f->cancel);
    g_autoptr(GError) error = NULL;
    connection_execute(f->connection, numbers(f, INT_MAX - 1, "max(i || 'x')"), NULL, &error);
    g_thread_join(thread);
    g_assert_error(error, WEIR_ERROR, ERROR_CANCELLED);
    g_assert_true(connection_rollback(f->connection, NULL));
    connection_watch(f->connection, NULL);
    g_assert_cmpstr(ask(f, "select count(*) from t"), ==, "0");
}

static void test_catalog(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    run(f, "create table \"Par,ent\" (a integer not null, b integer not null, primary key (b, a))");
    run(f, "create table child (id integer primary key, /* check (no) */ x integer, y integer default 7, "
           "mail text collate nocase unique, twice integer as (x * 2), pay decimal(8,2) check (pay > 0), "
           "foreign key (y, x) references \"Par,ent\" (b, a))");
    run(f, "create unique index by_x on child (x)");
    run(f, "create unique index by_sum on child ((x + y))");
    run(f, "create view seen as select id from child");
    g_autoptr(Pool) pool = pool_new();
    Catalog *catalog = live_catalog_new(pool, NULL);
    g_assert_cmpstr(arena_join(f->arena, find(f, catalog, "PAR,ENT")->primary_key->columns, ","), ==, "b,a");
    g_assert_true(find(f, catalog, "seen")->is_view);
    g_assert_null(find(f, catalog, "other"));

    const Table *child = find(f, catalog, "child");
    g_assert_true(child->primary_key->enforced && columns_find(child->columns, "id")->not_null);
    g_assert_cmpstr(columns_find(child->columns, "y")->default_sql, ==, "7");
    g_assert_cmpstr(type_text(f->arena, columns_find(child->columns, "pay")->type), ==, "decimal(8,2)");
    EACH(const Column, column, child->columns) {
        g_assert_cmpint(column->loose_text, ==, g_str_equal(column->name, "mail"));
        g_assert_cmpint(column->read_only, ==, g_str_equal(column->name, "twice"));
    }
    g_assert_cmpint(child->alternate_keys->len, ==, 2);
    g_assert_cmpint(child->conditions->len, ==, 1);
    g_assert_nonnull(strstr(((Condition *)child->conditions->pdata[0])->text, "pay > 0"));
    const Reference *reference = child->references->pdata[0];
    g_assert_cmpstr(reference->to_table, ==, "Par,ent");
    g_assert_cmpstr(arena_join(f->arena, reference->columns, ","), ==, "y,x");
    g_assert_cmpstr(arena_join(f->arena, reference->to_columns, ","), ==, "b,a");

    run(f, "create table other (a integer)");
    g_assert_nonnull(find(f, catalog, "other"));
    run(f, "alter table other add column b integer");
    g_assert_cmpint(find(f, catalog, "other")->columns->len, ==, 1);
    live_catalog_forget(catalog, &f->schema, "OTHER");
    g_assert_cmpint(find(f, catalog, "other")->columns->len, ==, 2);
    g_assert_cmpint(catalog->names(catalog, &f->schema, NULL)->len, ==, 4);
    g_assert_true(live_catalog_may_have(catalog, &f->schema, "other"));
    g_assert_false(live_catalog_may_have(catalog, &f->schema, "later"));
    live_catalog_forget(catalog, &f->schema, "later");
    g_assert_true(live_catalog_may_have(catalog, &f->schema, "later"));
    const GPtrArray *described = catalog->describe(catalog, &f->schema, "select count(*) as n from child", NULL);
    g_assert_cmpint(columns_find(described, "n")->type.kind, ==, TYPE_BIGINT);
    live_catalog_free(catalog);
}

static void test_absent_file(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    g_clear_pointer(&f->connection, connection_close);
    g_unlink(f->server.path);
    g_autoptr(Pool) pool = pool_new();
    Catalog *catalog = live_catalog_new(pool, NULL);
    g_assert_null(find(f, catalog, "t"));
    g_assert_nonnull(catalog->describe(catalog, &f->schema, "select 1 as one", NULL));
    g_assert_false(g_file_test(f->server.path, G_FILE_TEST_EXISTS));
    f->connection = pool_acquire(pool, &f->server, OPEN_CREATE, NULL, NULL);
    run(f, "create table t (v integer)");
    g_assert_nonnull(find(f, catalog, "t"));
    live_catalog_free(catalog);
}

static void test_conversion_functions(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    GError *error = NULL;
    g_assert_cmpstr(ask(f, "select cast(weir_fits(v, 'text', 'decimal(3,1)', r) as integer) from (select '2.65' as v, "
                           "false as r union all select '2.65', true union all select null, true)"),
                    ==, "0|1|NULL");
    g_assert_cmpstr(ask(f, "select weir_convert('2.65', 'text', 'decimal(3,1)')"), ==, "2.7");
    assert_failed(connection_execute(f->connection, "select weir_convert('2023-02-30', 'text', 'date')", NULL, &error),
                  &error, "2023-02-30");
    assert_failed(connection_execute(f->connection, "select weir_fail('stop')", NULL, &error), &error, "stop");
}

static void test_own_types(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"255::utinyint", "255"},
        {"18446744073709551615::ubigint", "18446744073709551615"},
        {"170141183460469231731687303715884105727::hugeint", "170141183460469231731687303715884105727"},
        {"340282366920938463463374607431768211455::uhugeint", "340282366920938463463374607431768211455"},
        {"'b'::enum('a', 'b')", "b"},
        {"interval '1 month 2 days'", "1 month 2 days"},
        {"'2020-01-02 03:04:05.123456789'::timestamp_ns", "2020-01-02 03:04:05.123456789"},
        {"'1960-01-02 03:04:05.123'::timestamp_ns", "1960-01-02 03:04:05.123"},
        {"'2020-01-02 03:04:05'::timestamp_s", "2020-01-02 03:04:05"},
        {"'infinity'::date", "infinity"},
        {"'-infinity'::timestamptz", "-infinity"},
        {"'12345-01-01'::date", "12345-01-01"},
        {"{a: [0.5::decimal(20, 20), null], b: '-inf'::double, c: 'N.\"I'} -- done",
         "{\"a\":[0.50000000000000000000,null],\"b\":\"-Infinity\",\"c\":\"N.\\\"I\"}"},
        {"[1, 2]::variant;", "[1,2]"},
        {"null", "NULL"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *sql = arena_printf(f->arena, "select %s", cases[i][0]);
        g_assert_cmpstr(ask(f, sql), ==, cases[i][1]);
        g_assert_cmpstr(ask_as(f, "text", sql), ==, cases[i][1]);
    }
    g_assert_cmpstr(ask_as(f, "smallint", "select unnest([1, 40000, null])"), ==, "1|[40000]|NULL");
    g_assert_cmpstr(ask_as(f, "decimal(3,1)", "select unnest([1.20, 1.25])"), ==, "1.2|[1.25]");
    g_assert_cmpstr(ask(f, "pivot (select 'x' as k, 5 as n) on k using sum(n)"), ==, "5");
    g_assert_cmpstr(ask(f, "select current_setting('TimeZone')"), ==, "UTC");
}

static void test_infinite_dates(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    static const char rows[] = "select unnest(['infinity', '-infinity', null]::date[])";
    run(f, "create table t (v date)");
    g_assert_true(load(f, "date", rows, false, NULL));
    run(f, "alter table t alter v type timestamp");
    g_assert_true(load(f, "timestamp", rows, false, NULL));
    g_assert_cmpstr(ask(f, "from t"), ==, "infinity|-infinity|NULL|infinity|-infinity|NULL");
}

static void test_storage_classes(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    g_assert_cmpstr(ask_as(f, "integer", "values (1), (2.0), (2.6), ('3'), ('abc'), (x'01'), (3000000000)"), ==,
                    "1|2|[2.6]|3|[abc]|[\\x01]|[3000000000]");
    g_assert_cmpstr(ask_as(f, "decimal(6,2)", "values (19.9), (0.1 + 0.2), (1.005), (7)"), ==,
                    "19.90|0.30|[1.005]|7.00");
    g_assert_cmpstr(ask_as(f, "timestamp", "values ('2020-01-02T03:04'), ('2020-01-02'), (1700000000)"), ==,
                    "2020-01-02 03:04:00|2020-01-02 00:00:00|[1700000000]");
    g_assert_cmpstr(ask_as(f, "date", "values ('2020-01-02 00:00:00'), ('2020-01-02 00:00:01')"), ==,
                    "2020-01-02|[2020-01-02 00:00:01]");
    g_assert_cmpstr(ask_as(f, "varchar(2)", "values (12), ('abc'), (cast(x'ff' as text))"), ==, "12|[abc]|[\xff]");
    g_assert_cmpstr(ask_as(f, "double", "values (9007199254740993)"), ==, "[9007199254740993]");
}

static void test_numeric_affinity(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    GError *error = NULL;
    run(f, "create table t (v numeric)");
    g_assert_true(load(f, "decimal(30,2)", "values ('19.90'), ('9007199254740993'), ('0')", false, NULL));
    g_assert_true(load(f, "text", "values ('7'), ('1.5'), ('1 a')", false, NULL));
    g_assert_cmpstr(ask_as(f, "text", "select v from t"), ==, "19.9|9007199254740993|0|7|1.5|1 a");
    assert_failed(load(f, "decimal(30,2)", "values ('12345678901234567.89')", false, &error), &error, "TEXT");
    assert_failed(load(f, "text", "values ('007')", false, &error), &error, "'007'");
}

static void test_loose_catalog(Fixture *f, const void *engine G_GNUC_UNUSED)
{
    run(f, "create table [a] (k text primary key, n constraint \"is big\" check (n > 9), "
           "constraint to_b foreign key ([n]) references b); create view broken as select * from gone");
    g_autoptr(Pool) pool = pool_new();
    Catalog *catalog = live_catalog_new(pool, NULL);
    g_assert_cmpstr(arena_join(f->arena, catalog->names(catalog, &f->schema, NULL), ","), ==, "a");
    const Table *table = find(f, catalog, "a");
    g_assert_false(table->primary_key->enforced);
    g_assert_cmpstr(((Condition *)table->conditions->pdata[0])->name, ==, "is big");
    g_assert_cmpstr(((Reference *)table->references->pdata[0])->name, ==, "to_b");
    run(f, "create table c as select 1 as whole, 1 as part, 1 as word union select 2, 2.5, 'x'");
    run(f, "create view endless as with t(i) as (select 1 union all select i + 1 from t) select max(i) as m from t");
    GPtrArray *types = arena_list(f->arena);
    EACH(const Column, column, find(f, catalog, "c")->columns)
        list_add(types, type_text(f->arena, column->type));
    g_assert_cmpstr(arena_join(f->arena, types, ","), ==, "bigint,double,text");
    g_assert_nonnull(find(f, catalog, "endless"));
    live_catalog_free(catalog);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(Fixture *, const void *);
        const char *only;
    } tests[] = {
        {"round_trip", test_round_trip, NULL},
        {"bulk_load", test_bulk_load, NULL},
        {"failed_load", test_failed_load_leaves_nothing, NULL},
        {"transactions", test_transactions, NULL},
        {"statements_take_turns", test_statements_take_turns, NULL},
        {"unfinished_query", test_unfinished_query, NULL},
        {"cancel", test_cancel, NULL},
        {"locks", test_locks, NULL},
        {"catalog", test_catalog, NULL},
        {"absent_file", test_absent_file, NULL},
        {"conversion_functions", test_conversion_functions, NULL},
        {"own_types", test_own_types, "duckdb"},
        {"infinite_dates", test_infinite_dates, "duckdb"},
        {"storage_classes", test_storage_classes, "sqlite"},
        {"numeric_affinity", test_numeric_affinity, "sqlite"},
        {"loose_catalog", test_loose_catalog, "sqlite"},
    };
    static const char *const engines[] = {"duckdb", "sqlite"};
    g_test_init(&argc, &argv, NULL);
    for (size_t e = 0; e < G_N_ELEMENTS(engines); e++)
        for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
            g_autofree char *path = g_strdup_printf("/%s/%s", engines[e], tests[i].name);
            if (!tests[i].only || g_str_equal(tests[i].only, engines[e]))
                g_test_add(path, Fixture, engines[e], set_up, tests[i].run, tear_down);
        }
    return g_test_run();
}
