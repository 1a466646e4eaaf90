/* An Access file as a server that is only read. It goes through mdbtools' library, because the ODBC driver of mdbtools
 * knows hardly any SQL, calls every column mandatory and gives years two digits. */
#include "drivers/access/mdb.h"

#include "base/names.h"

#include <dlfcn.h>

enum { PRIMARY_INDEX = 1 };

struct MdbApi mdb_api;

static void *load_library(void *data G_GNUC_UNUSED)
{
    void *library = dlopen("libmdb.so.3", RTLD_LAZY);
#define FIND(name) mdb_api.name = library ? dlsym(library, #name) : NULL;
    MDB_FUNCTIONS(FIND)
#undef FIND
    return library;
}

MdbHandle *access_file(const Connection *connection, Arena *arena, GError **error)
{
    const char *path = connection->server->path;
    bool exists = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    MdbHandle *file = exists ? mdb_api.mdb_open(path, MDB_NOFLAGS) : NULL;
    if (file && mdb_api.mdb_read_catalog(arena_own(arena, file, (GDestroyNotify)mdb_api.mdb_close), MDB_TABLE))
        return file;
    connection_fail(connection, error, exists ? "%s is no Access file, or is encrypted" : "there is no file %s", path);
    return NULL;
}

static GPtrArray *user_tables(Arena *arena, const MdbHandle *file)
{
    GPtrArray *entries = arena_list(arena);
    EACH(MdbCatalogEntry, entry, file->catalog)
        if (mdb_api.mdb_is_user_table(entry))
            list_add(entries, entry);
    return entries;
}

bool access_definition(const Connection *connection, Arena *arena, MdbHandle *file, const char *name,
                       MdbTableDef **found, GError **error)
{
    *found = NULL;
    EACH(MdbCatalogEntry, entry, user_tables(arena, file)) {
        if (!name_equal(entry->object_name, name))
            continue;
        *found = mdb_api.mdb_read_table(entry);
        return (*found &&
                mdb_api.mdb_read_columns(arena_own(arena, *found, (GDestroyNotify)mdb_api.mdb_free_tabledef))) ||
               connection_fail(connection, error, "the table %s is damaged", name);
    }
    return true;
}

static Type type_of(const MdbColumn *column)
{
    enum { MONEY_DIGITS = 19, MONEY_SCALE = 4, LONGEST_TEXT = 255, DIGITS_BELOW_MILLISECONDS = 3 };
    static const Type TYPES[] = {
        [MDB_BOOL] = {.kind = TYPE_BOOLEAN},
        [MDB_BYTE] = {.kind = TYPE_SMALLINT},
        [MDB_INT] = {.kind = TYPE_SMALLINT},
        [MDB_LONGINT] = {.kind = TYPE_INTEGER},
        [MDB_MONEY] = {.kind = TYPE_DECIMAL, .size = MONEY_DIGITS, .scale = MONEY_SCALE},
        [MDB_FLOAT] = {.kind = TYPE_REAL},
        [MDB_DOUBLE] = {.kind = TYPE_DOUBLE},
        [MDB_DATETIME] = {.kind = TYPE_TIMESTAMP, .coarse = DIGITS_BELOW_MILLISECONDS},
        [MDB_BINARY] = {.kind = TYPE_BLOB},
        [MDB_TEXT] = {.kind = TYPE_TEXT, .size = LONGEST_TEXT},
        [MDB_OLE] = {.kind = TYPE_BLOB},
        [MDB_REPID] = {.kind = TYPE_UUID},
        [MDB_NUMERIC] = {.kind = TYPE_DECIMAL},
    };
    bool is_listed = (size_t)column->col_type < G_N_ELEMENTS(TYPES) && TYPES[column->col_type].kind != TYPE_UNKNOWN;
    return is_listed ? TYPES[column->col_type] : TYPE_OF(TYPE_TEXT);
}

static Key *primary_key(Arena *arena, MdbTableDef *definition, const Table *table)
{
    mdb_api.mdb_read_indices(definition);
    EACH(const MdbIndex, index, definition->indices) {
        if (index->index_type != PRIMARY_INDEX)
            continue;
        Key *key = key_new(arena, index->name);
        for (guint i = 0; i < MIN(index->num_keys, MDB_MAX_IDX_COLS); i++) {
            guint position = (guint)index->key_col_num[i] - 1;
            if (position >= table->columns->len)
                return NULL;
            list_add(key->columns, ((const Column *)table->columns->pdata[position])->name);
        }
        return key;
    }
    return NULL;
}

static bool access_table(Connection *connection, Arena *arena, const Schema *schema G_GNUC_UNUSED, const char *name,
                         const Table *model, const Table **found, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    MdbHandle *file = access_file(connection, scratch, error);
    MdbTableDef *definition = NULL;
    *found = NULL;
    if (!file || !access_definition(connection, scratch, file, name, &definition, error))
        return false;
    if (!definition)
        return true;
    Table *table = table_new(arena, definition->name);
    EACH(const MdbColumn, column, definition->columns)
        list_add(table->columns, column_new(arena, column->name, type_of(column)));
    table->primary_key = primary_key(arena, definition, table);
    const GPtrArray *stored = table->columns;
    if (model && list_length(model->columns))
        table->columns = table_copy(arena, model)->columns;
    EACH(Column, column, table->columns) {
        const Column *own = columns_find(stored, column->name);
        if (!own)
            return fail_at(error, column->place, "the table %s has no column %s", table->name, column->name);
        if (column->type.kind == TYPE_UNKNOWN)
            column->type = own->type;
    }
    table->in_document = true;
    table->file.path = connection->server->path;
    *found = table;
    return true;
}

static GPtrArray *access_tables(Connection *connection, Arena *arena, const Schema *schema G_GNUC_UNUSED,
                                const char *only, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    const MdbHandle *file = access_file(connection, scratch, error);
    GPtrArray *tables = file ? arena_list(arena) : NULL;
    EACH(const MdbCatalogEntry, entry, file ? user_tables(scratch, file) : NULL)
        if (!only || name_equal(entry->object_name, only))
            list_add(tables, table_new(arena, entry->object_name));
    return tables;
}

static Connection *access_open(const Server *server, OpenMode mode G_GNUC_UNUSED, GCancellable *cancel G_GNUC_UNUSED,
                               GError **error)
{
    static GOnce once = G_ONCE_INIT;
    if (!g_once(&once, load_library, NULL)) {
        server_fail(server, error, "reading Access needs mdbtools, and there is no libmdb.so.3");
        error_hint(error, "install it (Debian: libmdb3)");
        return NULL;
    }
    g_autoptr(Arena) scratch = arena_new();
    Connection connection = {.server = server};
    return access_file(&connection, scratch, error) ? g_memdup2(&connection, sizeof connection) : NULL;
}

static void access_close(Connection *connection)
{
    g_free(connection);
}

static const char *access_version(Connection *connection G_GNUC_UNUSED)
{
    return "Access, through mdbtools";
}

static bool refuse_writing(Connection *connection, GError **error)
{
    return connection_fail(connection, error, "an Access file can only be read");
}

static bool refuse_lock(Connection *connection, const char *name G_GNUC_UNUSED, bool wait G_GNUC_UNUSED,
                        bool *taken G_GNUC_UNUSED, GError **error)
{
    connection->has_locks = false;
    return refuse_writing(connection, error);
}

static bool refuse_load(Connection *connection, const LoadRequest *request G_GNUC_UNUSED, Source *source G_GNUC_UNUSED,
                        int64_t *rows G_GNUC_UNUSED, GError **error)
{
    return refuse_writing(connection, error);
}

/* No transaction begins and no lock is taken, so none ends. */
const Driver driver_access = {
    .scheme = "access",
    .open = access_open,
    .close = access_close,
    .version = access_version,
    .begin = refuse_writing,
    .lock = refuse_lock,
    .load = refuse_load,
    .tables = access_tables,
    .table = access_table,
    .read = access_read,
};
