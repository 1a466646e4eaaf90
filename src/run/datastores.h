/* The datastores of a logical schema, as its model and its server together show them. */
#pragma once

#include "drivers/pool.h"
#include "flow/flow.h"

/* The names of those that match `pattern` in any letter case, where * and % stand for any text and ? for one character.
 * NULL matches all. Weir's own work and error tables match only a pattern that has a $. */
GPtrArray *datastores_matching(Arena *arena, const Compiler *compiler, const Schema *schema, const char *pattern,
                               GError **error);

/* One of them as it is stored, with a type for every column; this may read a whole file. A missing one is an error. */
const Table *datastore_described(const Compiler *compiler, const Schema *schema, const char *name, GError **error);
