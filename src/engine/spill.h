/* Room on disk for what an in-memory database cannot hold. */
#pragma once

#include "base/error.h"

/* A new path, not yet made, in a folder that only this user can read and that goes when the process ends. The folders
 * of processes that were killed go on the first call. */
char *spill_folder_new(GError **error);
