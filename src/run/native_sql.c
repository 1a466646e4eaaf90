#include "run/native_sql.h"

#include "base/names.h"
#include "drivers/result.h"
#include "run/datastores.h"
#include "run/statements.h"
#include "sql/script.h"

typedef struct {
    const NativeRun *run;
    Arena *arena;
    const Schema *schema;
    const char *sql;
    const GPtrArray *statements;
    Connection *connection; /* which runs the statements */
    const Dialect *dialect;
} Script;

static bool mentions(const char *sql, const char *name)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *word = g_strdup_printf("(?<!\\w)%s(?!\\w)", escaped);
    return g_regex_match_simple(word, sql, G_REGEX_CASELESS, 0);
}

static GPtrArray *columns_to_read(const Script *script, const Table *table)
{
    GPtrArray *columns = arena_list_copy(script->arena, table->columns);
    if (table->file.path && mentions(script->sql, "_file") && !columns_find(columns, "_file"))
        list_add(columns, column_new(script->arena, "_file", TYPE_OF(TYPE_TEXT)));
    if (table->file.path && mentions(script->sql, "_line") && !columns_find(columns, "_line"))
        list_add(columns, column_new(script->arena, "_line", TYPE_OF(TYPE_BIGINT)));
    return columns;
}

static bool copy_datastore(const Script *script, const char *name, GError **error)
{
    const NativeRun *run = script->run;
    const Table *table = datastore_described(run->compiler, script->schema, name, error);
    if (!table)
        return false;
    FileTable file = {run->pool, run->cancel, script->schema, table, columns_to_read(script, table)};
    return file_table_create(&file, script->connection, "TEMPORARY TABLE",
                             sql_identifier(script->arena, script->dialect, name), error);
}

static bool run_statement(const Script *script, const char *sql, GError **error)
{
    g_autoptr(Source) result = connection_query(script->connection, &(QueryRequest){.sql = sql}, error);
    if (!result)
        return false;
    if (list_length(result->columns))
        return script->run->show(script->run->data, result, error);
    if (script->schema->server->technology)
        return source_drain(result, NULL, NULL, NULL, error);
    fail_at(error, NOWHERE, "SQL can only read the datastores of %s, which are files", script->schema->logical);
    return error_hint(error, "a mapping or `weir copy` writes them");
}

/* A schema that is not there yet may be made by one of the statements, so each tries again. */
static bool use_schema(const Script *script)
{
    const Schema *schema = script->schema;
    if (!schema->name || !schema->server->technology)
        return true;
    const char *name = sql_schema_name(script->arena, script->dialect, schema);
    const char *use = dialect_fill(script->arena, script->dialect, "use_schema", (const char *const[]){name, NULL});
    return !use || connection_execute(script->connection, use, NULL, NULL);
}

static bool run_statements(const Script *script, GError **error)
{
    const GPtrArray *statements = script->statements;
    bool is_in_schema = false;
    EACH(const char, statement, statements) {
        is_in_schema = is_in_schema || use_schema(script);
        if (!is_in_schema && !statement_creates_schema(statement)) {
            fail(error, "the server %s has no schema %s", script->schema->server->name, script->schema->name);
            return error_hint(error, "make it with CREATE SCHEMA, or correct weir.yaml");
        }
        if (run_statement(script, statement, error))
            continue;
        if (statements->len > 1)
            g_prefix_error(error, "statement %u of %u: ", statement_index + 1, statements->len);
        return false;
    }
    return true;
}

/* A document has a table for an element that occurs once only if it is asked for one. */
static void add_unlisted(const Script *script, GPtrArray *names)
{
    Catalog *catalog = script->run->compiler->catalog;
    g_autoptr(GRegex) regex = g_regex_new("\\b(?:from|join)\\s+(?|\"([^\"]+)\"|(\\w+))", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, script->sql, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        const char *name = arena_own(script->arena, g_match_info_fetch(match, 1), g_free);
        if (names_find(names, name) >= 0)
            continue;
        const Table *model = project_datastore(script->run->compiler->project, script->schema->logical, name);
        const Table *table = NULL;
        if (catalog->table(catalog, script->schema, name, model, &table, NULL) && table && table->in_document)
            list_add(names, name);
    }
}

/* A word may be a column's name as well as a file's. So a file that cannot be read matters only if the SQL fails. */
static bool run_on_files(const Script *script, GError **error)
{
    GPtrArray *names = datastores_matching(script->arena, script->run->compiler, script->schema, NULL, error);
    if (!names)
        return false;
    add_unlisted(script, names);
    bool lists_all = g_regex_match_simple("\\bshow\\s+(all\\s+)?tables\\b|\\binformation_schema\\.", script->sql,
                                          G_REGEX_CASELESS, 0);
    g_autoptr(Problems) unread = problems_new();
    GError *cause = NULL;
    bool names_one = false;
    EACH(const char, name, names) {
        if (!lists_all && !mentions(script->sql, name))
            continue;
        names_one = true;
        copy_datastore(script, name, &cause);
        problems_take(unread, &cause);
    }
    if (run_statements(script, &cause))
        return true;
    if (!names_one)
        error_hint(&cause, "the datastores of %s are: %s", script->schema->logical,
                   names->len ? arena_join(script->arena, names, ", ") : "none");
    if (unread->len)
        g_clear_error(&cause);
    problems_take(unread, &cause);
    return problems_check(unread, error);
}

/* Queries alone make no database file. */
static OpenMode mode_for(const GPtrArray *statements)
{
    EACH(const char, statement, statements)
        if (!statement_is_query(statement))
            return OPEN_CREATE;
    return OPEN_EXISTING;
}

bool native_sql_run(const NativeRun *run, const Schema *schema, const char *sql, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Server *server = schema->server->technology ? schema->server : schema_embedded()->server;
    const Dialect *dialect = dialect_of(server, error);
    if (!dialect)
        return false;
    const GPtrArray *statements = script_statements(arena, dialect, sql);
    g_autoptr(Connection) connection = connection_open(server, mode_for(statements), run->cancel, error);
    if (!connection)
        return false;
    connection_watch(connection, run->cancel);
    Script script = {run, arena, schema, sql, statements, connection, dialect};
    return schema->server->technology ? run_statements(&script, error) : run_on_files(&script, error);
}
