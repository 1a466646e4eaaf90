#include "base/error.h"

#include "base/names.h"
#include "base/secrets.h"

#include <string.h>

enum { MOST_NAMES_LISTED = 30 };

GQuark error_domain(void)
{
    return g_quark_from_static_string("weir");
}

G_GNUC_PRINTF(1, 0) static char *masked_message(const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    return secrets_masked(message);
}

bool fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = masked_message(format, arguments);
    va_end(arguments);
    g_set_error_literal(error, WEIR_ERROR, ERROR_FAILED, message);
    return false;
}

bool fail_at(GError **error, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = masked_message(format, arguments);
    va_end(arguments);
    g_set_error_literal(error, WEIR_ERROR, ERROR_INVALID, message);
    return error_locate(error, place);
}

bool fail_cancelled(GError **error)
{
    g_set_error_literal(error, WEIR_ERROR, ERROR_CANCELLED, "stopped on request");
    return false;
}

bool error_hint(GError **error, const char *format, ...)
{
    if (!error || !*error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *hint = masked_message(format, arguments);
    va_end(arguments);
    g_autofree char *cause = (*error)->message;
    (*error)->message = g_strconcat(cause, "\n  hint: ", hint, NULL);
    return false;
}

bool error_locate(GError **error, Place place)
{
    if (place.file && place.line && place.column)
        g_prefix_error(error, "%s:%d:%d: ", place.file, place.line, place.column);
    else if (place.file && place.line)
        g_prefix_error(error, "%s:%d: ", place.file, place.line);
    else if (place.file)
        g_prefix_error(error, "%s: ", place.file);
    return false;
}

bool error_suggest(GError **error, const char *name, const GPtrArray *known)
{
    const char *nearest = names_nearest(known, name);
    if (nearest)
        return error_hint(error, "did you mean %s?", nearest);
    if (!list_length(known))
        return false;
    g_autoptr(GString) list = g_string_new("");
    for (guint i = 0; i < MIN(known->len, MOST_NAMES_LISTED); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)known->pdata[i]);
    return error_hint(error, "known here: %s%s", list->str, known->len > MOST_NAMES_LISTED ? ", ..." : "");
}

Problems *problems_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
}

void problems_take(Problems *problems, GError **error)
{
    if (!*error)
        return;
    EACH(const GError, listed, problems) {
        if (strcmp(listed->message, (*error)->message) == 0) {
            g_clear_error(error);
            return;
        }
    }
    g_ptr_array_add(problems, g_steal_pointer(error));
}

G_GNUC_PRINTF(2, 0) static GError *problem_new(Place place, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    GError *error = NULL;
    fail_at(&error, place, "%s", message);
    return error;
}

bool problem_at(Problems *problems, Place place, const char *hint, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    GError *error = problem_new(place, format, arguments);
    va_end(arguments);
    if (hint)
        error_hint(&error, "%s", hint);
    problems_take(problems, &error);
    return false;
}

bool problem_unknown(Problems *problems, Place place, const char *name, const GPtrArray *known, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    GError *error = problem_new(place, format, arguments);
    va_end(arguments);
    error_suggest(&error, name, known);
    problems_take(problems, &error);
    return false;
}

bool problems_check(const Problems *problems, GError **error)
{
    if (!problems->len)
        return true;
    g_autoptr(GString) all = g_string_new("");
    EACH(const GError, problem, problems)
        g_string_append_printf(all, "%s%s", problem_index ? "\n" : "", problem->message);
    const GError *first = problems->pdata[0];
    g_set_error_literal(error, first->domain, first->code, all->str);
    return false;
}
