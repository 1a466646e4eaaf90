#include "sql/routines.h"

static bool raise_error(RoutineCall *call, GError **error)
{
    return fail(error, "%.*s", (int)call->texts[0].length, call->texts[0].data);
}

const Routine sql_routines[] = {
    {"weir_fail", 1, false, raise_error},
    {0},
};

RoutineCall *routine_call_new(void)
{
    RoutineCall *call = g_new0(RoutineCall, 1);
    call->text = g_string_new(NULL);
    return call;
}

void routine_call_free(RoutineCall *call)
{
    g_string_free(call->text, true);
    g_free(call);
}

bool routine_run(const Routine *routine, RoutineCall *call, GError **error)
{
    g_string_truncate(call->text, 0);
    call->is_null = false;
    return routine->run(call, error);
}
