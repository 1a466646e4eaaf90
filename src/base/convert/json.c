#include "base/convert/json.h"

#include "base/convert/plain.h"

#include <math.h>

static const char ESCAPE_LETTERS[] = "\"\\/bfnrt";
static const char ESCAPED[] = "\"\\/\b\f\n\r\t";

/* The first quote, backslash or control character, or `end`. */
static inline const char *find_special(const char *at, const char *end)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    for (; end - at >= 8; at += 8) {
        uint64_t word = little_64(at);
        uint64_t found =
            (((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones) | (word - ones * ' ')) & ~word & ones * 0x80;
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
    while (at < end && *at != '"' && *at != '\\' && (guchar)*at >= ' ')
        at++;
    return at;
}

/* The code unit of \uXXXX, or -1. */
static int read_unit(const char *at, const char *end)
{
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    int unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

/* The length of the escape at `at`, or 0 if it is none or half a surrogate pair. */
static size_t read_escape(const char *at, const char *end, gunichar *character)
{
    const char *letter = end - at > 1 && at[1] ? strchr(ESCAPE_LETTERS, at[1]) : NULL;
    if (letter) {
        *character = (gunichar)ESCAPED[letter - ESCAPE_LETTERS];
        return 2;
    }
    int unit = read_unit(at, end);
    *character = (gunichar)unit;
    if (unit < 0xd800 || unit > 0xdfff)
        return unit < 0 ? 0 : 6;
    int low = read_unit(at + 6, end);
    if (unit > 0xdbff || low < 0xdc00 || low > 0xdfff)
        return 0;
    *character = (gunichar)(0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00));
    return 12;
}

bool json_take_string(JsonScanner *scanner, Text *content, bool *has_escapes)
{
    const char *start = scanner->at + 1;
    *has_escapes = false;
    for (const char *at = start;;) {
        scanner->at = at = find_special(at, scanner->end);
        if (at == scanner->end || *at == '\n')
            return json_fail(scanner, "a string is not closed");
        if (*at == '"') {
            *content = (Text){start, (size_t)(scanner->at++ - start)};
            return true;
        }
        if (*at != '\\')
            return json_fail(scanner, "a string holds a control character that is not escaped");
        gunichar character;
        size_t length = read_escape(at, scanner->end, &character);
        if (!length)
            return json_fail(scanner, "a string holds an escape that stands for no character");
        *has_escapes = true;
        at += length;
    }
}

char *json_unescape(char *out, Text content)
{
    const char *end = content.data + content.length;
    for (const char *at = content.data;;) {
        const char *escape = find_special(at, end);
        out = mempcpy(out, at, (size_t)(escape - at));
        if (escape == end)
            return out;
        gunichar character;
        at = escape + read_escape(escape, end, &character);
        out += g_unichar_to_utf8(character, out);
    }
}

static inline bool take_byte(JsonScanner *scanner, char byte)
{
    bool found = scanner->at < scanner->end && *scanner->at == byte;
    scanner->at += found;
    return found;
}

static inline bool skip_digits(JsonScanner *scanner)
{
    const char *start = scanner->at;
    const char *at = start;
    while (at < scanner->end && (guchar)(*at - '0') <= 9)
        at++;
    scanner->at = at;
    return at > start;
}

static bool skip_number(JsonScanner *scanner)
{
    take_byte(scanner, '-');
    if (!take_byte(scanner, '0') && !skip_digits(scanner))
        return json_fail(scanner, "expected a value");
    if (take_byte(scanner, '.') && !skip_digits(scanner))
        return json_fail(scanner, "expected a digit");
    if (!take_byte(scanner, 'e') && !take_byte(scanner, 'E'))
        return true;
    if (!take_byte(scanner, '-'))
        take_byte(scanner, '+');
    return skip_digits(scanner) || json_fail(scanner, "expected a digit");
}

static bool skip_word(JsonScanner *scanner, Text word)
{
    if ((size_t)(scanner->end - scanner->at) < word.length || memcmp(scanner->at, word.data, word.length) != 0)
        return json_fail(scanner, "expected a value");
    scanner->at += word.length;
    return true;
}

static bool skip_string(JsonScanner *scanner)
{
    Text content;
    bool has_escapes;
    return json_take_string(scanner, &content, &has_escapes);
}

static bool skip_key(JsonScanner *scanner)
{
    if (json_peek(scanner) != '"')
        return json_fail(scanner, "expected a key in double quotes");
    if (!skip_string(scanner))
        return false;
    json_peek(scanner);
    return take_byte(scanner, ':') || json_fail(scanner, "expected ':'");
}

static bool skip_at_depth(JsonScanner *scanner, int depth);

static bool skip_members(JsonScanner *scanner, char closer, int depth)
{
    if (depth > JSON_MAX_DEPTH)
        return json_fail(scanner, "values are nested more than 500 deep");
    scanner->at++;
    if (json_peek(scanner) == closer)
        return take_byte(scanner, closer);
    do {
        if ((closer == '}' && !skip_key(scanner)) || !skip_at_depth(scanner, depth))
            return false;
        json_peek(scanner);
    } while (take_byte(scanner, ','));
    return take_byte(scanner, closer) ||
           json_fail(scanner, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
}

static bool skip_at_depth(JsonScanner *scanner, int depth)
{
    switch (json_peek(scanner)) {
    case '{':
        return skip_members(scanner, '}', depth + 1);
    case '[':
        return skip_members(scanner, ']', depth + 1);
    case '"':
        return skip_string(scanner);
    case 't':
        return skip_word(scanner, text_from("true"));
    case 'f':
        return skip_word(scanner, text_from("false"));
    case 'n':
        return skip_word(scanner, text_from("null"));
    default:
        return skip_number(scanner);
    }
}

bool json_skip_value(JsonScanner *scanner)
{
    return skip_at_depth(scanner, 0);
}

bool json_is_valid(Text text)
{
    if (text.length == 0)
        return false;
    JsonScanner scanner = json_scanner(text);
    return json_skip_value(&scanner) && !json_peek(&scanner) && scanner.at == scanner.end;
}

void json_append_string(GString *out, Text text)
{
    g_string_append_c(out, '"');
    while (text.length) {
        size_t plain = (size_t)(find_special(text.data, text.data + text.length) - text.data);
        text_append(out, (Text){text.data, plain});
        if (plain == text.length)
            break;
        char special = text.data[plain];
        const char *known = special ? strchr(ESCAPED, special) : NULL;
        g_string_append_c(out, '\\');
        if (known)
            g_string_append_c(out, ESCAPE_LETTERS[known - ESCAPED]);
        else
            g_string_append_printf(out, "u%04x", (unsigned)special);
        text = (Text){text.data + plain + 1, text.length - plain - 1};
    }
    g_string_append_c(out, '"');
}

void json_append_compact(GString *out, Text json)
{
    JsonScanner scanner = json_scanner(json);
    for (char next; (next = json_peek(&scanner));) {
        const char *start = scanner.at;
        if (next == '"') {
            skip_string(&scanner);
            text_append(out, (Text){start, (size_t)(scanner.at - start)});
        } else {
            g_string_append_c(out, *scanner.at++);
        }
    }
}

static bool is_bare(const Vector *vector, size_t row)
{
    if (vector->type.kind == TYPE_REAL)
        return isfinite(VECTOR_AT(vector, float, row));
    if (vector->type.kind == TYPE_DOUBLE)
        return isfinite(VECTOR_AT(vector, double, row));
    return vector->type.kind == TYPE_BOOLEAN || type_is_number(vector->type);
}

void json_append_value(GString *out, const Vector *vector, size_t row)
{
    if (vector->type.kind == TYPE_JSON) {
        json_append_compact(out, VECTOR_AT(vector, Text, row));
    } else if (is_bare(vector, row)) {
        value_append_text(out, vector, row);
    } else if (vector->type.kind == TYPE_BLOB || type_layout(vector->type) != LAYOUT_TEXT) {
        /* A blob starts with a backslash, which takes another. */
        text_append(out, text_from(vector->type.kind == TYPE_BLOB ? "\"\\" : "\""));
        value_append_text(out, vector, row);
        g_string_append_c(out, '"');
    } else {
        json_append_string(out, VECTOR_AT(vector, Text, row));
    }
}
