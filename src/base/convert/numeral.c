/* The ways in which people write numbers. */
#include "base/convert/number.h"

/* Larger exponents are out of every type's range alike. */
enum { EXPONENT_MAX = 1000000 };

static bool take(Text *text, Text prefix)
{
    if (text->length < prefix.length || memcmp(text->data, prefix.data, prefix.length) != 0)
        return false;
    *text = (Text){text->data + prefix.length, text->length - prefix.length};
    return true;
}

static Text take_digits(Text *text)
{
    size_t count = 0;
    while (count < text->length && g_ascii_isdigit(text->data[count]))
        count++;
    Text digits = {text->data, count};
    *text = (Text){text->data + count, text->length - count};
    return digits;
}

static void take_sign(Text *text, bool spelled, Numeral *numeral)
{
    if (take(text, text_from("-")) || take(text, text_from("−"))) {
        numeral->negative = true;
    } else if (!take(text, text_from("+")) && spelled && text->length > 1) {
        char last = text->data[text->length - 1];
        numeral->negative = numeral->accounting = last == '-' || (last == ')' && take(text, text_from("(")));
        text->length -= numeral->accounting;
    }
}

static Text group_separator(Text text, char decimal_mark)
{
    const char *const separators[] = {decimal_mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2009", "’"};
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++)
        if (take(&text, text_from(separators[i])))
            return text_from(separators[i]);
    return (Text){0};
}

/* Groups have three digits; in the Indian way, all but the last have two. */
static bool take_groups(Text *text, Text separator, Numeral *numeral)
{
    Text first = numeral->whole;
    if (first.length < 1 || first.length > 3 || first.data[0] == '0')
        return false;
    memcpy(numeral->digits, first.data, first.length);
    size_t length = first.length;
    size_t inner = 0;
    size_t last = 0;
    while (take(text, separator)) {
        Text group = take_digits(text);
        bool may_be_pair = *separator.data == ',' && first.length < 3;
        if ((group.length != 3 && !(group.length == 2 && may_be_pair)) || (inner && inner != last) ||
            length + group.length > sizeof numeral->digits)
            return false;
        memcpy(numeral->digits + length, group.data, group.length);
        length += group.length;
        inner = last;
        last = group.length;
    }
    numeral->whole = (Text){numeral->digits, length};
    numeral->grouped_by = *separator.data;
    return last == 3;
}

static bool take_exponent(Text *text, Numeral *numeral)
{
    if (!take(text, text_from("e")) && !take(text, text_from("E")))
        return false;
    bool negative = take(text, text_from("-"));
    if (!negative)
        take(text, text_from("+"));
    Text digits = take_digits(text);
    int exponent = 0;
    for (size_t i = 0; i < digits.length; i++)
        exponent = MIN(exponent * 10 + (digits.data[i] - '0'), EXPONENT_MAX);
    numeral->exponent = negative ? -exponent : exponent;
    numeral->has_exponent = true;
    return digits.length > 0 && text->length == 0;
}

bool numeral_parse(Text text, char decimal_mark, Numeral *numeral)
{
    memset(numeral, 0, offsetof(Numeral, digits));
    if (text.length == 0)
        return false;
    take_sign(&text, decimal_mark != 0, numeral);
    numeral->whole = take_digits(&text);
    if (decimal_mark && text.length && *text.data != decimal_mark) {
        Text separator = group_separator(text, decimal_mark);
        if (separator.length && !take_groups(&text, separator, numeral))
            return false;
    }
    numeral->fraction = (Text){text.data, 0};
    if (take(&text, text_from(decimal_mark == ',' ? "," : ".")))
        numeral->fraction = take_digits(&text);
    return numeral->whole.length + numeral->fraction.length > 0 && (text.length == 0 || take_exponent(&text, numeral));
}

static size_t zeros_at_start(Text digits)
{
    size_t count = 0;
    while (count < digits.length && digits.data[count] == '0')
        count++;
    return count;
}

static size_t zeros_at_end(Text digits)
{
    size_t count = 0;
    while (count < digits.length && digits.data[digits.length - 1 - count] == '0')
        count++;
    return count;
}

static size_t leading_zeros(const Numeral *numeral)
{
    size_t zeros = zeros_at_start(numeral->whole);
    return zeros < numeral->whole.length ? zeros : zeros + zeros_at_start(numeral->fraction);
}

int64_t numeral_significant_digits(const Numeral *numeral)
{
    size_t trailing = zeros_at_end(numeral->fraction);
    if (trailing == numeral->fraction.length)
        trailing += zeros_at_end(numeral->whole);
    size_t all = numeral->whole.length + numeral->fraction.length;
    return trailing == all ? 0 : (int64_t)(all - trailing - leading_zeros(numeral));
}

int64_t numeral_magnitude(const Numeral *numeral)
{
    size_t zeros = leading_zeros(numeral);
    if (zeros == numeral->whole.length + numeral->fraction.length)
        return 0;
    return (int64_t)numeral->whole.length - (int64_t)zeros + numeral->exponent;
}

int64_t numeral_scale(const Numeral *numeral)
{
    return MAX((int64_t)numeral->fraction.length - numeral->exponent, 0);
}

static bool is_placeholder(char c)
{
    return c == '9' || c == '0' || c == '#';
}

/* In 9,999 the comma groups; in 9,99 and 9.999,999 it is the decimal mark. */
static const char *mask_point(Text digits)
{
    const char *end = digits.data + digits.length;
    const char *last = NULL;
    bool mixed = false;
    bool repeated = false;
    for (const char *at = digits.data; at < end; at++) {
        if (strchr("DdVv", *at))
            return at;
        if (!is_placeholder(*at)) {
            mixed |= last && *last != *at;
            repeated |= last && *last == *at;
            last = at;
        }
    }
    if (!last || !strchr(".,", *last))
        return end;
    return mixed || (!repeated && (*last == '.' || end - last != 4)) ? last : end;
}

NumberMask number_mask_parse(const char *mask)
{
    if (g_ascii_strncasecmp(mask, "FM", 2) == 0)
        mask += 2;
    mask += *mask == 'S';
    const char *start = mask + strcspn(mask, "90#");
    const char *end = start + strspn(start, "90#.,' GgDdVv");
    while (end > start && !is_placeholder(end[-1]))
        end--;
    NumberMask parsed = {.prefix = {mask, (size_t)(start - mask)}, .suffix = text_from(end)};
    if (text_is_word(parsed.suffix, "MI") || text_is_word(parsed.suffix, "PR") || text_is_word(parsed.suffix, "S"))
        parsed.suffix.length = 0;
    const char *point = mask_point((Text){start, (size_t)(end - start)});
    for (const char *at = start; at < point; at++) {
        if (!is_placeholder(*at))
            parsed.group_mark = g_ascii_toupper(*at);
        else if (*at == '0' || parsed.zeros)
            parsed.zeros++;
    }
    if (point < end) {
        parsed.scale = (int)(end - point - 1);
        parsed.implied = g_ascii_toupper(*point) == 'V';
        parsed.decimal_mark = strchr(".,", *point) ? *point : '\0';
    } else if (parsed.group_mark == '.' || parsed.group_mark == ',') {
        parsed.decimal_mark = parsed.group_mark == '.' ? ',' : '.';
    }
    return parsed;
}

static void append_whole(GString *out, Text digits, const NumberMask *mask)
{
    size_t width = MAX(digits.length, (size_t)mask->zeros);
    for (size_t left = width; left > 0; left--) {
        if (mask->group_mark && left < width && left % 3 == 0)
            g_string_append_c(out, mask->group_mark);
        g_string_append_c(out, left > digits.length ? '0' : digits.data[digits.length - left]);
    }
}

void number_append_spelled(GString *out, Text canonical, const Spelling *spelling)
{
    NumberMask mask = number_mask_parse(spelling->format ? spelling->format : "");
    char mark = mask.decimal_mark ? mask.decimal_mark : spelling->decimal_mark ? spelling->decimal_mark : '.';
    if (mask.group_mark == 'G')
        mask.group_mark = mark == '.' ? ',' : '.';
    Numeral numeral;
    if (!numeral_parse(canonical, 0, &numeral)) {
        g_string_append_len(out, canonical.data, (gssize)canonical.length);
        return;
    }
    Text fraction = numeral.fraction;
    while (spelling->format && fraction.length > (size_t)mask.scale && fraction.data[fraction.length - 1] == '0')
        fraction.length--;
    if (numeral.negative)
        g_string_append_c(out, '-');
    g_string_append_len(out, mask.prefix.data, (gssize)mask.prefix.length);
    append_whole(out, numeral.whole, &mask);
    bool implied = mask.implied && fraction.length <= (size_t)mask.scale;
    if ((fraction.length || mask.scale) && !implied)
        g_string_append_c(out, mark);
    g_string_append_len(out, fraction.data, (gssize)fraction.length);
    for (size_t i = fraction.length; i < (size_t)mask.scale; i++)
        g_string_append_c(out, '0');
    if (numeral.has_exponent)
        g_string_append_printf(out, "e%+03d", numeral.exponent);
    g_string_append_len(out, mask.suffix.data, (gssize)mask.suffix.length);
}
