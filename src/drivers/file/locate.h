/* Which files a datastore is. Files that the transaction has written count as being there. */
#pragma once

#include "base/topology.h"
#include "drivers/file/staging.h"

/* The schema's folder, as an absolute path without links where it exists. */
const char *locate_folder(Arena *arena, const Schema *schema);

/* The names of the files of known formats in a folder, sorted. */
GPtrArray *locate_all(Arena *arena, const Staging *staging, const char *folder);
/* Sets *file to the name of the one such file with this stem, by exact spelling first; or to NULL. */
bool locate_by_stem(Arena *arena, const Staging *staging, const char *folder, const char *stem, const char **file,
                    GError **error);

/* The files that a path or a glob names, in name order: where their content is now. May be empty. */
GPtrArray *locate_files(Arena *arena, const Staging *staging, const char *folder, const char *pattern, GError **error);
/* The one file that a path names as a target, with links followed. Its folder is made if it is missing. */
const char *locate_target(Arena *arena, const char *folder, const char *file, GError **error);
