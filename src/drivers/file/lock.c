/* A name stands for one byte of the folder itself. A folder opens only for reading, and so takes only shared locks:
 * whoever sets one and then finds no other on that byte holds it. Two who collide both step back. */
#include "drivers/file/lock.h"

#include "base/digest.h"
#include "engine/patience.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { TRIES_AFTER_COLLISION = 3, LONGEST_STEP_BACK_MICROSECONDS = 2000 };

static void close_folder(void *descriptor)
{
    close(*(int *)descriptor);
    g_free(descriptor);
}

FolderLocks *folder_locks_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_folder);
}

static bool try_once(int folder, off_t byte, bool *taken)
{
    struct flock shared = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    struct flock other = shared;
    other.l_type = F_WRLCK;
    if (fcntl(folder, F_OFD_SETLK, &shared) != 0 || fcntl(folder, F_OFD_GETLK, &other) != 0)
        return false;
    *taken = other.l_type == F_UNLCK;
    shared.l_type = F_UNLCK;
    return *taken || fcntl(folder, F_OFD_SETLK, &shared) == 0;
}

static bool fail_to_lock(const char *folder, GError **error)
{
    return fail(error, "cannot take a lock in %s: %s", folder, g_strerror(errno));
}

bool folder_lock(FolderLocks *locks, const char *folder, const char *name, bool wait, bool *taken, GCancellable *cancel,
                 GError **error)
{
    off_t byte = digest_number(name);
    g_autofree char *key = g_strdup_printf("%s/%s", folder, name);
    if ((*taken = g_hash_table_contains(locks, key)))
        return true;
    int descriptor = g_mkdir_with_parents(folder, 0777) == 0 ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return fail_to_lock(folder, error);
    Patience patience = {.path = folder, .cancel = cancel, .endless = true};
    bool working = true;
    for (int tries = 0; working && !*taken && (wait || tries < TRIES_AFTER_COLLISION); tries++) {
        if (tries)
            g_usleep((gulong)g_random_int_range(0, LONGEST_STEP_BACK_MICROSECONDS));
        working = (tries < TRIES_AFTER_COLLISION || patience_wait(&patience, 0, error)) &&
                  (try_once(descriptor, byte, taken) || fail_to_lock(folder, error));
    }
    if (*taken)
        g_hash_table_insert(locks, g_steal_pointer(&key), g_memdup2(&descriptor, sizeof descriptor));
    else
        close(descriptor);
    return working;
}

void folder_locks_release(FolderLocks *locks)
{
    g_hash_table_remove_all(locks);
}

void folder_locks_free(FolderLocks *locks)
{
    g_hash_table_unref(locks);
}
