#include "km/java/translate.h"

#include "km/java/parser.h"

#include <string.h>

static void parse_statement(Parser *parser);

/* Blank text may stand between tags where Java allows no statement, as before `else`. */
static bool accept_behind_blank(Parser *parser, const char *word)
{
    const Token *token = parser->token;
    while (token->kind == TOKEN_TEXT && !token->text[strspn(token->text, " \t\r\n")])
        token++;
    if (!token_is(token, word))
        return false;
    parser->token = token + 1;
    return true;
}

static void end_statement(Parser *parser)
{
    if (!parser_accept(parser, ";") && !parser->mistake && !parser->token[-1].ends_tag && !token_is(parser->token, "}"))
        parser_expected(parser, ";");
    parser_emit(parser, ";");
}

/* Up to the } that closes `opener`; in a switch, with labels. */
static void parse_statements(Parser *parser, const Token *opener, bool labelled)
{
    while (parser->token->kind != TOKEN_END && !token_is(parser->token, "}")) {
        if (labelled && accept_behind_blank(parser, "case")) {
            parser_emit(parser, "case key(");
            parse_expression(parser);
            parser_expect(parser, ":");
            parser_emit(parser, "):");
        } else if (labelled && accept_behind_blank(parser, "default")) {
            parser_expect(parser, ":");
            parser_emit(parser, "default:");
        } else {
            parse_statement(parser);
        }
    }
    if (opener && !parser_accept(parser, "}")) {
        parser->token = opener;
        parser_fail(parser, "this { is not closed");
    }
}

static void parse_braces(Parser *parser, bool labelled)
{
    const Token *opener = parser->token;
    parser_expect(parser, "{");
    parser_emit(parser, "{");
    parse_statements(parser, opener, labelled);
    parser_emit(parser, "}");
}

static void parse_condition(Parser *parser, const char *head)
{
    parser_expect(parser, "(");
    parser_emit(parser, "%s", head);
    parse_expression(parser);
    parser_expect(parser, ")");
    parser_emit(parser, "))");
}

static void skip_modifiers(Parser *parser)
{
    static const char *const modifiers[] = {"final", "static", "public", "private", "protected", NULL};
    while (parser->token->kind == TOKEN_NAME && g_strv_contains(modifiers, parser->token->text))
        parser->token++;
}

/* The type of the declaration that comes next, which it then passes up to the name; or NULL. */
static const char *accept_type(Parser *parser)
{
    skip_modifiers(parser);
    const char *type = NULL;
    const Token *name = token_behind_type(parser->token, &type);
    if (!name || !token_is_identifier(name) || name[-1].ends_tag)
        return NULL;
    parser->token = name;
    return type;
}

/* The name, with any [] behind it. */
static const char *parse_declarator(Parser *parser, const char **type)
{
    const char *name = parser_identifier(parser);
    for (; parser_accept(parser, "["); *type = "[]")
        parser_expect(parser, "]");
    return name;
}

static void parse_declarations(Parser *parser, const char *type)
{
    for (bool more = true; more;) {
        const char *own_type = type;
        const char *name = parse_declarator(parser, &own_type);
        parser_emit(parser, "declare(v,\"%s\",\"%s\"", own_type, name);
        if (parser_accept(parser, "=")) {
            parser_emit(parser, ",");
            parse_initializer(parser);
        }
        more = parser_accept(parser, ",");
        parser_emit(parser, "%s", more ? ")," : ")");
    }
}

static void parse_method(Parser *parser)
{
    parser_emit(parser, "define(v,\"%s\",[", parser_identifier(parser));
    parser_expect(parser, "(");
    for (bool more = !token_is(parser->token, ")"); more; more = parser_accept(parser, ",")) {
        const char *type = accept_type(parser);
        const char *name = parse_declarator(parser, &type);
        parser_emit(parser, "[\"%s\",\"%s\"],", type ? type : "", name);
    }
    parser_expect(parser, ")");
    if (parser_accept(parser, "throws"))
        while (parser->token->kind == TOKEN_NAME || token_is(parser->token, ".") || token_is(parser->token, ","))
            parser->token++;
    parser_emit(parser, "],function(v)");
    parse_braces(parser, false);
    parser_emit(parser, ");");
}

/* BeanShell's name(a, b) { ... } */
static bool is_untyped_method(const Token *token)
{
    if (!token_is_identifier(token) || !token_is(token + 1, "("))
        return false;
    for (token += 2; token->kind == TOKEN_NAME || token_is(token, ",");)
        token++;
    return token_is(token, ")") && !token->ends_tag && token_is(token + 1, "{");
}

static void parse_if(Parser *parser)
{
    parse_condition(parser, "if(holds(");
    parse_statement(parser);
    if (accept_behind_blank(parser, "else")) {
        parser_emit(parser, "else");
        parse_statement(parser);
    }
}

static void parse_while(Parser *parser)
{
    parse_condition(parser, "while(tick(),holds(");
    parse_statement(parser);
}

static void parse_do(Parser *parser)
{
    parser_emit(parser, "do");
    parse_statement(parser);
    if (!accept_behind_blank(parser, "while"))
        parser_expected(parser, "while");
    parse_condition(parser, "while(tick(),holds(");
    end_statement(parser);
}

static void parse_expressions(Parser *parser, const char *closer)
{
    for (bool more = !token_is(parser->token, closer); more;) {
        parse_expression(parser);
        more = parser_accept(parser, ",");
        parser_emit(parser, "%s", more ? "," : "");
    }
}

static void parse_for_each(Parser *parser, const char *type)
{
    size_t id = parser->token->offset;
    const char *name = parser_identifier(parser);
    parser_expect(parser, ":");
    parser_emit(parser, "for(var i%zu=0,a%zu=elements(", id, id);
    parse_expression(parser);
    parser_emit(parser, ");tick(),i%zu<a%zu.length&&(declare(v,\"%s\",\"%s\",a%zu[i%zu]),true);i%zu++", id, id,
                type ? type : "", name, id, id, id);
}

static void parse_counted_for(Parser *parser, const char *type)
{
    parser_emit(parser, "for(");
    if (type)
        parse_declarations(parser, type);
    else
        parse_expressions(parser, ";");
    parser_expect(parser, ";");
    parser_emit(parser, ";tick(),holds(%s", token_is(parser->token, ";") ? "true" : "");
    if (!token_is(parser->token, ";"))
        parse_expression(parser);
    parser_expect(parser, ";");
    parser_emit(parser, ");");
    parse_expressions(parser, ")");
}

static void parse_for(Parser *parser)
{
    parser_expect(parser, "(");
    const char *type = accept_type(parser);
    if (token_is_identifier(parser->token) && token_is(parser->token + 1, ":"))
        parse_for_each(parser, type);
    else
        parse_counted_for(parser, type);
    parser_expect(parser, ")");
    parser_emit(parser, ")");
    parse_statement(parser);
}

static void parse_switch(Parser *parser)
{
    parse_condition(parser, "switch(key(");
    parse_braces(parser, true);
}

/* Exceptions have no classes here: the first catch takes all. */
static void parse_try(Parser *parser)
{
    parser_emit(parser, "try");
    parse_braces(parser, false);
    for (bool first = true; accept_behind_blank(parser, "catch"); first = false) {
        size_t start = parser->out->len;
        parser_expect(parser, "(");
        accept_type(parser);
        parser_emit(parser, "catch(e){declare(v,\"\",\"%s\",caught(e));", parser_identifier(parser));
        parser_expect(parser, ")");
        parse_braces(parser, false);
        parser_emit(parser, "}");
        if (!first)
            g_string_truncate(parser->out, start);
    }
    parser_emit(parser, "finally");
    if (accept_behind_blank(parser, "finally"))
        parse_braces(parser, false);
    else
        parser_emit(parser, "{}");
}

static void parse_throw(Parser *parser)
{
    parser_emit(parser, "raise(");
    parse_expression(parser);
    parser_emit(parser, ")");
    end_statement(parser);
}

static void parse_return(Parser *parser)
{
    parser_emit(parser, "return ");
    if (!token_is(parser->token, ";") && !parser->token[-1].ends_tag)
        parse_expression(parser);
    end_statement(parser);
}

static void parse_jump(Parser *parser)
{
    parser_emit(parser, "%s", parser->token[-1].text);
    end_statement(parser);
}

static void parse_import(Parser *parser)
{
    while (parser->token->kind == TOKEN_NAME || token_is(parser->token, ".") || token_is(parser->token, "*"))
        parser->token++;
    end_statement(parser);
}

static void parse_class(Parser *parser)
{
    parser_fail(parser, "a template can define methods, but no class");
}

static void parse_print(Parser *parser)
{
    parser_emit(parser, "show(");
    parse_expression(parser);
    parser_accept(parser, ";");
    if (!parser_accept(parser, PRINT_CLOSES))
        parser_expected(parser, "the end of the tag");
    parser_emit(parser, ");");
}

static void parse_unnamed_statement(Parser *parser)
{
    const char *type = accept_type(parser);
    if (type ? token_is(parser->token + 1, "(") : is_untyped_method(parser->token)) {
        parse_method(parser);
        return;
    }
    if (type)
        parse_declarations(parser, type);
    else if (!token_is(parser->token, ";"))
        parse_expression(parser);
    end_statement(parser);
}

static void parse_code(Parser *parser)
{
    static const struct {
        const char *word;
        void (*parse)(Parser *parser);
    } statements[] = {{PRINT_OPENS, parse_print}, {"if", parse_if},         {"for", parse_for},
                      {"while", parse_while},     {"do", parse_do},         {"switch", parse_switch},
                      {"try", parse_try},         {"throw", parse_throw},   {"return", parse_return},
                      {"break", parse_jump},      {"continue", parse_jump}, {"import", parse_import},
                      {"class", parse_class}};
    parser_emit(parser, "at=%zu;", parser->token->offset);
    skip_modifiers(parser);
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        if (parser_accept(parser, statements[i].word)) {
            statements[i].parse(parser);
            return;
        }
    }
    parse_unnamed_statement(parser);
}

static void parse_statement(Parser *parser)
{
    if (!parser_descend(parser))
        return;
    if (token_is(parser->token, "{")) {
        parse_braces(parser, false);
    } else if (parser->token->kind == TOKEN_TEXT) {
        parser_emit(parser, "{write(");
        parser_emit_constant(parser, parser_take(parser)->text);
        parser_emit(parser, ")}");
    } else {
        parser_emit(parser, "{");
        parse_code(parser);
        parser_emit(parser, "}");
    }
    parser->depth--;
}

bool java_translate(Arena *arena, const char *text, char mark, Translation *translation, size_t *offset, GError **error)
{
    const GArray *tokens = java_tokens(arena, text, mark, offset, error);
    if (!tokens)
        return false;
    Parser parser = {.token = &g_array_index(tokens, Token, 0),
                     .end = &g_array_index(tokens, Token, tokens->len - 1),
                     .out = arena_string(arena),
                     .constants = arena_list(arena),
                     .pastes = mark == '$' || mark == '@'};
    parser_emit(&parser, "function(v,k){");
    parse_statements(&parser, NULL, false);
    if (parser.token != parser.end)
        parser_fail(&parser, "this } closes nothing");
    parser_emit(&parser, "}");
    *translation = (Translation){parser.out->str, parser.constants};
    *offset = parser.mistake_offset;
    if (parser.mistake)
        g_propagate_error(error, parser.mistake);
    return !parser.mistake;
}
