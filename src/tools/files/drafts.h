/* The files that a tool writes. They appear together at the commit, each whole, by rename. */
#pragma once

#include "tools/files/selection.h"

#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

typedef struct Drafts Drafts;

Drafts *drafts_new(const ToolCall *call);
/* Drops what is not committed. */
void drafts_free(Drafts *drafts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drafts, drafts_free)

/* Waits until no other session is writing `path`, and keeps them out until the drafts are freed. A commit there that
 * a kill interrupted is finished. */
bool drafts_take_turn(Drafts *drafts, const char *path, GError **error);

/* Starts the next file, and makes its folder. */
bool draft_begin(Drafts *drafts, const char *path, GError **error);
bool draft_write(Drafts *drafts, const void *bytes, size_t length, GError **error);
/* Writes what is left of `from`, which is the file at `path`. */
bool draft_write_rest(Drafts *drafts, FILE *from, const char *path, GError **error);
/* The file gets the time of change and the permissions in `like`, unless that is NULL. */
bool draft_end(Drafts *drafts, const struct stat *like, GError **error);

bool drafts_commit(Drafts *drafts, GError **error);

/* Fails if something is at `path` and -OVERWRITE does not allow that. */
bool check_overwrite(const ToolCall *call, const char *path, GError **error);
/* Opens a file that was selected. */
FILE *entry_open(const Entry *entry, GError **error);
/* Fails if it is no longer as it was when it was selected. */
bool entry_check_unchanged(const Entry *entry, GError **error);
/* Whether two looks at a file found the same content, as far as its size and time tell. */
bool status_same(const struct stat *a, const struct stat *b);
