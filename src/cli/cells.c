#include "cli/cells.h"

#include "base/convert/json.h"
#include "formats/csv.h"

void cell_append_csv(GString *out, Text value)
{
    if (value.data)
        csv_append_field(out, value, ",", '"');
}

/* NaN and misfits stand in columns of numbers too, and must be strings. */
static bool needs_no_quotes(Text value, Type type)
{
    if (type.kind == TYPE_BOOLEAN)
        return (text_is_word(value, "true") || text_is_word(value, "false")) && json_is_valid(value);
    return type_is_number(type) && value.length && (value.data[0] == '-' || g_ascii_isdigit(value.data[0])) &&
           json_is_valid(value);
}

void cell_append_json(GString *out, Text value, Type type)
{
    if (!value.data)
        g_string_append(out, "null");
    else if (needs_no_quotes(value, type))
        g_string_append_len(out, value.data, (gssize)value.length);
    else
        json_append_string(out, value);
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
