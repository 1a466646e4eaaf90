#include "drivers/file/relay.h"

#include "base/convert/overlay.h"

#include <string.h>

typedef struct {
    Source source;
    Source *inner;
    Arena *arena;
    int *slots;         /* where it widens: for each column, the inner one or -1, */
    Overlay **overlays; /* and one of these for each worker */
} Relay;

static Batch *widen(Relay *relay, int worker, const Batch *narrow)
{
    Overlay *overlay = relay->overlays[worker];
    overlay_start(overlay, narrow);
    for (guint i = 0; i < overlay->batch.width; i++) {
        if (relay->slots[i] >= 0)
            overlay_share(overlay, i, &narrow->vectors[relay->slots[i]]);
        else
            memset(overlay->batch.vectors[i].valid, 0, validity_bytes(narrow->rows));
    }
    for (guint i = 0; i < narrow->misfits->len; i++) {
        Misfit misfit = g_array_index(narrow->misfits, Misfit, i);
        const Column *column = relay->inner->columns->pdata[misfit.column];
        misfit.column = (guint)columns_index(relay->source.columns, column->name);
        g_array_append_val(overlay->batch.misfits, misfit);
    }
    return overlay_finish(overlay);
}

static bool relay_next(Source *source, int worker, Batch **batch, GError **error)
{
    Relay *relay = (Relay *)source;
    if (!relay->inner->next(relay->inner, worker, batch, error))
        return false;
    if (*batch && relay->slots)
        *batch = widen(relay, worker, *batch);
    return true;
}

static double relay_progress(Source *source)
{
    return source_progress(((Relay *)source)->inner);
}

static const char *relay_remarks(Source *source)
{
    return source_remarks(((Relay *)source)->inner);
}

static void relay_free(Source *source)
{
    arena_free(((Relay *)source)->arena);
}

static Relay *relay_new(Source *inner, Arena *arena)
{
    Relay *relay = ARENA_NEW(arena, Relay);
    *relay = (Relay){
        {inner->columns, inner->workers, relay_next, relay_progress, relay_remarks, relay_free}, inner, .arena = arena};
    return relay;
}

Source *source_owning(Source *source, Arena *arena)
{
    return &relay_new(arena_own(arena, source, (GDestroyNotify)source_free), arena)->source;
}

Source *source_widened(Source *source, const GPtrArray *columns)
{
    Arena *arena = arena_new();
    Relay *relay = relay_new(source, arena);
    relay->source.columns = columns;
    relay->slots = arena_alloc(arena, columns->len * sizeof(int));
    EACH(const Column, column, columns)
        relay->slots[column_index] = columns_index(source->columns, column->name);
    relay->overlays = arena_alloc(arena, (size_t)source->workers * sizeof(Overlay *));
    for (int i = 0; i < source->workers; i++)
        relay->overlays[i] = arena_own(arena, overlay_new(columns), (GDestroyNotify)overlay_free);
    return &relay->source;
}
