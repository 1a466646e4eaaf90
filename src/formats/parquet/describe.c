#include "formats/parquet/parquet.h"

#include "base/convert.h"
#include "formats/cells.h"
#include "sql/dialect.h"

#define NANOSECONDS "TIMESTAMP_NS"

/* The engine takes every path for a pattern. */
static const char *parquet_pattern(Arena *arena, const char *path)
{
    GString *pattern = arena_string(arena);
    for (const char *c = path; *c; c++)
        g_string_append_printf(pattern, strchr("*?[", *c) ? "[%c]" : "%c", *c);
    return sql_string(arena, dialect_built_in("duckdb"), pattern->str);
}

const char *parquet_scan(Arena *arena, const char *path)
{
    return arena_printf(arena, "read_parquet(%s, hive_partitioning = false)", parquet_pattern(arena, path));
}

bool parquet_blame(const char *label, GError **error)
{
    if (!error || !*error || g_error_matches(*error, WEIR_ERROR, ERROR_CANCELLED))
        return false;
    g_autoptr(GError) cause = g_steal_pointer(error);
    g_autofree char *line = g_strndup(cause->message, strcspn(cause->message, "\n"));
    if (strstr(line, "magic bytes") || strstr(line, "too small to be"))
        return fail(error, "%s: this is no Parquet file, or it is cut short", label);
    return fail(error, "%s: %s", label, line);
}

/* The result's cells, which are all text, row by row. */
static GPtrArray *query_texts(Engine *engine, Arena *arena, const char *sql, GError **error)
{
    g_autoptr(Source) source = engine_query(engine, sql, NULL, error);
    GPtrArray *texts = arena_list(arena);
    for (Batch *batch; source && source->next(source, 0, &batch, error);) {
        if (!batch)
            return texts;
        for (size_t row = 0; row < batch->rows; row++)
            for (const Vector *vector = batch->vectors; vector < batch->vectors + batch->width; vector++) {
                Text text = vector_is_null(vector, row) ? (Text){"", 0} : VECTOR_AT(vector, Text, row);
                list_add(texts, arena_strndup(arena, text.data, text.length));
            }
    }
    return NULL;
}

/* The engine would read such a decimal as a double. */
static bool check_no_wide_decimal(Engine *engine, Arena *arena, const char *path, GError **error)
{
    const char *sql = arena_printf(arena, "select name from parquet_schema(%s) where precision > %d",
                                   parquet_pattern(arena, path), DECIMAL_MAX_FIXED);
    const GPtrArray *wide = query_texts(engine, arena, sql, error);
    if (list_length(wide) > 0)
        return fail(error, "column %s is a decimal of more than %d digits, which cannot be read exactly",
                    (const char *)wide->pdata[0], DECIMAL_MAX_FIXED);
    return wide != NULL;
}

GPtrArray *parquet_columns(Engine *engine, Arena *arena, const char *path, GError **error)
{
    const char *sql =
        arena_printf(arena, "select column_name, column_type from (describe from %s)", parquet_scan(arena, path));
    const GPtrArray *texts = query_texts(engine, arena, sql, error);
    if (!texts)
        return NULL;
    GPtrArray *columns = arena_list(arena);
    bool has_double = false;
    for (guint i = 0; i < texts->len; i += 2) {
        const char *spelled = texts->pdata[i + 1];
        Column read = {0};
        sql_read_type(arena, dialect_built_in("duckdb"), spelled, &read);
        Column *column =
            column_new(arena, texts->pdata[i], g_str_equal(spelled, NANOSECONDS) ? TYPE_OF(TYPE_TIMESTAMP) : read.type);
        column->native = spelled;
        list_add(columns, column);
        has_double |= strstr(spelled, "DOUBLE") != NULL;
    }
    return !has_double || check_no_wide_decimal(engine, arena, path, error) ? columns : NULL;
}

/* A type that holds both exactly. Nanoseconds stay unknown until their values are seen. */
static Type merged_type(Type a, Type b)
{
    Type common;
    if (type_equal(a, b))
        return a;
    if ((a.kind == TYPE_UNKNOWN && b.kind == TYPE_TIMESTAMP) || (b.kind == TYPE_UNKNOWN && a.kind == TYPE_TIMESTAMP))
        return TYPE_OF(TYPE_UNKNOWN);
    bool is_known = a.kind != TYPE_UNKNOWN && b.kind != TYPE_UNKNOWN;
    return is_known && type_common(a, b, &common) && type_holds(common, a) && type_holds(common, b)
               ? common
               : TYPE_OF(TYPE_TEXT);
}

static void merge_columns(Arena *arena, GPtrArray *all, const GPtrArray *columns)
{
    const GPtrArray *names = columns_names(arena, all);
    EACH(const Column, column, columns) {
        Type type = g_str_equal(column->native, NANOSECONDS) ? TYPE_OF(TYPE_UNKNOWN) : column->type;
        int at = header_find(names, column->name);
        if (at < 0)
            list_add(all, column_new(arena, arena_strdup(arena, column->name), type));
        else
            ((Column *)all->pdata[at])->type = merged_type(((Column *)all->pdata[at])->type, type);
    }
}

static GPtrArray *parquet_describe(Arena *arena, const FileSet *files, GError **error)
{
    g_autoptr(Engine) engine = engine_open(ENGINE_MEMORY, NULL, files->cancel, error);
    if (!engine)
        return NULL;
    GPtrArray *all = arena_list(arena);
    EACH(const char, path, files->paths) {
        g_autoptr(Arena) scratch = arena_new();
        const GPtrArray *columns = parquet_columns(engine, scratch, path, error);
        if (!columns) {
            parquet_blame(file_label(files, path_index), error);
            return NULL;
        }
        merge_columns(arena, all, columns);
    }
    return all;
}

/* Nanoseconds are timestamps where no value needs them, as in most files from pandas; else text keeps them whole. */
static bool parquet_infer(Arena *arena, const FileSet *files, GPtrArray *columns, GError **error)
{
    GPtrArray *unknown = arena_list(arena);
    GPtrArray *tried = arena_list(arena);
    EACH(Column, column, columns) {
        if (column->type.kind != TYPE_UNKNOWN)
            continue;
        column->type = TYPE_OF(TYPE_TIMESTAMP);
        list_add(unknown, column);
        list_add(tried, column_new(arena, column->name, column->type));
    }
    if (unknown->len == 0)
        return true;
    g_autoptr(Source) source = parquet_read(files, tried, error);
    for (Batch *batch; source && source->next(source, 0, &batch, error);) {
        if (!batch)
            return true;
        for (guint i = 0; i < batch->misfits->len; i++)
            ((Column *)unknown->pdata[g_array_index(batch->misfits, Misfit, i).column])->type = TYPE_OF(TYPE_TEXT);
    }
    return false;
}

const Format format_parquet = {
    .name = "parquet",
    .extensions = {"parquet"},
    .describe = parquet_describe,
    .infer = parquet_infer,
    .read = parquet_read,
    .write = parquet_write,
};
