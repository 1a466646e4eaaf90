#include "sql/routines/json.h"
#include "sql/routines/routine.h"

static bool routine_fail(RoutineCall *call, GError **error)
{
    enum { MESSAGE_BYTES = 500 };
    g_autofree char *message =
        g_utf8_make_valid(call->texts[0].data, (gssize)MIN(call->texts[0].length, MESSAGE_BYTES));
    return fail(error, "%s", message);
}

const Routine sql_routines[] = {
    {"weir_fail", 1, false, routine_fail},
    {"weir_upper", 1, false, routine_upper},
    {"weir_lower", 1, false, routine_lower},
    {"weir_initcap", 1, false, routine_initcap},
    {"weir_reverse", 1, false, routine_reverse},
    {"weir_instr", 4, false, routine_instr},
    {"weir_split_part", 3, false, routine_split_part},
    {"weir_pad", 4, false, routine_pad},
    {"weir_glob", 2, false, routine_glob},
    {"weir_date_text", 2, false, routine_date_text},
    {"weir_text_date", 3, false, routine_text_date},
    {"weir_date_add", 3, false, routine_date_add},
    {"weir_month_end", 1, false, routine_month_end},
    {"weir_epoch_microseconds", 1, false, routine_epoch_microseconds},
    {"weir_decimal_add", 2, false, routine_add},
    {"weir_decimal_subtract", 2, false, routine_subtract},
    {"weir_decimal_multiply", 2, false, routine_multiply},
    {"weir_decimal_divide", 2, false, routine_long_division},
    {"weir_decimal_quotient", 2, false, routine_quotient},
    {"weir_decimal_remainder", 2, false, routine_remainder},
    {"weir_decimal_round", 3, false, routine_round_decimal},
    {"weir_decimal_fraction", 1, false, routine_fraction},
    {"weir_decimal_sum", 1, false, routine_sum},
    {"weir_decimal_trim", 1, false, routine_trim},
    {"weir_decimal_key", 1, false, routine_key},
    {"weir_number_text", 2, false, routine_number_text},
    {"weir_text_number", 2, false, routine_text_number},
    {"weir_json_items", 1, false, routine_json_items},
    {"weir_json_member", 2, false, routine_json_member},
    {"weir_json_text", 1, false, routine_json_text},
    {"weir_divide", 2, true, routine_divide},
    {"weir_round", 2, true, routine_round},
    {"weir_trunc", 2, true, routine_trunc},
    {"weir_power", 2, true, routine_power},
    {"weir_exp", 1, true, routine_exp},
    {"weir_log10", 1, true, routine_log10},
    {0},
};

RoutineCall *routine_call_new(void)
{
    RoutineCall *call = g_new0(RoutineCall, 1);
    call->text = g_string_new(NULL);
    call->memory = g_new0(struct RoutineMemory, 1);
    call->memory->scratch = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(call->memory->decimals); i++)
        call->memory->decimals[i].digits = g_byte_array_new();
    return call;
}

void routine_call_free(RoutineCall *call)
{
    for (size_t i = 0; i < G_N_ELEMENTS(call->memory->decimals); i++)
        g_byte_array_unref(call->memory->decimals[i].digits);
    for (size_t i = 0; i < ROUTINE_MAX_ARITY; i++)
        g_clear_pointer(&call->memory->remembered[i].arena, arena_free);
    g_string_free(call->memory->scratch, true);
    g_free(call->memory);
    g_string_free(call->text, true);
    g_free(call);
}

bool routine_run(const Routine *routine, RoutineCall *call, GError **error)
{
    call->text->str[call->text->len = 0] = '\0';
    call->is_null = false;
    return routine->run(call, error);
}

const void *routine_remember(RoutineCall *call, int argument, const void *(*make)(Arena *, const char *, GError **),
                             GError **error)
{
    Remembered *known = &call->memory->remembered[argument];
    Text text = call->texts[argument];
    if (known->made && known->source.length == text.length && memcmp(known->source.data, text.data, text.length) == 0)
        return known->made;
    g_clear_pointer(&known->arena, arena_free);
    known->arena = arena_new();
    char *source = memcpy(arena_alloc(known->arena, text.length + 1), text.data, text.length);
    known->source = (Text){source, text.length};
    known->made = make(known->arena, source, error);
    return known->made;
}

bool routine_integer(const RoutineCall *call, int argument, int64_t *value, GError **error)
{
    uint64_t valid = 1;
    Vector vector = {.type = TYPE_OF(TYPE_BIGINT), .values = value, .valid = &valid};
    const char *why = value_from_text(NULL, &vector, 0, call->texts[argument], NULL);
    return !why || fail(error, "an argument %s", why);
}
