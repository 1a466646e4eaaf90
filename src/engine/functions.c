#include "engine/functions.h"

#include "base/cell.h"
#include "engine/conversion.h"
#include "engine/decode.h"
#include "engine/link.h"
#include "sql/routines.h"

enum { VALUE, FROM_TYPE, TO_TYPE, MAY_ROUND };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RoutineCall, routine_call_free)

/* A function's work on one chunk. */
typedef struct {
    idx_t rows;
    const void *arguments[ROUTINE_MAX_ARITY];
    uint64_t *valid; /* of the result, which starts as NULL wherever an argument is */
} Call;

static Call call_begin(duckdb_data_chunk input, duckdb_vector output)
{
    duckdb_vector_ensure_validity_writable(output);
    Call call = {.rows = duckdb_data_chunk_get_size(input), .valid = duckdb_vector_get_validity(output)};
    size_t words = (call.rows + 63) / 64;
    memset(call.valid, 0xFF, words * sizeof *call.valid);
    for (idx_t i = 0; i < duckdb_data_chunk_get_column_count(input); i++) {
        duckdb_vector argument = duckdb_data_chunk_get_vector(input, i);
        call.arguments[i] = duckdb_vector_get_data(argument);
        const uint64_t *valid = duckdb_vector_get_validity(argument);
        for (size_t word = 0; valid && word < words; word++)
            call.valid[word] &= valid[word];
    }
    return call;
}

static Text text_argument(const Call *call, int argument, idx_t row)
{
    return decode_string((const duckdb_string_t *)call->arguments[argument] + row);
}

static void run_routine(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output)
{
    const Routine *routine = duckdb_scalar_function_get_extra_info(info);
    Call call = call_begin(input, output);
    g_autoptr(RoutineCall) one = routine_call_new();
    g_autoptr(GError) error = NULL;
    for (idx_t row = 0; row < call.rows; row++) {
        if (!duckdb_validity_row_is_valid(call.valid, row))
            continue;
        for (int i = 0; i < routine->arity; i++) {
            if (routine->on_doubles)
                one->numbers[i] = ((const double *)call.arguments[i])[row];
            else
                one->texts[i] = text_argument(&call, i, row);
        }
        if (!routine_run(routine, one, &error)) {
            duckdb_scalar_function_set_error(info, error->message);
            return;
        }
        if (one->is_null)
            duckdb_validity_set_row_invalid(call.valid, row);
        else if (routine->on_doubles)
            ((double *)duckdb_vector_get_data(output))[row] = one->number;
        else
            duckdb_vector_assign_string_element_len(output, row, one->text->str, one->text->len);
    }
}

/* Puts a row's value in `*conversion`, which is kept from the row before where the types are the same. */
static bool take_row(Conversion **conversion, const Call *call, idx_t row, GError **error)
{
    Text from = text_argument(call, FROM_TYPE, row);
    Text to = text_argument(call, TO_TYPE, row);
    if (!*conversion || !text_equals(from, (*conversion)->names[CONVERSION_FROM]) ||
        !text_equals(to, (*conversion)->names[CONVERSION_TO])) {
        conversion_free(*conversion);
        if (!(*conversion = conversion_new(from, to, error)))
            return false;
    }
    Batch *batch = (*conversion)->batch;
    batch_clear(batch);
    if (batch->vectors[CONVERSION_FROM].type.kind == TYPE_TEXT)
        VECTOR_AT(&batch->vectors[CONVERSION_FROM], Text, 0) = text_argument(call, VALUE, row);
    else
        batch_store_text(batch, CONVERSION_FROM, 0, text_argument(call, VALUE, row));
    return true;
}

static void run_conversion(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output)
{
    Call call = call_begin(input, output);
    const bool *may_round = call.arguments[MAY_ROUND]; /* only weir_fits has it */
    g_autoptr(Conversion) conversion = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    for (idx_t row = 0; row < call.rows && !error; row++) {
        if (!duckdb_validity_row_is_valid(call.valid, row) || !take_row(&conversion, &call, row, &error))
            continue;
        if (may_round) {
            ((bool *)duckdb_vector_get_data(output))[row] = conversion_run(conversion, may_round[row], NULL);
        } else if (conversion_run(conversion, true, &error)) {
            value_append_text(g_string_truncate(text, 0), &conversion->batch->vectors[CONVERSION_TO], 0);
            duckdb_vector_assign_string_element_len(output, row, text->str, text->len);
        }
    }
    if (error)
        duckdb_scalar_function_set_error(info, error->message);
}

/* `signature` has the result's type, then those of the arguments, and ends with DUCKDB_TYPE_INVALID. */
static bool add_function(duckdb_connection connection, const char *name, const duckdb_type *signature,
                         duckdb_scalar_function_t run, const void *data)
{
    duckdb_scalar_function function = duckdb_create_scalar_function();
    duckdb_scalar_function_set_name(function, name);
    for (int i = 0; signature[i] != DUCKDB_TYPE_INVALID; i++) {
        g_auto(duckdb_logical_type) type = duckdb_create_logical_type(signature[i]);
        (i == 0 ? duckdb_scalar_function_set_return_type : duckdb_scalar_function_add_parameter)(function, type);
    }
    duckdb_scalar_function_set_function(function, run);
    duckdb_scalar_function_set_extra_info(function, (void *)data, NULL);
    duckdb_state state = duckdb_register_scalar_function(connection, function);
    duckdb_destroy_scalar_function(&function);
    return state == DuckDBSuccess;
}

bool functions_register(duckdb_connection connection)
{
    for (const Routine *routine = sql_routines; routine->name; routine++) {
        duckdb_type signature[ROUTINE_MAX_ARITY + 2] = {DUCKDB_TYPE_INVALID};
        for (int i = 0; i <= routine->arity; i++)
            signature[i] = routine->on_doubles ? DUCKDB_TYPE_DOUBLE : DUCKDB_TYPE_VARCHAR;
        if (!add_function(connection, routine->name, signature, run_routine, routine))
            return false;
    }
    const duckdb_type text = DUCKDB_TYPE_VARCHAR, flag = DUCKDB_TYPE_BOOLEAN, end = DUCKDB_TYPE_INVALID;
    return add_function(connection, "weir_fits", (duckdb_type[]){flag, text, text, text, flag, end}, run_conversion,
                        NULL) &&
           add_function(connection, "weir_convert", (duckdb_type[]){text, text, text, text, end}, run_conversion, NULL);
}
