#include "base/convert/overlay.h"

#include <string.h>

Overlay *overlay_new(const GPtrArray *columns)
{
    Overlay *overlay = g_new0(Overlay, 1);
    overlay->own = batch_new(columns, 1);
    overlay->batch.vectors = g_new0(Vector, overlay->own->width + 1);
    overlay->dropped = g_byte_array_new();
    return overlay;
}

void overlay_free(Overlay *overlay)
{
    if (!overlay)
        return;
    batch_free(overlay->own);
    g_free(overlay->batch.vectors);
    g_byte_array_unref(overlay->dropped);
    g_free(overlay);
}

void overlay_start(Overlay *overlay, const Batch *below)
{
    Batch *own = overlay->own;
    if (own->capacity < below->rows)
        batch_reserve(own, below->rows + below->rows / 8);
    batch_clear(own);
    g_byte_array_set_size(overlay->dropped, 0);
    Vector *vectors = overlay->batch.vectors;
    for (guint column = 0; column < own->width; column++)
        vectors[column] = own->vectors[column];
    overlay->batch = *own;
    overlay->batch.vectors = vectors;
    overlay->batch.rows = below->rows;
    overlay->batch.sequence = below->sequence;
    overlay->batch.file = below->file;
    if (below->file)
        overlay->batch.lines = below->lines;
}

void overlay_share(Overlay *overlay, guint column, const Vector *vector)
{
    overlay->batch.vectors[column].values = vector->values;
    overlay->batch.vectors[column].valid = vector->valid;
}

void overlay_copy_nulls(Overlay *overlay, guint column, const Vector *vector)
{
    if (overlay->batch.rows)
        memcpy(overlay->own->vectors[column].valid, vector->valid, validity_bytes(overlay->batch.rows));
}

Vector *overlay_edit(Overlay *overlay, guint column)
{
    Vector *shown = &overlay->batch.vectors[column];
    const Vector *own = &overlay->own->vectors[column];
    if (shown->valid != own->valid && overlay->batch.rows) {
        memcpy(own->values, shown->values, overlay->batch.rows * layout_width(type_layout(own->type)));
        overlay_copy_nulls(overlay, column, shown);
        *shown = *own;
    }
    return shown;
}

void overlay_drop(Overlay *overlay, size_t row)
{
    if (!overlay->dropped->len) {
        g_byte_array_set_size(overlay->dropped, (guint)overlay->batch.rows);
        memset(overlay->dropped->data, 0, overlay->batch.rows);
    }
    overlay->dropped->data[row] = true;
}

static void close_gaps(Vector *vector, const size_t *places, const guint8 *dropped, size_t rows)
{
    size_t width = layout_width(type_layout(vector->type));
    char *values = vector->values;
    for (size_t row = 0; row < rows; row++) {
        size_t place = places[row];
        if (dropped[row] || place == row)
            continue;
        memcpy(values + place * width, values + row * width, width);
        vector->valid[place / 64] |= UINT64_C(1) << (place % 64);
        if (vector_is_null(vector, row))
            vector_set_null(vector, place);
    }
}

static void move_misfits(GArray *misfits, const size_t *places, const guint8 *dropped)
{
    guint kept = 0;
    for (guint i = 0; i < misfits->len; i++) {
        Misfit misfit = g_array_index(misfits, Misfit, i);
        if (dropped[misfit.row])
            continue;
        misfit.row = places[misfit.row];
        g_array_index(misfits, Misfit, kept++) = misfit;
    }
    g_array_set_size(misfits, kept);
}

Batch *overlay_finish(Overlay *overlay)
{
    Batch *batch = &overlay->batch;
    if (!overlay->dropped->len)
        return batch;
    const guint8 *dropped = overlay->dropped->data;
    g_autofree size_t *places = g_new(size_t, batch->rows);
    size_t kept = 0;
    for (size_t row = 0; row < batch->rows; row++) {
        places[row] = kept;
        if (batch->file)
            overlay->own->lines[kept] = batch->lines[row];
        kept += !dropped[row];
    }
    for (guint column = 0; column < batch->width; column++)
        close_gaps(overlay_edit(overlay, column), places, dropped, batch->rows);
    move_misfits(batch->misfits, places, dropped);
    batch->lines = overlay->own->lines;
    batch->rows = kept;
    return batch;
}
