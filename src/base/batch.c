#include "base/batch.h"

#include <string.h>

enum { HEAP_BLOCK = 1 << 16 };

/* Blocks of the usual size are kept from one use of the batch to the next; larger ones are not. */
struct BatchHeap {
    GPtrArray *blocks;
    GPtrArray *large;
    guint blocks_used;
    char *spare;
    size_t spare_size;
    size_t bytes;
};

Layout type_layout(Type type)
{
    switch (type.kind) {
    case TYPE_BOOLEAN:
        return LAYOUT_BOOL;
    case TYPE_SMALLINT:
        return LAYOUT_INT16;
    case TYPE_INTEGER:
    case TYPE_DATE:
        return LAYOUT_INT32;
    case TYPE_BIGINT:
    case TYPE_TIME:
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMPTZ:
        return LAYOUT_INT64;
    case TYPE_DECIMAL:
        if (!type.size || type.size > DECIMAL_MAX_FIXED)
            return LAYOUT_TEXT;
        return type.size > DECIMAL_MAX_NARROW ? LAYOUT_INT128 : LAYOUT_INT64;
    case TYPE_UUID:
        return LAYOUT_INT128;
    case TYPE_REAL:
        return LAYOUT_FLOAT;
    case TYPE_DOUBLE:
        return LAYOUT_DOUBLE;
    default:
        return LAYOUT_TEXT;
    }
}

size_t layout_width(Layout layout)
{
    static const size_t widths[] = {
        [LAYOUT_BOOL] = sizeof(bool),     [LAYOUT_INT16] = sizeof(int16_t), [LAYOUT_INT32] = sizeof(int32_t),
        [LAYOUT_INT64] = sizeof(int64_t), [LAYOUT_INT128] = sizeof(Int128), [LAYOUT_FLOAT] = sizeof(float),
        [LAYOUT_DOUBLE] = sizeof(double), [LAYOUT_TEXT] = sizeof(Text)};
    return widths[layout];
}

Batch *batch_new(const GPtrArray *columns, size_t capacity)
{
    Batch *batch = g_new0(Batch, 1);
    batch->width = list_length(columns);
    batch->vectors = g_new0(Vector, batch->width);
    EACH(const Column, column, columns)
        batch->vectors[column_index].type = column->type;
    batch->sequence = BATCH_UNORDERED;
    batch->misfits = g_array_new(FALSE, FALSE, sizeof(Misfit));
    batch->rejects = g_ptr_array_new();
    batch->heap = g_new0(struct BatchHeap, 1);
    batch->heap->blocks = g_ptr_array_new_with_free_func(g_free);
    batch->heap->large = g_ptr_array_new_with_free_func(g_free);
    batch_reserve(batch, MAX(capacity, 1));
    return batch;
}

void batch_free(Batch *batch)
{
    if (!batch)
        return;
    for (guint i = 0; i < batch->width; i++) {
        g_free(batch->vectors[i].values);
        g_free(batch->vectors[i].valid);
    }
    g_free(batch->vectors);
    g_free(batch->lines);
    g_array_unref(batch->misfits);
    g_ptr_array_unref(batch->rejects);
    g_ptr_array_unref(batch->heap->blocks);
    g_ptr_array_unref(batch->heap->large);
    g_free(batch->heap);
    g_free(batch);
}

void batch_clear(Batch *batch)
{
    batch->rows = 0;
    for (guint i = 0; i < batch->width; i++)
        memset(batch->vectors[i].valid, 0xFF, validity_bytes(batch->capacity));
    g_array_set_size(batch->misfits, 0);
    g_ptr_array_set_size(batch->rejects, 0);
    struct BatchHeap *heap = batch->heap;
    g_ptr_array_set_size(heap->large, 0);
    *heap = (struct BatchHeap){.blocks = heap->blocks, .large = heap->large};
}

void batch_reserve(Batch *batch, size_t capacity)
{
    if (capacity <= batch->capacity)
        return;
    size_t had = validity_bytes(batch->capacity);
    for (guint i = 0; i < batch->width; i++) {
        Vector *vector = &batch->vectors[i];
        vector->values = g_realloc_n(vector->values, capacity, layout_width(type_layout(vector->type)));
        vector->valid = g_realloc(vector->valid, validity_bytes(capacity));
        memset((char *)vector->valid + had, 0xFF, validity_bytes(capacity) - had);
    }
    batch->lines = g_renew(int64_t, batch->lines, capacity);
    batch->capacity = capacity;
}

void *batch_alloc(Batch *batch, size_t size)
{
    struct BatchHeap *heap = batch->heap;
    size = (MAX(size, 1) + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    heap->bytes += size;
    if (size > heap->spare_size) {
        if (size > HEAP_BLOCK / 4) {
            g_ptr_array_add(heap->large, g_malloc(size));
            return heap->large->pdata[heap->large->len - 1];
        }
        if (heap->blocks_used == heap->blocks->len)
            g_ptr_array_add(heap->blocks, g_malloc(HEAP_BLOCK));
        heap->spare = heap->blocks->pdata[heap->blocks_used++];
        heap->spare_size = HEAP_BLOCK;
    }
    void *memory = heap->spare;
    heap->spare += size;
    heap->spare_size -= size;
    return memory;
}

Text batch_keep(Batch *batch, const char *data, size_t length)
{
    char *copy = batch_alloc(batch, length + 1);
    if (length)
        memcpy(copy, data, length);
    copy[length] = '\0';
    return (Text){copy, length};
}

size_t batch_bytes(const Batch *batch)
{
    return batch->heap->bytes;
}

void batch_add_misfit(Batch *batch, guint column, size_t row, const char *text, size_t length)
{
    Misfit misfit = {row, column, batch_keep(batch, text, length)};
    g_array_append_val(batch->misfits, misfit);
    vector_set_null(&batch->vectors[column], row);
}

const Text **batch_misfit_cells(const Batch *batch)
{
    if (!batch->misfits->len)
        return NULL;
    const Text **cells = g_new0(const Text *, batch->rows * batch->width);
    for (guint i = 0; i < batch->misfits->len; i++) {
        const Misfit *misfit = &g_array_index(batch->misfits, Misfit, i);
        cells[misfit->row * batch->width + misfit->column] = &misfit->text;
    }
    return cells;
}
