#include "base/convert/number.h"
#include "sql/masks.h"
#include "sql/routines/routine.h"

#include <math.h>

enum { MAX_PLACES = 1000 };

static const char BY_ZERO[] = "division by zero";

/* The first `count` arguments, or NULL. */
static Decimal *read_decimals(RoutineCall *call, int count, GError **error)
{
    for (int i = 0; i < count; i++)
        if (!decimal_read(&call->memory->decimals[i], call->texts[i], error))
            return NULL;
    return call->memory->decimals;
}

static bool give(RoutineCall *call, const Decimal *result)
{
    decimal_append(call->text, result);
    return true;
}

static bool add_with_sign(RoutineCall *call, bool subtract, GError **error)
{
    Decimal *d = read_decimals(call, 2, error);
    if (!d)
        return false;
    d[1].negative = d[1].negative != subtract;
    decimal_add(&d[0], &d[1]);
    return give(call, &d[0]);
}

bool routine_add(RoutineCall *call, GError **error)
{
    return add_with_sign(call, false, error);
}

bool routine_subtract(RoutineCall *call, GError **error)
{
    return add_with_sign(call, true, error);
}

bool routine_multiply(RoutineCall *call, GError **error)
{
    Decimal *d = read_decimals(call, 2, error);
    if (d)
        decimal_multiply(&d[0], &d[1]);
    return d && give(call, &d[0]);
}

/* The remainder, the divisor, and the quotient to so many places. */
static Decimal *divide(RoutineCall *call, int places, GError **error)
{
    Decimal *d = read_decimals(call, 2, error);
    if (!d || (d[1].digits->len == 0 && !fail(error, BY_ZERO)))
        return NULL;
    d[1].scale += places;
    decimal_divide(&d[0], &d[1], &d[2]);
    d[2].scale = places;
    return d;
}

bool routine_long_division(RoutineCall *call, GError **error)
{
    Decimal *d = divide(call, DIVISION_PLACES + 1, error);
    if (!d)
        return false;
    decimal_round(&d[2], DIVISION_PLACES, ROUND_NEAREST);
    decimal_trim(&d[2]);
    return give(call, &d[2]);
}

bool routine_quotient(RoutineCall *call, GError **error)
{
    Decimal *d = divide(call, 0, error);
    return d && give(call, &d[2]);
}

bool routine_remainder(RoutineCall *call, GError **error)
{
    Decimal *d = divide(call, 0, error);
    return d && give(call, &d[0]);
}

/* weir_decimal_round(number, places, 'nearest', 'zero', 'up' or 'down') */
bool routine_round_decimal(RoutineCall *call, GError **error)
{
    static const char *const ways[] = {[ROUND_NEAREST] = "nearest", [ROUND_TO_ZERO] = "zero", [ROUND_UP] = "up"};
    Decimal *d = read_decimals(call, 1, error);
    int64_t places = 0;
    if (!d || !routine_integer(call, 1, &places, error))
        return false;
    if (places > MAX_PLACES || places < -MAX_PLACES)
        return fail(error, "a number can be rounded to at most %d places", MAX_PLACES);
    Rounding rounding = ROUND_NEAREST;
    while (rounding < ROUND_DOWN && !text_is_word(call->texts[2], ways[rounding]))
        rounding++;
    decimal_round(d, (int)places, rounding);
    return give(call, d);
}

/* What follows the point, with the number's sign; an error if that is more than a window's sum can hold. */
bool routine_fraction(RoutineCall *call, GError **error)
{
    call->texts[1] = text_from("1");
    Decimal *d = divide(call, 0, error);
    if (!d)
        return false;
    decimal_trim(d);
    return d->scale <= DIVISION_PLACES
               ? give(call, d)
               : fail(error, "a sum over a window takes at most %d places after the point", DIVISION_PLACES);
}

/* Of numbers with commas between them. */
bool routine_sum(RoutineCall *call, GError **error)
{
    Decimal *d = call->memory->decimals;
    decimal_read(&d[0], text_from("0"), NULL);
    const char *end = call->texts[0].data + call->texts[0].length;
    for (const char *at = call->texts[0].data; at;) {
        const char *comma = memchr(at, ',', (size_t)(end - at));
        if (!decimal_read(&d[1], (Text){at, (size_t)((comma ? comma : end) - at)}, error))
            return false;
        decimal_add(&d[0], &d[1]);
        at = comma ? comma + 1 : NULL;
    }
    return give(call, &d[0]);
}

bool routine_trim(RoutineCall *call, GError **error)
{
    Decimal *d = read_decimals(call, 1, error);
    if (d)
        decimal_trim(d);
    return d && give(call, d);
}

bool routine_key(RoutineCall *call, GError **error)
{
    const Decimal *d = read_decimals(call, 1, error);
    if (d)
        decimal_append_key(call->text, d);
    return d != NULL;
}

static const void *make_picture(Arena *arena, const char *mask, GError **error)
{
    return number_picture_parse(arena, mask, error);
}

/* weir_number_text(number, mask) */
bool routine_number_text(RoutineCall *call, GError **error)
{
    const NumberPicture *picture = routine_remember(call, 1, make_picture, error);
    Decimal *d = picture ? read_decimals(call, 1, error) : NULL;
    if (!d)
        return false;
    decimal_round(d, number_picture_type(picture).scale, ROUND_NEAREST);
    decimal_append(g_string_truncate(call->memory->scratch, 0), d);
    number_picture_append(call->text, picture, call->memory->scratch->str);
    return true;
}

/* weir_text_number(text, mask) */
bool routine_text_number(RoutineCall *call, GError **error)
{
    const NumberPicture *picture = routine_remember(call, 1, make_picture, error);
    if (!picture)
        return false;
    GString *digits = g_string_truncate(call->memory->scratch, 0);
    Decimal *d = call->memory->decimals;
    Type type = number_picture_type(picture);
    if (number_picture_read(digits, picture, call->texts[0]) &&
        decimal_read(d, (Text){digits->str, digits->len}, NULL) && d->scale <= type.scale &&
        (int)d->digits->len - d->scale <= type.size - type.scale)
        return give(call, d);
    text_append_excerpt(g_string_truncate(digits, 0), call->texts[0]);
    return fail(error, "%s is not a number of the form %.*s", digits->str, (int)call->texts[1].length,
                call->texts[1].data);
}

/* Servers fail where finite arguments give no finite result. */
static bool give_double(RoutineCall *call, double result, bool from_finite, GError **error)
{
    call->number = result;
    return isfinite(result) || !from_finite || fail(error, "the result of a calculation is out of range, or no number");
}

bool routine_divide(RoutineCall *call, GError **error)
{
    double a = call->numbers[0];
    double b = call->numbers[1];
    return b == 0 && !isnan(a) ? fail(error, BY_ZERO) : give_double(call, a / b, isfinite(a) && isfinite(b), error);
}

bool routine_power(RoutineCall *call, GError **error)
{
    double base = call->numbers[0];
    double exponent = call->numbers[1];
    return give_double(call, pow(base, exponent), isfinite(base) && isfinite(exponent), error);
}

bool routine_exp(RoutineCall *call, GError **error)
{
    return give_double(call, exp(call->numbers[0]), isfinite(call->numbers[0]), error);
}

bool routine_log10(RoutineCall *call, GError **error)
{
    return give_double(call, log10(call->numbers[0]), isfinite(call->numbers[0]), error);
}

static double round_by_digits(RoutineCall *call, double value, int places, Rounding rounding)
{
    char digits[VALUE_TEXT_MAX];
    Decimal *d = call->memory->decimals;
    decimal_read(d, (Text){digits, (size_t)(print_float(digits, value, false) - digits)}, NULL);
    decimal_round(d, places, rounding);
    decimal_append(g_string_truncate(call->memory->scratch, 0), d);
    return g_ascii_strtod(call->memory->scratch->str, NULL);
}

/* Rounds the number as it is printed. Below 15 digits that needs no digits: a quotient of two exact doubles is the
 * double that reading it would give, so comparing with one compares the printed values. */
static bool round_double(RoutineCall *call, Rounding rounding, GError **error)
{
    double value = call->numbers[0];
    if (!isfinite(value) || isnan(call->numbers[1]))
        return give_double(call, value, false, error);
    int places = (int)CLAMP(call->numbers[1], -MAX_PLACES, MAX_PLACES);
    double unit = places >= 0 && places <= DECIMAL_MAX_NARROW ? (double)POWERS_OF_TEN[places] : INFINITY;
    double size = fabs(value);
    if (!(size * unit < 1e14))
        return give_double(call, round_by_digits(call, value, places, rounding), true, error);
    double count = (double)(int64_t)(size * unit);
    if (rounding == ROUND_NEAREST)
        count += size >= (count + 0.5) / unit;
    else
        count += (size >= (count + 1) / unit) - (size < count / unit);
    call->number = count == 0 ? 0 : copysign(count / unit, value);
    return true;
}

bool routine_round(RoutineCall *call, GError **error)
{
    return round_double(call, ROUND_NEAREST, error);
}

bool routine_trunc(RoutineCall *call, GError **error)
{
    return round_double(call, ROUND_TO_ZERO, error);
}
