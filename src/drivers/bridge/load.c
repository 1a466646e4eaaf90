/* Loads, in the fastest way that the driver and the server have. Workers encode side by side, and send in turn. */
#include "drivers/bridge/bridge.h"

#include "base/convert.h"
#include "drivers/tabbed.h"

typedef struct {
    Bridge *bridge;
    Arena *arena;
    const char *into, *names;
    const GPtrArray *columns;
    Insertion insertion;
    ValueWriter *writers;
    GString **buffers; /* one for each worker */
    Batch **arrays;    /* likewise */
    int64_t rows;
} Load;

static bool sent(Load *load, const Batch *batch, bool worked)
{
    load->rows += (int64_t)batch->rows;
    return bridge_leave(load->bridge, worked);
}

static const char *fill(const Load *load, const char *path, const char *third)
{
    return dialect_fill(load->arena, load->bridge->base.dialect, path,
                        (const char *[]){load->into, load->names, third, NULL});
}

/* PostgreSQL's COPY. */

static bool encode_lines(void *data, int worker, const Batch *batch, GError **error G_GNUC_UNUSED)
{
    Load *load = data;
    tabbed_append(g_string_truncate(load->buffers[worker], 0), batch, load->writers);
    return true;
}

static bool send_lines(void *data, int worker, const Batch *batch, GError **error)
{
    Load *load = data;
    return bridge_enter(load->bridge, error) &&
           sent(load, batch, load->bridge->link->copy(load->bridge, load->buffers[worker], error));
}

static bool start_copy(Load *load, bool *started, GError **error)
{
    Bridge *bridge = load->bridge;
    const char *name = sql_string(load->arena, bridge->base.dialect, load->into);
    const char *test = bridge->link->copy ? fill(load, "bridge.copy.if", name) : NULL;
    EACH(const Column, column, load->columns)
        if (column->native && column->type.kind == TYPE_DECIMAL)
            return true; /* COPY reads money by the server's locale */
    const char *suits = NULL;
    if (test && !bridge_ask(bridge, load->arena, test, &suits, error))
        return false;
    return !suits || bridge->link->start_copy(bridge, fill(load, "bridge.copy.start", NULL), started, error);
}

static bool load_by_copy(Load *load, Source *source, GError **error)
{
    Bridge *bridge = load->bridge;
    load->writers = arena_alloc(load->arena, load->columns->len * sizeof *load->writers);
    for (guint i = 0; i < load->columns->len; i++)
        load->writers[i] = value_append_text;
    if (source_drain(source, encode_lines, send_lines, load, error) && bridge_enter(bridge, error))
        return bridge_leave(bridge, bridge->link->end_copy(bridge, true, error));
    bridge->link->end_copy(bridge, false, NULL);
    return false;
}

/* Statements with their values written out, for a driver that cannot bind. Each ends with a NUL. */

static void append_literals(const Load *load, GString *out, const Batch *batch, size_t row)
{
    g_autoptr(Arena) arena = arena_new();
    GString *text = arena_string(arena);
    for (guint column = 0; column < batch->width; column++) {
        const Vector *vector = &batch->vectors[column];
        if (!vector_is_null(vector, row))
            value_append_text(g_string_truncate(text, 0), vector, row);
        g_string_append(out, column ? ", " : "(");
        g_string_append(out, sql_literal(arena, load->bridge->base.dialect, vector->type,
                                         vector_is_null(vector, row) ? NULL : text->str));
    }
    g_string_append_c(out, ')');
}

static bool encode_statements(void *data, int worker, const Batch *batch, GError **error G_GNUC_UNUSED)
{
    enum { LONGEST_STATEMENT = 1 << 20 };
    Load *load = data;
    GString *out = g_string_truncate(load->buffers[worker], 0);
    size_t most = (size_t)dialect_number(load->bridge->base.dialect, "bridge.literal_rows", 1);
    for (size_t row = 0; row < batch->rows; g_string_append_c(out, '\0')) {
        size_t first = row, start = out->len;
        g_string_append_printf(out, "insert into %s (%s) values ", load->into, load->names);
        do
            append_literals(load, g_string_append(out, row > first ? ",\n" : ""), batch, row);
        while (++row < batch->rows && row - first < most && out->len - start < LONGEST_STATEMENT);
    }
    return true;
}

static bool send_statements(void *data, int worker, const Batch *batch, GError **error)
{
    Load *load = data;
    const GString *statements = load->buffers[worker];
    for (const char *sql = statements->str; sql < statements->str + statements->len; sql += strlen(sql) + 1)
        if (!connection_execute(&load->bridge->base, sql, NULL, error))
            return false;
    load->rows += (int64_t)batch->rows;
    return true;
}

/* Parameters: a set for each row, or one set in which each is an array that holds a whole column. */

static void append_quoted(GString *out, Text text)
{
    char *end = text_room(out, 2 * text.length + 2);
    *end++ = '"';
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '"' || text.data[i] == '\\')
            *end++ = '\\';
        *end++ = text.data[i];
    }
    *end++ = '"';
    text_extend(out, end);
}

static void append_array(GString *out, const Batch *batch, guint column, const Text **misfits)
{
    const Vector *vector = &batch->vectors[column];
    bool is_short = type_layout(vector->type) != LAYOUT_TEXT;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t row = 0; row < batch->rows; row++) {
        const Text *misfit = misfits ? misfits[row * batch->width + column] : NULL;
        g_string_append_c(out, row ? ',' : '{');
        if (misfit) {
            append_quoted(out, *misfit);
        } else if (vector_is_null(vector, row)) {
            g_string_append(out, "NULL");
        } else if (is_short) {
            text_extend(out, value_print(text_room(out, VALUE_TEXT_MAX), vector, row));
        } else {
            value_append_text(g_string_truncate(text, 0), vector, row);
            append_quoted(out, (Text){text->str, text->len});
        }
    }
    g_string_append_c(out, '}');
}

static const Batch *as_arrays(Load *load, int worker, const Batch *batch)
{
    Batch *arrays = load->arrays[worker];
    g_autofree const Text **misfits = batch_misfit_cells(batch);
    batch_clear(arrays);
    for (guint column = 0; column < batch->width; column++) {
        GString *text = g_string_truncate(load->buffers[worker], 0);
        append_array(text, batch, column, misfits);
        VECTOR_AT(&arrays->vectors[column], Text, 0) = batch_keep(arrays, text->str, text->len);
    }
    arrays->rows = 1;
    return arrays;
}

static bool encode_parameters(void *data, int worker, const Batch *batch, GError **error G_GNUC_UNUSED)
{
    Load *load = data;
    if (batch->rows == 0)
        return true;
    const Batch *values = load->arrays ? as_arrays(load, worker, batch) : batch;
    load->bridge->link->encode(load->bridge, &load->insertion, values, g_string_truncate(load->buffers[worker], 0));
    return true;
}

static bool send_parameters(void *data, int worker, const Batch *batch, GError **error)
{
    Load *load = data;
    Bridge *bridge = load->bridge;
    return batch->rows == 0 ||
           (bridge_enter(bridge, error) &&
            sent(load, batch, bridge->link->send(bridge, &load->insertion, load->buffers[worker], error)));
}

static void plan_arrays(Load *load, int workers)
{
    Arena *arena = load->arena;
    const Dialect *dialect = load->bridge->base.dialect;
    GPtrArray *texts = arena_list(arena), *items = arena_list(arena), *values = arena_list(arena);
    EACH(const Column, column, load->columns) {
        const char *name = arena_printf(arena, "c%u", column_index);
        const char *blanks[] = {sql_type(arena, dialect, TYPE_OF(column->type.kind), false), name, NULL};
        list_add(texts, column_new(arena, name, TYPE_OF(TYPE_TEXT)));
        list_add(items, dialect_fill(arena, dialect, "bridge.arrays.item", blanks));
        list_add(values, sql_write_column(arena, dialect, name, column));
    }
    const char *select = arena_printf(arena, "select %s from (select %s) V", arena_join(arena, values, ", "),
                                      arena_join(arena, items, ", "));
    load->insertion = (Insertion){.sql = fill(load, "bridge.arrays.insert", select),
                                  .columns = texts,
                                  .forms = arena_alloc(arena, texts->len * sizeof(Form))};
    load->arrays = arena_alloc(arena, (size_t)workers * sizeof(Batch *));
    for (int i = 0; i < workers; i++)
        load->arrays[i] = arena_own(arena, batch_new(texts, 1), (GDestroyNotify)batch_free);
}

static void plan_rows(Load *load)
{
    Arena *arena = load->arena;
    Form *forms = arena_alloc(arena, load->columns->len * sizeof *forms);
    GPtrArray *marks = arena_list(arena);
    EACH(const Column, column, load->columns) {
        const char *path = arena_printf(arena, "bridge.parameters.%s", type_kind_name(column->type.kind));
        const char *mark = dialect_text(load->bridge->base.dialect, path);
        /* Text for a type of the server's own may need a word that says so. */
        bool is_own = column->native && column->type.kind == TYPE_JSON;
        list_add(marks, mark ? mark : is_own ? sql_write_column(arena, load->bridge->base.dialect, "?", column) : "?");
        forms[column_index] = bridge_form_to_write(load->bridge, column->type);
    }
    const char *sql =
        arena_printf(arena, "insert into %s (%s) values (%s)", load->into, load->names, arena_join(arena, marks, ", "));
    load->insertion = (Insertion){.sql = sql, .columns = load->columns, .forms = forms};
}

static bool load_by_parameters(Load *load, Source *source, GError **error)
{
    Bridge *bridge = load->bridge;
    if (dialect_has(bridge->base.dialect, "bridge.arrays.insert"))
        plan_arrays(load, source->workers);
    else
        plan_rows(load);
    bool worked = bridge->link->prepare(bridge, load->insertion.sql, error) &&
                  source_drain(source, encode_parameters, send_parameters, load, error);
    bridge->link->release(bridge);
    return worked;
}

static bool load_rows(Load *load, Source *source, GError **error)
{
    bool copying = false;
    if (!start_copy(load, &copying, error))
        return false;
    if (copying)
        return load_by_copy(load, source, error);
    if (dialect_has(load->bridge->base.dialect, "bridge.literal_rows"))
        return source_drain(source, encode_statements, send_statements, load, error);
    return load_by_parameters(load, source, error);
}

bool bridge_load(Connection *connection, const LoadRequest *request, Source *source, int64_t *rows, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Load load = {.bridge = (Bridge *)connection,
                 .arena = arena,
                 .into = request->into,
                 .names = connection_column_list(connection, arena, request->intake.columns),
                 .columns = request->intake.columns,
                 .buffers = arena_alloc(arena, (size_t)source->workers * sizeof(GString *))};
    for (int i = 0; i < source->workers; i++)
        load.buffers[i] = arena_string(arena);
    /* Outside a transaction, each row would commit by itself. */
    bool own_transaction = !connection->in_transaction;
    if (own_transaction && !connection_begin(connection, error))
        return false;
    bool worked = load_rows(&load, source, error) && (!own_transaction || connection_commit(connection, error));
    if (own_transaction)
        connection_rollback(connection, NULL);
    *rows = load.rows;
    return worked;
}
