/* Between a batch's cells and the forms in which values cross. */
#include "drivers/bridge/link.h"

#include "base/cell.h"
#include "base/convert/number.h"

static void store_integer(Batch *batch, guint column, size_t row, Form form, int64_t integer)
{
    Vector *vector = &batch->vectors[column];
    if (vector->type.kind == TYPE_BIGINT)
        VECTOR_AT(vector, int64_t, row) = integer;
    else if (vector->type.kind == TYPE_BOOLEAN && (integer == 0 || integer == 1))
        VECTOR_AT(vector, bool, row) = integer;
    else if (form == FORM_BOOLEAN && vector->type.kind == TYPE_TEXT)
        batch_store_value(batch, column, row, TYPE_BOOLEAN, &(bool){integer != 0});
    else if (!type_is_scaled(vector->type) || number_from_scaled(vector, row, integer, 0, false))
        batch_store_value(batch, column, row, TYPE_BIGINT, &integer);
}

static void store_float(Batch *batch, guint column, size_t row, Form form, double value)
{
    Vector *vector = &batch->vectors[column];
    if (vector->type.kind == TYPE_DOUBLE && form == FORM_DOUBLE)
        VECTOR_AT(vector, double, row) = value;
    else if (vector->type.kind == TYPE_REAL && (form == FORM_REAL || (double)(float)value == value))
        VECTOR_AT(vector, float, row) = (float)value;
    else if (form == FORM_REAL)
        batch_store_value(batch, column, row, TYPE_REAL, &(float){(float)value});
    else
        batch_store_value(batch, column, row, TYPE_DOUBLE, &value);
}

void bridge_store(Batch *batch, guint column, size_t row, Form form, Text value)
{
    if (form == FORM_TEXT || form >= FORM_DECIMAL) {
        batch_store_text(batch, column, row, value);
    } else if (form == FORM_BYTES && batch->vectors[column].type.kind == TYPE_BLOB) {
        VECTOR_AT(&batch->vectors[column], Text, row) = value;
    } else if (form == FORM_BYTES) {
        batch_store_value(batch, column, row, TYPE_BLOB, &value);
    } else if (form == FORM_INTEGER || form == FORM_BOOLEAN) {
        int64_t integer;
        memcpy(&integer, value.data, sizeof integer);
        store_integer(batch, column, row, form, integer);
    } else {
        double number;
        memcpy(&number, value.data, sizeof number);
        store_float(batch, column, row, form, number);
    }
}

static int64_t integer_of(const Vector *vector, size_t row, const Text *misfit)
{
    if (!misfit)
        return (int64_t)number_scaled(vector, type_layout(vector->type), row);
    g_autofree char *digits = g_strndup(misfit->data, misfit->length);
    return g_ascii_strtoll(digits, NULL, 10);
}

Text bridge_value(GString *scratch, const Vector *vector, size_t row, Form form, const Text *misfit)
{
    if (!misfit && vector_is_null(vector, row))
        return (Text){0};
    g_string_truncate(scratch, 0);
    if (form == FORM_REAL || form == FORM_DOUBLE) {
        double number = form == FORM_REAL ? VECTOR_AT(vector, float, row) : VECTOR_AT(vector, double, row);
        text_append(scratch, (Text){(const char *)&number, sizeof number});
    } else if (form_is_number(form)) {
        int64_t number = integer_of(vector, row, misfit);
        text_append(scratch, (Text){(const char *)&number, sizeof number});
    } else if (misfit || type_layout(vector->type) == LAYOUT_TEXT) {
        Text text = misfit ? *misfit : VECTOR_AT(vector, Text, row);
        return text.length ? text : text_from("");
    } else {
        value_append_text(scratch, vector, row);
        if (form == FORM_TIMESTAMP && vector->type.kind == TYPE_TIMESTAMPTZ)
            g_string_truncate(scratch, scratch->len - strlen("+00"));
    }
    return (Text){scratch->str, scratch->len};
}
