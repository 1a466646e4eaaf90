#include "run/statements.h"

#include "run/native_sql.h"
#include "run/session/control.h"
#include "sql/script.h"

#include <string.h>

static const char *skip_filler(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n(;");
        const char *end = g_str_has_prefix(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (end)
            at = end + 2;
        else if (g_str_has_prefix(at, "--") || *at == '#')
            at += strcspn(at, "\n");
        else
            return at;
    }
}

/* Passes the next word if it is one of `words`, which have a space before and behind each. */
static bool accept(const char **at, const char *words)
{
    char word[16] = " ";
    size_t length = strspn(*at, G_CSET_A_2_Z G_CSET_a_2_z "_");
    if (!length || length + 3 > sizeof word)
        return false;
    for (size_t i = 0; i < length; i++)
        word[i + 1] = g_ascii_tolower((*at)[i]);
    word[length + 1] = ' ';
    if (!strstr(words, word))
        return false;
    *at = skip_filler(*at + length);
    return true;
}

static StatementKind if_plain(const char *rest, StatementKind kind)
{
    accept(&rest, " immediate deferred exclusive ");
    accept(&rest, " transaction work ");
    return *rest ? STATEMENT_TEMPORARY : kind;
}

static StatementKind statement_kind(const char *sql)
{
    const char *at = skip_filler(sql);
    if (accept(&at, " insert update delete merge replace with "))
        return STATEMENT_CHANGE;
    if (accept(&at, " select values show explain describe "))
        return STATEMENT_QUERY;
    if (accept(&at, " set pragma use reset attach load "))
        return accept(&at, " data xml ") ? STATEMENT_DEFINITION : STATEMENT_SETTING;
    if (accept(&at, " begin start "))
        return if_plain(at, STATEMENT_BEGIN);
    if (accept(&at, " commit end "))
        return if_plain(at, STATEMENT_COMMIT);
    if (accept(&at, " rollback "))
        return if_plain(at, STATEMENT_ROLLBACK);
    if (!accept(&at, " create "))
        return accept(&at, " prepare declare ") ? STATEMENT_TEMPORARY : STATEMENT_DEFINITION;
    while (accept(&at, " or replace local global "))
        continue;
    return accept(&at, " temp temporary ") ? STATEMENT_TEMPORARY : STATEMENT_DEFINITION;
}

unsigned statement_kinds(const GPtrArray *statements)
{
    unsigned kinds = 0;
    EACH(const char, statement, statements)
        kinds |= statement_kind(statement);
    return kinds;
}

bool statement_creates_schema(const char *sql)
{
    return g_regex_match_simple("\\bcreate\\s+(schema|database)\\b", sql, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool statement_run(Connection *connection, const char *sql, int64_t *rows, GError **error)
{
    StatementKind kind = statement_kind(sql);
    bool is_open = connection_in_transaction(connection);
    /* The server's own transaction refuses writes there, where Weir's would pretend that they can be undone. */
    if (kind == STATEMENT_BEGIN && server_has(connection_server(connection), "load.commits_alone"))
        return connection_execute(connection, "START TRANSACTION", NULL, error);
    if (kind == STATEMENT_BEGIN)
        return is_open || connection_begin(connection, error);
    if (kind == STATEMENT_COMMIT)
        return !is_open || connection_commit(connection, error);
    if (kind == STATEMENT_ROLLBACK)
        return connection_rollback(connection, error);
    int64_t changed = 0;
    bool done = connection_execute(connection, sql, &changed, error);
    *rows += done && kind != STATEMENT_QUERY ? changed : 0;
    return done;
}

bool schema_enter(SchemaUse *use, Step *step, const Schema *schema, GError **error)
{
    *use = (SchemaUse){step, step_connection(step, schema->server, error), NULL};
    if (!use->connection || !schema->name || !schema->server->technology)
        return use->connection != NULL;
    const Dialect *dialect = dialect_of(schema->server, NULL);
    const char *name = sql_schema_name(step->arena, dialect, schema);
    const char *enter = dialect_fill(step->arena, dialect, "use_schema", (const char *const[]){name, NULL});
    const char *ask = dialect_text(dialect, "tasks.restore_schema");
    if (!enter || !ask)
        return true;
    const GPtrArray *answer = connection_rows(use->connection, step->arena, ask, error);
    if (!answer || !connection_execute(use->connection, enter, NULL, error))
        return false;
    use->restore = ((const char **)answer->pdata[0])[0];
    if (!use->restore)
        step_taint_connection(step, schema->server);
    return true;
}

void schema_leave(SchemaUse *use)
{
    if (use->restore && !connection_execute(use->connection, use->restore, NULL, NULL))
        step_taint_connection(use->step, connection_server(use->connection));
    use->restore = NULL;
}

bool statements_query(Step *step, const Schema *schema, const char *sql, SourceReader read, void *data, GError **error)
{
    if (!schema->server->technology)
        return native_sql_run(&(NativeRun){&step->compiler, step_pool(step), step->cancel, read, data}, schema, sql,
                              error);
    g_auto(SchemaUse) use = {0};
    if (!schema_enter(&use, step, schema, error))
        return false;
    const GPtrArray *statements = script_statements(step->arena, dialect_of(schema->server, NULL), sql);
    if (statements->len > 1)
        step_taint_connection(step, schema->server);
    for (guint i = 0; i + 1 < statements->len; i++)
        if (!statement_run(use.connection, statements->pdata[i], &(int64_t){0}, error))
            return false;
    if (!statements->len)
        return true;
    g_autoptr(Source) source =
        connection_query(use.connection, &(QueryRequest){.sql = statements->pdata[statements->len - 1]}, error);
    return source && read(data, source, error);
}
