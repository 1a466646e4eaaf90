#include "engine/spill.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/file.h>

#define PREFIX "weir-spill-"

/* A younger folder may be one whose owner has yet to lock it. */
enum { YOUNGEST_ORPHAN_SECONDS = 10, OPEN_FOLDERS = 4 };

static char *own_folder;

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    return g_remove(path);
}

static void remove_folder(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static void remove_own_folder(void)
{
    remove_folder(own_folder);
}

/* The open folder, locked; -1 if its owner lives. */
static int lock_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0 || flock(folder, LOCK_EX | LOCK_NB) == 0)
        return folder;
    close(folder);
    return -1;
}

static void remove_if_orphan(const char *path)
{
    GStatBuf status;
    if (g_lstat(path, &status) != 0 || status.st_uid != getuid() ||
        time(NULL) - status.st_mtime < YOUNGEST_ORPHAN_SECONDS)
        return;
    int folder = lock_folder(path);
    if (folder < 0)
        return;
    remove_folder(path);
    close(folder);
}

static void remove_orphans(void)
{
    g_autoptr(GDir) listing = g_dir_open(g_get_tmp_dir(), 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, PREFIX))
            continue;
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
        remove_if_orphan(path);
    }
}

char *spill_folder_new(GError **error)
{
    static GMutex mutex;
    static unsigned count;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&mutex);
    if (!own_folder) {
        remove_orphans();
        if (!(own_folder = g_dir_make_tmp(PREFIX "XXXXXX", error)))
            return NULL;
        lock_folder(own_folder); /* for as long as the process lives */
        (void)atexit(remove_own_folder);
    }
    return g_strdup_printf("%s/%u", own_folder, ++count);
}
