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

/* Finds the columns that the engine would cut short. Spark's INT96 never has more than microseconds. */
static bool find_raw(Engine *engine, Arena *arena, const char *path, GPtrArray *columns, GError **error)
{
    enum { NAME, CHILDREN, KIND, PRECISION, SCALE, FIELDS };
    const char *pattern = parquet_pattern(arena, path);
    const char *sql = arena_printf(
        arena,
        "select name, num_children::text, (case when precision > %d then %d"
        " when logical_type like 'Timestamp%%UTC=1%%NanoSeconds%%' then %d when type = 'INT96' and not exists"
        " (from parquet_kv_metadata(%s) where key::text like 'org.apache.spark.%%') then %d end)::text,"
        " precision::text, scale::text from parquet_schema(%s)",
        DECIMAL_MAX_FIXED, RAW_DECIMAL, RAW_NANOSECONDS, pattern, RAW_INT96, pattern);
    const GPtrArray *texts = query_texts(engine, arena, sql, error);
    guint top = 0, inner = 0; /* the columns so far, and the elements that the latest has still to come */
    StoredColumn *stored = NULL;
    for (guint element = 1; element < list_length(texts) / FIELDS; element++) {
        const char *const *fields = (const char *const *)texts->pdata + element * FIELDS;
        if (!inner)
            stored = top < columns->len ? columns->pdata[top++] : NULL;
        inner += (guint)atoi(fields[CHILDREN]) - (inner > 0);
        RawKind kind = (RawKind)atoi(fields[KIND]);
        if (!kind || !stored)
            continue;
        if (stored->column.type.kind == TYPE_JSON) {
            stored->cut_field = fields[NAME];
            continue;
        }
        stored->raw = kind;
        stored->element = element;
        if (kind == RAW_DECIMAL)
            stored->column.type = DECIMAL_OF(atoi(fields[PRECISION]), atoi(fields[SCALE]));
    }
    return texts != NULL;
}

bool parquet_check_whole(const StoredColumn *stored, GError **error)
{
    return !stored->cut_field ||
           fail(error,
                "the column %s cannot be read exactly: its nested field %s has nanoseconds with a time zone, INT96 or "
                "more than %d digits; have it written in microseconds or as text",
                stored->column.name, stored->cut_field, DECIMAL_MAX_FIXED);
}

GPtrArray *parquet_columns(Engine *engine, Arena *arena, const char *path, GError **error)
{
    const char *sql =
        arena_printf(arena, "select column_name, column_type from (describe from %s)", parquet_scan(arena, path));
    const GPtrArray *texts = query_texts(engine, arena, sql, error);
    if (!texts)
        return NULL;
    GPtrArray *columns = arena_list(arena);
    bool may_be_raw = false;
    for (guint i = 0; i < texts->len; i += 2) {
        const char *spelled = texts->pdata[i + 1];
        Column read = {0};
        sql_read_type(arena, dialect_built_in("duckdb"), spelled, &read);
        Type type = g_str_equal(spelled, NANOSECONDS) ? TYPE_OF(TYPE_TIMESTAMP) : read.type;
        StoredColumn stored = {.column = *column_new(arena, texts->pdata[i], type)};
        stored.column.native = spelled;
        list_add(columns, ARENA_COPY(arena, StoredColumn, &stored));
        may_be_raw |= strstr(spelled, "DOUBLE") || strstr(spelled, "TIMESTAMP");
    }
    return !may_be_raw || find_raw(engine, arena, path, columns, error) ? columns : NULL;
}

/* A type that holds both exactly. */
static Type merged_type(Type a, Type b)
{
    Type common;
    if (type_equal(a, b))
        return a;
    return type_common(a, b, &common) && type_holds(common, a) && type_holds(common, b) ? common : TYPE_OF(TYPE_TEXT);
}

/* A column's `native` is NANOSECONDS if any file has those in it, and else NULL. */
static void merge_columns(Arena *arena, GPtrArray *all, const GPtrArray *columns)
{
    const GPtrArray *names = columns_names(arena, all);
    EACH(const StoredColumn, stored, columns) {
        const Column *column = &stored->column;
        int at = header_find(names, column->name);
        if (at < 0)
            list_add(all, column_new(arena, column->name, column->type));
        Column *merged = all->pdata[at < 0 ? all->len - 1 : (guint)at];
        merged->type = merged_type(merged->type, column->type);
        if (g_str_equal(column->native, NANOSECONDS) || (stored->raw && stored->raw != RAW_DECIMAL))
            merged->native = NANOSECONDS;
    }
}

static GPtrArray *merged_columns(Arena *arena, const FileSet *files, GError **error)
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

/* Nanoseconds stay unknown until their values are seen. */
static GPtrArray *parquet_describe(Arena *arena, const FileSet *files, GError **error)
{
    GPtrArray *columns = merged_columns(arena, files, error);
    EACH(Column, column, columns)
        if (g_steal_pointer(&column->native) && type_is_dated(column->type))
            column->type = TYPE_OF(TYPE_UNKNOWN);
    return columns;
}

bool parquet_infer(Arena *arena, const FileSet *files, GPtrArray *columns, GError **error)
{
    GPtrArray *unknown = arena_list(arena), *tried = arena_list(arena);
    const GPtrArray *stored = NULL;
    EACH(Column, column, columns) {
        if (column->type.kind != TYPE_UNKNOWN)
            continue;
        if (!stored && !(stored = merged_columns(arena, files, error)))
            return false;
        int at = header_find(columns_names(arena, stored), column->name);
        column->type = at < 0 ? TYPE_OF(TYPE_TEXT) : ((const Column *)stored->pdata[at])->type;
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
