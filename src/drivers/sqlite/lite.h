/* What the files of the SQLite driver share. */
#pragma once

#include "drivers/driver.h"
#include "drivers/file/lock.h"
#include "engine/patience.h"

#include <sqlite3.h>

typedef struct {
    Connection connection;
    sqlite3 *database;
    Patience patience;
    GError *gave_up; /* why the last wait for the database ended */
    FolderLocks *locks;
    int64_t steps_left; /* of SQLite's machine, before the statement is interrupted */
} Lite;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* Sets the error for the call that has just failed, and returns false. */
bool lite_fail(Lite *lite, GError **error);
/* The first statement of `sql`; *statement is NULL if there is none. `rest` may be NULL. */
bool lite_prepare(Lite *lite, const char *sql, sqlite3_stmt **statement, const char **rest, GError **error);

/* Weir's own SQL functions: sql/routines.h and engine/conversion.h. */
bool lite_add_functions(sqlite3 *database);

/* Those of Driver. */
bool lite_execute(Connection *connection, const char *sql, int64_t *rows, GError **error);
Source *lite_query(Connection *connection, const QueryRequest *request, GError **error);
GPtrArray *lite_describe(Connection *connection, Arena *arena, const char *sql, GError **error);
bool lite_load(Connection *connection, const LoadRequest *request, Source *source, int64_t *rows, GError **error);
GPtrArray *lite_tables(Connection *connection, Arena *arena, const Schema *schema, const char *only, GError **error);
