/* A transaction over files. New files are written into a hidden folder beside their places, and renamed at the commit.
 * Where there are several, a journal lets the next process finish the renames of one that was killed among them. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct Staging Staging;

/* Journals go into the folder `root`. */
Staging *staging_new(const char *root);
/* Drops what is not committed. */
void staging_free(Staging *staging);

/* A path at which to write the next content of the file `path`, whose folder exists. */
const char *staging_draft(Staging *staging, const char *path, GError **error);
/* The draft is complete: it is the file's content from now on, with the permissions that the file has. */
bool staging_accept(Staging *staging, const char *path, GError **error);

/* Where the file's content is for this transaction: `path` itself, unless it has a new one. */
const char *staging_current(const Staging *staging, const char *path);
/* The paths that have new content. */
const GPtrArray *staging_paths(const Staging *staging);

bool staging_commit(Staging *staging, GError **error);
void staging_rollback(Staging *staging);

/* Finishes the commits of processes that were killed, and clears what else they left in `folder`. */
void staging_recover(const Staging *staging, const char *folder);
