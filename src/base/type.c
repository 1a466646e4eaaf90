#include "base/type.h"

/* A float holds the integers of up to this many digits. */
enum { REAL_DIGITS = 7, DOUBLE_DIGITS = 15 };

bool type_equal(Type a, Type b)
{
    return a.kind == b.kind && a.size == b.size && a.scale == b.scale && a.coarse == b.coarse;
}

bool type_is_integer(Type type)
{
    return type.kind == TYPE_SMALLINT || type.kind == TYPE_INTEGER || type.kind == TYPE_BIGINT;
}

bool type_is_float(Type type)
{
    return type.kind == TYPE_REAL || type.kind == TYPE_DOUBLE;
}

bool type_is_number(Type type)
{
    return type_is_integer(type) || type_is_float(type) || type.kind == TYPE_DECIMAL;
}

bool type_is_dated(Type type)
{
    return type.kind == TYPE_DATE || type.kind == TYPE_TIMESTAMP || type.kind == TYPE_TIMESTAMPTZ;
}

Type type_as_decimal(Type type)
{
    static const int digits[TYPE_KIND_COUNT] = {[TYPE_SMALLINT] = 5, [TYPE_INTEGER] = 10, [TYPE_BIGINT] = 19};
    return type_is_integer(type) ? DECIMAL_OF(digits[type.kind], 0) : type;
}

static bool number_holds(Type to, Type from)
{
    if (type_is_float(from))
        return to.kind == TYPE_DOUBLE || to.kind == from.kind;
    if (type_is_integer(to) && type_is_integer(from))
        return to.kind >= from.kind;
    Type exact = type_as_decimal(from);
    if (to.kind == TYPE_DECIMAL)
        return !to.size || (exact.size && to.scale >= exact.scale && to.size - to.scale >= exact.size - exact.scale);
    int digits = to.kind == TYPE_REAL     ? REAL_DIGITS
                 : to.kind == TYPE_DOUBLE ? DOUBLE_DIGITS
                                          : type_as_decimal(to).size - 1;
    return exact.size && !exact.scale && exact.size <= digits;
}

bool type_holds(Type to, Type from)
{
    if (from.kind == TYPE_NULL || (to.kind == TYPE_TEXT && !to.size))
        return true;
    if (type_is_number(to) && type_is_number(from))
        return number_holds(to, from);
    if (type_is_dated(to) && to.kind != TYPE_DATE && type_is_dated(from))
        return from.kind == TYPE_DATE || to.coarse <= from.coarse;
    if (to.kind == TYPE_TEXT)
        return from.kind == TYPE_TEXT && from.size && from.size <= to.size;
    return to.kind == from.kind && to.coarse <= from.coarse;
}

static Type common_number(Type a, Type b)
{
    if (type_is_float(a) || type_is_float(b))
        return TYPE_OF(a.kind == b.kind ? a.kind : TYPE_DOUBLE);
    if (type_is_integer(a) && type_is_integer(b))
        return a.kind > b.kind ? a : b;
    a = type_as_decimal(a);
    b = type_as_decimal(b);
    if (!a.size || !b.size)
        return TYPE_OF(TYPE_DECIMAL);
    int scale = MAX(a.scale, b.scale);
    int precision = MAX(a.size - a.scale, b.size - b.scale) + scale;
    /* Past 38 digits engines stop computing exactly; a value that really needs more is then an error. */
    return DECIMAL_OF(MIN(precision, MAX(MAX(a.size, b.size), DECIMAL_MAX_FIXED)), scale);
}

bool type_common(Type a, Type b, Type *common)
{
    if (a.kind == TYPE_UNKNOWN || b.kind == TYPE_UNKNOWN)
        *common = TYPE_OF(TYPE_UNKNOWN);
    else if (a.kind == TYPE_NULL || b.kind == TYPE_NULL)
        *common = a.kind == TYPE_NULL ? b : a;
    else if (type_is_number(a) && type_is_number(b))
        *common = common_number(a, b);
    else if (a.kind == b.kind)
        *common = (Type){a.kind, a.size && b.size ? MAX(a.size, b.size) : 0, 0, MIN(a.coarse, b.coarse)};
    else if (type_is_dated(a) && type_is_dated(b))
        *common = TYPE_OF(MAX(a.kind, b.kind));
    else
        return false;
    return true;
}
