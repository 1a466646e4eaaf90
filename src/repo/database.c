#include "repo/database.h"

#include <fcntl.h>
#include <string.h>

static void note_failure(Repository *repository)
{
    if (!repository->failure)
        fail(&repository->failure, "the repository %s: %s", repository->path, sqlite3_errmsg(repository->database));
}

static void bind_parameters(sqlite3_stmt *statement, const char *types, va_list values)
{
    for (int position = 1; *types; types++) {
        if (*types == 't') {
            sqlite3_bind_text(statement, position++, va_arg(values, const char *), -1, SQLITE_STATIC);
        } else if (*types == 'c') {
            const Counts *counts = va_arg(values, const Counts *);
            const int64_t each[] = {counts->inserted, counts->updated, counts->deleted, counts->rejected,
                                    counts->unchanged};
            for (size_t i = 0; i < G_N_ELEMENTS(each); i++)
                sqlite3_bind_int64(statement, position++, each[i]);
        } else {
            sqlite3_bind_int64(statement, position++, *types == 'l' ? va_arg(values, int64_t) : va_arg(values, int));
        }
    }
}

static const char **read_row(Arena *arena, sqlite3_stmt *statement)
{
    int width = sqlite3_column_count(statement);
    const char **row = arena_alloc(arena, width * sizeof(char *));
    for (int i = 0; i < width; i++)
        row[i] = arena_strdup(arena, (const char *)sqlite3_column_text(statement, i));
    return row;
}

static void execute(Repository *repository, Arena *arena, GPtrArray *rows, const char *sql, const char *types,
                    va_list values)
{
    if (repository->failure)
        return;
    sqlite3_stmt *statement = g_hash_table_lookup(repository->statements, sql);
    if (!statement && sqlite3_prepare_v2(repository->database, sql, -1, &statement, NULL) != SQLITE_OK) {
        note_failure(repository);
        return;
    }
    g_hash_table_insert(repository->statements, (char *)sql, statement);
    bind_parameters(statement, types, values);
    int result = sqlite3_step(statement);
    for (; result == SQLITE_ROW; result = sqlite3_step(statement))
        if (rows)
            list_add(rows, read_row(arena, statement));
    if (result != SQLITE_DONE)
        note_failure(repository);
    sqlite3_reset(statement);
}

int64_t database_run(Repository *repository, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    execute(repository, NULL, NULL, sql, types, values);
    va_end(values);
    return repository->failure ? 0 : sqlite3_changes64(repository->database);
}

GPtrArray *database_rows(Repository *repository, Arena *arena, const char *sql, const char *types, ...)
{
    GPtrArray *rows = arena_list(arena);
    va_list values;
    va_start(values, types);
    execute(repository, arena, rows, sql, types, values);
    va_end(values);
    return rows;
}

void database_begin(Repository *repository, Access access)
{
    g_mutex_lock(&repository->lock);
    database_run(repository, access == TO_WRITE ? "begin immediate" : "begin", "");
}

bool database_end(Repository *repository, GError **error)
{
    database_run(repository, "commit", "");
    GError *failure = g_steal_pointer(&repository->failure);
    if (failure) {
        sqlite3_exec(repository->database, "rollback", NULL, NULL, NULL);
        g_propagate_error(error, failure);
    }
    g_mutex_unlock(&repository->lock);
    return !failure;
}

const char *cell_text(Cells *cells)
{
    return *(*cells)++;
}

int64_t cell_number(Cells *cells)
{
    const char *text = cell_text(cells);
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

Counts cell_counts(Cells *cells)
{
    Counts counts;
    counts.inserted = cell_number(cells);
    counts.updated = cell_number(cells);
    counts.deleted = cell_number(cells);
    counts.rejected = cell_number(cells);
    counts.unchanged = cell_number(cells);
    return counts;
}

Status cell_status(Cells *cells)
{
    const char *text = cell_text(cells);
    for (Status status = STATUS_RUNNING; status <= STATUS_SKIPPED; status++)
        if (g_strcmp0(text, status_name(status)) == 0)
            return status;
    return STATUS_ERROR;
}

static struct flock session_byte(short type, int64_t session)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = session, .l_len = 1};
}

bool session_lock_take(Repository *repository, int64_t session)
{
    struct flock byte = session_byte(F_WRLCK, session);
    return repository->holder < 0 || fcntl(repository->holder, F_OFD_SETLK, &byte) == 0;
}

void session_lock_release(Repository *repository, int64_t session)
{
    struct flock byte = session_byte(F_UNLCK, session);
    if (repository->holder >= 0)
        fcntl(repository->holder, F_OFD_SETLK, &byte);
}

bool session_lock_is_held(Repository *repository, int64_t session)
{
    struct flock byte = session_byte(F_WRLCK, session);
    return repository->prober < 0 || fcntl(repository->prober, F_OFD_GETLK, &byte) != 0 || byte.l_type != F_UNLCK;
}
