#include "run/bound_rows.h"

#include "base/convert.h"
#include "base/names.h"
#include "base/temporary.h"
#include "run/statements.h"
#include "sql/script.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BATCH_ROWS = 500, MOST_BATCH_BYTES = 1 << 19 };

/* In the file, each value is one of these, its text and a NUL. */
enum { CELL_NULL = 'N', CELL_VALUE = 'V', CELL_MISFIT = 'M' };

typedef struct {
    Column column;
    char *text; /* as getdelim() keeps it */
    size_t room;
} Cell;

struct BoundRows {
    Environment environment; /* first, so that it leads to the rest */
    Step *step;
    const Task *task;
    FILE *file;
    GPtrArray *cells;
    GHashTable *by_name;
    int64_t count, position;
};

static bool read_variable(const Environment *environment, Arena *arena, const char *name, VariableValue *value)
{
    const BoundRows *rows = (const BoundRows *)environment;
    const Environment *outer = rows->step->compiler.environment;
    const Cell *cell = g_hash_table_lookup(rows->by_name, name);
    bool is_declared = outer->variable(outer, arena, name, value);
    if (!cell)
        return is_declared;
    bool is_typed = *cell->text != CELL_MISFIT && cell->column.type.kind != TYPE_UNKNOWN;
    *value = (VariableValue){.name = cell->column.name,
                             .type = is_typed ? cell->column.type : TYPE_OF(TYPE_TEXT),
                             .is_sql = is_declared && value->is_sql,
                             .text = *cell->text == CELL_NULL ? NULL : cell->text + 1};
    if (!value->text)
        value->type = TYPE_OF(TYPE_NULL);
    return true;
}

static bool fail_file(GError **error)
{
    fail(error, "cannot keep the source's rows in a temporary file: %s", g_strerror(errno));
    return error_hint(error, "TMPDIR names the folder");
}

static bool spool_batch(void *data, int worker G_GNUC_UNUSED, const Batch *batch, GError **error)
{
    BoundRows *rows = data;
    g_autofree const Text **misfits = batch_misfit_cells(batch);
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < batch->rows * batch->width; i++) {
        const Vector *vector = &batch->vectors[i % batch->width];
        size_t row = i / batch->width;
        g_string_truncate(text, 0);
        if (misfits && misfits[i])
            g_string_append_len(g_string_append_c(text, CELL_MISFIT), misfits[i]->data, (gssize)misfits[i]->length);
        else if (vector_is_null(vector, row))
            g_string_append_c(text, CELL_NULL);
        else
            value_append_text(g_string_append_c(text, CELL_VALUE), vector, row);
        if (!g_utf8_validate_len(text->str, text->len, NULL))
            return fail(error, "row %" PRId64 " of the source has a NUL, or bytes that are not text, in %s",
                        rows->count + (int64_t)row + 1,
                        ((const Cell *)rows->cells->pdata[i % batch->width])->column.name);
        if (fwrite(text->str, text->len + 1, 1, rows->file) != 1)
            return fail_file(error);
    }
    rows->count += (int64_t)batch->rows;
    return true;
}

static FILE *temporary_file(GError **error)
{
    int descriptor = temporary_open(error);
    return descriptor < 0 ? NULL : fdopen(descriptor, "w+");
}

static bool spool(void *data, Source *source, GError **error)
{
    BoundRows *rows = data;
    Arena *arena = rows->step->arena;
    if (rows->cells->len)
        return fail(error, "a source has one query");
    EACH(const Column, column, source->columns) {
        Cell *cell = ARENA_NEW(arena, Cell);
        cell->column = (Column){.name = arena_strdup(arena, column->name), .type = column->type};
        list_add(rows->cells, cell);
        if (!g_hash_table_insert(rows->by_name, (char *)cell->column.name, cell))
            return fail(error, "the source has two columns called %s: give one another name with AS", column->name);
    }
    return source_drain(source, NULL, spool_batch, rows, error) &&
           (fseek(rows->file, 0, SEEK_SET) == 0 || fail_file(error));
}

BoundRows *bound_rows_read(Step *step, const Task *task, GError **error)
{
    g_autoptr(BoundRows) rows = g_new(BoundRows, 1);
    *rows = (BoundRows){.environment = *step->compiler.environment,
                        .step = step,
                        .task = task,
                        .file = temporary_file(error),
                        .cells = arena_list(step->arena),
                        .by_name = name_map(step->arena)};
    rows->environment.variable = read_variable;
    return rows->file && statements_query(step, task->source_schema, task->source_sql, spool, rows, error)
               ? g_steal_pointer(&rows)
               : NULL;
}

void bound_rows_free(BoundRows *rows)
{
    if (!rows)
        return;
    EACH(Cell, cell, rows->cells)
        free(cell->text);
    if (rows->file)
        fclose(rows->file);
    g_free(rows);
}

const Environment *bound_rows_next(BoundRows *rows, GError **error)
{
    if (rows->position == rows->count)
        return NULL;
    EACH(Cell, cell, rows->cells) {
        if (getdelim(&cell->text, &cell->room, '\0', rows->file) < 0) {
            fail_file(error);
            return NULL;
        }
    }
    if (rows->position++ % MOST_BATCH_ROWS == 0)
        step_progress(rows->step, rows->position, (double)rows->position / (double)rows->count);
    return &rows->environment;
}

/* The length of "INSERT INTO t (a, b) VALUES " if all that follows is a row that does not depend on the rows before it;
 * else 0. */
static size_t insert_head(const GPtrArray *statements)
{
    g_autoptr(GRegex) regex =
        g_regex_new("\\A(?>\\s*insert\\s[^:#']*?\\bvalues\\s*)(?!.*\\b(?:select|conflict|duplicate|returning)\\b)"
                    "(?!.*(?:--|/\\*))(\\(.*\\))\\s*\\z",
                    G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (statements->len == 1 && g_regex_match(regex, statements->pdata[0], 0, &match))
        g_match_info_fetch_pos(match, 1, &start, NULL);
    return start;
}

static bool append_bound(BoundRows *rows, GString *out, const char *sql, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Task *task = rows->task;
    const char *bound = script_with_variables(arena, dialect_of(task->schema->server, NULL), sql, &rows->environment,
                                              task->definition->sql->place, error);
    if (bound)
        g_string_append(out, template_unprotect(arena, bound));
    return bound != NULL;
}

static bool fail_for_rows(int64_t first, int64_t last, GError **error)
{
    if (first == last)
        g_prefix_error(error, "for row %" PRId64 " of the source: ", first);
    else
        g_prefix_error(error, "for rows %" PRId64 " to %" PRId64 " of the source: ", first, last);
    return false;
}

static bool insert_in_batches(BoundRows *rows, Connection *connection, const char *sql, size_t head, int64_t *changed,
                              GError **error)
{
    const char *start = template_unprotect(rows->step->arena, arena_strndup(rows->step->arena, sql, head));
    g_autoptr(GString) batch = g_string_new("");
    for (int64_t first = 1; bound_rows_next(rows, error);) {
        g_string_append(batch, batch->len ? ", " : start);
        if (!append_bound(rows, batch, sql + head, error))
            return fail_for_rows(rows->position, rows->position, error);
        if (rows->position < rows->count && rows->position - first + 1 < MOST_BATCH_ROWS &&
            batch->len < MOST_BATCH_BYTES)
            continue;
        if (!statement_run(connection, batch->str, changed, error))
            return fail_for_rows(first, rows->position, error);
        g_string_truncate(batch, 0);
        first = rows->position + 1;
    }
    return !*error;
}

bool bound_rows_execute(BoundRows *rows, Connection *connection, const GPtrArray *statements, int64_t *changed,
                        GError **error)
{
    const Dialect *dialect = dialect_or_standard(connection_server(connection), NULL);
    size_t head = dialect_has(dialect, "tasks.many_rows_in_values") ? insert_head(statements) : 0;
    if (head)
        return insert_in_batches(rows, connection, statements->pdata[0], head, changed, error);
    g_autoptr(GString) sql = g_string_new("");
    while (bound_rows_next(rows, error))
        EACH(const char, statement, statements)
            if (!append_bound(rows, g_string_truncate(sql, 0), statement, error) ||
                !statement_run(connection, sql->str, changed, error))
                return fail_for_rows(rows->position, rows->position, error);
    return !*error;
}
