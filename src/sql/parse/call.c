/* Calls, with the keywords that standard SQL has inside and behind their parentheses. */
#include "base/names.h"
#include "sql/parse/parser.h"
#include "sql/signature.h"

const UserFunction *user_function_find(const Environment *environment, const char *name)
{
    EACH(const UserFunction, function, environment ? environment->functions : NULL)
        if (name_equal(function->name, name))
            return function;
    return NULL;
}

static bool add_parsed(GPtrArray *args, const Expr *arg)
{
    if (arg)
        list_add(args, arg);
    return arg != NULL;
}

/* TRIM([LEADING | TRAILING | BOTH] [characters] FROM text) */
static bool parse_trim(Parser *parser, Expr *call)
{
    call->name = accept_token(parser, "leading") ? "ltrim" : accept_token(parser, "trailing") ? "rtrim" : "trim";
    accept_token(parser, "both");
    if (!token_reads(parser->at, "from") && !parse_list(parser, call->args))
        return false;
    if (!accept_token(parser, "from"))
        return true;
    const Expr *text = parse_sql_expression(parser);
    if (text)
        g_ptr_array_insert(call->args, 0, (void *)text);
    return text != NULL;
}

static bool parse_extract(Parser *parser, Expr *call)
{
    const Token *field = parser->at;
    parser->at += 2;
    list_add(call->args, parsed_literal(parser, TYPE_TEXT, field->text, field->place));
    return add_parsed(call->args, parse_sql_expression(parser));
}

/* POSITION(part IN text) */
static bool parse_position(Parser *parser, Expr *call)
{
    return add_parsed(call->args, parse_operand(parser)) && (accept_token(parser, ",") || expect_token(parser, "in")) &&
           add_parsed(call->args, parse_sql_expression(parser));
}

static void take_null_treatment(Parser *parser, Expr *call)
{
    bool ignore = token_reads(parser->at, "ignore");
    if ((!ignore && !token_reads(parser->at, "respect")) || !token_reads(parser->at + 1, "nulls"))
        return;
    parser->at += 2;
    if (ignore)
        call->name = arena_printf(parser->arena, "%s ignore nulls", call->name);
}

static bool parse_ordinary_arguments(Parser *parser, Expr *call)
{
    call->distinct = accept_token(parser, "distinct");
    if (token_reads(parser->at, "all") && parser->at[1].kind != TOKEN_SIGN)
        parser->at++;
    if (!parse_list(parser, call->args))
        return false;
    for (const char *const *word = (const char *const[]){"from", "for", NULL}; *word && !call->text; word++)
        if (g_str_has_prefix(call->name, "substr") && accept_token(parser, *word) &&
            !add_parsed(call->args, parse_sql_expression(parser)))
            return false;
    if (!call->text)
        take_null_treatment(parser, call);
    return !accept_token(parser, "order") || (expect_token(parser, "by") && parse_order_list(parser, call->args));
}

static bool parse_arguments(Parser *parser, Expr *call)
{
    const char *name = call->text ? "" : call->name;
    if (token_reads(parser->at, ")") || (g_str_equal(name, "count") && accept_token(parser, "*")))
        return true;
    if (g_str_equal(name, "trim"))
        return parse_trim(parser, call);
    if (g_str_equal(name, "position"))
        return parse_position(parser, call);
    if (g_str_equal(name, "extract") && parser->at->kind != TOKEN_END && token_reads(parser->at + 1, "from"))
        return parse_extract(parser, call);
    return parse_ordinary_arguments(parser, call);
}

/* In timestampdiff(DAY, a, b), DAY may be no attribute. */
static void allow_keywords(Parser *parser, GPtrArray *args)
{
    static const char *const keywords[] = {"year",   "quarter",     "month", "week", "day",    "hour",     "minute",
                                           "second", "microsecond", "date",  "char", "signed", "unsigned", NULL};
    EACH(const Expr, arg, args) {
        if (arg->kind != EXPR_NAME || arg->qualifier ||
            !token_in(&(Token){.kind = TOKEN_WORD, .text = arg->name}, keywords))
            continue;
        Expr *keyword = ARENA_COPY(parser->arena, Expr, arg);
        keyword->text = arg->name;
        args->pdata[arg_index] = keyword;
    }
}

/* FILTER (WHERE c) hides rows from an aggregate, as NULLs do. */
static bool parse_filter(Parser *parser, Expr *call)
{
    const Expr *condition =
        expect_token(parser, "(") && expect_token(parser, "where") ? parse_sql_expression(parser) : NULL;
    if (!condition || !expect_token(parser, ")"))
        return false;
    if (call->args->len == 0)
        list_add(call->args, parsed_literal(parser, TYPE_DECIMAL, "1", call->place));
    const Expr *otherwise = parsed_literal(parser, TYPE_NULL, NULL, call->place);
    call->args->pdata[0] =
        expr_call(parser->arena, "case", LIST_OF(parser->arena, condition, expr_arg(call, 0), otherwise), call->place);
    return true;
}

static bool at_within_group(const Parser *parser)
{
    return token_reads(parser->at, "within") && token_reads(parser->at + 1, "group");
}

static const Expr *parse_portable_call(Parser *parser, Expr call, const Function *function)
{
    if (!parse_arguments(parser, &call) || (!accept_token(parser, ")") && !fail_expecting(parser, "a comma or )")))
        return NULL;
    take_null_treatment(parser, &call);
    if (at_within_group(parser)) {
        parser->at += 2;
        if (!expect_token(parser, "(") || !expect_token(parser, "order") || !expect_token(parser, "by") ||
            !parse_order_list(parser, call.args) || !expect_token(parser, ")"))
            return NULL;
    }
    if (function && function->role == ROLE_AGGREGATE && accept_token(parser, "filter") && !parse_filter(parser, &call))
        return NULL;
    return expr_with(parser->arena, call, call.args);
}

/* Where its arguments are no portable expressions, they pass on as they are. */
static const Expr *parse_unknown_call(Parser *parser, Expr call, const Token *first)
{
    const Token *open = parser->at - 1;
    if (parse_arguments(parser, &call) && accept_token(parser, ")")) {
        allow_keywords(parser, call.args);
        return expr_with(parser->arena, call, call.args);
    }
    g_clear_error(&parser->error);
    parser->at = open;
    Expr *native = parse_native_group(parser, first);
    if (native) {
        ((Native *)native->detail)->aggregate = is_native_aggregate(call.name);
        ((Native *)native->detail)->bare = true;
    }
    return native;
}

/* WITHIN GROUP (...), FILTER (...) and KEEP (...) that Weir has not translated. */
static const Expr *parse_native_clauses(Parser *parser, const Expr *call)
{
    while (call && (at_within_group(parser) || token_reads(parser->at, "filter") || token_reads(parser->at, "keep"))) {
        const Token *first = parser->at;
        parser->at += at_within_group(parser) ? 2 : 1;
        const Expr *clause =
            token_reads(parser->at, "(") ? parse_native_group(parser, first) : fail_expecting(parser, "(");
        Expr *whole =
            clause ? native_around(parser, "", LIST_OF(parser->arena, call, clause), " ", "", call->place) : NULL;
        if (!whole || !expr_within_limits(whole, call->place, &parser->error))
            return NULL;
        ((Native *)clause->detail)->bare = ((Native *)whole->detail)->bare = true;
        ((Native *)whole->detail)->aggregate = true;
        call = whole;
    }
    return call;
}

const Expr *parse_call(Parser *parser, const Token *first)
{
    const char *spelled = spelled_tokens(parser, first);
    Expr call = {.kind = EXPR_CALL,
                 .place = first->place,
                 .args = arena_list(parser->arena),
                 .name = arena_own(parser->arena, g_utf8_strdown(spelled, -1), g_free)};
    const Function *function = function_find(call.name);
    bool portable =
        (function && (function->usage || parser->composing)) || user_function_find(parser->environment, call.name);
    call.text = portable ? NULL : spelled;
    parser->at++;
    const Expr *expr = portable ? parse_portable_call(parser, call, function)
                                : parse_native_clauses(parser, parse_unknown_call(parser, call, first));
    return expr && accept_token(parser, "over") ? parse_window(parser, expr) : expr;
}
