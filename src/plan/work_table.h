/* Names for C$, I$ and other work tables, which no two steps ever share. */
#pragma once

#include "sql/dialect.h"

typedef struct {
    const Schema *schema;
    const char *name; /* as it is stored */
    const char *sql;  /* quoted and qualified */
    bool temporary;   /* it belongs to the connection that creates it, and goes with it */
} WorkTable;

/* The work tables of one step. */
typedef struct WorkTables WorkTables;

/* `session` and `step` are 0 where nothing will run. With `keep`, the tables are to outlive the step. */
WorkTables *work_tables_new(Arena *arena, int64_t session, int step, bool keep);
/* A new name on the server of `schema`. `prefix` is "C$_" or the like; `stem` makes it readable. */
const WorkTable *work_table_new(WorkTables *work, const Schema *schema, const Dialect *dialect, const char *prefix,
                                const char *stem);
