/* The entry points, and operators from the loosest to the tightest. */
#include "sql/parse/parser.h"
#include "sql/script.h"

#include <string.h>

bool accept_token(Parser *parser, const char *text)
{
    bool found = token_reads(parser->at, text);
    parser->at += found;
    return found;
}

void *fail_expecting(Parser *parser, const char *what)
{
    const Token *token = parser->at;
    if (parser->error)
        return NULL;
    if (token->kind == TOKEN_END)
        fail_at(&parser->error, token->place, "expected %s, but the expression ends", what);
    else
        fail_at(&parser->error, token->place, "expected %s, but found %s", what, token->spelled);
    if (token_reads(token, "#"))
        error_hint(&parser->error, "no variable has the name that follows; declare it in variables.yaml");
    return NULL;
}

bool expect_token(Parser *parser, const char *text)
{
    return accept_token(parser, text) || fail_expecting(parser, text);
}

static const Expr *checked(Parser *parser, const Expr *expr)
{
    return expr && !parser->error && expr_within_limits(expr, expr->place, &parser->error) ? expr : NULL;
}

static const Expr *unary(Parser *parser, const char *name, const Expr *operand, Place place)
{
    return operand ? checked(parser, expr_call(parser->arena, name, LIST_OF(parser->arena, operand), place)) : NULL;
}

static const Expr *binary(Parser *parser, const char *name, const Expr *left, const Expr *right, Place place)
{
    return right ? checked(parser, expr_call(parser->arena, name, LIST_OF(parser->arena, left, right), place)) : NULL;
}

static const Expr *native_binary(Parser *parser, const char *sign, const Expr *left, const Expr *right, Type type)
{
    if (!right)
        return NULL;
    Expr *native = native_around(parser, "", LIST_OF(parser->arena, left, right),
                                 arena_printf(parser->arena, " %s ", sign), "", left->place);
    native->type = type;
    return checked(parser, native);
}

static const Expr *nested(Parser *parser, const Expr *(*parse)(Parser *))
{
    if (++parser->depth > EXPR_MAX_DEPTH && !parser->error)
        fail_too_deep(&parser->error, parser->at->place);
    const Expr *expr = parser->error ? NULL : checked(parser, parse(parser));
    parser->depth--;
    return expr;
}

static const Expr *parse_postfix(Parser *parser)
{
    const Expr *expr = parse_primary(parser);
    while ((expr = checked(parser, expr))) {
        const Token *first = parser->at;
        if (accept_token(parser, "::")) {
            expr = parse_cast_type(parser, expr, first->place);
        } else if (token_reads(first, "[")) {
            const Expr *subscript = parse_native_group(parser, first);
            expr = subscript ? native_around(parser, "", LIST_OF(parser->arena, expr, subscript), "", "", expr->place)
                             : NULL;
        } else if (token_reads(first, "collate") && token_is_name(first + 1)) {
            parser->at += 2;
            const char *after = arena_printf(parser->arena, " %s", spelled_tokens(parser, first));
            expr = native_around(parser, "", LIST_OF(parser->arena, expr), "", after, expr->place);
        } else if (token_reads(first, "at") && token_reads(first + 1, "time") && token_reads(first + 2, "zone")) {
            parser->at += 3;
            expr = native_binary(parser, "AT TIME ZONE", expr, parse_primary(parser), TYPE_OF(TYPE_UNKNOWN));
        } else {
            break;
        }
    }
    return expr;
}

static const Expr *parse_signed(Parser *parser)
{
    const Token *sign = parser->at;
    if (accept_token(parser, "+"))
        return nested(parser, parse_signed);
    if (accept_token(parser, "~")) {
        const Expr *operand = nested(parser, parse_signed);
        return operand ? native_around(parser, "~", LIST_OF(parser->arena, operand), "", "", sign->place) : NULL;
    }
    if (!accept_token(parser, "-"))
        return parse_postfix(parser);
    const Expr *operand = nested(parser, parse_signed);
    if (operand && expr_is_constant(operand) && type_is_number(operand->type) && sign[1].kind == TOKEN_NUMBER)
        return parsed_literal(parser, TYPE_DECIMAL, arena_printf(parser->arena, "-%s", sign[1].text), sign->place);
    return unary(parser, "negate", operand, sign->place);
}

/* Engines disagree on what these signs mean, but most bind them tighter than a product. */
static const Expr *parse_native_operators(Parser *parser)
{
    static const char *const signs[] = {"->", "->>", "#>", "#>>", "^", "**", NULL};
    const Expr *left = parse_signed(parser);
    while (left && token_in(parser->at, signs)) {
        const char *sign = (parser->at++)->text;
        left = native_binary(parser, sign, left, parse_signed(parser), TYPE_OF(TYPE_UNKNOWN));
    }
    return left;
}

static const Expr *parse_product(Parser *parser)
{
    static const char *const signs[] = {"*", "/", "%", "div", "mod", NULL};
    const Expr *left = parse_native_operators(parser);
    while (left && token_in(parser->at, signs)) {
        const Token *sign = parser->at++;
        const char *name = token_reads(sign, "div") ? "div" : token_in(sign, signs + 2) ? "mod" : sign->text;
        left = binary(parser, name, left, parse_native_operators(parser), sign->place);
    }
    return left;
}

static const Expr *parse_sum(Parser *parser)
{
    const Expr *left = parse_product(parser);
    while (left && (token_reads(parser->at, "+") || token_reads(parser->at, "-"))) {
        const Token *sign = parser->at++;
        const Expr *shifted = parse_shift(parser, left, token_reads(sign, "-"));
        left =
            shifted ? checked(parser, shifted) : binary(parser, sign->text, left, parse_product(parser), sign->place);
    }
    return left;
}

/* One node for a whole chain, so that its length does not count as depth. */
static const Expr *parse_chain(Parser *parser, const char *name, const Expr *(*parse_link)(Parser *))
{
    const Expr *link = parse_link(parser);
    if (!link || !token_reads(parser->at, name))
        return link;
    Place place = parser->at->place;
    GPtrArray *links = LIST_OF(parser->arena, link);
    while (accept_token(parser, name)) {
        if (!(link = parse_link(parser)))
            return NULL;
        list_add(links, link);
    }
    return expr_call(parser->arena, name, links, place);
}

const Expr *parse_operand(Parser *parser)
{
    static const char *const signs[] = {"&",  "|",  "<<",  ">>", "@>", "<@", "&&", "~",
                                        "~*", "!~", "!~*", "?",  "?|", "?&", "@@", NULL};
    const Expr *left = parse_chain(parser, "||", parse_sum);
    while (left && token_in(parser->at, signs)) {
        const char *sign = (parser->at++)->text;
        left = native_binary(parser, sign, left, parse_chain(parser, "||", parse_sum), TYPE_OF(TYPE_UNKNOWN));
    }
    return left;
}

static const Expr *parse_is(Parser *parser, const Expr *left, Place place)
{
    bool negated = accept_token(parser, "not");
    if (accept_token(parser, "null") || accept_token(parser, "unknown"))
        return unary(parser, negated ? "is not null" : "is null", left, place);
    if (accept_token(parser, "distinct"))
        return binary(parser, negated ? "is not distinct from" : "is distinct from", left,
                      expect_token(parser, "from") ? parse_operand(parser) : NULL, place);
    if (!token_reads(parser->at, "true") && !token_reads(parser->at, "false"))
        return fail_expecting(parser, "NULL, TRUE, FALSE or DISTINCT FROM");
    return binary(parser, negated ? "is distinct from" : "is not distinct from", left, parse_primary(parser), place);
}

static const Expr *parse_in(Parser *parser, const Expr *left, Place place)
{
    if (at_subquery(parser))
        return native_binary(parser, "IN", left, parse_native_group(parser, parser->at), TYPE_OF(TYPE_BOOLEAN));
    GPtrArray *args = LIST_OF(parser->arena, left);
    bool parsed = expect_token(parser, "(") && parse_list(parser, args) && expect_token(parser, ")");
    return parsed ? expr_call(parser->arena, "in", args, place) : NULL;
}

/* BETWEEN a AND b, and LIKE a ESCAPE b. */
static const Expr *parse_with_second(Parser *parser, const char *name, const Expr *left, const char *joiner,
                                     Place place)
{
    const Expr *first = parse_operand(parser);
    if (!first || (!g_str_equal(joiner, "and") && !token_reads(parser->at, joiner)))
        return binary(parser, name, left, first, place);
    const Expr *second = expect_token(parser, joiner) ? parse_operand(parser) : NULL;
    return second ? expr_call(parser->arena, name, LIST_OF(parser->arena, left, first, second), place) : NULL;
}

static const char *const WORD_TESTS[] = {"in", "between", "like", "ilike", "similar", "regexp", "rlike", "glob", NULL};

static const Expr *parse_word_test(Parser *parser, const Expr *left)
{
    const Token *word = parser->at++;
    if (token_reads(word, "in"))
        return parse_in(parser, left, word->place);
    if (token_reads(word, "between"))
        return parse_with_second(parser, "between", left, "and", word->place);
    if (token_reads(word, "like") || token_reads(word, "ilike"))
        return parse_with_second(parser, token_reads(word, "like") ? "like" : "ilike", left, "escape", word->place);
    const char *sign = token_reads(word, "similar") && accept_token(parser, "to") ? "SIMILAR TO" : word->text;
    return native_binary(parser, sign, left, parse_operand(parser), TYPE_OF(TYPE_BOOLEAN));
}

static const char *comparison_name(const Token *token)
{
    static const char *const names[][2] = {
        {"=", "="}, {"==", "="},  {"<>", "<>"}, {"!=", "<>"}, {"^=", "<>"},
        {"<", "<"}, {"<=", "<="}, {">", ">"},   {">=", ">="}, {"<=>", "is not distinct from"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && token->kind == TOKEN_SIGN; i++)
        if (token_reads(token, names[i][0]))
            return names[i][1];
    return NULL;
}

static const Expr *parse_comparison(Parser *parser)
{
    const Expr *left = parse_operand(parser);
    while ((left = checked(parser, left))) {
        const Token *sign = parser->at;
        if (comparison_name(sign)) {
            parser->at++;
            left = binary(parser, comparison_name(sign), left, parse_operand(parser), sign->place);
        } else if (accept_token(parser, "is")) {
            left = parse_is(parser, left, sign->place);
        } else if (token_in(sign, WORD_TESTS)) {
            left = parse_word_test(parser, left);
        } else if (token_reads(sign, "not") && token_in(sign + 1, WORD_TESTS)) {
            parser->at++;
            left = unary(parser, "not", parse_word_test(parser, left), sign->place);
        } else {
            break;
        }
    }
    return left;
}

static const Expr *parse_negation(Parser *parser)
{
    Place place = parser->at->place;
    if (accept_token(parser, "not"))
        return unary(parser, "not", nested(parser, parse_negation), place);
    return parse_comparison(parser);
}

static const Expr *parse_conjunction(Parser *parser)
{
    return parse_chain(parser, "and", parse_negation);
}

static const Expr *parse_disjunction(Parser *parser)
{
    return parse_chain(parser, "or", parse_conjunction);
}

const Expr *parse_sql_expression(Parser *parser)
{
    return nested(parser, parse_disjunction);
}

static const Expr *parse_order_item(Parser *parser)
{
    Expr order = {.kind = EXPR_ORDER, .place = parser->at->place};
    const Expr *key = parse_sql_expression(parser);
    if (!key)
        return NULL;
    order.descending = order.nulls_first = !accept_token(parser, "asc") && accept_token(parser, "desc");
    if (accept_token(parser, "nulls")) {
        order.nulls_first = accept_token(parser, "first");
        if (!order.nulls_first && !accept_token(parser, "last"))
            return fail_expecting(parser, "FIRST or LAST");
    }
    return expr_with(parser->arena, order, LIST_OF(parser->arena, key));
}

static bool parse_separated(Parser *parser, GPtrArray *items, const Expr *(*parse_item)(Parser *))
{
    do {
        const Expr *item = parse_item(parser);
        if (!item)
            return false;
        list_add(items, item);
    } while (accept_token(parser, ","));
    return true;
}

bool parse_list(Parser *parser, GPtrArray *items)
{
    return parse_separated(parser, items, parse_sql_expression);
}

bool parse_order_list(Parser *parser, GPtrArray *items)
{
    return parse_separated(parser, items, parse_order_item);
}

static bool parser_start(Parser *parser, const char *text, Place place)
{
    if (!g_utf8_validate(text, -1, NULL))
        return fail_at(&parser->error, place, "the expression is not valid UTF-8");
    text = script_with_textual_variables(parser->arena, text, parser->environment, place, &parser->error);
    parser->at = text ? sql_tokens(parser->arena, text, place, &parser->error) : NULL;
    return parser->at != NULL;
}

static bool parser_finish(Parser *parser, GError **error)
{
    if (!parser->error && parser->at->kind != TOKEN_END)
        fail_expecting(parser, "an operator or the end");
    if (parser->error)
        g_propagate_error(error, parser->error);
    return !parser->error;
}

const Expr *expr_parse(Arena *arena, const char *text, Place place, const Environment *environment, GError **error)
{
    Parser parser = {.arena = arena, .environment = environment};
    const Expr *expr = parser_start(&parser, text, place) ? parse_sql_expression(&parser) : NULL;
    return parser_finish(&parser, error) ? expr : NULL;
}

GPtrArray *expr_parse_order(Arena *arena, const char *text, Place place, const Environment *environment, GError **error)
{
    Parser parser = {.arena = arena, .environment = environment};
    GPtrArray *items = arena_list(arena);
    if (parser_start(&parser, text, place))
        parse_order_list(&parser, items);
    return parser_finish(&parser, error) ? items : NULL;
}

const Expr *parse_composed(Arena *arena, const char *text, Place place, GError **error)
{
    Token *tokens = (Token *)sql_tokens(arena, text, place, error);
    if (!tokens)
        return NULL;
    for (Token *token = tokens; token->kind != TOKEN_END; token++)
        token->place = place;
    Parser parser = {.arena = arena, .at = tokens, .composing = true};
    const Expr *expr = parse_sql_expression(&parser);
    return parser_finish(&parser, error) ? expr : NULL;
}
