/* The buffer ends in a NUL, which no XML holds, so that the loops need no other test for its end. A token that reaches
 * it is scanned again once more has been read. */
#include "formats/workbook/markup.h"

#include <stdlib.h>

static Token markup_next(Markup *markup);

void markup_start(Markup *markup, int file, const char *name)
{
    *markup = (Markup){.name = name, .buffer = g_string_new(NULL)};
    markup->at = markup->end = markup->token = markup->buffer->str;
    markup->part = part_open(file, name, &markup->error);
}

bool markup_finish(Markup *markup, GError **error)
{
    while (markup_next(markup) != TOKEN_END)
        continue;
    if (markup->depth || !markup_offset(markup, markup->end))
        markup_fail(markup, "it ends too early");
    part_free(markup->part);
    g_string_free(markup->buffer, TRUE);
    if (markup->error)
        g_propagate_error(error, markup->error);
    return !markup->error;
}

void markup_fail(Markup *markup, const char *format, ...)
{
    if (markup->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail(&markup->error, "the workbook is damaged at byte %zu of %s: %s", markup_offset(markup, markup->token),
         markup->name, cause);
}

/* Reads at least as much again as is waiting, so that a long token is not scanned over and over. */
static bool refill(Markup *markup)
{
    GString *buffer = markup->buffer;
    size_t waiting = (size_t)(markup->end - markup->at), used = buffer->len - waiting;
    if (waiting > MARKUP_MAX_TOKEN) {
        markup_fail(markup, "a tag or text is longer than the limit of %d MiB", MARKUP_MAX_TOKEN >> 20);
        return false;
    }
    markup->dropped += used;
    g_string_erase(buffer, 0, (gssize)used);
    Text bytes;
    while (buffer->len <= 2 * waiting && part_read(markup->part, &bytes, &markup->error) && bytes.length)
        g_string_append_len(buffer, bytes.data, (gssize)bytes.length);
    markup->at = markup->token = buffer->str;
    markup->end = buffer->str + buffer->len;
    if (memchr(buffer->str, 0, buffer->len))
        markup_fail(markup, "it is not XML in UTF-8");
    return !markup->error && buffer->len > waiting;
}

static inline bool is_space(char byte)
{
    return (unsigned char)(byte - 1) < ' ';
}

static inline const char *scan_name(const char *at, Text *name)
{
    const char *start = at;
    for (;; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte > '>')
            continue;
        if (byte <= ' ' || byte == '>' || byte == '/' || byte == '=')
            break;
        if (byte == ':')
            start = at + 1;
    }
    *name = (Text){start, (size_t)(at - start)};
    return at;
}

/* The scan_ functions below give the end of what they scanned, or NULL where it is incomplete or malformed. */

static inline const char *scan_attribute(const char *at, MarkupAttribute *attribute)
{
    for (at = scan_name(at, &attribute->name); is_space(*at);)
        at++;
    if (*at != '=')
        return NULL;
    for (at++; is_space(*at);)
        at++;
    char quote = *at;
    if (quote != '"' && quote != '\'')
        return NULL;
    const char *start = ++at;
    for (; *at != quote; at++)
        if (!*at)
            return NULL;
    attribute->value = (Text){start, (size_t)(at - start)};
    return at + 1;
}

static inline const char *scan_open(Markup *markup, const char *at)
{
    guint count = 0;
    for (at = scan_name(at, &markup->text); at;) {
        while (is_space(*at))
            at++;
        if (*at == '>' || (*at == '/' && at[1] == '>')) {
            markup->count = MIN(count, MARKUP_MAX_ATTRIBUTES);
            markup->empty = *at == '/';
            markup->depth += !markup->empty;
            return at + 1 + markup->empty;
        }
        at = scan_attribute(at, &markup->attributes[MIN(count, MARKUP_MAX_ATTRIBUTES - 1)]);
        count++;
    }
    return NULL;
}

static inline const char *scan_close(Markup *markup, const char *at)
{
    for (at = scan_name(at, &markup->text); is_space(*at);)
        at++;
    if (*at != '>' || !markup->depth)
        return NULL;
    markup->depth--;
    return at + 1;
}

static inline const char *scan_text(Markup *markup, const char *at)
{
    const char *end = at;
    while (*end != '<' && *end)
        end++;
    markup->text = (Text){at, (size_t)(end - at)};
    return *end ? end : NULL;
}

/* CDATA; comments and processing instructions pass as CDATA without characters. */
static const char *scan_special(Markup *markup, const char *at)
{
    static const char *const brackets[][2] = {{"<![CDATA[", "]]>"}, {"<!--", "-->"}, {"<?", "?>"}};
    for (size_t i = 0; i < G_N_ELEMENTS(brackets); i++) {
        size_t length = strlen(brackets[i][0]);
        const char *end = strncmp(at, brackets[i][0], length) == 0 ? strstr(at + length, brackets[i][1]) : NULL;
        if (end) {
            markup->text = (Text){at + length, i ? 0 : (size_t)(end - at) - length};
            return end + strlen(brackets[i][1]);
        }
    }
    return NULL;
}

static Token markup_next(Markup *markup)
{
    while (!markup->error) {
        const char *at = markup->token = markup->at, *end;
        Token token;
        if (*at != '<') {
            token = TOKEN_TEXT;
            end = scan_text(markup, at);
        } else if (at[1] == '/') {
            token = TOKEN_CLOSE;
            end = scan_close(markup, at + 2);
        } else if (at[1] == '!' || at[1] == '?') {
            token = TOKEN_CDATA;
            end = scan_special(markup, at);
        } else {
            token = TOKEN_OPEN;
            end = scan_open(markup, at + 1);
        }
        if (end) {
            markup->at = end;
            return token;
        }
        if (!refill(markup)) {
            if (*markup->at == '<')
                markup_fail(markup, "a tag is malformed");
            break;
        }
    }
    return TOKEN_END;
}

bool markup_next_inside(Markup *markup, int depth)
{
    while (markup->depth >= depth) {
        Token token = markup_next(markup);
        if (token == TOKEN_OPEN || token == TOKEN_END)
            return token == TOKEN_OPEN;
    }
    return false;
}

static gunichar referenced(Text name)
{
    static const char *const names[] = {"amp", "lt", "gt", "quot", "apos"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (markup_equal(name, names[i]))
            return (gunichar) "&<>\"'"[i];
    if (name.length < 2 || name.data[0] != '#')
        return 0;
    bool hexadecimal = name.data[1] == 'x';
    char *end;
    unsigned long code = strtoul(name.data + 1 + hexadecimal, &end, hexadecimal ? 16 : 10);
    return end == name.data + name.length && code <= 0x10FFFF ? (gunichar)code : 0;
}

void markup_decode(Markup *markup, GString *out, Text written)
{
    for (const char *at = written.data, *end = at + written.length; at < end;) {
        const char *plain = at;
        while (at < end && *at != '&' && *at != '\r')
            at++;
        g_string_append_len(out, plain, at - plain);
        if (at == end)
            break;
        if (*at++ == '\r') {
            if (at == end || *at != '\n')
                g_string_append_c(out, '\n');
            continue;
        }
        const char *stop = memchr(at, ';', (size_t)(end - at));
        gunichar character = stop ? referenced((Text){at, (size_t)(stop - at)}) : 0;
        if (!character) {
            markup_fail(markup, "an & starts no reference");
            break;
        }
        g_string_append_unichar(out, character);
        at = stop + 1;
    }
}

void markup_take_text(Markup *markup, GString *out)
{
    for (int depth = markup->depth + markup->empty; markup->depth >= depth;) {
        Token token = markup_next(markup);
        if (token == TOKEN_END)
            break;
        if (out && token == TOKEN_TEXT)
            markup_decode(markup, out, markup->text);
        else if (out && token == TOKEN_CDATA)
            g_string_append_len(out, markup->text.data, (gssize)markup->text.length);
        if (out && out->len > MARKUP_MAX_TOKEN)
            markup_fail(markup, "a text is longer than the limit of %d MiB", MARKUP_MAX_TOKEN >> 20);
    }
}

char *markup_string(Markup *markup, Arena *arena, const char *attribute)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Text written = markup_attribute(markup, attribute);
    if (written.data)
        markup_decode(markup, text, written);
    if (!g_utf8_validate_len(text->str, text->len, NULL))
        markup_fail(markup, "it is not XML in UTF-8");
    return arena_strdup(arena, text->str);
}

bool markup_number(Text text, uint32_t *number)
{
    if (!text.length || text.length > 9)
        return false;
    uint32_t value = 0;
    for (size_t i = 0; i < text.length; i++) {
        if ((unsigned char)(text.data[i] - '0') > 9)
            return false;
        value = value * 10 + (uint32_t)(text.data[i] - '0');
    }
    *number = value;
    return true;
}
