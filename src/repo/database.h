/* The repository's database. Private to repo/. Statements keep to the SQL that PostgreSQL runs as well. */
#pragma once

#include "base/arena.h"
#include "repo/repository.h"

#include <sqlite3.h>

struct Repository {
    sqlite3 *database;
    char *path;
    GMutex lock; /* held from the start of a transaction to its end */
    GHashTable *statements;
    GError *failure;    /* the first in this transaction; what follows it does nothing */
    int holder, prober; /* two descriptors of the file whose bytes running sessions lock; -1 in memory */
};

typedef enum { TO_READ, TO_WRITE } Access;

void database_begin(Repository *repository, Access access);
/* Commits, unless a statement has failed. */
bool database_end(Repository *repository, GError **error);

/* `sql` is a literal. `types` has a letter for each parameter: t text or NULL, i int, l int64_t, c the five of a Counts
 * pointer. The first gives the rows that it changed; the second a list of arrays of text. */
int64_t database_run(Repository *repository, const char *sql, const char *types, ...);
GPtrArray *database_rows(Repository *repository, Arena *arena, const char *sql, const char *types, ...);

/* Reads a row's cells from left to right. NULL is 0. */
typedef const char *const *Cells;
const char *cell_text(Cells *cells);
int64_t cell_number(Cells *cells);
Counts cell_counts(Cells *cells);
Status cell_status(Cells *cells);

/* A running session holds a lock that goes with its process. */
bool session_lock_take(Repository *repository, int64_t session);
void session_lock_release(Repository *repository, int64_t session);
bool session_lock_is_held(Repository *repository, int64_t session);

/* Stores a StoredValue inside a transaction. */
struct StoredValue;
void database_store_value(Repository *repository, const char *context, const struct StoredValue *value);
/* Outside a transaction: records each session whose process has died as an error. */
bool database_record_deaths(Repository *repository, GError **error);
