#include "engine/database.h"

#include "engine/feed.h"
#include "engine/functions.h"
#include "engine/patience.h"
#include "engine/spill.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/file.h>

enum { LEAST_MEGABYTES = 2048, MEGABYTES_PER_THREAD = 512 };

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_config, duckdb_destroy_config)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_connection, duckdb_disconnect)

char *database_real_path(const char *path, GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    if (real)
        return g_steal_pointer(&real);
    int cause = errno;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *link = cause == ENOENT ? g_file_read_link(path, NULL) : NULL;
    if (link) {
        g_autofree char *target = g_canonicalize_filename(link, folder);
        return database_real_path(target, error);
    }
    if (cause != ENOENT || g_mkdir_with_parents(folder, 0777) != 0 || !(real = realpath(folder, NULL))) {
        fail(error, "cannot open %s: %s", path, g_strerror(cause != ENOENT ? cause : errno));
        return NULL;
    }
    g_autofree char *name = g_path_get_basename(path);
    return g_build_filename(real, name, NULL);
}

static bool configure(duckdb_config *config, const char *memory_limit, GError **error)
{
    duckdb_create_config(config);
    duckdb_set_config(*config, "autoinstall_known_extensions", "false");
    duckdb_set_config(*config, "autoload_known_extensions", "false");
    const char *given = g_getenv("WEIR_ENGINE_MEMORY");
    const char *limit = given && *given ? given : memory_limit;
    if (limit && duckdb_set_config(*config, "memory_limit", limit) != DuckDBSuccess)
        return fail_at(error, NOWHERE, "WEIR_ENGINE_MEMORY is \"%s\", and not a size such as 4GB", limit);
    return true;
}

/* The zone and calendar belong to an extension, and so cannot be set before the database is open. */
static bool equip(duckdb_database database)
{
    static const char settings[] = "set global TimeZone = 'UTC'; set global Calendar = 'gregorian'";
    g_auto(duckdb_connection) connection = NULL;
    return duckdb_connect(database, &connection) == DuckDBSuccess &&
           duckdb_query(connection, settings, NULL) == DuckDBSuccess && feed_register(connection) &&
           functions_register(connection);
}

static duckdb_database open_database(const char *path, duckdb_config config, GError **error)
{
    duckdb_database database = NULL;
    char *message = NULL;
    if (duckdb_open_ext(path, &database, config, &message) != DuckDBSuccess) {
        fail(error, "%s", message);
        duckdb_free(message);
        return NULL;
    }
    if (!equip(database)) {
        fail(error, "DuckDB %s lacks the icu extension, which Weir needs", engine_version());
        duckdb_close(&database);
    }
    return database;
}

duckdb_database database_open_memory(GError **error)
{
    g_autofree char *limit =
        g_strdup_printf("%uMB", MAX(LEAST_MEGABYTES, MEGABYTES_PER_THREAD * g_get_num_processors()));
    g_autofree char *folder = spill_folder_new(error);
    g_auto(duckdb_config) config = NULL;
    if (!folder || !configure(&config, limit, error))
        return NULL;
    duckdb_set_config(config, "temp_directory", folder);
    /* It would keep each Parquet file that was read in memory. */
    duckdb_set_config(config, "enable_external_file_cache", "false");
    return open_database(NULL, config, error);
}

/* Asking the kernel is much cheaper than a failed open. Closing the file drops no lock, as this process has none. */
static bool is_held(const char *path, bool read_only, int *holder)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    struct flock lock = {.l_type = read_only ? F_RDLCK : F_WRLCK};
    bool held = fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(file);
    *holder = lock.l_pid;
    return held;
}

/* DuckDB would open a CSV or Parquet file as a database in memory, and lose what is written to it. */
static bool check_is_database(const char *path, GError **error)
{
    enum { MAGIC_AT = 8 };
    static const char magic[] = "DUCK";
    char found[sizeof magic] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_read = file >= 0 && pread(file, found, strlen(magic), MAGIC_AT) >= 0;
    if (!is_read)
        fail(error, "cannot open %s: %s", path, g_strerror(errno));
    if (file >= 0)
        close(file);
    return is_read && (g_str_equal(found, magic) || fail(error, "%s is no DuckDB database", path));
}

/* DuckDB makes a file first and locks it then, and refuses one that is empty. So those who find no content take turns
 * on the folder, and an empty file that nobody holds, as a crash leaves it, is made anew. */
static duckdb_database open_or_create(const char *path, duckdb_config config, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) == 0 && status.st_size > 0)
        return check_is_database(path, error) ? open_database(path, config, error) : NULL;
    g_autofree char *folder_path = g_path_get_dirname(path);
    int folder = open(folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        flock(folder, LOCK_EX);
    int holder;
    if (g_stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0 && !is_held(path, false, &holder))
        g_unlink(path);
    duckdb_database database = open_database(path, config, error);
    if (folder >= 0)
        close(folder);
    return database;
}

duckdb_database database_open_file(const char *path, GCancellable *cancel, GError **error)
{
    g_auto(duckdb_config) config = NULL;
    if (!configure(&config, NULL, error))
        return NULL;
    bool read_only = g_access(path, W_OK) != 0 && errno != ENOENT;
    if (read_only)
        duckdb_set_config(config, "access_mode", "read_only");
    Patience patience = {.path = path, .cancel = cancel};
    int holder = 0;
    do {
        if (is_held(path, read_only, &holder))
            continue;
        g_autoptr(GError) failure = NULL;
        duckdb_database database = open_or_create(path, config, &failure);
        if (database)
            return database;
        if (!strstr(failure->message, "Conflicting lock") && !strstr(failure->message, g_strerror(EAGAIN))) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    } while (patience_wait(&patience, holder, error));
    return NULL;
}
