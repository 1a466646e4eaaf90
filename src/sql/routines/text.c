#include "sql/routines/routine.h"

enum { MAX_PADDED_LENGTH = 100000000 };

/* SQLite stores any bytes as text; one that is not part of a character counts as a character of its own. */
static size_t character_length(Text text, size_t at)
{
    size_t end = at + 1;
    while (end < text.length && (text.data[end] & 0xc0) == 0x80)
        end++;
    return end - at;
}

/* The byte at which the character with this index starts, or the text's length. */
static size_t character_offset(Text text, int64_t index)
{
    size_t at = 0;
    for (; at < text.length && index > 0; index--)
        at += character_length(text, at);
    return at;
}

/* Returns whether the character is a letter or a digit. */
static bool append_cased(GString *out, const char *bytes, size_t length, bool upper)
{
    gunichar character = g_utf8_get_char_validated(bytes, (gssize)length);
    if (length == 1 || !g_unichar_validate(character)) {
        g_string_append_c(out, upper ? g_ascii_toupper(*bytes) : g_ascii_tolower(*bytes));
        g_string_append_len(out, bytes + 1, (gssize)length - 1);
        return g_ascii_isalnum(*bytes);
    }
    g_string_append_unichar(out, upper ? g_unichar_toupper(character) : g_unichar_tolower(character));
    return g_unichar_isalpha(character) || g_unichar_isdigit(character);
}

static bool change_case(RoutineCall *call, bool upper)
{
    Text text = call->texts[0];
    char *out = g_string_set_size(call->text, text.length)->str;
    unsigned char first = upper ? 'a' : 'A';
    unsigned char all = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        out[i] = (char)(byte ^ ((unsigned char)(byte - first) < 26 ? 0x20 : 0));
        all |= byte;
    }
    if (all < 0x80)
        return true;
    g_string_truncate(call->text, 0);
    for (size_t at = 0; at < text.length; at += character_length(text, at))
        append_cased(call->text, text.data + at, character_length(text, at), upper);
    return true;
}

bool routine_upper(RoutineCall *call, GError **error G_GNUC_UNUSED)
{
    return change_case(call, true);
}

bool routine_lower(RoutineCall *call, GError **error G_GNUC_UNUSED)
{
    return change_case(call, false);
}

bool routine_initcap(RoutineCall *call, GError **error G_GNUC_UNUSED)
{
    Text text = call->texts[0];
    bool in_word = false;
    for (size_t at = 0; at < text.length; at += character_length(text, at))
        in_word = append_cased(call->text, text.data + at, character_length(text, at), !in_word);
    return true;
}

bool routine_reverse(RoutineCall *call, GError **error G_GNUC_UNUSED)
{
    Text text = call->texts[0];
    char *out = g_string_set_size(call->text, text.length)->str + text.length;
    for (size_t at = 0, length = 0; at < text.length; at += length) {
        length = character_length(text, at);
        out -= length;
        memcpy(out, text.data + at, length);
    }
    return true;
}

static bool stands_at(Text text, size_t at, Text part)
{
    return part.length <= text.length - at && (at == text.length || (text.data[at] & 0xc0) != 0x80) &&
           memcmp(text.data + at, part.data, part.length) == 0;
}

/* weir_instr(text, part, start, occurrence) */
bool routine_instr(RoutineCall *call, GError **error)
{
    Text text = call->texts[0];
    int64_t start = 0;
    int64_t wanted = 0;
    if (!routine_integer(call, 2, &start, error) || !routine_integer(call, 3, &wanted, error))
        return false;
    if (wanted < 1)
        return fail(error, "instr counts occurrences from 1");
    int64_t characters = (int64_t)text_characters(text);
    int64_t index = start > 0 ? start - 1 : characters + start;
    size_t position = 0;
    if (start != 0 && index >= 0 && index <= characters)
        for (size_t at = character_offset(text, index); at <= text.length && position == 0; start > 0 ? at++ : at--)
            if (stands_at(text, at, call->texts[1]) && --wanted == 0)
                position = text_characters((Text){text.data, at}) + 1;
    g_string_append_printf(call->text, "%zu", position);
    return true;
}

/* Where the field that starts at `at` ends. */
static size_t field_end(Text text, size_t at, Text separator)
{
    const char *found =
        separator.length ? memmem(text.data + at, text.length - at, separator.data, separator.length) : NULL;
    return found ? (size_t)(found - text.data) : text.length;
}

/* weir_split_part(text, separator, n); a negative n counts from the end. */
bool routine_split_part(RoutineCall *call, GError **error)
{
    Text text = call->texts[0];
    Text separator = call->texts[1];
    int64_t wanted = 0;
    if (!routine_integer(call, 2, &wanted, error))
        return false;
    if (wanted == 0)
        return fail(error, "split_part counts fields from 1");
    if (wanted < 0) {
        wanted += 2;
        for (size_t end = field_end(text, 0, separator); end < text.length;
             end = field_end(text, end + separator.length, separator))
            wanted++;
    }
    for (size_t at = 0, end = 0; wanted > 0; at = end + separator.length) {
        end = field_end(text, at, separator);
        if (--wanted == 0)
            g_string_append_len(call->text, text.data + at, (gssize)(end - at));
        if (end == text.length)
            break;
    }
    return true;
}

/* weir_pad(text, length, padding, 'start' or 'end') */
bool routine_pad(RoutineCall *call, GError **error)
{
    Text text = call->texts[0];
    Text padding = call->texts[2];
    int64_t length = 0;
    if (!routine_integer(call, 1, &length, error))
        return false;
    if (length > MAX_PADDED_LENGTH)
        return fail(error, "text can be padded to at most %d characters", MAX_PADDED_LENGTH);
    text.length = character_offset(text, length);
    size_t at = 0;
    for (int64_t missing = length - (int64_t)text_characters(text); missing > 0 && padding.length > 0; missing--) {
        g_string_append_len(call->text, padding.data + at, (gssize)character_length(padding, at));
        at = (at + character_length(padding, at)) % padding.length;
    }
    g_string_insert_len(call->text, text_is_word(call->texts[3], "start") ? -1 : 0, text.data, (gssize)text.length);
    return true;
}

/* weir_glob(pattern of LIKE, escape character or '') */
bool routine_glob(RoutineCall *call, GError **error G_GNUC_UNUSED)
{
    Text pattern = call->texts[0];
    Text escape = call->texts[1];
    for (size_t at = 0; at < pattern.length; at++) {
        bool escaped = escape.length > 0 && at + escape.length < pattern.length && stands_at(pattern, at, escape);
        at += escaped ? escape.length : 0;
        char c = pattern.data[at];
        if (c == '*' || c == '?' || c == '[')
            g_string_append_printf(call->text, "[%c]", c);
        else
            g_string_append_c(call->text, (char)(c == '%' && !escaped ? '*' : c == '_' && !escaped ? '?' : c));
    }
    return true;
}
