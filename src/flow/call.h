/* The SQL of a native table function's call, which the flow describes and the plan runs. */
#pragma once

#include "flow/rel.h"

/* A query as an argument. */
const char *call_cursor_sql(Arena *arena, const Dialect *dialect, const char *query);
/* The call as an item of FROM, given its arguments' SQL. */
const char *call_sql(Arena *arena, const Dialect *dialect, const Rel *call, const GPtrArray *arguments,
                     const char *alias, GError **error);
