/* The datastores of a logical schema, as its model and its server together show them. */
#pragma once

#include "drivers/pool.h"
#include "flow/flow.h"

/* The names of those that match `pattern` in any letter case, where * and % stand for any text and ? for one character.
 * NULL matches all. Weir's own work and error tables match only a pattern that has a $. */
GPtrArray *datastores_matching(Arena *arena, const Compiler *compiler, const Schema *schema, const char *pattern,
                               GError **error);

bool datastore_matches(const char *pattern, const char *name);

/* One of them as it is stored, with a type for every column; this may read a whole file. A missing one is an error. */
const Table *datastore_described(const Compiler *compiler, const Schema *schema, const char *name, GError **error);

/* Some columns of a datastore on a server without SQL. */
typedef struct {
    Pool *pool;
    GCancellable *cancel;
    const Schema *schema;
    const Table *table; /* from datastore_described() */
    const GPtrArray *columns;
} FileTable;

/* Runs CREATE `kind` `name` on `connection`, and loads the rows. The table then holds them all, or is not there. */
bool file_table_create(const FileTable *file, Connection *connection, const char *kind, const char *name,
                       GError **error);
