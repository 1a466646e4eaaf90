#include "sql/parse/token.h"

#include "sql/scan.h"

#include <string.h>

static const Syntax PORTABLE = {.name_quotes = "\"`", .string_quotes = "'"};

bool token_reads(const Token *token, const char *text)
{
    return (token->kind == TOKEN_WORD || token->kind == TOKEN_SIGN) && g_ascii_strcasecmp(token->text, text) == 0;
}

bool token_in(const Token *token, const char *const *texts)
{
    while (*texts && !token_reads(token, *texts))
        texts++;
    return *texts != NULL;
}

static const char *skip_digits(const char *at)
{
    return at + strspn(at, "0123456789");
}

static const char *number_end(const char *at)
{
    at = skip_digits(at);
    if (*at == '.')
        at = skip_digits(at + 1);
    const char *exponent = g_ascii_tolower(*at) == 'e' ? at + 1 + (at[1] == '+' || at[1] == '-') : "";
    return g_ascii_isdigit(*exponent) ? skip_digits(exponent) : at;
}

static const char *sign_end(const char *at)
{
    /* Longer signs come before those that they start with. */
    static const char *const signs[] = {
        "->>", "#>>", "!~*", "<=>", "<>", "<=", ">=", "!=", "^=", "==", "||", "::", "->",
        "#>",  "<<",  ">>",  "@>",  "<@", "&&", "!~", "~*", "?|", "?&", "@@", "**", "=>"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_str_has_prefix(at, signs[i]))
            return at + strlen(signs[i]);
    return at + 1;
}

static const char *unquoted(Arena *arena, const char *at, const char *end)
{
    char *text = arena_alloc(arena, (size_t)(end - at));
    char *out = text;
    for (char quote = *at++; at < end - 1; at += 1 + (*at == quote))
        *out++ = *at;
    return text;
}

/* Sets the kind of the token that is not in quotes, and returns its end. */
static const char *read_code(const char *at, Token *token)
{
    if (is_name_start(*at)) {
        token->kind = TOKEN_WORD;
        return skip_name(at);
    }
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(at[1]))) {
        token->kind = TOKEN_NUMBER;
        return number_end(at);
    }
    if (*at == ':' && is_name_start(at[1])) {
        token->kind = TOKEN_VARIABLE;
        const char *end = skip_name(at + 1);
        return *end == '.' && is_name_start(end[1]) ? skip_name(end + 1) : end;
    }
    token->kind = *at == '$' && g_ascii_isdigit(at[1]) ? TOKEN_PART : TOKEN_SIGN;
    return token->kind == TOKEN_PART ? skip_digits(at + 1) : sign_end(at);
}

/* Past a line break the column is unknown: YAML has taken the indentation off. */
static void move_over(Place *place, const char *at, const char *end)
{
    for (; at < end && place->line; at++) {
        if (*at == '\n')
            *place = (Place){place->file, place->line + 1, 0};
        else if (place->column && (*at & 0xc0) != 0x80)
            place->column++;
    }
}

/* Text that was pasted from a document has no-break spaces. */
static size_t space_length(const char *at)
{
    return g_ascii_isspace(*at) ? 1 : g_str_has_prefix(at, "\u00a0") ? 2 : 0;
}

static const char *read_token(Arena *arena, const char *at, Span span, Token *token)
{
    const char *end = span.kind == SPAN_CODE ? read_code(at, token) : span.end;
    const char *space = token->kind == TOKEN_WORD ? g_strstr_len(at, end - at, "\u00a0") : NULL;
    end = space ? space : end;
    token->spelled = arena_strndup(arena, at, (size_t)(end - at));
    token->text = token->spelled + (token->kind == TOKEN_VARIABLE);
    if (span.kind != SPAN_CODE) {
        token->kind = span.kind == SPAN_STRING ? TOKEN_STRING : TOKEN_QUOTED;
        token->text = unquoted(arena, at, end);
    }
    return end;
}

const Token *sql_tokens(Arena *arena, const char *text, Place place, GError **error)
{
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
    bool spaced = false;
    for (const char *at = text; *at;) {
        Span span = scan_span(&PORTABLE, text, at);
        if (!span.closed) {
            fail_at(error, place, "this %s is never closed", span.kind == SPAN_COMMENT ? "comment" : "quote");
            return NULL;
        }
        Token token = {.spaced = spaced, .place = place};
        spaced = span.kind == SPAN_COMMENT || space_length(at);
        const char *end = space_length(at) ? at + space_length(at)
                          : spaced         ? span.end
                                           : read_token(arena, at, span, &token);
        if (!spaced)
            g_array_append_val(tokens, token);
        move_over(&place, at, end);
        at = end;
    }
    Token end = {.kind = TOKEN_END, .text = "", .spelled = "", .place = place};
    g_array_append_val(tokens, end);
    return arena_copy(arena, tokens->data, tokens->len * sizeof(Token));
}
