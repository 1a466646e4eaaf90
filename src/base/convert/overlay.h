/* A batch that is made from another: it shares the vectors that stay as they are, and may leave rows out. The batch
 * below it is never changed. */
#pragma once

#include "base/batch.h"

typedef struct {
    Batch batch; /* the result; add misfits and rejects here, with the rows that they have below */
    Batch *own;
    GByteArray *dropped; /* a flag for each row; empty while there is none */
} Overlay;

Overlay *overlay_new(const GPtrArray *columns);
void overlay_free(Overlay *overlay);

/* Starts with the rows, place and sequence of `below`, and with vectors of its own that have no values and no NULLs. */
void overlay_start(Overlay *overlay, const Batch *below);
/* Shows the values of `vector`, which has the column's layout. */
void overlay_share(Overlay *overlay, guint column, const Vector *vector);
/* Takes the NULLs of `vector`. */
void overlay_copy_nulls(Overlay *overlay, guint column, const Vector *vector);
/* The column's vector, ready to be written to: what it shares is copied first. */
Vector *overlay_edit(Overlay *overlay, guint column);

void overlay_drop(Overlay *overlay, size_t row);

static inline bool overlay_is_dropped(const Overlay *overlay, size_t row)
{
    return overlay->dropped->len && overlay->dropped->data[row];
}

/* Closes the gaps. The result lasts until the next start, and no longer than the batch below. */
Batch *overlay_finish(Overlay *overlay);
