#include "drivers/sqlite/lite.h"
#include "drivers/sqlite/values.h"

#include "engine/conversion.h"
#include "sql/routines.h"

#include <math.h>

enum { VALUE, FROM_TYPE, TO_TYPE, MAY_ROUND };

enum { FUNCTION_FLAGS = SQLITE_UTF8 | SQLITE_DETERMINISTIC };

typedef struct {
    const Routine *routine;
    RoutineCall *call;
} BoundRoutine;

/* Gives the result of an SQL function. */
typedef bool (*Use)(sqlite3_context *context, Conversion *conversion, int count, sqlite3_value **arguments,
                    GError **error);

static bool any_is_null(int count, sqlite3_value **arguments)
{
    for (int i = 0; i < count; i++)
        if (sqlite3_value_type(arguments[i]) == SQLITE_NULL)
            return true;
    return false;
}

static Text text_argument(sqlite3_value *argument)
{
    const char *text = (const char *)sqlite3_value_text(argument);
    return (Text){text ? text : "", (size_t)sqlite3_value_bytes(argument)};
}

static void give(sqlite3_context *context, LiteValue value)
{
    if (value.storage == SQLITE_INTEGER)
        sqlite3_result_int64(context, value.integer);
    else if (value.storage == SQLITE_FLOAT)
        sqlite3_result_double(context, value.real);
    else if (value.storage == SQLITE_TEXT)
        sqlite3_result_text(context, value.bytes, (int)value.length, SQLITE_TRANSIENT);
    else
        sqlite3_result_blob(context, value.bytes, (int)value.length, SQLITE_TRANSIENT);
}

/* SQLite would turn a NaN into NULL. */
static bool is_nan(const Vector *vector)
{
    return (vector->type.kind == TYPE_DOUBLE && isnan(VECTOR_AT(vector, double, 0))) ||
           (vector->type.kind == TYPE_REAL && isnan(VECTOR_AT(vector, float, 0)));
}

static bool convert(sqlite3_context *context, Conversion *conversion, int count, sqlite3_value **arguments,
                    GError **error)
{
    Batch *batch = conversion->batch;
    const Vector *to = &batch->vectors[CONVERSION_TO];
    /* Sums and products pass through here to be checked for overflow. */
    if (count == MAY_ROUND && to->type.kind == TYPE_BIGINT && sqlite3_value_type(arguments[VALUE]) == SQLITE_INTEGER) {
        sqlite3_result_int64(context, sqlite3_value_int64(arguments[VALUE]));
        return true;
    }
    batch_clear(batch);
    lite_value_read(batch, CONVERSION_FROM, 0, lite_value_of(arguments[VALUE]), conversion->text);
    if (count > MAY_ROUND) {
        sqlite3_result_int(context,
                           conversion_run(conversion, sqlite3_value_int(arguments[MAY_ROUND]), NULL) && !is_nan(to));
        return true;
    }
    if (!conversion_run(conversion, true, error))
        return false;
    if (is_nan(to))
        return fail(error, "SQLite cannot hold NaN");
    give(context, lite_value_write(to, 0, batch, conversion->text));
    return true;
}

/* The conversion between the types that two arguments name, which may be the same one. SQLite keeps what is attached
 * to an argument for as long as that is a constant, and may free it at once: so a new one is attached after `use`. */
static void with_conversion(sqlite3_context *context, int count, sqlite3_value **arguments, int to_type, Use use)
{
    Conversion *kept = sqlite3_get_auxdata(context, to_type);
    if (kept && to_type != FROM_TYPE && !sqlite3_get_auxdata(context, FROM_TYPE))
        kept = NULL;
    GError *error = NULL;
    Conversion *conversion =
        kept ? kept : conversion_new(text_argument(arguments[FROM_TYPE]), text_argument(arguments[to_type]), &error);
    if (!conversion || !use(context, conversion, count, arguments, &error)) {
        sqlite3_result_error(context, error->message, -1);
        g_error_free(error);
    }
    if (conversion && !kept) {
        sqlite3_set_auxdata(context, FROM_TYPE, conversion, NULL);
        sqlite3_set_auxdata(context, to_type, conversion, (GDestroyNotify)conversion_free);
    }
}

static inline bool is_between(const char *text, const char *low, const char *high, size_t length)
{
    unsigned outside = 0;
#pragma GCC unroll 19
    for (size_t i = 0; i < length; i++)
        outside |= (unsigned char)(text[i] - low[i]) > high[i] - low[i];
    return !outside;
}

/* Such text is canonical if it fits, and stays as it is if it does not, so it need not be read. */
static bool looks_canonical(LiteValue value, TypeKind kind)
{
    static const char LOW[] = "0000-00-00 00:00:00", HIGH[] = "9999-19-39 29:59:59";
    enum { DATE_LENGTH = 10, TIMESTAMP_LENGTH = sizeof LOW - 1 };
    if (value.storage != SQLITE_TEXT)
        return false;
    if (kind == TYPE_DATE)
        return value.length == DATE_LENGTH && is_between(value.bytes, LOW, HIGH, DATE_LENGTH);
    return kind == TYPE_TIMESTAMP && value.length == TIMESTAMP_LENGTH &&
           is_between(value.bytes, LOW, HIGH, TIMESTAMP_LENGTH);
}

static bool respell(sqlite3_context *context, Conversion *conversion, int count G_GNUC_UNUSED,
                    sqlite3_value **arguments, GError **error G_GNUC_UNUSED)
{
    Batch *batch = conversion->batch;
    const Vector *to = &batch->vectors[CONVERSION_TO];
    LiteValue value = lite_value_of(arguments[VALUE]);
    if (value.storage == SQLITE_NULL)
        return true;
    if (!looks_canonical(value, to->type.kind)) {
        batch_clear(batch);
        lite_value_read(batch, CONVERSION_FROM, 0, value, conversion->text);
        if (conversion_run(conversion, false, NULL) && !is_nan(to))
            value = lite_value_write(to, 0, batch, conversion->text);
    }
    give(context, value);
    return true;
}

/* weir_canonical(value, 'type'): the value as Weir would write it, or as it is where it does not fit. */
static void run_canonical(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    with_conversion(context, count, arguments, FROM_TYPE, respell);
}

static void run_conversion(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    if (!any_is_null(count, arguments))
        with_conversion(context, count, arguments, TO_TYPE, convert);
}

static void run_routine(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    if (any_is_null(count, arguments))
        return;
    BoundRoutine *bound = sqlite3_user_data(context);
    RoutineCall *call = bound->call = bound->call ? bound->call : routine_call_new();
    for (int i = 0; i < count; i++) {
        if (bound->routine->on_doubles)
            call->numbers[i] = sqlite3_value_double(arguments[i]);
        else
            call->texts[i] = text_argument(arguments[i]);
    }
    g_autoptr(GError) error = NULL;
    if (!routine_run(bound->routine, call, &error))
        sqlite3_result_error(context, error->message, -1);
    else if (!call->is_null && bound->routine->on_doubles)
        sqlite3_result_double(context, call->number);
    else if (!call->is_null)
        sqlite3_result_text64(context, call->text->str, call->text->len, SQLITE_TRANSIENT, SQLITE_UTF8);
}

static void bound_routine_free(void *data)
{
    BoundRoutine *bound = data;
    g_clear_pointer(&bound->call, routine_call_free);
    g_free(bound);
}

bool lite_add_functions(sqlite3 *database)
{
    for (const Routine *routine = sql_routines; routine->name; routine++) {
        BoundRoutine *bound = g_new0(BoundRoutine, 1);
        bound->routine = routine;
        if (sqlite3_create_function_v2(database, routine->name, routine->arity, FUNCTION_FLAGS, bound, run_routine,
                                       NULL, NULL, bound_routine_free) != SQLITE_OK)
            return false;
    }
    return !sqlite3_create_function(database, "weir_canonical", FROM_TYPE + 1, FUNCTION_FLAGS, NULL, run_canonical,
                                    NULL, NULL) &&
           !sqlite3_create_function(database, "weir_fits", MAY_ROUND + 1, FUNCTION_FLAGS, NULL, run_conversion, NULL,
                                    NULL) &&
           !sqlite3_create_function(database, "weir_convert", TO_TYPE + 1, FUNCTION_FLAGS, NULL, run_conversion, NULL,
                                    NULL);
}
