/* DuckDB's catalog. */
#pragma once

#include "drivers/driver.h"

/* Driver.tables */
GPtrArray *duck_tables(Connection *connection, Arena *arena, const Schema *schema, const char *only, GError **error);
