#include "drivers/mysql/value.h"

#include "base/convert.h"

static void write_flag(GString *out, const Vector *vector, size_t row)
{
    g_string_append_c(out, VECTOR_AT(vector, bool, row) ? '1' : '0');
}

/* The server reads a double and narrows it. A float's own shortest digits would be rounded twice. */
static void write_real(GString *out, const Vector *vector, size_t row)
{
    value_append_text(out, &(Vector){TYPE_OF(TYPE_DOUBLE), &(double){VECTOR_AT(vector, float, row)}, NULL}, 0);
}

static void write_without_zone(GString *out, const Vector *vector, size_t row)
{
    value_append_text(out, &(Vector){TYPE_OF(TYPE_TIMESTAMP), vector->values, NULL}, row);
}

static void write_hexadecimal(GString *out, const Vector *vector, size_t row)
{
    size_t start = out->len;
    value_append_text(out, vector, row);
    g_string_erase(out, (gssize)start, 2);
}

ValueForm my_value_form(const Column *column)
{
    static const ValueWriter WRITERS[TYPE_KIND_COUNT] = {
        [TYPE_BOOLEAN] = write_flag, [TYPE_REAL] = write_real, [TYPE_TIMESTAMPTZ] = write_without_zone};
    if (column->type.kind == TYPE_BLOB)
        return (ValueForm){write_hexadecimal, "unhex(", ")"};
    ValueWriter write = WRITERS[column->type.kind] ? WRITERS[column->type.kind] : value_append_text;
    /* As text, 1 would be the bits of its character, and 0 the year 2000. */
    if (column->native && column->type.kind != TYPE_TEXT &&
        (g_str_has_prefix(column->native, "bit") || g_str_has_prefix(column->native, "year")))
        return (ValueForm){write, "cast(", " as unsigned)"};
    return (ValueForm){write, "", ""};
}
