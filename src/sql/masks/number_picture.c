/* Number masks: 9 0 , . G D $ L S MI PR and FM. */
#include "sql/masks.h"

enum { MAX_PICTURE_DIGITS = 126 };

typedef enum { SIGN_MINUS_BEFORE, SIGN_BEFORE, SIGN_BEHIND, SIGN_MINUS_BEHIND, SIGN_BRACKETS } SignStyle;

struct NumberPicture {
    const char *whole;    /* of 9, 0 and the comma */
    const char *fraction; /* of 9 and 0 */
    bool point, currency, compact;
    SignStyle sign;
    int digits; /* in `whole` */
};

static bool take(const char **at, const char *word)
{
    bool found = g_str_has_prefix(*at, word);
    *at += found ? strlen(word) : 0;
    return found;
}

static const char *take_run(Arena *arena, const char **at, const char *characters)
{
    size_t length = strspn(*at, characters);
    *at += length;
    return arena_strndup(arena, *at - length, length);
}

const NumberPicture *number_picture_parse(Arena *arena, const char *mask, GError **error)
{
    NumberPicture *picture = ARENA_NEW(arena, NumberPicture);
    char *letters = arena_own(arena, g_ascii_strup(mask, -1), g_free);
    const char *at = g_strdelimit(g_strdelimit(letters, "G", ','), "D", '.');
    picture->compact = take(&at, "FM");
    picture->sign = take(&at, "S") ? SIGN_BEFORE : SIGN_MINUS_BEFORE;
    picture->currency = take(&at, "$") || take(&at, "L");
    picture->whole = take_run(arena, &at, "90,");
    picture->point = take(&at, ".");
    picture->fraction = take_run(arena, &at, "90");
    if (picture->sign == SIGN_MINUS_BEFORE)
        picture->sign = take(&at, "S")    ? SIGN_BEHIND
                        : take(&at, "MI") ? SIGN_MINUS_BEHIND
                        : take(&at, "PR") ? SIGN_BRACKETS
                                          : SIGN_MINUS_BEFORE;
    for (const char *digit = picture->whole; *digit; digit++)
        picture->digits += *digit != ',';
    size_t digits = (size_t)picture->digits + strlen(picture->fraction);
    if (!*at && digits > 0 && digits <= MAX_PICTURE_DIGITS && *picture->whole != ',')
        return picture;
    fail(error, "'%s' is not a number mask", mask);
    error_hint(error, "one is written like FM999,990.00, with 9 0 , . G D $ L S MI PR");
    return NULL;
}

Type number_picture_type(const NumberPicture *picture)
{
    int scale = (int)strlen(picture->fraction);
    return DECIMAL_OF(picture->digits + scale, scale);
}

static void append_whole(GString *out, const NumberPicture *picture, const char *digits, int count)
{
    bool started = false;
    int place = picture->digits;
    for (const char *at = picture->whole; *at; at++) {
        if (*at == ',') {
            g_string_append(out, started ? "," : "");
            continue;
        }
        started |= *at == '0' || place <= count;
        if (started)
            g_string_append_c(out, place <= count ? digits[count - place] : '0');
        place--;
    }
}

static void append_digits(GString *out, const NumberPicture *picture, const char *whole, int count)
{
    size_t start = out->len;
    append_whole(out, picture, whole, count);
    const char *fraction = whole + count + (whole[count] == '.');
    size_t shown = strlen(picture->fraction);
    while (picture->compact && shown > 0 && fraction[shown - 1] == '0' && picture->fraction[shown - 1] == '9')
        shown--;
    if (out->len == start && shown == 0)
        g_string_append_c(out, '0');
    g_string_append(out, picture->point ? "." : "");
    g_string_append_len(out, fraction, (gssize)shown);
}

void number_picture_append(GString *out, const NumberPicture *picture, const char *number)
{
    static const char *const signs[][2][2] = {
        [SIGN_MINUS_BEFORE] = {{"", ""}, {"-", ""}}, [SIGN_BEFORE] = {{"+", ""}, {"-", ""}},
        [SIGN_BEHIND] = {{"", "+"}, {"", "-"}},      [SIGN_MINUS_BEHIND] = {{"", " "}, {"", "-"}},
        [SIGN_BRACKETS] = {{"", " "}, {"<", ">"}},
    };
    size_t width = strlen(picture->whole) + strlen(picture->fraction) + picture->point + picture->currency + 1 +
                   (picture->sign == SIGN_BRACKETS);
    const char *whole = number + strspn(number, "-0");
    size_t count = strcspn(whole, ".");
    size_t start = out->len;
    bool overflows = count > (size_t)picture->digits || g_ascii_isalpha(*whole);
    if (!overflows) {
        const char *const *sign = signs[picture->sign][*number == '-'];
        g_string_append_printf(out, "%s%s", sign[0], picture->currency ? "$" : "");
        append_digits(out, picture, whole, (int)count);
        g_string_append(out, picture->compact && *sign[1] == ' ' ? "" : sign[1]);
    }
    while (out->len - start < width && (overflows || !picture->compact))
        g_string_insert_c(out, (gssize)start, overflows ? '#' : ' ');
}

static bool take_last(Text *text, char character)
{
    bool found = text->length > 0 && text->data[text->length - 1] == character;
    text->length -= found;
    return found;
}

static bool take_sign(Text *text, SignStyle style, bool *negative)
{
    if (style == SIGN_BRACKETS)
        return (*negative = take_character(text, "<")) == take_last(text, '>');
    if (style == SIGN_BEHIND || style == SIGN_MINUS_BEHIND)
        return (*negative = take_last(text, '-')) || take_last(text, '+') || style == SIGN_MINUS_BEHIND;
    return (*negative = take_character(text, "-")) || take_character(text, "+") || style == SIGN_MINUS_BEFORE;
}

/* Commas must stand where the picture has them, so that a decimal comma is never taken for one. */
static bool commas_in_place(const NumberPicture *picture, Text whole)
{
    size_t length = strlen(picture->whole);
    for (size_t i = 1; i <= whole.length && memchr(whole.data, ',', whole.length); i++)
        if (i > length || (whole.data[whole.length - i] == ',') != (picture->whole[length - i] == ','))
            return false;
    return true;
}

bool number_picture_read(GString *out, const NumberPicture *picture, Text text)
{
    text = text_trimmed(text);
    bool negative = false;
    if (!take_sign(&text, picture->sign, &negative))
        return false;
    if (picture->currency)
        take_character(&text, "$");
    const char *point = memchr(text.data, '.', text.length);
    size_t whole = point ? (size_t)(point - text.data) : text.length;
    g_string_append(out, negative ? "-" : "");
    for (size_t i = 0; i < text.length; i++) {
        if (!g_ascii_isdigit(text.data[i]) && i != whole && (text.data[i] != ',' || i > whole))
            return false;
        if (text.data[i] != ',')
            g_string_append_c(out, text.data[i]);
    }
    return commas_in_place(picture, (Text){text.data, whole});
}
