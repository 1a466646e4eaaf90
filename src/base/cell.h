/* For sources whose values may be of any type. */
#pragma once

#include "base/convert.h"

/* An integer, or a decimal that is held as one. */
static inline bool type_is_scaled(Type type)
{
    return type_is_integer(type) || (type.kind == TYPE_DECIMAL && type_layout(type) != LAYOUT_TEXT);
}

/* Stores `text`, which must last as long as the batch's rows, in the column's type or else as a misfit. */
static inline void batch_store_text(Batch *batch, guint column, size_t row, Text text)
{
    if (value_from_text(batch, &batch->vectors[column], row, text, NULL))
        batch_add_misfit(batch, column, row, text.data, text.length);
}

/* The same for one value of another kind, in that kind's layout, by way of its canonical text. */
static inline void batch_store_value(Batch *batch, guint column, size_t row, TypeKind kind, const void *value)
{
    g_autoptr(GString) text = g_string_new(NULL);
    value_append_text(text, &(Vector){TYPE_OF(kind), (void *)value, NULL}, 0);
    batch_store_text(batch, column, row, batch_keep(batch, text->str, text->len));
}
