/* What drivers need to know of a statement and its answer. */
#pragma once

#include "drivers/driver.h"

/* True if it starts as a query does: it can then be nested, and stopped early. */
bool statement_is_query(const char *sql);
/* False, with an error, unless a result of `width` columns suits the Column list. */
bool result_check_width(const Connection *connection, int width, const GPtrArray *columns, GError **error);
/* Gives a source that has its own columns those of the request instead, if that names any and they suit. */
bool result_take_columns(const Connection *connection, Source *source, const QueryRequest *request, GError **error);
/* Where a query cannot raise an error, generated SQL provokes one whose message quotes "weir: cause". This is the
 * cause, or NULL for any other message. Free with g_free. */
char *result_raised_message(const char *message, char quote);
