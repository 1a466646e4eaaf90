#include "km/java/parser.h"

#include <string.h>

enum { MOST_DEPTH = 400, MOST_TYPE_TOKENS = 64 };

void parser_fail(Parser *parser, const char *format, ...)
{
    if (!parser->mistake) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *message = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        fail_at(&parser->mistake, NOWHERE, "%s", message);
        parser->mistake_offset = parser->token->offset;
    }
    parser->token = parser->end;
}

void parser_expected(Parser *parser, const char *what)
{
    const Token *token = parser->token;
    if (token->kind == TOKEN_END || token->kind == TOKEN_TEXT || token_is(token, PRINT_OPENS) ||
        token_is(token, PRINT_CLOSES))
        parser_fail(parser, "expected %s before the end of the tag", what);
    else if (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER)
        parser_fail(parser, "expected %s before this string", what);
    else
        parser_fail(parser, "expected %s, not %s", what, token->text);
}

bool parser_descend(Parser *parser)
{
    if (parser->depth >= MOST_DEPTH)
        parser_fail(parser, "the code is nested or chained more than %d deep", MOST_DEPTH);
    parser->depth += !parser->mistake;
    return !parser->mistake;
}

bool token_is(const Token *token, const char *text)
{
    return (token->kind == TOKEN_SYMBOL || token->kind == TOKEN_NAME) && strcmp(token->text, text) == 0;
}

bool token_is_identifier(const Token *token)
{
    static const char *const keywords[] = {"break", "case",       "catch", "class",   "continue", "default", "do",
                                           "else",  "false",      "final", "finally", "for",      "if",      "import",
                                           "new",   "instanceof", "null",  "return",  "switch",   "throw",   "throws",
                                           "true",  "try",        "while", NULL};
    return token->kind == TOKEN_NAME && !g_strv_contains(keywords, token->text);
}

static const Token *behind_type_parameters(const Token *token)
{
    int open = 0;
    for (int i = 0; i < MOST_TYPE_TOKENS; i++, token++) {
        open += token_is(token, "<") - token_is(token, ">");
        if (!open)
            return token + 1;
        if (token->kind != TOKEN_NAME && !(token->kind == TOKEN_SYMBOL && strspn(token->text, "<>,.?[]") == 1))
            break;
    }
    return NULL;
}

const Token *token_behind_type(const Token *token, const char **name)
{
    if (!token_is_identifier(token))
        return NULL;
    for (int i = 0; i < MOST_TYPE_TOKENS && token_is(token + 1, ".") && token_is_identifier(token + 2); i++)
        token += 2;
    *name = token++->text;
    if (token_is(token, "<"))
        token = behind_type_parameters(token);
    for (; token && token_is(token, "[") && token_is(token + 1, "]"); token += 2)
        *name = "[]";
    return token;
}

const Token *parser_take(Parser *parser)
{
    return parser->token == parser->end ? parser->token : parser->token++;
}

bool parser_accept(Parser *parser, const char *text)
{
    bool found = token_is(parser->token, text);
    parser->token += found;
    return found;
}

void parser_expect(Parser *parser, const char *text)
{
    if (!parser_accept(parser, text))
        parser_expected(parser, text);
}

const char *parser_identifier(Parser *parser)
{
    if (!token_is_identifier(parser->token))
        parser_expected(parser, "a name");
    return parser_take(parser)->text;
}

void parser_emit(Parser *parser, const char *format, ...)
{
    if (!strchr(format, '%')) {
        g_string_append(parser->out, format);
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(parser->out, format, arguments);
    va_end(arguments);
}

void parser_emit_constant(Parser *parser, const char *text)
{
    parser_emit(parser, "k[%u]", parser->constants->len);
    list_add(parser->constants, text);
}
