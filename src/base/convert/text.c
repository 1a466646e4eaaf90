/* Looking at a text: its blanks, its characters, and how a message shows it. */
#include "base/convert.h"
#include "base/little_endian.h"

enum { EXCERPT_BYTES = 80 };

static bool is_no_break_space(const char *pair)
{
    return pair[0] == '\xc2' && pair[1] == '\xa0';
}

Text text_trimmed(Text text)
{
    while (text.length) {
        const char *last = text.data + text.length - 1;
        if (*text.data == ' ' || *text.data == '\t')
            text = (Text){text.data + 1, text.length - 1};
        else if (*last == ' ' || *last == '\t')
            text.length--;
        else if (text.length > 1 && is_no_break_space(text.data))
            text = (Text){text.data + 2, text.length - 2};
        else if (text.length > 1 && is_no_break_space(last - 1))
            text.length -= 2;
        else
            break;
    }
    return text;
}

bool text_is_word(Text text, const char *word)
{
    return text.length == strlen(word) && (!text.length || g_ascii_strncasecmp(text.data, word, text.length) == 0);
}

static size_t skip_ascii(Text text, size_t at)
{
    const uint64_t high_bits = UINT64_C(0x8080808080808080);
    const char *data = text.data;
    while (text.length - at >= 32 &&
           !((little_64(data + at) | little_64(data + at + 8) | little_64(data + at + 16) | little_64(data + at + 24)) &
             high_bits))
        at += 32;
    for (; text.length - at >= 8; at += 8)
        if (little_64(data + at) & high_bits)
            return at + (size_t)__builtin_ctzll(little_64(data + at) & high_bits) / 8;
    while (at < text.length && !(data[at] & 0x80))
        at++;
    return at;
}

size_t text_ascii_length(Text text)
{
    return skip_ascii(text, 0);
}

/* GLib sees only the runs that are not ASCII: it is slow on the rest, and takes NUL for an error. */
size_t text_valid_length(Text text)
{
    for (size_t at = 0; (at = skip_ascii(text, at)) < text.length;) {
        size_t start = at;
        while (at < text.length && (text.data[at] & 0x80))
            at++;
        const char *end;
        if (!g_utf8_validate_len(text.data + start, at - start, &end))
            return (size_t)(end - text.data);
    }
    return text.length;
}

size_t text_characters(Text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += (text.data[i] & 0xc0) != 0x80;
    return count;
}

void text_append_excerpt(GString *out, Text text)
{
    size_t length = MIN(text.length, EXCERPT_BYTES);
    while (length > 0 && length < text.length && (text.data[length] & 0xc0) == 0x80)
        length--;
    g_autofree char *valid = g_utf8_make_valid(length ? text.data : "", (gssize)length);
    g_string_append_c(out, '\'');
    for (const char *at = valid; *at; at++) {
        if (*at == '\n')
            g_string_append(out, "\\n");
        else if (g_ascii_iscntrl(*at))
            g_string_append_printf(out, "\\x%02x", (unsigned)*at);
        else
            g_string_append_c(out, *at);
    }
    g_string_append(out, length < text.length ? "…'" : "'");
}
