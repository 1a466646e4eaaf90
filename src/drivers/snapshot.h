/* A stretch of one thread's work, such as compiling and running one mapping, in which a document that holds several
 * tables is seen in one version: the first that the thread asked for. */
#pragma once

#include "formats/memo.h"

typedef struct Snapshot Snapshot;

/* Snapshots nest; the innermost counts. */
Snapshot *snapshot_begin(void);
void snapshot_end(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_end)

/* For drivers: the Memo of each document that this thread's snapshot holds, by a string that the table frees. NULL
 * outside a snapshot. */
GHashTable *snapshot_documents(void);
