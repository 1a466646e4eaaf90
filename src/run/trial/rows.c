#include "run/trial/rows.h"

#include "base/convert.h"
#include "base/names.h"
#include "formats/csv.h"
#include "formats/format.h"

enum { MOST_ROWS_SHOWN = 20 };

typedef struct {
    Arena *arena;
    TextRows *rows;
} Collector;

static TextRows *text_rows_new(Arena *arena)
{
    TextRows rows = {arena_list(arena), arena_list(arena)};
    return ARENA_COPY(arena, TextRows, &rows);
}

static const char **add_row(Arena *arena, TextRows *rows)
{
    const char **values = arena_alloc(arena, sizeof(char *) * (rows->columns->len + 1));
    list_add(rows->rows, values);
    return values;
}

static bool collect(void *data, int worker G_GNUC_UNUSED, const Batch *batch, GError **error)
{
    const Collector *collector = data;
    if (list_length(batch->rejects)) {
        const Reject *reject = batch->rejects->pdata[0];
        return fail(error, "in the row %s: %s", reject->text ? reject->text : "", reject->message);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t row = 0; row < batch->rows; row++) {
        const char **values = add_row(collector->arena, collector->rows);
        for (guint i = 0; i < batch->width; i++) {
            if (vector_is_null(&batch->vectors[i], row))
                continue;
            value_append_text(g_string_truncate(text, 0), &batch->vectors[i], row);
            values[i] = arena_strdup(collector->arena, text->str);
        }
    }
    return true;
}

TextRows *text_rows_from_source(Arena *arena, Source *source, GError **error)
{
    Collector collector = {arena, text_rows_new(arena)};
    EACH(const Column, column, source->columns)
        list_add(collector.rows->columns, column_new(arena, arena_strdup(arena, column->name), column->type));
    return source_drain(source, NULL, collect, &collector, error) ? collector.rows : NULL;
}

FileOptions text_rows_file(Arena *arena, const char *name)
{
    return (FileOptions){
        .path = arena_printf(arena, "%s.csv", name), .delimiter = ",", .decimal = ".", .header = HEADER_YES};
}

static TextRows *from_csv(Arena *arena, const char *text, const char *scratch, GError **error)
{
    Table *table = table_new(arena, "rows");
    table->file = text_rows_file(arena, table->name);
    const char *path = arena_printf(arena, "%s/%s", scratch, table->file.path);
    FileSet files = {.folder = scratch, .paths = LIST_OF(arena, path), .table = table};
    if (!g_file_set_contents(path, text, -1, error))
        return NULL;
    GPtrArray *columns = format_delimited.describe(arena, &files, error);
    if (!columns)
        return NULL;
    EACH(Column, column, columns)
        column->type = TYPE_OF(TYPE_TEXT);
    table->columns = columns;
    g_autoptr(Source) source = format_delimited.read(&files, columns, error);
    return source ? text_rows_from_source(arena, source, error) : NULL;
}

static bool is_null(const Node *value)
{
    return value->plain && (!*value->text || g_str_equal(value->text, "~") || name_equal(value->text, "null"));
}

static TextRows *from_maps(Arena *arena, const Node *list, GError **error)
{
    g_autoptr(Problems) problems = problems_new();
    TextRows *rows = text_rows_new(arena);
    EACH(const Node, map, list->items)
        EACH(const Node, value, node_expect(map, NODE_MAP, problems) ? map->items : NULL)
            if (node_expect(value, NODE_SCALAR, problems) && !columns_find(rows->columns, value->key))
                list_add(rows->columns, column_new(arena, value->key, TYPE_OF(TYPE_TEXT)));
    if (!problems_check(problems, error))
        return NULL;
    EACH(const Node, map, list->items) {
        const char **values = add_row(arena, rows);
        EACH(const Node, value, map->items)
            values[columns_index(rows->columns, value->key)] = is_null(value) ? NULL : value->text;
    }
    return rows;
}

TextRows *text_rows_from_node(Arena *arena, const Node *node, const char *scratch, GError **error)
{
    if (node->kind == NODE_LIST)
        return from_maps(arena, node, error);
    g_autoptr(GError) cause = NULL;
    TextRows *rows = from_csv(arena, node->text, scratch, &cause);
    if (!rows)
        fail_at(error, node->key_place, "%s", cause->message);
    return rows;
}

static const char *csv_line(Arena *arena, const char *const *values, guint count)
{
    GString *line = arena_string(arena);
    for (guint i = 0; i < count; i++) {
        g_string_append(line, i ? "," : "");
        if (values[i])
            csv_append_field(line, text_from(values[i]), ",", '"');
    }
    return line->str;
}

/* The one spelling of a value of this type; what is not of that type stays as it is. */
static const char *comparable(Arena *arena, const char *text, Type type)
{
    const char *why = NULL;
    const char *canonical = text && type.kind != TYPE_TEXT ? value_canonical(arena, type, text, &why) : NULL;
    if (!canonical || type.kind != TYPE_DECIMAL || type.size || !strchr(canonical, '.'))
        return canonical ? canonical : text;
    size_t length = strlen(canonical);
    while (canonical[length - 1] == '0')
        length--;
    return arena_strndup(arena, canonical, length - (canonical[length - 1] == '.'));
}

/* A line of CSV for each row, with the values of `names`, as the types of `typed` spell them unless that is NULL. */
static GPtrArray *csv_lines(Arena *arena, const TextRows *rows, const GPtrArray *names, const GPtrArray *typed)
{
    GPtrArray *lines = arena_list(arena);
    const char **picked = arena_alloc(arena, sizeof(char *) * (names->len + 1));
    EACH(const char *, values, rows->rows) {
        EACH(const char, name, names) {
            int index = columns_index(rows->columns, name);
            const Column *column = columns_find(typed, name);
            const char *value = index < 0 ? NULL : values[index];
            picked[name_index] = column ? comparable(arena, value, column->type) : value;
        }
        list_add(lines, csv_line(arena, picked, names->len));
    }
    return lines;
}

const char *text_rows_csv(Arena *arena, const TextRows *rows, const GPtrArray *names)
{
    GPtrArray *lines = csv_lines(arena, rows, names, NULL);
    g_ptr_array_insert(lines, 0, (char *)csv_line(arena, (const char *const *)names->pdata, names->len));
    return arena_printf(arena, "%s\n", arena_join(arena, lines, "\n"));
}

/* The lines for which `others` has no equal one to spare. */
static GPtrArray *unmatched(Arena *arena, const GPtrArray *lines, const GPtrArray *others)
{
    GHashTable *spare = arena_map(arena, g_str_hash, g_str_equal);
    EACH(char, line, others) {
        int *count = g_hash_table_lookup(spare, line);
        if (!count)
            g_hash_table_insert(spare, line, count = ARENA_NEW(arena, int));
        ++*count;
    }
    GPtrArray *left = arena_list(arena);
    EACH(const char, line, lines) {
        int *count = g_hash_table_lookup(spare, line);
        if (!count || --*count < 0)
            list_add(left, line);
    }
    return left;
}

static void append_lines(GString *out, char sign, const GPtrArray *lines)
{
    for (guint i = 0; i < MIN(lines->len, MOST_ROWS_SHOWN); i++)
        g_string_append_printf(out, "  %c %s\n", sign, (const char *)lines->pdata[i]);
    if (lines->len > MOST_ROWS_SHOWN)
        g_string_append_printf(out, "  %c ... and %u more\n", sign, lines->len - MOST_ROWS_SHOWN);
}

void text_rows_compare(Arena *arena, const char *label, const TextRows *expected, const TextRows *actual, GString *out)
{
    const GPtrArray *names = columns_names(arena, expected->columns->len ? expected->columns : actual->columns);
    EACH(const char, name, actual->columns->len ? names : NULL) {
        if (columns_find(actual->columns, name))
            continue;
        g_string_append_printf(out, "%s: there is no column %s, but %s\n", label, name,
                               arena_join(arena, columns_names(arena, actual->columns), ", "));
        return;
    }
    const GPtrArray *wanted = csv_lines(arena, expected, names, actual->columns);
    const GPtrArray *found = csv_lines(arena, actual, names, actual->columns);
    const GPtrArray *missing = unmatched(arena, wanted, found);
    const GPtrArray *surplus = unmatched(arena, found, wanted);
    if (!missing->len && !surplus->len)
        return;
    g_string_append_printf(out, "%s: %u missing (-), %u unexpected (+), %u as expected\n    %s\n", label, missing->len,
                           surplus->len, wanted->len - missing->len,
                           csv_line(arena, (const char *const *)names->pdata, names->len));
    append_lines(out, '-', missing);
    append_lines(out, '+', surplus);
}
