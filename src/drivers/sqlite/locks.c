/* A named lock is a file beside the database, locked with flock() and removed by its holder. Locking the database
 * itself would not do: closing it would drop the locks of SQLite's own. */
#include "drivers/sqlite/lite.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

enum { NAME_DIGITS = 16 };

static bool is_still_at(int file, const char *path)
{
    struct stat held, named;
    return fstat(file, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

/* The locked file, or -1 with the cause in errno. */
static int try_lock(const char *path)
{
    for (;;) {
        int file = open(path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (file < 0)
            return -1;
        int cause = flock(file, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
        if (!cause && is_still_at(file, path))
            return file;
        close(file);
        errno = cause;
        if (cause)
            return -1;
    }
}

bool lite_lock(Connection *connection, const char *name, bool wait, bool *taken, GError **error)
{
    Lite *lite = (Lite *)connection;
    const char *database = sqlite3_db_filename(lite->database, "main");
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    g_autofree char *path = g_strdup_printf("%s-lock-%.*s", database, NAME_DIGITS, digest);
    if (!lite->locks)
        lite->locks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    /* Nobody else can reach a database that has no file. */
    *taken = !*database || g_hash_table_contains(lite->locks, path);
    for (Patience patience = {.path = name, .cancel = connection->cancel, .endless = true}; !*taken;) {
        int file = try_lock(path);
        *taken = file >= 0;
        if (*taken)
            g_hash_table_insert(lite->locks, g_strdup(path), GINT_TO_POINTER(file));
        else if (errno != EWOULDBLOCK)
            return connection_fail(connection, error, "cannot lock %s: %s", path, g_strerror(errno));
        else if (!wait || !patience_wait(&patience, 0, error))
            return !wait;
    }
    return true;
}

static void release(void *path, void *file, void *data G_GNUC_UNUSED)
{
    g_unlink(path);
    close(GPOINTER_TO_INT(file));
}

void lite_unlock(Connection *connection)
{
    g_autoptr(GHashTable) locks = g_steal_pointer(&((Lite *)connection)->locks);
    if (locks)
        g_hash_table_foreach(locks, release, NULL);
}
