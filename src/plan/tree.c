#include "plan/tree.h"

#include "flow/inspect.h"

static void add_readers(GHashTable *readers, const Rel *rel, guint count)
{
    guint total = GPOINTER_TO_UINT(g_hash_table_lookup(readers, rel)) + count;
    g_hash_table_insert(readers, (void *)rel, GUINT_TO_POINTER(MIN(total, 2)));
}

/* What is cheap is simply read again by each tree, with that tree's own filters and columns. */
static GHashTable *find_shared(Arena *arena, const Flow *flow, const GPtrArray *outlets)
{
    GHashTable *shared = arena_map(arena, NULL, NULL);
    g_autoptr(GHashTable) readers = g_hash_table_new(NULL, NULL);
    EACH(const Outlet, outlet, outlets)
        add_readers(readers, outlet->rel, 1);
    for (guint i = flow->rels->len; i-- > 0;) {
        const Rel *rel = flow->rels->pdata[i];
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(readers, rel));
        if (count > 1 && rel->costly) {
            g_hash_table_insert(shared, (void *)rel, ARENA_NEW(arena, Shared));
            count = 1;
        }
        EACH(const Rel, input, rel->inputs)
            add_readers(readers, input, count);
    }
    return shared;
}

GPtrArray *trees_of(Arena *arena, const Flow *flow, const GPtrArray *outlets)
{
    GHashTable *shared = find_shared(arena, flow, outlets);
    GPtrArray *trees = arena_list(arena);
    EACH(const Outlet, outlet, outlets) {
        Rel *tree = push_down(arena, outlet->rel, shared, false);
        prune(arena, flow, tree, set_union(arena, set_of(arena, outlet->attributes), exprs_use(arena, outlet->order)));
        list_add(trees, tree);
    }
    /* Readers come later in the flow, so going backwards, all that is needed of a shared tree is known. */
    for (guint i = flow->rels->len; i-- > 0;) {
        Shared *part = g_hash_table_lookup(shared, flow->rels->pdata[i]);
        if (!part)
            continue;
        part->tree = push_down(arena, flow->rels->pdata[i], shared, true);
        prune(arena, flow, part->tree, part->needed);
    }
    return trees;
}
