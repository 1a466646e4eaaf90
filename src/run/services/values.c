/* The values that a service's callers give. */
#include "base/convert.h"
#include "base/names.h"
#include "run/services/parts.h"

const char *const criterion_tests[] = {"eq", "ne", "lt", "le", "gt", "ge", "like", "null", NULL};

Record *record_new(Arena *arena, const Service *service)
{
    Record *record = ARENA_NEW(arena, Record);
    record->values = arena_alloc(arena, service->columns->len * sizeof *record->values);
    record->given = arena_alloc(arena, service->columns->len * sizeof *record->given);
    return record;
}

const Column *service_column(const Service *service, const char *name, GError **error)
{
    const Column *column = columns_find(service->columns, name);
    if (column)
        return column;
    g_autoptr(Arena) arena = arena_new();
    const char *shown = arena_own(arena, g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), 100)), g_free);
    fail_at(error, NOWHERE, "%s has no column %s", service->name, shown);
    error_suggest(error, shown, columns_names(arena, service->columns));
    return NULL;
}

guint service_position(const Service *service, const Column *column)
{
    guint position = 0;
    g_ptr_array_find(service->columns, column, &position);
    return position;
}

static const char *value_as(Arena *arena, const Column *column, Type type, const char *text, GError **error)
{
    const char *why = NULL;
    const char *value = value_canonical(arena, type, text, &why);
    if (value)
        return value;
    GString *message = arena_string(arena);
    misfit_describe(message, column, text_from(text), why);
    fail_at(error, NOWHERE, "%s", message->str);
    return NULL;
}

const char *column_value(Arena *arena, const Column *column, const char *text, GError **error)
{
    return value_as(arena, column, column->type, text, error);
}

bool record_set(Arena *arena, const Service *service, Record *record, const Column *column, const char *text,
                GError **error)
{
    guint position = service_position(service, column);
    if (record->given[position])
        return fail_at(error, NOWHERE, "%s is given twice", column->name);
    record->given[position] = true;
    return !text || (record->values[position] = column_value(arena, column, text, error));
}

bool record_set_key(Arena *arena, const Service *service, Record *record, const Column *column, const char *text,
                    GError **error)
{
    guint position = service_position(service, column);
    const char *value = column_value(arena, column, text, error);
    if (value && record->given[position] && g_strcmp0(value, record->values[position]) != 0)
        return fail_at(error, NOWHERE, "%s is part of the key, and cannot be updated", column->name);
    record->given[position] = true;
    return (record->values[position] = value) != NULL;
}

static bool refuse_value(void *data G_GNUC_UNUSED, const Reject *reject, GError **error)
{
    return fail_at(error, NOWHERE, "%s", reject->message);
}

bool record_check_storable(const ServiceCall *call, const Connection *connection, const Record *record,
                           const bool *given, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *columns = arena_list(arena), *texts = arena_list(arena), *values = arena_list(arena);
    EACH(const Column, column, call->service->columns) {
        if (!given[column_index] || !record->values[column_index])
            continue;
        list_add(columns, column);
        list_add(texts, column_new(arena, column->name, TYPE_OF(TYPE_TEXT)));
        list_add(values, record->values[column_index]);
    }
    Batch *batch = arena_own(arena, batch_new(texts, 1), (GDestroyNotify)batch_free);
    EACH(const char, value, values)
        VECTOR_AT(&batch->vectors[value_index], Text, 0) = text_from(value);
    batch->rows = 1;
    OneBatch row = source_of_batch(texts, batch);
    Intake intake = connection_intake(connection, (Intake){.columns = columns, .reject = refuse_value});
    g_autoptr(Source) converted = source_converted(&row.source, &intake);
    return converted->next(converted, 0, &batch, error);
}

bool service_has_room(const GPtrArray *records, GError **error)
{
    if (records->len < SERVICE_MOST_ROWS)
        return true;
    fail_at(error, NOWHERE, "one call takes at most %d rows", SERVICE_MOST_ROWS);
    return error_hint(error, "use a mapping for more");
}

static Criterion *criterion_for(Arena *arena, GPtrArray *criteria, const Column *column, const char *test)
{
    EACH(Criterion, criterion, criteria)
        if (criterion->column == column && criterion->test == test)
            return criterion;
    Criterion *criterion = ARENA_COPY(arena, Criterion, (&(Criterion){column, test, arena_list(arena)}));
    list_add(criteria, criterion);
    return criterion;
}

bool criteria_add(Arena *arena, GPtrArray *criteria, const Column *column, const char *test, const char *value,
                  GError **error)
{
    const GPtrArray *tests = names_from(arena, criterion_tests);
    int known = names_find(tests, test);
    if (known < 0) {
        fail_at(error, NOWHERE, "a filter has no such test on %s", column->name);
        return error_hint(error, "the tests are %s", arena_join(arena, tests, ", "));
    }
    test = criterion_tests[known];
    if (g_str_equal(test, "like") && column->type.kind != TYPE_TEXT)
        return fail_at(error, NOWHERE, "like is for text, which %s is not", column->name);
    guint count = 0;
    EACH(const Criterion, criterion, criteria)
        count += criterion->values->len;
    if (count >= SERVICE_MOST_VALUES)
        return fail_at(error, NOWHERE, "a filter has at most %d values", SERVICE_MOST_VALUES);
    Type type = g_str_equal(test, "null")        ? TYPE_OF(TYPE_BOOLEAN)
                : column->type.kind == TYPE_TEXT ? TYPE_OF(TYPE_TEXT)
                                                 : column->type;
    const char *canonical = value_as(arena, column, type, value, error);
    if (canonical)
        list_add(criterion_for(arena, criteria, column, test)->values, canonical);
    return canonical != NULL;
}
