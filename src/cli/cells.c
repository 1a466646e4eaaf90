#include "cli/cells.h"

static bool needs_quotes(Text value)
{
    for (size_t i = 0; i < value.length; i++)
        if (value.data[i] == ',' || value.data[i] == '"' || value.data[i] == '\n' || value.data[i] == '\r')
            return true;
    return value.length == 0;
}

void cell_append_csv(GString *out, Text value)
{
    if (!value.data)
        return;
    if (!needs_quotes(value)) {
        g_string_append_len(out, value.data, (gssize)value.length);
        return;
    }
    g_string_append_c(out, '"');
    for (size_t i = 0; i < value.length; i++) {
        if (value.data[i] == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, value.data[i]);
    }
    g_string_append_c(out, '"');
}

static size_t skip_digits(Text value, size_t at)
{
    while (at < value.length && g_ascii_isdigit(value.data[at]))
        at++;
    return at;
}

/* NaN and misfits stand in number columns too. */
static bool is_json_number(Text value)
{
    size_t start = value.length > 0 && value.data[0] == '-';
    size_t end = skip_digits(value, start);
    if (end == start || (value.data[start] == '0' && end > start + 1))
        return false;
    if (end < value.length && value.data[end] == '.') {
        start = end + 1;
        end = skip_digits(value, start);
    }
    if (end > start && end + 1 < value.length && g_ascii_tolower(value.data[end]) == 'e') {
        start = end + 1 + (value.data[end + 1] == '+' || value.data[end + 1] == '-');
        end = skip_digits(value, start);
    }
    return end > start && end == value.length;
}

static bool text_is(Text value, const char *word)
{
    return value.length == strlen(word) && memcmp(value.data, word, value.length) == 0;
}

static void append_control(GString *out, gunichar character)
{
    if (character == '\n')
        g_string_append(out, "\\n");
    else if (character == '\t')
        g_string_append(out, "\\t");
    else if (character == '\r')
        g_string_append(out, "\\r");
    else
        g_string_append_printf(out, "\\u%04x", character);
}

static void append_json_string(GString *out, Text value)
{
    g_string_append_c(out, '"');
    for (size_t i = 0; i < value.length; i++) {
        unsigned char byte = value.data[i];
        if (byte == '"' || byte == '\\')
            g_string_append_c(out, '\\');
        if (byte < ' ')
            append_control(out, byte);
        else
            g_string_append_c(out, (char)byte);
    }
    g_string_append_c(out, '"');
}

void cell_append_json(GString *out, Text value, Type type)
{
    if (!value.data)
        g_string_append(out, "null");
    else if ((type_is_number(type) && is_json_number(value)) ||
             (type.kind == TYPE_BOOLEAN && (text_is(value, "true") || text_is(value, "false"))))
        g_string_append_len(out, value.data, (gssize)value.length);
    else
        append_json_string(out, value);
}

void cell_append_visible(GString *out, Text value)
{
    if (!value.data)
        return;
    if (value.length == 0)
        g_string_append(out, "\"\"");
    g_autofree char *valid = g_utf8_make_valid(value.data, (gssize)value.length);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character))
            append_control(out, character);
        else
            g_string_append_unichar(out, character);
    }
}

int cell_width(const char *text)
{
    int width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_iszerowidth(character))
            width += g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}
