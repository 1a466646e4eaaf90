#include "repo/database.h"

enum { MOST_PARAMETERS = 24 };

static int read_parameters(Bound *bound, const char *types, va_list values)
{
    int count = 0;
    for (; *types; types++) {
        if (*types == 't') {
            bound[count++] = (Bound){'t', .text = va_arg(values, const char *)};
        } else if (*types == 'c') {
            const Counts *counts = va_arg(values, const Counts *);
            for (int i = 0; count_names[i]; i++)
                bound[count++] = (Bound){'l', .number = count_at(counts, i)};
        } else {
            bound[count++] = (Bound){*types, .number = *types == 'l' ? va_arg(values, int64_t) : va_arg(values, int)};
        }
    }
    return count;
}

static int64_t execute(Repository *repository, Arena *arena, GPtrArray *rows, const char *sql, const char *types,
                       va_list values)
{
    Bound bound[MOST_PARAMETERS];
    Statement statement = {sql, bound, read_parameters(bound, types, values), arena, rows};
    int64_t changed = 0;
    if (!repository->failure)
        repository->backend->execute(repository, &statement, &changed, &repository->failure);
    return repository->failure ? 0 : changed;
}

int64_t database_run(Repository *repository, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    int64_t changed = execute(repository, NULL, NULL, sql, types, values);
    va_end(values);
    return changed;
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

int64_t database_number(Repository *repository, const char *sql, const char *types, ...)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *rows = arena_list(arena);
    va_list values;
    va_start(values, types);
    execute(repository, arena, rows, sql, types, values);
    va_end(values);
    return rows->len ? cell_number(&(Cells){rows->pdata[0]}) : 0;
}

void database_begin(Repository *repository, Access access)
{
    g_mutex_lock(&repository->lock);
    repository->backend->begin(repository, access, &repository->failure);
}

bool database_end(Repository *repository, GError **error)
{
    database_run(repository, "commit", "");
    GError *failure = g_steal_pointer(&repository->failure);
    bool committed = !failure;
    if (failure) {
        repository->backend->script(repository, "rollback", NULL);
        g_prefix_error(&failure, "the repository %s: ", repository->name);
        g_propagate_error(error, failure);
    }
    g_mutex_unlock(&repository->lock);
    return committed;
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
    return status_named(cell_text(cells));
}
