/* Literals, names, CASE, CAST and INTERVAL. */
#include "base/convert.h"
#include "sql/parse/parser.h"

#include <string.h>

enum { MAX_TYPE_TOKENS = 12 };

const Expr *parsed_literal(Parser *parser, TypeKind kind, const char *text, Place place)
{
    Expr literal = {
        .kind = EXPR_LITERAL, .type = kind == TYPE_DECIMAL ? number_literal_type(text) : TYPE_OF(kind), .place = place};
    const char *why = NULL;
    if (text)
        literal.text = kind == TYPE_TEXT ? text : value_canonical(parser->arena, literal.type, text, &why);
    if (!why)
        return expr_with(parser->arena, literal, NULL);
    if (!parser->error)
        fail_at(&parser->error, place, "'%s' %s", text, why);
    return NULL;
}

static const Expr *parse_case(Parser *parser, Place place)
{
    GPtrArray *args = arena_list(parser->arena);
    bool searched = token_reads(parser->at, "when");
    if (!searched)
        list_add(args, parse_sql_expression(parser));
    if (!parser->error && !token_reads(parser->at, "when"))
        fail_expecting(parser, "WHEN");
    while (!parser->error && accept_token(parser, "when")) {
        list_add(args, parse_sql_expression(parser));
        list_add(args, accept_token(parser, "then") ? parse_sql_expression(parser) : fail_expecting(parser, "THEN"));
    }
    list_add(args, accept_token(parser, "else") ? parse_sql_expression(parser)
                                                : parsed_literal(parser, TYPE_NULL, NULL, place));
    if (!accept_token(parser, "end"))
        fail_expecting(parser, "WHEN, ELSE or END");
    return parser->error ? NULL : expr_call(parser->arena, searched ? "case" : "case value", args, place);
}

static bool skip_type(Parser *parser)
{
    static const char *const further_words[] = {"precision", "varying", "with",     "without", "local", "time", "zone",
                                                "raw",       "integer", "unsigned", "[",       "]",     NULL};
    const Token *first = parser->at;
    if (!token_is_name(first))
        return fail_expecting(parser, "a type");
    parser->at += token_reads(first + 1, ".") && token_is_name(first + 2) ? 3 : 1;
    bool in_sizes = false;
    while (parser->at->kind != TOKEN_END && parser->at->kind != TOKEN_STRING && parser->at - first < MAX_TYPE_TOKENS &&
           (in_sizes || token_reads(parser->at, "(") || token_in(parser->at, further_words))) {
        in_sizes = token_reads(parser->at, "(") || (in_sizes && !token_reads(parser->at, ")"));
        parser->at++;
    }
    return !in_sizes || fail_expecting(parser, ")");
}

const Expr *parse_cast_type(Parser *parser, const Expr *value, Place place)
{
    const Token *first = parser->at;
    if (!skip_type(parser))
        return NULL;
    const char *spelled = spelled_tokens(parser, first);
    Expr cast = {.kind = EXPR_CAST, .place = place};
    GPtrArray *args = LIST_OF(parser->arena, value);
    if (type_parse(spelled, first->place, &cast.type, NULL))
        return expr_with(parser->arena, cast, args);
    return native_around(parser, "CAST(", args, "", arena_printf(parser->arena, " AS %s)", spelled), place);
}

static const Expr *parse_cast(Parser *parser, Place place)
{
    const Expr *value = parse_sql_expression(parser);
    const Expr *cast = value && expect_token(parser, "as") ? parse_cast_type(parser, value, place) : NULL;
    return cast && expect_token(parser, ")") ? cast : NULL;
}

typedef struct {
    const char *word;
    const char *function;
    const char *factor;
} IntervalUnit;

static const IntervalUnit *interval_unit(const char *word)
{
    static const IntervalUnit units[] = {
        {"year", "plus_months", "12"},
        {"quarter", "plus_months", "3"},
        {"month", "plus_months", "1"},
        {"week", "+", "7"},
        {"day", "+", "1"},
        {"hour", "plus_seconds", "3600"},
        {"minute", "plus_seconds", "60"},
        {"second", "plus_seconds", "1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        size_t length = strlen(units[i].word);
        if (g_ascii_strncasecmp(word, units[i].word, length) == 0 &&
            (!word[length] || g_ascii_strcasecmp(word + length, "s") == 0))
            return &units[i];
    }
    return NULL;
}

/* INTERVAL '3' DAY, INTERVAL '3 days', INTERVAL 3 DAY or INTERVAL :n DAY. */
const Expr *parse_shift(Parser *parser, const Expr *value, bool minus)
{
    static const char *const tighter[] = {"to", "(", "*", "/", NULL};
    const Token *first = parser->at;
    if (!token_reads(first, "interval") ||
        (first[1].kind != TOKEN_STRING && first[1].kind != TOKEN_NUMBER && first[1].kind != TOKEN_VARIABLE))
        return NULL;
    const char *space = strchr(first[1].text, ' ');
    const IntervalUnit *unit = interval_unit(space ? space + 1 : first[2].kind == TOKEN_WORD ? first[2].text : "");
    const char *amount = arena_strndup(parser->arena, first[1].text, strcspn(first[1].text, " "));
    const Token *next = first + (space ? 2 : 3);
    const char *why = NULL;
    if (!unit || token_in(next, tighter) ||
        (first[1].kind != TOKEN_VARIABLE && !value_canonical(parser->arena, number_literal_type(amount), amount, &why)))
        return NULL;
    parser->at++;
    const Expr *count = first[1].kind == TOKEN_VARIABLE ? parse_primary(parser)
                                                        : parsed_literal(parser, TYPE_DECIMAL, amount, first->place);
    parser->at = next;
    const char *factor = arena_printf(parser->arena, "%s%s", minus ? "-" : "", unit->factor);
    if (!g_str_equal(factor, "1"))
        count = expr_call(parser->arena, "*",
                          LIST_OF(parser->arena, count, parsed_literal(parser, TYPE_DECIMAL, factor, first->place)),
                          first->place);
    return expr_call(parser->arena, unit->function, LIST_OF(parser->arena, value, count), first->place);
}

static const Expr *parse_native_interval(Parser *parser)
{
    const Token *first = parser->at++;
    const Expr *amount = parse_primary(parser);
    const Token *units = parser->at;
    while (parser->at->kind == TOKEN_WORD && (interval_unit(parser->at->text) || token_reads(parser->at, "to")))
        parser->at++;
    const char *after = units == parser->at ? "" : arena_printf(parser->arena, " %s", spelled_tokens(parser, units));
    return amount ? native_around(parser, "INTERVAL ", LIST_OF(parser->arena, amount), "", after, first->place) : NULL;
}

/* DATE '2024-01-31', X'ff' and the like. NULL, with no error, where none is next. */
static const Expr *parse_typed_literal(Parser *parser)
{
    const Token *word = parser->at;
    const char *text = word[1].text;
    Type type = TYPE_OF(TYPE_TEXT);
    if (word[1].kind != TOKEN_STRING)
        return NULL;
    if (token_reads(word, "x") && strlen(text) % 2 == 0 && !text[strspn(text, "0123456789abcdefABCDEF")]) {
        type = TYPE_OF(TYPE_BLOB);
        text = arena_printf(parser->arena, "\\x%s", text);
    } else if (!token_reads(word, "n") && !type_parse(word->text, NOWHERE, &type, NULL)) {
        return NULL;
    }
    parser->at += 2;
    return parsed_literal(parser, type.kind, text, word->place);
}

static const Expr *parse_name(Parser *parser)
{
    static const char *const clocks[] = {"sysdate",           "systimestamp",   "current_date",
                                         "current_timestamp", "localtimestamp", NULL};
    static const char *const natives[] = {"current_user", "session_user", "current_schema", "current_time", NULL};
    const Token *first = parser->at++;
    while (token_reads(parser->at, ".") && token_is_name(parser->at + 1))
        parser->at += 2;
    if (token_reads(parser->at, "("))
        return parse_call(parser, first);
    ptrdiff_t length = parser->at - first;
    if (length > 3) {
        fail_at(&parser->error, first->place, "%s has too many parts", spelled_tokens(parser, first));
        error_hint(&parser->error, "an attribute is named as COMPONENT.ATTRIBUTE");
        return NULL;
    }
    if (length == 1 && token_in(first, clocks))
        return expr_call(parser->arena, arena_own(parser->arena, g_ascii_strdown(first->text, -1), g_free), NULL,
                         first->place);
    Expr name = {.kind = EXPR_NAME,
                 .name = parser->at[-1].text,
                 .qualifier = length == 3 ? first->text : NULL,
                 .place = first->place};
    if (length == 1 && token_in(first, natives))
        name.text = first->text;
    return expr_with(parser->arena, name, NULL);
}

static const Expr *parse_word(Parser *parser)
{
    static const char *const reserved[] = {"and", "or", "not", "when", "then", "else", "select", NULL};
    const Token *word = parser->at;
    if (token_reads(word + 1, "."))
        return parse_name(parser);
    if (token_in(word, reserved))
        return fail_expecting(parser, "a value");
    if (accept_token(parser, "null"))
        return parsed_literal(parser, TYPE_NULL, NULL, word->place);
    if (accept_token(parser, "true") || accept_token(parser, "false"))
        return parsed_literal(parser, TYPE_BOOLEAN, word->text, word->place);
    if (accept_token(parser, "case"))
        return parse_case(parser, word->place);
    if (token_reads(word, "cast") && token_reads(word + 1, "(")) {
        parser->at += 2;
        return parse_cast(parser, word->place);
    }
    if (token_reads(word, "interval") && (word[1].kind == TOKEN_STRING || word[1].kind == TOKEN_NUMBER))
        return parse_native_interval(parser);
    if ((token_reads(word, "array") && token_reads(word + 1, "[")) ||
        (token_reads(word, "exists") && token_reads(word + 1, "("))) {
        parser->at++;
        Expr *native = parse_native_group(parser, word);
        if (native && token_reads(word, "exists"))
            native->type = TYPE_OF(TYPE_BOOLEAN);
        return native;
    }
    const Expr *literal = parse_typed_literal(parser);
    return literal || parser->error ? literal : parse_name(parser);
}

static const Expr *parse_parenthesized(Parser *parser)
{
    if (at_subquery(parser))
        return parse_native_group(parser, parser->at);
    Place place = (parser->at++)->place;
    GPtrArray *items = arena_list(parser->arena);
    if (!parse_list(parser, items) || !expect_token(parser, ")"))
        return NULL;
    return items->len == 1 ? items->pdata[0] : native_around(parser, "(", items, ", ", ")", place);
}

const Expr *parse_primary(Parser *parser)
{
    const Token *token = parser->at;
    if (token->kind == TOKEN_WORD)
        return parse_word(parser);
    if (token->kind == TOKEN_QUOTED)
        return parse_name(parser);
    if (token_reads(token, "("))
        return parse_parenthesized(parser);
    if (token->kind == TOKEN_END || token->kind == TOKEN_SIGN || (token->kind == TOKEN_PART && !parser->composing))
        return fail_expecting(parser, "a value");
    parser->at++;
    if (token->kind == TOKEN_STRING || token->kind == TOKEN_NUMBER)
        return parsed_literal(parser, token->kind == TOKEN_STRING ? TYPE_TEXT : TYPE_DECIMAL, token->text,
                              token->place);
    Expr name = {
        .kind = token->kind == TOKEN_PART ? EXPR_NAME : EXPR_VARIABLE, .name = token->text, .place = token->place};
    return expr_with(parser->arena, name, NULL);
}
