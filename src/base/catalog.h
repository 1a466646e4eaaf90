/* All that compiling may ask of a server. It only reads: a database file that is not there has no tables, and is not
 * created. Answers live as long as the catalog. Thread-safe. */
#pragma once

#include "base/table.h"
#include "base/topology.h"

typedef struct Catalog Catalog;

struct Catalog {
    /* The names of the schema's datastores. */
    const GPtrArray *(*names)(Catalog *catalog, const Schema *schema, GError **error);

    /* The table or view of that name, by exact spelling first and then in any letter case; *found is NULL if there is
     * none. `model`, which may be NULL, tells how to read a file: its columns are then the answer's. A column whose
     * type only the file's values can tell is TYPE_UNKNOWN; `file.path` is always set for a file. */
    bool (*table)(Catalog *catalog, const Schema *schema, const char *name, const Table *model, const Table **found,
                  GError **error);

    /* `table` with a type for each TYPE_UNKNOWN column, from all of the file's values. A column with a `wanted` type
     * gets that one if every value fits it; otherwise it is text, and keeps `wanted`. */
    const Table *(*infer)(Catalog *catalog, const Schema *schema, const Table *table, GError **error);

    /* The Column list of a query's result, without running it to its end. */
    const GPtrArray *(*describe)(Catalog *catalog, const Schema *schema, const char *sql, GError **error);
};
