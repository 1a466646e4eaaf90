/* A folder as a server, with files as its datastores. */
#include "drivers/driver.h"
#include "base/names.h"
#include "drivers/file/locate.h"
#include "drivers/file/lock.h"
#include "drivers/file/relay.h"
#include "formats/cells.h"

#include <unistd.h>

typedef struct {
    Connection base;
    Staging *staging;
    FolderLocks *named_locks;
    FolderLocks *file_locks; /* on the files that the transaction writes, so that no append is lost */
} FileConnection;

static Connection *file_open(const Server *server, G_GNUC_UNUSED OpenMode mode, G_GNUC_UNUSED GCancellable *cancel,
                             GError **error)
{
    if (g_file_test(server->path, G_FILE_TEST_IS_REGULAR)) {
        server_fail(server, error, "%s is a file, and not a folder", server->path);
        return NULL;
    }
    FileConnection *files = g_new0(FileConnection, 1);
    files->base.absent = !g_file_test(server->path, G_FILE_TEST_IS_DIR);
    files->staging = staging_new(server->path);
    files->named_locks = folder_locks_new();
    files->file_locks = folder_locks_new();
    return &files->base;
}

static void file_close(Connection *connection)
{
    FileConnection *files = (FileConnection *)connection;
    staging_free(files->staging);
    folder_locks_free(files->file_locks);
    folder_locks_free(files->named_locks);
    g_free(files);
}

static const char *file_version(G_GNUC_UNUSED Connection *connection)
{
    return "files";
}

static bool file_begin(G_GNUC_UNUSED Connection *connection, G_GNUC_UNUSED GError **error)
{
    return true;
}

static bool file_rollback(Connection *connection, G_GNUC_UNUSED GError **error)
{
    FileConnection *files = (FileConnection *)connection;
    staging_rollback(files->staging);
    folder_locks_release(files->file_locks);
    return true;
}

static bool file_commit(Connection *connection, GError **error)
{
    bool committed = staging_commit(((FileConnection *)connection)->staging, error);
    return file_rollback(connection, NULL) && committed;
}

static const char *file_pending(Connection *connection, const char **draft)
{
    const Staging *staging = ((FileConnection *)connection)->staging;
    const char *path = list_length(staging_paths(staging)) ? staging_paths(staging)->pdata[0] : NULL;
    *draft = path ? staging_current(staging, path) : NULL;
    return path;
}

static bool file_lock(Connection *connection, const char *name, bool wait, bool *taken, GError **error)
{
    return folder_lock(((FileConnection *)connection)->named_locks, connection->server->path, name, wait, taken,
                       connection->cancel, error);
}

static void file_unlock(Connection *connection)
{
    folder_locks_release(((FileConnection *)connection)->named_locks);
}

static GPtrArray *file_tables(Connection *connection, Arena *arena, const Schema *schema, const char *only,
                              G_GNUC_UNUSED GError **error)
{
    GPtrArray *tables = arena_list(arena);
    GHashTable *stems = arena_map(arena, g_str_hash, g_str_equal);
    EACH(const char, name, locate_all(arena, ((FileConnection *)connection)->staging, locate_folder(arena, schema))) {
        Table *table = table_new(arena, arena_strndup(arena, name, format_stem_length(name)));
        table->file.path = name;
        if ((!only || name_equal(only, table->name)) && g_hash_table_add(stems, (char *)table->name))
            list_add(tables, table);
    }
    return tables;
}

/* Where a glob has no extension its first file decides, and a file of an unknown kind is delimited. */
static const Format *format_for(const Table *table, const char *path)
{
    const Format *format = format_of(table);
    if (!format && path)
        format = format_of_path(path);
    return format ? format : &format_delimited;
}

static FileSet *find_files(Connection *connection, Arena *arena, const Schema *schema, const Table *table,
                           GError **error)
{
    FileSet *set = ARENA_NEW(arena, FileSet);
    *set = (FileSet){.folder = locate_folder(arena, schema), .table = table, .cancel = connection->cancel};
    set->paths = locate_files(arena, ((FileConnection *)connection)->staging, set->folder, table->file.path, error);
    return set->paths ? set : NULL;
}

/* A copy whose path is set if the model gives one, a file has its stem, or its name has an extension. */
static Table *with_path(Connection *connection, Arena *arena, const Schema *schema, const Table *table, GError **error)
{
    Table *copy = table_copy(arena, table);
    const Staging *staging = ((FileConnection *)connection)->staging;
    if (!copy->file.path &&
        !locate_by_stem(arena, staging, locate_folder(arena, schema), copy->name, &copy->file.path, error))
        return NULL;
    if (!copy->file.path && format_of_path(copy->name))
        copy->file.path = copy->name;
    return copy;
}

static const FileSet *require_files(Connection *connection, Arena *arena, const Schema *schema, const Table *table,
                                    GError **error)
{
    table = with_path(connection, arena, schema, table, error);
    const FileSet *set = table && table->file.path ? find_files(connection, arena, schema, table, error) : NULL;
    if (table && (!table->file.path || (set && !set->paths->len))) {
        fail(error, "there is no file %s in %s", table->file.path ? table->file.path : table->name,
             locate_folder(arena, schema));
        return NULL;
    }
    return set;
}

static bool file_table(Connection *connection, Arena *arena, const Schema *schema, const char *name, const Table *model,
                       const Table **found, GError **error)
{
    *found = NULL;
    Table *table = with_path(connection, arena, schema, model ? model : table_new(arena, name), error);
    if (!table || !table->file.path)
        return table != NULL;
    if (!model && !g_str_equal(name, table->file.path))
        table->name = arena_strndup(arena, table->file.path, format_stem_length(table->file.path));
    const FileSet *set = find_files(connection, arena, schema, table, error);
    if (!set || !set->paths->len)
        return set != NULL;
    if (!table->columns->len &&
        !(table->columns = format_for(table, set->paths->pdata[0])->describe(arena, set, error)))
        return false;
    *found = table;
    return true;
}

static const Table *file_infer(Connection *connection, Arena *arena, const Schema *schema, const Table *table,
                               GError **error)
{
    const FileSet *set = require_files(connection, arena, schema, table, error);
    if (!set)
        return NULL;
    const Format *format = format_for(set->table, set->paths->pdata[0]);
    Table *typed = table_copy(arena, set->table);
    return !format->infer || format->infer(arena, set, typed->columns, error) ? typed : NULL;
}

static Source *file_read(Connection *connection, const Schema *schema, const Table *table, const GPtrArray *columns,
                         GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    staging_recover(((FileConnection *)connection)->staging, locate_folder(arena, schema));
    const FileSet *set = require_files(connection, arena, schema, table, error);
    Source *source = set ? format_for(set->table, set->paths->pdata[0])->read(set, columns, error) : NULL;
    return source ? source_owning(source, g_steal_pointer(&arena)) : NULL;
}

static bool write_file(const Format *format, const char *draft, const char *previous, const LoadRequest *request,
                       Table *table, Source *source, int64_t *rows, GError **error)
{
    /* A column that only the file's values could type takes the values as they come. */
    EACH(Column, column, table->columns) {
        const Column *given = columns_find(source->columns, column->name);
        if (given)
            column->type = given->type;
        if (column->type.kind == TYPE_UNKNOWN)
            column->type = TYPE_OF(TYPE_TEXT);
    }
    FileWriter *writer = format->write(draft, previous, previous && !request->replace, table, error);
    if (!writer)
        return false;
    /* The first gate let misfits through before the format was known. */
    Intake strict = request->intake;
    strict.keeps_misfit = NULL;
    strict.progress = NULL;
    g_autoptr(Source) fitting = format->keeps_misfits ? NULL : source_converted(source, &strict);
    g_autoptr(Source) whole = source_widened(fitting ? fitting : source, table->columns);
    bool written = writer->write(writer, whole, rows, error) && writer->finish(writer, error);
    writer->free(writer);
    return written;
}

static bool stage_load(FileConnection *files, const LoadRequest *request, Source *source, int64_t *rows, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Table *table = with_path(&files->base, arena, request->schema, request->table, error);
    if (!table)
        return false;
    if (!table->file.path)
        table->file.path = arena_printf(arena, "%s.csv", table->name);
    const Format *format = format_for(table, NULL);
    if (!format->write)
        return fail_at(error, table->place, "%s: Weir reads %s files, but does not write them", table->file.path,
                       format->name);
    const char *path = locate_target(arena, locate_folder(arena, request->schema), table->file.path, error);
    if (!path)
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    bool taken;
    if (!folder_lock(files->file_locks, folder, strrchr(path, '/'), true, &taken, files->base.cancel, error))
        return false;
    staging_recover(files->staging, folder);
    const char *current = staging_current(files->staging, path);
    const char *draft = staging_draft(files->staging, path, error);
    return draft &&
           write_file(format, draft, access(current, F_OK) == 0 ? current : NULL, request, table, source, rows,
                      error) &&
           staging_accept(files->staging, path, error);
}

static bool file_load(Connection *connection, const LoadRequest *request, Source *source, int64_t *rows, GError **error)
{
    bool staged = stage_load((FileConnection *)connection, request, source, rows, error);
    if (connection->in_transaction)
        return staged;
    return staged ? file_commit(connection, error) : !file_rollback(connection, NULL);
}

/* A file that no model types can hold a server's infinite or zero date as it is. */
static bool file_keeps_misfit(const Column *column, Text text)
{
    return !column->declared && text_valid_length(text) == text.length;
}

const Driver driver_file = {.scheme = "file",
                            .open = file_open,
                            .close = file_close,
                            .version = file_version,
                            .begin = file_begin,
                            .commit = file_commit,
                            .pending_file = file_pending,
                            .rollback = file_rollback,
                            .lock = file_lock,
                            .unlock = file_unlock,
                            .load = file_load,
                            .keeps_misfit = file_keeps_misfit,
                            .tables = file_tables,
                            .table = file_table,
                            .infer = file_infer,
                            .read = file_read};
