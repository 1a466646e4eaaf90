/* Statements as users and modules write them, on a step's connection. */
#pragma once

#include "run/mapping.h"

/* Bits, so that a task's statements add up to one set. */
typedef enum {
    STATEMENT_QUERY = 1,
    STATEMENT_CHANGE = 2,     /* of rows */
    STATEMENT_DEFINITION = 4, /* and anything unknown */
    STATEMENT_SETTING = 8,    /* it lasts as long as the connection, */
    STATEMENT_TEMPORARY = 16, /* as does what this creates */
    STATEMENT_BEGIN = 32,
    STATEMENT_COMMIT = 64,
    STATEMENT_ROLLBACK = 128,
} StatementKind;

/* The set of the kinds in a list of statements. */
unsigned statement_kinds(const GPtrArray *statements);
/* Whether it may be the one that makes the schema in which it is to run. */
bool statement_creates_schema(const char *sql);

/* Adds the rows that it changed to *rows. A plain BEGIN, COMMIT or ROLLBACK goes through connection.h. */
bool statement_run(Connection *connection, const char *sql, int64_t *rows, GError **error);

/* Hands `read` the result of the last statement of `sql`. On a schema of files, its datastores are tables. */
bool statements_query(Step *step, const Schema *schema, const char *sql, SourceReader read, void *data, GError **error);

/* Makes a schema the default for unqualified names until schema_leave(). */
typedef struct {
    Step *step;
    Connection *connection;
    const char *restore;
} SchemaUse;

bool schema_enter(SchemaUse *use, Step *step, const Schema *schema, GError **error);
void schema_leave(SchemaUse *use);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SchemaUse, schema_leave)
