/* Every operator becomes a call, so that it has Java's meaning. What can be assigned to is written get(holder, key). */
#include "km/java/parser.h"

#include <string.h>

typedef struct {
    const char *symbol;
    int precedence;
    const char *function; /* NULL where JavaScript's own operator short-circuits */
} Operator;

static const Operator operators[] = {
    {"||", 1, NULL},     {"&&", 2, NULL},   {"|", 3, "either"},   {"^", 4, "oneOf"},
    {"&", 5, "both"},    {"==", 6, "same"}, {"!=", 6, "differ"},  {"<", 7, "below"},
    {"<=", 7, "atMost"}, {">", 7, "above"}, {">=", 7, "atLeast"}, {"+", 8, "plus"},
    {"-", 8, "minus"},   {"*", 9, "times"}, {"/", 9, "divide"},   {"%", 9, "remainder"}};

/* The operator that the token is, followed by `suffix`. */
static const Operator *find_operator(const Token *token, const char *suffix)
{
    for (size_t i = 0; token->kind == TOKEN_SYMBOL && i < G_N_ELEMENTS(operators); i++) {
        size_t length = strlen(operators[i].symbol);
        if (strncmp(token->text, operators[i].symbol, length) == 0 && strcmp(token->text + length, suffix) == 0)
            return &operators[i];
    }
    return NULL;
}

/* Makes what was written from `start` the first argument of `function`. */
static void wrap(Parser *parser, size_t start, const char *function)
{
    g_string_insert_c(parser->out, (gssize)start, '(');
    g_string_insert(parser->out, (gssize)start, function);
}

/* Turns the get(...) at `start` into a call of another function of three letters, and leaves its arguments open. */
static void reopen(Parser *parser, size_t start, const char *function)
{
    if (strncmp(parser->out->str + start, "get(", 4) != 0) {
        parser_fail(parser, "only a variable or an array's element can be changed");
        return;
    }
    g_string_overwrite(parser->out, start, function);
    g_string_truncate(parser->out, parser->out->len - 1);
}

static void parse_list(Parser *parser, const char *closer)
{
    while (!parser->mistake && !token_is(parser->token, closer)) {
        parse_initializer(parser);
        if (!parser_accept(parser, ","))
            break;
        parser_emit(parser, ",");
    }
    parser_expect(parser, closer);
}

/* Ends a call with the array of its arguments. */
static void parse_arguments(Parser *parser)
{
    parser_expect(parser, "(");
    parser_emit(parser, ",[");
    parse_list(parser, ")");
    parser_emit(parser, "])");
}

void parse_initializer(Parser *parser)
{
    if (!parser_accept(parser, "{")) {
        parse_expression(parser);
    } else if (parser_descend(parser)) {
        parser_emit(parser, "[");
        parse_list(parser, "}");
        parser_emit(parser, "]");
        parser->depth--;
    }
}

static void parse_new(Parser *parser)
{
    const char *type = NULL;
    const Token *behind = token_behind_type(parser->token, &type);
    if (!behind) {
        parser_expected(parser, "a class");
        return;
    }
    parser->token = behind;
    if (token_is(behind, "{")) {
        parse_initializer(parser);
    } else if (parser_accept(parser, "[")) {
        parser_emit(parser, "newArray(\"%s\",", type);
        parse_expression(parser);
        parser_expect(parser, "]");
        parser_emit(parser, ")");
    } else {
        parser_emit(parser, "create(\"%s\"", type);
        parse_arguments(parser);
    }
}

/* Classes are known by their last name. */
static void skip_package(Parser *parser)
{
    if (!token_is(parser->token, "java") || !token_is(parser->token + 1, "."))
        return;
    while (parser->token->kind == TOKEN_NAME && g_ascii_islower(*parser->token->text) &&
           token_is(parser->token + 1, "."))
        parser->token += 2;
}

static void parse_name(Parser *parser)
{
    skip_package(parser);
    size_t offset = parser->token->offset;
    const char *name = parser_identifier(parser);
    if ((strcmp(name, "odiRef") == 0 || strcmp(name, "snpRef") == 0) && parser_accept(parser, ".")) {
        parser_emit(parser, "odiRef(%zu,\"%s\"", offset, parser_identifier(parser));
        parse_arguments(parser);
    } else if (token_is(parser->token, "(")) {
        parser_emit(parser, "invoke(v,\"%s\"", name);
        parse_arguments(parser);
    } else {
        parser_emit(parser, "get(v,\"%s\")", name);
    }
}

static void parse_literal(Parser *parser)
{
    const Token *token = parser_take(parser);
    if (token->kind == TOKEN_INTEGER || token->kind == TOKEN_REAL) {
        parser_emit(parser, "%s(%s)", token->kind == TOKEN_REAL ? "real" : "whole", token->text);
        return;
    }
    if (token->kind == TOKEN_CHARACTER)
        parser_emit(parser, "toCharacter");
    else if (token->kind == TOKEN_VARIABLE)
        parser_emit(parser, "variable");
    else if (parser->pastes && strchr(token->text, '#'))
        parser_emit(parser, "paste");
    parser_emit(parser, "(");
    parser_emit_constant(parser, token->text);
    parser_emit(parser, ")");
}

static void parse_primary(Parser *parser)
{
    const Token *token = parser->token;
    if (token->kind == TOKEN_VARIABLE && !parser->pastes) {
        parser_fail(parser, "%s has no value in this pass: read it inside <$ $> or <@ @>", token->text);
    } else if (token->kind >= TOKEN_INTEGER && token->kind <= TOKEN_VARIABLE) {
        parse_literal(parser);
    } else if (token_is(token, "true") || token_is(token, "false") || token_is(token, "null")) {
        parser_emit(parser, "%s", parser_take(parser)->text);
    } else if (parser_accept(parser, "new")) {
        parse_new(parser);
    } else if (parser_accept(parser, "(")) {
        parser_emit(parser, "(");
        parse_expression(parser);
        parser_expect(parser, ")");
        parser_emit(parser, ")");
    } else if (token_is_identifier(token)) {
        parse_name(parser);
    } else {
        parser_expected(parser, "a value");
    }
}

static bool parse_suffix(Parser *parser, size_t start)
{
    if (parser_accept(parser, ".")) {
        const char *member = parser_identifier(parser);
        bool is_call = token_is(parser->token, "(");
        wrap(parser, start, is_call ? "method" : "field");
        parser_emit(parser, ",\"%s\"%s", member, is_call ? "" : ")");
        if (is_call)
            parse_arguments(parser);
    } else if (parser_accept(parser, "[")) {
        wrap(parser, start, "array");
        wrap(parser, start, "get");
        parser_emit(parser, "),");
        parse_expression(parser);
        parser_expect(parser, "]");
        parser_emit(parser, ")");
    } else if (token_is(parser->token, "++") || token_is(parser->token, "--")) {
        reopen(parser, start, "inc");
        parser_emit(parser, ",%.1s1,true)", parser_take(parser)->text);
    } else {
        return false;
    }
    return true;
}

/* The type of the cast that comes next, which it then passes; or NULL. */
static const char *accept_cast(Parser *parser)
{
    static const char *const primitives[] = {"byte", "short", "int", "long", "float", "double", "char", NULL};
    const char *type = NULL;
    const Token *closer = token_is(parser->token, "(") ? token_behind_type(parser->token + 1, &type) : NULL;
    if (!closer || !token_is(closer, ")") || closer->ends_tag)
        return NULL;
    const Token *next = closer + 1;
    bool operand = (next->kind >= TOKEN_NAME && next->kind <= TOKEN_VARIABLE) || token_is(next, "(");
    if (!operand && !g_strv_contains(primitives, type))
        return NULL;
    parser->token = next;
    return type;
}

/* Writes the start of the call for a cast or a sign. */
static bool accept_prefix(Parser *parser)
{
    const char *type = accept_cast(parser);
    if (type)
        parser_emit(parser, "cast(\"%s\",", type);
    else if (parser_accept(parser, "!"))
        parser_emit(parser, "!holds(");
    else if (token_is(parser->token, "-") || token_is(parser->token, "+"))
        parser_emit(parser, "times(%s1,", parser_take(parser)->text);
    else
        return false;
    return true;
}

static void parse_unary(Parser *parser)
{
    int depth = parser->depth;
    size_t start = parser->out->len;
    if (!parser_descend(parser))
        return;
    if (accept_prefix(parser)) {
        parse_unary(parser);
        parser_emit(parser, ")");
    } else if (token_is(parser->token, "++") || token_is(parser->token, "--")) {
        char sign = *parser_take(parser)->text;
        parse_unary(parser);
        reopen(parser, start, "inc");
        parser_emit(parser, ",%c1,false)", sign);
    } else {
        parse_primary(parser);
        while (!parser->mistake && !parser->token[-1].ends_tag && parse_suffix(parser, start))
            parser_descend(parser);
    }
    parser->depth = depth;
}

static void parse_binary(Parser *parser, int least)
{
    int depth = parser->depth;
    size_t start = parser->out->len;
    parse_unary(parser);
    for (const Operator *next; (next = find_operator(parser->token, "")) && next->precedence >= least;) {
        parser_take(parser);
        parser_descend(parser);
        wrap(parser, start, next->function ? next->function : "holds");
        if (next->function)
            parser_emit(parser, ",");
        else
            parser_emit(parser, ")%sholds(", next->symbol);
        parse_binary(parser, next->precedence + 1);
        parser_emit(parser, ")");
    }
    parser->depth = depth;
}

static void parse_choice(Parser *parser, size_t start)
{
    wrap(parser, start, "holds");
    parser_emit(parser, ")?");
    parse_expression(parser);
    parser_expect(parser, ":");
    parser_emit(parser, ":");
    parse_expression(parser);
}

void parse_expression(Parser *parser)
{
    size_t start = parser->out->len;
    if (!parser_descend(parser))
        return;
    parse_binary(parser, 0);
    const Operator *compound = find_operator(parser->token, "=");
    if (parser_accept(parser, "?")) {
        parse_choice(parser, start);
    } else if (compound || token_is(parser->token, "=")) {
        reopen(parser, start, "put");
        parser_take(parser);
        parser_emit(parser, ",%s,", compound ? compound->function : "null");
        parse_initializer(parser);
        parser_emit(parser, ")");
    }
    parser->depth--;
}
