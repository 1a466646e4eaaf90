/* Where the server's own types hold more, or less, than the portable ones that stand in for them. Some values that they
 * cannot hold the server would change without a warning: 5 becomes the year 2005, and '2' an enum's second label. */
#include "drivers/mysql/mysql.h"

#include "base/convert/number.h"

#include <math.h>
#include <stdlib.h>

bool my_keeps_misfit(const Column *column, Text text)
{
    g_autofree char *word = g_strndup(text.data, text.length);
    if (column->type.kind == TYPE_BOOLEAN) /* it is TINYINT(1) */
        return !column->native && g_ascii_string_to_signed(word, 10, INT8_MIN, INT8_MAX, NULL, NULL);
    if (column->type.kind != TYPE_TIME)
        return false;
    const char *point = strchr(word, '.');
    return (!point || (int)strlen(point + 1) <= 6 - column->type.coarse) &&
           g_regex_match_simple("\\A-?([0-7]?\\d\\d|8[0-2]\\d|83[0-8])(:[0-5]\\d){2}(\\.\\d+)?\\z", word, G_REGEX_RAW,
                                0);
}

static bool is_type(const char *native, const char *name)
{
    size_t length = strlen(name);
    return strncmp(native, name, length) == 0 && !g_ascii_isalpha(native[length]);
}

/* The number after the first `mark` in the type, or -1. */
static int size_after(const char *native, char mark)
{
    const char *at = strchr(native, mark);
    return at ? (int)strtol(at + 1, NULL, 10) : -1;
}

/* Of a decimal, only the sign matters. */
static Int128 whole_number(const Vector *vector, size_t row)
{
    Layout layout = type_layout(vector->type);
    return layout == LAYOUT_TEXT ? -(VECTOR_AT(vector, Text, row).data[0] == '-') : number_scaled(vector, layout, row);
}

static bool holds_number(const char *native, Int128 value)
{
    static const struct {
        const char *name;
        int bits;
    } INTEGERS[] = {{"tinyint", 8}, {"smallint", 16}, {"mediumint", 24}, {"int", 32}, {"bigint", 64}};
    if (is_type(native, "year"))
        return value == 0 || (value >= 1901 && value <= 2155);
    if (is_type(native, "bit"))
        return value >= 0 && value >> CLAMP(size_after(native, '('), 1, 64) == 0;
    bool is_unsigned = strstr(native, " unsigned") != NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(INTEGERS); i++) {
        Int128 count = (Int128)1 << INTEGERS[i].bits;
        if (is_type(native, INTEGERS[i].name))
            return is_unsigned ? value >= 0 && value < count : value >= -count / 2 && value < count / 2;
    }
    return !is_unsigned || value >= 0;
}

/* FLOAT(7,2) rounds to its scale. */
static bool holds_float(const char *native, const Vector *vector, size_t row)
{
    bool is_real = vector->type.kind == TYPE_REAL;
    double value = is_real ? VECTOR_AT(vector, float, row) : VECTOR_AT(vector, double, row);
    int scale = size_after(native, ',');
    if (value < 0 && strstr(native, " unsigned"))
        return false;
    if (scale < 0)
        return true;
    double rounded = rint(value * pow(10, scale)) / pow(10, scale);
    return fabs(value) < pow(10, size_after(native, '(') - scale) &&
           (is_real ? (float)rounded == (float)value : fabs(rounded - value) <= fabs(value) * 1e-15);
}

static char unescaped(char letter)
{
    static const char MEANINGS[256] = {['n'] = '\n', ['r'] = '\r'};
    return (char)(letter == '0' || MEANINGS[(guchar)letter] ? MEANINGS[(guchar)letter] : letter);
}

/* In enum('a','it''s'), where a backslash escapes too. */
static bool has_label(const char *native, Text label)
{
    const char *at = strchr(native, '(');
    while (at && (*at == '(' || *at == ',') && at[1] == '\'') {
        size_t length = 0;
        bool same = true;
        for (at += 2; *at && (*at != '\'' || at[1] == '\''); at++, length++) {
            char character = *at;
            if ((character == '\'' || character == '\\') && at[1])
                character = unescaped(*++at);
            same &= length < label.length && label.data[length] == character;
        }
        if (same && length == label.length)
            return true;
        at += *at != '\0';
    }
    return false;
}

static bool has_members(const char *native, Text members)
{
    for (size_t start = 0, end = 0; members.length && start <= members.length; start = end + 1) {
        const char *comma = memchr(members.data + start, ',', members.length - start);
        end = comma ? (size_t)(comma - members.data) : members.length;
        if (!has_label(native, (Text){members.data + start, end - start}))
            return false;
    }
    return true;
}

static size_t most_bytes(const char *native)
{
    if (is_type(native, "varbinary"))
        return size_after(native, '(');
    if (g_str_has_prefix(native, "tiny"))
        return UINT8_MAX;
    if (g_str_has_prefix(native, "medium"))
        return (1 << 24) - 1;
    return is_type(native, "text") || is_type(native, "blob") ? UINT16_MAX : SIZE_MAX;
}

static const char *refuses_bytes(const char *native, Text text)
{
    /* The catalog shows an emoji in a label as a question mark; only the server can then tell. */
    if (is_type(native, "enum") || is_type(native, "set")) {
        bool listed = strchr(native, '?') || (*native == 'e' ? has_label(native, text) : has_members(native, text));
        return listed ? NULL : "is not among the column's labels";
    }
    if (is_type(native, "char") && text.length && text.data[text.length - 1] == ' ')
        return "ends with a space, which CHAR drops";
    if (is_type(native, "binary") && text.length != (size_t)size_after(native, '('))
        return "does not have the length of this BINARY column";
    return text.length > most_bytes(native) ? "is too long" : NULL;
}

const char *my_refuses(const Column *column, const Vector *vector, size_t row)
{
    const char *native = column->native;
    TypeKind kind = vector->type.kind;
    if (kind == TYPE_TEXT || kind == TYPE_BLOB)
        return refuses_bytes(native, VECTOR_AT(vector, Text, row));
    bool holds = true;
    if (type_is_float(vector->type))
        holds = holds_float(native, vector, row);
    else if (type_is_number(vector->type))
        holds = holds_number(native, whole_number(vector, row));
    else if (kind == TYPE_TIMESTAMP && is_type(native, "timestamp")) /* its upper bound depends on the server */
        holds = VECTOR_AT(vector, int64_t, row) >= G_USEC_PER_SEC;
    return holds ? NULL : "does not fit the server's own type of this column";
}
