#include "tools/files/text_out.h"

#include "base/convert.h"

/* ODI's default. */
#define DEFAULT_ENCODING "ISO-8859-1"

struct Encoder {
    const char *name;
    GIConv converter;
    char *bytes;
};

static bool is_encoding(const char *name)
{
    g_autofree char *tried = strchr(name, '/') ? NULL : g_convert("", 0, name, "UTF-8", NULL, NULL, NULL);
    return tried != NULL;
}

const char *encoding_of(const ToolCall *call, const char *name, const char *absent, GError **error)
{
    const char *given = tool_given(call, name);
    char *encoding = arena_strdup(call->arena, given ? given : absent);
    if (g_ascii_strcasecmp(encoding, "UTF8") == 0)
        return "UTF-8";
    if (g_ascii_strncasecmp(encoding, "ISO8859_", strlen("ISO8859_")) == 0)
        encoding = arena_printf(call->arena, "ISO-8859-%s", strchr(encoding, '_') + 1);
    if (is_encoding(encoding) || is_encoding(g_strdelimit(encoding, "_", '-')))
        return encoding;
    fail_at(error, call->place, "-%s names the encoding \"%s\", which is unknown", name, given);
    return NULL;
}

const char *separator_of(const ToolCall *call, const char *name, const char *absent, GError **error)
{
    GString *separator = arena_string(call->arena);
    const char *digits = tool_given(call, arena_printf(call->arena, "X%s", name));
    for (const char *at = digits; at && *at; at += 2) {
        if (!g_ascii_isxdigit(at[0]) || !g_ascii_isxdigit(at[1]) || g_str_has_prefix(at, "00")) {
            fail_at(error, call->place, "-X%s is pairs of hexadecimal digits other than 00, such as 0D0A", name);
            return NULL;
        }
        g_string_append_unichar(separator, g_ascii_xdigit_value(at[0]) * 16 + g_ascii_xdigit_value(at[1]));
    }
    if (digits)
        return separator->str;
    g_string_assign(separator, tool_text(call, name, absent));
    g_string_replace(separator, "\\t", "\t", 0);
    g_string_replace(separator, "\\r", "\r", 0);
    g_string_replace(separator, "\\n", "\n", 0);
    return separator->str;
}

static void encoder_clear(void *data)
{
    Encoder *encoder = data;
    g_iconv_close(encoder->converter);
    g_free(encoder->bytes);
}

Encoder *encoder_new(const ToolCall *call, GError **error)
{
    const char *name = encoding_of(call, "CHARSET_ENCODING", DEFAULT_ENCODING, error);
    if (!name)
        return NULL;
    Encoder encoder = {name, g_iconv_open(name, "UTF-8"), NULL};
    return arena_own(call->arena, ARENA_COPY(call->arena, Encoder, &encoder), encoder_clear);
}

const char *encoder_name(const Encoder *encoder)
{
    return encoder->name;
}

bool encoder_run(Encoder *encoder, Text text, Text *bytes, GError **error)
{
    *bytes = text;
    if (g_ascii_strcasecmp(encoder->name, "UTF-8") == 0)
        return true;
    /* Enough for UTF-32 and its mark. The converter is never reset, which would repeat the mark in every piece. */
    gsize room = 4 * text.length + 4;
    char *out = encoder->bytes = g_realloc(encoder->bytes, room);
    char *in = (char *)text.data;
    if (g_iconv(encoder->converter, &in, &text.length, &out, &room) != (gsize)-1) {
        *bytes = (Text){encoder->bytes, (size_t)(out - encoder->bytes)};
        return true;
    }
    g_autoptr(GString) rest = g_string_new(NULL);
    text_append_excerpt(rest, (Text){in, text.length});
    fail(error, "the encoding %s lacks the first character of %s", encoder->name, rest->str);
    return error_hint(error, "add -CHARSET_ENCODING=UTF-8");
}
