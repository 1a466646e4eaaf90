/* Named locks among all processes that see a folder. They go with their holder, and put nothing into the folder. */
#pragma once

#include "base/error.h"

#include <gio/gio.h>

/* The locks that one holder has. */
typedef GHashTable FolderLocks;

FolderLocks *folder_locks_new(void);
/* As connection_lock(). Makes the folder if it is missing. Taking a lock twice is taking it once. */
bool folder_lock(FolderLocks *locks, const char *folder, const char *name, bool wait, bool *taken, GCancellable *cancel,
                 GError **error);
void folder_locks_release(FolderLocks *locks);
void folder_locks_free(FolderLocks *locks);
