/* to_char, to_date and to_number with a mask. One that is a literal is checked here, and tells the result's type. */
#include "sql/bind/binding.h"
#include "sql/masks.h"

enum { INTEGER_DIGITS = 9 };

static const Expr *mask_failure(const Binding *binding, const Expr *mask)
{
    error_locate(&binding->progress->error, mask->place);
    binding->progress->error->code = ERROR_INVALID;
    return NULL;
}

const Expr *bind_date_text(const Binding *binding, const BoundCall *call)
{
    const Expr *mask = bound_arg(call, 1);
    if (expr_is_constant(mask) && !date_mask_parse(binding->arena, mask->text, &binding->progress->error))
        return mask_failure(binding, mask);
    return typed_call(binding, call, TYPE_OF(TYPE_TEXT));
}

const Expr *date_digits_as_number(const Binding *binding, const Expr *text)
{
    if (text->kind != EXPR_CALL || !text->detail || !g_str_equal(text->name, "date_text") ||
        !expr_is_constant(expr_arg(text, 1)))
        return NULL;
    int digits = date_mask_digits(date_mask_parse(binding->arena, expr_arg(text, 1)->text, NULL));
    if (digits == 0 || digits > DECIMAL_MAX_NARROW)
        return NULL;
    BoundCall call = {function_find("digits_value"), LIST_OF(binding->arena, text), text->place};
    return typed_call(binding, &call, TYPE_OF(digits <= INTEGER_DIGITS ? TYPE_INTEGER : TYPE_BIGINT));
}

const Expr *bind_text_date(const Binding *binding, const BoundCall *call)
{
    const Expr *text = bound_arg(call, 0);
    const Expr *mask = bound_arg(call, 1);
    GError **error = &binding->progress->error;
    bool has_time = true;
    if (expr_is_constant(mask) && !reading_mask_check(mask->text, &has_time, error))
        return mask_failure(binding, mask);
    Type type = TYPE_OF(has_time ? TYPE_TIMESTAMP : TYPE_DATE);
    if (!expr_is_constant(mask) || !expr_is_constant(text))
        return typed_call(binding, call, type);
    GString *value = arena_string(binding->arena);
    if (!date_from_masked(value, text_from(text->text), mask->text, type, error))
        return mask_failure(binding, text);
    return expr_literal(binding->arena, type, value->str);
}

const Expr *bind_number_text(const Binding *binding, const BoundCall *call)
{
    const Expr *mask = bound_arg(call, 1);
    if (expr_is_constant(mask) && !number_picture_parse(binding->arena, mask->text, &binding->progress->error))
        return mask_failure(binding, mask);
    return typed_call(binding, call, TYPE_OF(TYPE_TEXT));
}

const Expr *bind_text_number(const Binding *binding, const BoundCall *call)
{
    const Expr *mask = bound_arg(call, 1);
    if (!expr_is_constant(mask))
        return typed_call(binding, call, TYPE_OF(TYPE_DECIMAL));
    const NumberPicture *picture = number_picture_parse(binding->arena, mask->text, &binding->progress->error);
    return picture ? typed_call(binding, call, number_picture_type(picture)) : mask_failure(binding, mask);
}
