/* The tools that count rows and wait for them: in tables, and in journals. */
#include "drivers/live_catalog.h"
#include "sql/script.h"
#include "tools/tool.h"

enum { DEFAULT_POLL_MILLISECONDS = 1000 };

static const char *const operators[] = {">", ">=", "=", "<>", "!=", "<=", "<", NULL};
static const char *const increment_modes[] = {"M", NULL};

typedef struct {
    ToolCall *call;
    bool awaits_tables; /* one that is missing is no error */
    int64_t in_all;     /* the rows that end the wait, or 0 */
    int64_t in_one;
    GHashTable *before; /* for -INCREMENT_DETECTION: each table's first count; else NULL */
    bool is_first_look;

    /* What the latest look found. */
    Arena *arena;
    GHashTable *seen;
    bool has_tables;
    int64_t total;
    int64_t most;
} Wait;

static const char *resume_condition(const Wait *wait, const Dialect *dialect, const Table *table, GError **error)
{
    const ToolCall *call = wait->call;
    const char *name = tool_given(call, "RESUME_KEY_VARIABLE");
    if (!name)
        return "";
    name += *name == '#' || *name == ':';
    const Column *column = columns_find(table->columns, tool_text(call, "RESUME_KEY_COL", ""));
    VariableValue value = {0};
    if (!column) {
        fail_at(error, call->place, "-RESUME_KEY_COL must name a column of %s", table->name);
        return NULL;
    }
    if (!script_variable(wait->arena, call->compiler->environment, name, call->place, &value, error)) {
        if (!value.unset)
            fail_at(error, call->place, "there is no variable %s", name);
        return NULL;
    }
    if (!value.text)
        return "";
    Arena *arena = wait->arena;
    const char *stored = sql_read_column(arena, dialect, sql_identifier(arena, dialect, column->name), column);
    const char *mark = sql_literal(arena, dialect, value.type, value.text);
    return arena_printf(arena, " and %s %s %s", stored, tool_text(call, "RESUME_KEY_OPERATOR", ">"),
                        sql_convert(arena, dialect, mark, value.type, column->type));
}

static const char *count_query(const Wait *wait, const Schema *schema, const Table *table, GError **error)
{
    const ToolCall *call = wait->call;
    const Dialect *dialect = dialect_of(schema->server, error);
    const char *resume = dialect ? resume_condition(wait, dialect, table, error) : NULL;
    const char *filter = tool_given(call, "SQLFILTER");
    if (!resume || !(filter = script_with_variables(wait->arena, dialect, filter ? filter : "1 = 1",
                                                    call->compiler->environment, call->place, error)))
        return NULL;
    return arena_printf(wait->arena, "select count(*) from %s where (%s\n)%s",
                        sql_table_name(wait->arena, dialect, schema, table->name),
                        template_unprotect(wait->arena, filter), resume);
}

static bool count_table(Wait *wait, const Schema *schema, const Table *table, GError **error)
{
    ToolCall *call = wait->call;
    char *key = arena_printf(wait->arena, "%s.%s", schema->logical, table->name);
    if (!g_hash_table_add(wait->seen, key))
        return true;
    const char *sql = count_query(wait, schema, table, error);
    Connection *connection = sql ? pool_acquire(call->pool, schema->server, OPEN_EXISTING, call->cancel, error) : NULL;
    const GPtrArray *rows = connection ? connection_rows(connection, wait->arena, sql, error) : NULL;
    pool_release(call->pool, connection, true);
    if (!rows)
        return false;
    int64_t count = g_ascii_strtoll(((const char *const *)rows->pdata[0])[0], NULL, 10);
    if (wait->before && wait->is_first_look)
        g_hash_table_insert(wait->before, arena_strdup(call->arena, key), ARENA_COPY(call->arena, int64_t, &count));
    const int64_t *first = wait->before ? g_hash_table_lookup(wait->before, key) : NULL;
    count = MAX(count - (first ? *first : 0), 0);
    wait->total += count;
    wait->most = MAX(wait->most, count);
    return true;
}

static const GPtrArray *names_like(const Wait *wait, Catalog *catalog, const Schema *schema, const char *mask,
                                   GError **error)
{
    if (!strchr(mask, '%'))
        return LIST_OF(wait->arena, mask);
    g_autofree char *pattern = g_strdelimit(g_strdelimit(g_utf8_casefold(mask, -1), "%", '*'), "_", '?');
    const GPtrArray *all = catalog->names(catalog, schema, error);
    GPtrArray *names = arena_list(wait->arena);
    EACH(const char, name, all) {
        g_autofree char *folded = g_utf8_casefold(name, -1);
        if (g_pattern_match_simple(pattern, folded))
            list_add(names, name);
    }
    return all ? names : NULL;
}

/* `item` is a name or a mask, perhaps behind a logical schema of its own. */
static bool count_item(Wait *wait, Catalog *catalog, const char *item, GError **error)
{
    const char *dot = strchr(item, '.');
    const char *logical = dot ? arena_strndup(wait->arena, item, dot - item) : tool_given(wait->call, "LSCHEMA");
    const Schema *schema = tool_schema(wait->call, logical, error);
    if (schema && !schema->server->technology)
        return fail_at(error, wait->call->place, "the server of %s has no SQL; OdiFileWait waits for files", logical);
    const GPtrArray *names = schema ? names_like(wait, catalog, schema, dot ? dot + 1 : item, error) : NULL;
    if (!names)
        return false;
    bool found = false;
    EACH(const char, name, names) {
        const Table *table = NULL;
        if (!catalog->table(catalog, schema, name, NULL, &table, error) ||
            (table && !count_table(wait, schema, table, error)))
            return false;
        found |= table != NULL;
    }
    if (found || wait->awaits_tables)
        return true;
    fail(error, "%s has no table %s", logical, dot ? dot + 1 : item);
    return error_hint(error, "OdiWaitForTable also waits for it to be made");
}

static bool look(Wait *wait, GError **error)
{
    g_autoptr(Arena) arena = wait->arena = arena_new();
    /* One of its own, which remembers nothing from the look before. */
    Catalog *catalog =
        arena_own(arena, live_catalog_new(wait->call->pool, wait->call->cancel), (GDestroyNotify)live_catalog_free);
    wait->seen = arena_map(arena, g_str_hash, g_str_equal);
    wait->total = wait->most = 0;
    g_auto(GStrv) items = g_strsplit(tool_given(wait->call, "TABLE_NAME"), ",", -1);
    for (char **item = items; *item; item++)
        if (!count_item(wait, catalog, g_strstrip(*item), error))
            return false;
    wait->has_tables = g_hash_table_size(wait->seen) > 0;
    wait->is_first_look = false;
    return true;
}

static void add_changes(void *data, const char *table G_GNUC_UNUSED, int64_t count)
{
    Wait *wait = data;
    wait->total += count;
    wait->most = MAX(wait->most, count);
}

/* A schema has one set, so -CDC_SET_NAME only says that all of it is meant. */
static bool count_changes(ToolCall *call, void (*take)(void *, const char *, int64_t), void *data, GError **error)
{
    ChangeCount count = {tool_given(call, "LSCHEMA"), tool_given(call, "SUBSCRIBER_NAME"),
                         tool_given(call, "TABLE_NAME"), take, data};
    return call->host->count_changes(call, &count, error);
}

static bool look_in_journal(Wait *wait, GError **error)
{
    wait->total = wait->most = 0;
    wait->has_tables = true;
    return count_changes(wait->call, add_changes, wait, error);
}

static bool is_satisfied(const Wait *wait)
{
    if (!wait->in_all && !wait->in_one)
        return wait->has_tables;
    return (wait->in_all && wait->total >= wait->in_all) || (wait->in_one && wait->most >= wait->in_one);
}

static bool time_out(const Wait *wait, GError **error)
{
    ToolCall *call = wait->call;
    const char *tables = tool_given(call, tool_given(call, "TABLE_NAME") ? "TABLE_NAME" : "LSCHEMA");
    const char *waited = tool_given(call, "TIMEOUT");
    if (!wait->has_tables)
        return fail(error, "there is still no table %s after %s ms", tables, waited);
    const char *message =
        arena_printf(call->arena, "after %s ms, %s has only %" G_GINT64_FORMAT " of the rows that were awaited", waited,
                     tables, wait->total);
    if (wait->total == 0 || !tool_flag(call, "TIMEOUT_WITH_ROWS_OK", true))
        return fail(error, "%s", message);
    tool_note(call, "%s", message);
    return true;
}

static bool wait_for(ToolCall *call, bool (*look_once)(Wait *, GError **), bool awaits_tables, GError **error)
{
    bool counts_by_table = tool_text(call, "UNIT_ROWCOUNT", NULL) != NULL;
    Wait wait = {
        .call = call,
        .awaits_tables = awaits_tables,
        .in_all = tool_integer(call, "GLOBAL_ROWCOUNT", !counts_by_table),
        .in_one = tool_integer(call, "UNIT_ROWCOUNT", 0),
        .before =
            tool_flag(call, "INCREMENT_DETECTION", false) ? arena_map(call->arena, g_str_hash, g_str_equal) : NULL,
        .is_first_look = true,
    };
    int64_t timeout = tool_integer(call, "TIMEOUT", 0);
    int64_t start = g_get_monotonic_time();
    while (look_once(&wait, error)) {
        call->rows = wait.total;
        int64_t left = timeout ? timeout - (g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND : INT64_MAX;
        if (is_satisfied(&wait) || left <= 0)
            return is_satisfied(&wait) || time_out(&wait, error);
        call->host->let_go(call);
        if (!cancellable_sleep(call->cancel, CLAMP(tool_integer(call, "POLLINT", DEFAULT_POLL_MILLISECONDS), 1, left),
                               error))
            break;
    }
    return false;
}

static bool run_for_data(ToolCall *call, GError **error)
{
    return wait_for(call, look, false, error);
}

static bool run_for_table(ToolCall *call, GError **error)
{
    return wait_for(call, look, true, error);
}

static bool run_for_changes(ToolCall *call, GError **error)
{
    return wait_for(call, look_in_journal, false, error);
}

static void note_changes(void *data, const char *table, int64_t count)
{
    ToolCall *call = data;
    call->rows += count;
    tool_note(call, "%s: %" G_GINT64_FORMAT " pending", table, count);
}

static bool run_count(ToolCall *call, GError **error)
{
    return count_changes(call, note_changes, call, error);
}

static const ToolParameter parameters[] = {
    {.name = "LSCHEMA", .required = true},
    {.name = "CONTEXT"},
    {.name = "TABLE_NAME", .required = true},
    {.name = "SQLFILTER", .raw = true},
    {.name = "GLOBAL_ROWCOUNT", .kind = PARAMETER_INTEGER},
    {.name = "UNIT_ROWCOUNT", .kind = PARAMETER_INTEGER},
    {.name = "POLLINT", .kind = PARAMETER_INTEGER},
    {.name = "TIMEOUT", .kind = PARAMETER_INTEGER},
    {.name = "TIMEOUT_WITH_ROWS_OK", .kind = PARAMETER_FLAG},
    {.name = "INCREMENT_DETECTION", .kind = PARAMETER_FLAG},
    {.name = "INCREMENT_MODE", .kind = PARAMETER_CHOICE, .choices = increment_modes},
    {.name = "RESUME_KEY_VARIABLE", .raw = true},
    {.name = "RESUME_KEY_COL"},
    {.name = "RESUME_KEY_OPERATOR", .kind = PARAMETER_CHOICE, .choices = operators},
    {0},
};

const Tool tool_wait_for_data = {
    .name = "OdiWaitForData",
    .summary = "Wait until tables have rows",
    .parameters = parameters,
    .only_waits = true,
    .run = run_for_data,
};

const Tool tool_wait_for_table = {
    .name = "OdiWaitForTable",
    .summary = "Wait until a table exists and has rows",
    .parameters = parameters,
    .only_waits = true,
    .run = run_for_table,
};

#define JOURNAL_PARAMETERS                                                                                             \
    {.name = "LSCHEMA", .required = true}, {.name = "SUBSCRIBER_NAME", .required = true}, {.name = "CONTEXT"},         \
        {.name = "TABLE_NAME"},                                                                                        \
    {                                                                                                                  \
        .name = "CDC_SET_NAME"                                                                                         \
    }

const Tool tool_wait_for_log_data = {
    .name = "OdiWaitForLogData",
    .summary = "Wait until a journal has changes for a subscriber",
    .parameters = (const ToolParameter[]){JOURNAL_PARAMETERS,
                                          {.name = "GLOBAL_ROWCOUNT", .kind = PARAMETER_INTEGER},
                                          {.name = "UNIT_ROWCOUNT", .kind = PARAMETER_INTEGER},
                                          {.name = "POLLINT", .kind = PARAMETER_INTEGER},
                                          {.name = "TIMEOUT", .kind = PARAMETER_INTEGER},
                                          {.name = "TIMEOUT_WITH_ROWS_OK", .kind = PARAMETER_FLAG},
                                          {.name = "OPTIMIZED_WAIT"},
                                          {0}},
    .only_waits = true,
    .run = run_for_changes,
};

static const ToolParameter count_parameters[] = {JOURNAL_PARAMETERS, {.name = "MAX_JRN_DATE"}, {0}};

const Tool tool_refresh_journal_count = {
    .name = "OdiRefreshJournalCount",
    .summary = "Log how many changes a subscriber has yet to consume",
    .parameters = count_parameters,
    .run = run_count,
};

const Tool tool_retrieve_journal_data = {
    .name = "OdiRetrieveJournalData",
    .summary = "Bring a journal up to date from the server's log, or by searching its tables",
    .parameters = count_parameters,
    .run = run_count,
};
