#include "drivers/result.h"

#include <string.h>

bool statement_is_query(const char *sql)
{
    static const char *const STARTS[] = {"select", "with", "values", "table", "("};
    const char *word = sql + strspn(sql, " \t\r\n");
    for (size_t i = 0; i < G_N_ELEMENTS(STARTS); i++)
        if (g_ascii_strncasecmp(word, STARTS[i], strlen(STARTS[i])) == 0)
            return true;
    return false;
}

bool result_check_width(const Connection *connection, int width, const GPtrArray *columns, GError **error)
{
    return (guint)width == columns->len ||
           connection_fail(connection, error, "the query gives %d columns, not %u", width, columns->len);
}

bool result_take_columns(const Connection *connection, Source *source, const QueryRequest *request, GError **error)
{
    if (!request->columns)
        return true;
    if (!result_check_width(connection, (int)source->columns->len, request->columns, error))
        return false;
    source->columns = request->columns;
    return true;
}

char *result_raised_message(const char *message, char quote)
{
    g_autofree char *mark = g_strdup_printf("%cweir: ", quote);
    const char *start = strstr(message, mark);
    if (!start)
        return NULL;
    start += strlen(mark);
    /* In double quotes stands a value, which may hold more of them; in single quotes, a literal amid other SQL. */
    const char *end = quote == '"' ? strrchr(start, quote) : strchr(start, quote);
    return end ? g_strndup(start, end - start) : g_strdup(start);
}
