#include "km/java/lexer.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const char *text;
    const char *at;
    char closer[3];
    GArray *tokens;
} Lexer;

/* SQL and XML use these characters too, so only <% and a value to print must be closed. */
const char *java_find_tag(const char *text, char mark)
{
    const char opener[] = {'<', mark, 0}, closer[] = {mark, '>', 0};
    const char *tag = strstr(text, opener);
    while (tag && (g_str_has_prefix(tag, "<?xml") || g_str_has_prefix(tag, "<%'")))
        tag = strstr(tag + 2, opener);
    return tag && (mark == '%' || tag[2] == '=' || strstr(tag + 2, closer)) ? tag : NULL;
}

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The token stands from lexer->at to `end`, which is then the lexer's position. */
static bool add(Lexer *lexer, TokenKind kind, const char *text, const char *end)
{
    Token token = {.kind = kind, .offset = lexer->at - lexer->text};
    token.text = text ? text : arena_strndup(lexer->arena, lexer->at, end - lexer->at);
    g_array_append_val(lexer->tokens, token);
    lexer->at = end;
    return true;
}

static int hexadecimal_unit(const char *escape)
{
    if (!starts(escape, "\\u"))
        return -1;
    int unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(escape[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(escape[i]);
    }
    return unit;
}

/* One that Java does not know, as in a regular expression's "\d", stays as it is written. */
static const char *read_escape(const char *at, gunichar *character)
{
    static const char letters[] = "btnfr\"'\\", meanings[] = "\b\t\n\f\r\"'\\";
    int unit = hexadecimal_unit(at);
    if (unit >= 0) {
        int low = (unit & 0xFC00) == 0xD800 ? hexadecimal_unit(at + 6) : -1;
        bool pair = low >= 0 && (low & 0xFC00) == 0xDC00;
        *character = pair ? 0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF) : unit;
        return at + (pair ? 12 : 6);
    }
    const char *letter = at[1] ? strchr(letters, at[1]) : NULL;
    size_t digits = 0;
    for (*character = 0; digits < 3 && at[1 + digits] >= '0' && at[1 + digits] <= '7'; digits++)
        *character = *character * 8 + (at[1 + digits] - '0');
    if (!digits)
        *character = letter ? meanings[letter - letters] : '\\';
    return at + (letter ? 2 : 1 + digits);
}

static bool read_quoted(Lexer *lexer, GError **error)
{
    char quote = *lexer->at;
    GString *value = arena_string(lexer->arena);
    const char *at = lexer->at + 1;
    while (*at && *at != quote) {
        if (*at != '\\') {
            g_string_append_c(value, *at++);
            continue;
        }
        gunichar character = 0;
        at = read_escape(at, &character);
        if (!character || !g_unichar_validate(character))
            return fail_at(error, NOWHERE, "this string has an escape for something that text cannot hold");
        g_string_append_unichar(value, character);
    }
    if (!*at)
        return fail_at(error, NOWHERE, "the quote %c is not closed", quote);
    bool is_character = quote == '\'' && g_utf8_strlen(value->str, -1) == 1;
    return add(lexer, is_character ? TOKEN_CHARACTER : TOKEN_STRING, value->str, at + 1);
}

static bool read_number(Lexer *lexer)
{
    char *end = NULL;
    double value = g_ascii_strtod(lexer->at, &end);
    bool hexadecimal = g_ascii_tolower(lexer->at[1]) == 'x';
    bool real = !hexadecimal && strspn(lexer->at, "0123456789") < (size_t)(end - lexer->at);
    if (*end && strchr("dDfFlL", *end))
        real = g_ascii_tolower(*end++) != 'l';
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_dtostr(digits, sizeof digits, MIN(value, G_MAXDOUBLE));
    return add(lexer, real ? TOKEN_REAL : TOKEN_INTEGER, arena_strdup(lexer->arena, digits), end);
}

static const char *name_end(const Lexer *lexer, const char *at, bool dotted)
{
    while ((g_ascii_isalnum(*at) || *at == '_' || *at == '$' || (dotted && *at == '.') ||
            g_unichar_isalpha(g_utf8_get_char(at))) &&
           !starts(at, lexer->closer))
        at = g_utf8_next_char(at);
    return at;
}

static bool read_symbol(Lexer *lexer, GError **error)
{
    static const char *const pairs[] = {"==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%="};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (starts(lexer->at, pairs[i]))
            return add(lexer, TOKEN_SYMBOL, pairs[i], lexer->at + 2);
    if (strchr("(){}[];,.=<>!?:+-*/%&|^", *lexer->at))
        return add(lexer, TOKEN_SYMBOL, NULL, lexer->at + 1);
    const char *next = g_utf8_next_char(lexer->at);
    g_autofree char *shown = g_utf8_make_valid(lexer->at, next - lexer->at);
    return fail_at(error, NOWHERE, "the character %s means nothing in Java code", shown);
}

static bool read_token(Lexer *lexer, GError **error)
{
    const char *at = lexer->at;
    if (*at == '"' || *at == '\'')
        return read_quoted(lexer, error);
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1])))
        return read_number(lexer);
    bool is_variable = *at == '#';
    const char *end = name_end(lexer, at + is_variable, is_variable);
    if (end > at + is_variable)
        return add(lexer, is_variable ? TOKEN_VARIABLE : TOKEN_NAME, NULL, end);
    return read_symbol(lexer, error);
}

static void skip_blanks(Lexer *lexer)
{
    for (const char *at = lexer->at;; lexer->at = at) {
        if (g_ascii_isspace(*at)) {
            at++;
        } else if (starts(at, "//")) {
            while (*at && *at != '\n' && !starts(at, lexer->closer))
                at++;
        } else if (starts(at, "/*")) {
            /* It may span tags, which is how a stretch of template is switched off. */
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return;
        }
    }
}

static bool read_tag(Lexer *lexer, GError **error)
{
    const char *opener = lexer->at;
    if (starts(opener, "<%@")) {
        fail_at(error, NOWHERE, "a directive cannot stand here");
        return error_hint(error, "<%%@ INCLUDE CKM_FLOW %%> must be the whole command of an integration module's task");
    }
    bool prints = opener[2] == '=';
    if (prints)
        add(lexer, TOKEN_SYMBOL, PRINT_OPENS, opener + 1);
    lexer->at += 2;
    for (skip_blanks(lexer); *lexer->at && !starts(lexer->at, lexer->closer); skip_blanks(lexer))
        if (!read_token(lexer, error))
            return false;
    if (!*lexer->at) {
        lexer->at = opener;
        return fail_at(error, NOWHERE, "the tag %.2s is not closed by %s", opener, lexer->closer);
    }
    if (prints)
        add(lexer, TOKEN_SYMBOL, PRINT_CLOSES, lexer->at);
    if (lexer->tokens->len)
        g_array_index(lexer->tokens, Token, lexer->tokens->len - 1).ends_tag = true;
    lexer->at += 2;
    return true;
}

GArray *java_tokens(Arena *arena, const char *text, char mark, size_t *offset, GError **error)
{
    GArray *tokens = arena_own(arena, g_array_new(false, false, sizeof(Token)), (GDestroyNotify)g_array_unref);
    Lexer lexer = {arena, text, text, {mark, '>', 0}, tokens};
    while (*lexer.at) {
        const char *tag = java_find_tag(lexer.at, mark);
        if (tag != lexer.at)
            add(&lexer, TOKEN_TEXT, NULL, tag ? tag : lexer.at + strlen(lexer.at));
        if (tag && !read_tag(&lexer, error)) {
            *offset = lexer.at - text;
            return NULL;
        }
    }
    add(&lexer, TOKEN_END, "", lexer.at);
    return tokens;
}
