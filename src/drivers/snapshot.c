#include "drivers/snapshot.h"

struct Snapshot {
    Snapshot *outer;
    GHashTable *documents;
};

static _Thread_local Snapshot *innermost;

Snapshot *snapshot_begin(void)
{
    Snapshot *snapshot = g_new(Snapshot, 1);
    *snapshot =
        (Snapshot){innermost, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)memo_release)};
    return innermost = snapshot;
}

void snapshot_end(Snapshot *snapshot)
{
    g_assert(snapshot == innermost);
    innermost = snapshot->outer;
    g_hash_table_unref(snapshot->documents);
    g_free(snapshot);
}

GHashTable *snapshot_documents(void)
{
    return innermost ? innermost->documents : NULL;
}
