#include "sql/routines/decimal.h"

#include "base/convert/number.h"

#include <stdlib.h>

static int digit(const GByteArray *digits, guint place)
{
    return place < digits->len ? digits->data[place] : 0;
}

static void drop_high_zeros(GByteArray *digits)
{
    guint length = digits->len;
    while (length > 0 && digits->data[length - 1] == 0)
        length--;
    g_byte_array_set_size(digits, length);
}

/* Times 10^count. */
static void shift_up(GByteArray *digits, guint count)
{
    guint length = digits->len;
    if (length == 0 || count == 0)
        return;
    g_byte_array_set_size(digits, length + count);
    memmove(digits->data + count, digits->data, length);
    memset(digits->data, 0, count);
}

static void widen_scale(Decimal *decimal, int scale)
{
    if (scale <= decimal->scale)
        return;
    shift_up(decimal->digits, (guint)(scale - decimal->scale));
    decimal->scale = scale;
}

bool decimal_read(Decimal *decimal, Text text, GError **error)
{
    Numeral numeral;
    bool parsed = numeral_parse(text, 0, &numeral);
    if (!parsed || text.length > DECIMAL_MAX_DIGITS || abs(numeral.exponent) > DECIMAL_MAX_DIGITS) {
        g_autoptr(GString) value = g_string_new(NULL);
        text_append_excerpt(value, text);
        return parsed ? fail(error, "%s has more than %d digits", value->str, DECIMAL_MAX_DIGITS)
                      : fail(error, "%s is not a number", value->str);
    }
    g_byte_array_set_size(decimal->digits, (guint)(numeral.whole.length + numeral.fraction.length));
    guint8 *out = decimal->digits->data;
    for (size_t i = numeral.fraction.length; i > 0; i--)
        *out++ = (guint8)(numeral.fraction.data[i - 1] - '0');
    for (size_t i = numeral.whole.length; i > 0; i--)
        *out++ = (guint8)(numeral.whole.data[i - 1] - '0');
    drop_high_zeros(decimal->digits);
    decimal->negative = numeral.negative;
    decimal->scale = (int)numeral.fraction.length - numeral.exponent;
    widen_scale(decimal, 0);
    return true;
}

void decimal_append(GString *out, const Decimal *decimal)
{
    if (decimal->negative && decimal->digits->len > 0)
        g_string_append_c(out, '-');
    for (int place = MAX((int)decimal->digits->len - 1, decimal->scale); place >= 0; place--) {
        if (place == decimal->scale - 1)
            g_string_append_c(out, '.');
        g_string_append_c(out, (char)('0' + digit(decimal->digits, (guint)place)));
    }
}

static guint low_zeros(const GByteArray *digits)
{
    guint count = 0;
    while (count < digits->len && digits->data[count] == 0)
        count++;
    return count;
}

/* The sign, the magnitude in five digits, the digits that count, and an end. Below zero, all of them run backwards. */
void decimal_append_key(GString *out, const Decimal *decimal)
{
    const GByteArray *digits = decimal->digits;
    g_string_append_c(out, digits->len == 0 ? 'b' : decimal->negative ? 'a' : 'c');
    if (digits->len == 0)
        return;
    char zero = decimal->negative ? 'k' : 'b';
    int step = decimal->negative ? -1 : 1;
    int magnitude = (int)digits->len - decimal->scale + 5 * DECIMAL_MAX_DIGITS;
    for (int unit = DECIMAL_MAX_DIGITS; unit > 0; unit /= 10)
        g_string_append_c(out, (char)(zero + step * (magnitude / unit % 10)));
    for (guint place = digits->len, last = low_zeros(digits); place > last; place--)
        g_string_append_c(out, (char)(zero + step * digits->data[place - 1]));
    g_string_append_c(out, decimal->negative ? 'z' : 'a');
}

/* Compares `a` with `b` times 10^shift, where neither has zeros at its high end. */
static int compare_digits(const GByteArray *a, const GByteArray *b, guint shift)
{
    if (a->len != b->len + shift)
        return a->len < b->len + shift ? -1 : 1;
    for (guint place = b->len; place > 0; place--)
        if (a->data[place - 1 + shift] != b->data[place - 1])
            return a->data[place - 1 + shift] - b->data[place - 1];
    return 0;
}

/* Adds `b` times `factor` times 10^shift. The result is not negative. */
static void add_digits(GByteArray *a, const GByteArray *b, int factor, guint shift)
{
    guint length = a->len;
    g_byte_array_set_size(a, MAX(length, b->len + shift + 1) + 1);
    memset(a->data + length, 0, a->len - length);
    int carry = 0;
    for (guint place = shift; place < b->len + shift || carry != 0; place++) {
        int sum = a->data[place] + factor * digit(b, place - shift) + carry;
        carry = sum < 0 ? -1 : sum / 10;
        a->data[place] = (guint8)(sum - carry * 10);
    }
    drop_high_zeros(a);
}

static void align(Decimal *a, Decimal *b)
{
    widen_scale(a, b->scale);
    widen_scale(b, a->scale);
}

void decimal_add(Decimal *a, Decimal *b)
{
    align(a, b);
    if (compare_digits(a->digits, b->digits, 0) < 0) {
        Decimal larger = *b;
        *b = *a;
        *a = larger;
    }
    add_digits(a->digits, b->digits, a->negative == b->negative ? 1 : -1, 0);
}

void decimal_multiply(Decimal *a, const Decimal *b)
{
    guint length = a->digits->len;
    /* From the highest digit down, each is replaced by its product, which only reaches the places above it. */
    for (guint place = length; place > 0; place--) {
        int factor = digit(a->digits, place - 1);
        if (factor == 0)
            continue;
        a->digits->data[place - 1] = 0;
        add_digits(a->digits, b->digits, factor, place - 1);
    }
    a->scale += b->scale;
    a->negative = a->negative != b->negative;
}

void decimal_divide(Decimal *a, Decimal *b, Decimal *quotient)
{
    align(a, b);
    guint places = a->digits->len >= b->digits->len ? a->digits->len - b->digits->len + 1 : 0;
    *quotient = (Decimal){g_byte_array_set_size(quotient->digits, places), 0, a->negative != b->negative};
    for (guint shift = places; shift-- > 0;) {
        guint8 count = 0;
        for (; compare_digits(a->digits, b->digits, shift) >= 0; count++)
            add_digits(a->digits, b->digits, -1, shift);
        quotient->digits->data[shift] = count;
    }
    drop_high_zeros(quotient->digits);
}

static void shift_down(Decimal *a, guint count)
{
    if (a->digits->len > 0)
        g_byte_array_remove_range(a->digits, 0, MIN(count, a->digits->len));
    a->scale -= (int)count;
}

void decimal_round(Decimal *a, int places, Rounding rounding)
{
    if (places < a->scale) {
        guint dropped = (guint)(a->scale - places);
        bool inexact = a->digits->len > 0 && low_zeros(a->digits) < dropped;
        bool away = rounding == ROUND_NEAREST ? digit(a->digits, dropped - 1) >= 5
                                              : inexact && rounding == (a->negative ? ROUND_DOWN : ROUND_UP);
        shift_down(a, dropped);
        if (away)
            add_digits(a->digits, &(GByteArray){.data = (guint8[]){1}, .len = 1}, 1, 0);
    }
    widen_scale(a, MAX(places, 0));
}

void decimal_trim(Decimal *a)
{
    shift_down(a, a->digits->len > 0 ? MIN(low_zeros(a->digits), (guint)a->scale) : (guint)a->scale);
}
