/* Encodings, separators, and OdiOutFile. */
#include "tools/files/text_out.h"

#include "base/convert.h"
#include "tools/files/actions.h"
#include "tools/files/drafts.h"

#include <errno.h>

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

/* In place and in one write, as others may be adding to the same log. */
static bool append_to(const char *path, Encoder *encoder, Text text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!make_folder(folder, error))
        return false;
    struct stat status;
    Text bytes;
    /* A first piece that is thrown away takes the byte-order mark with it. */
    if (stat(path, &status) == 0 && status.st_size > 0 && !encoder_run(encoder, text_from(" "), &bytes, error))
        return false;
    if (!encoder_run(encoder, text, &bytes, error))
        return false;
    g_autoptr(FILE) stream = fopen(path, "abe");
    if (!stream || setvbuf(stream, NULL, _IONBF, 0) != 0 || fwrite(bytes.data, 1, bytes.length, stream) != bytes.length)
        return fail_on_path(error, "write", path);
    return true;
}

static bool run(ToolCall *call, GError **error)
{
    const char *path = tool_path(call, tool_given(call, "FILE"), error);
    const char *line_end = path ? separator_of(call, "ROW_SEP", "\r\n", error) : NULL;
    Encoder *encoder = line_end ? encoder_new(call, error) : NULL;
    if (!encoder)
        return false;
    GString *text = g_string_assign(arena_string(call->arena), tool_text(call, "TEXT", ""));
    if (text->len > 0 && !g_str_has_suffix(text->str, "\n"))
        g_string_append_c(text, '\n');
    g_string_replace(text, "\r\n", "\n", 0);
    call->rows = g_string_replace(text, "\n", line_end, 0);
    if (tool_flag(call, "APPEND", false))
        return append_to(path, encoder, text_from(text->str), error);
    g_autoptr(Drafts) drafts = drafts_new(call);
    Text bytes;
    return encoder_run(encoder, text_from(text->str), &bytes, error) && draft_begin(drafts, path, error) &&
           draft_write(drafts, bytes.data, bytes.length, error) && draft_end(drafts, NULL, error) &&
           drafts_commit(drafts, error);
}

const Tool tool_out_file = {
    .name = "OdiOutFile",
    .summary = "Write text to a file",
    .parameters =
        (const ToolParameter[]){
            FOLDER_PARAMETERS,
            {.name = "FILE", .required = true},
            {.name = "APPEND", .kind = PARAMETER_FLAG},
            {.name = "CHARSET_ENCODING"},
            {.name = "ROW_SEP"},
            {.name = "XROW_SEP"},
            {.name = "TEXT", .body = true},
            {0},
        },
    .run = run,
};
