/* Private to sql/. A recursive-descent parser; each function gives NULL or false once `error` is set. */
#pragma once

#include "sql/parse/token.h"
#include "sql/tree.h"

typedef struct {
    Arena *arena;
    const Token *at;
    const Environment *environment; /* may be NULL */
    bool composing;                 /* the text is Weir's own: it has parts, and may call building blocks */
    int depth;
    GError *error;
} Parser;

/* Moves past the keyword or sign if it is next. */
bool accept_token(Parser *parser, const char *text);
bool expect_token(Parser *parser, const char *text);
/* "expected WHAT, but found ...". Returns NULL. */
void *fail_expecting(Parser *parser, const char *what);

const Expr *parse_sql_expression(Parser *parser);
/* One without comparisons, AND and OR. */
const Expr *parse_operand(Parser *parser);
/* Adds expressions, or EXPR_ORDERs, that are separated by commas. */
bool parse_list(Parser *parser, GPtrArray *items);
bool parse_order_list(Parser *parser, GPtrArray *items);

const Expr *parse_primary(Parser *parser);
/* `value` cast to the type that is next. */
const Expr *parse_cast_type(Parser *parser, const Expr *value, Place place);
/* `value` plus or minus the INTERVAL that is next; NULL, with no error, unless it is one that Weir knows. */
const Expr *parse_shift(Parser *parser, const Expr *value, bool minus);
const Expr *parsed_literal(Parser *parser, TypeKind kind, const char *text, Place place);

/* A call whose name is the tokens from `first` to the opening parenthesis, which is next. */
const Expr *parse_call(Parser *parser, const Token *first);
/* The window of `call`, behind OVER. */
const Expr *parse_window(Parser *parser, const Expr *call);

/* Whether a query in parentheses is next. */
bool at_subquery(const Parser *parser);
/* The tokens from `first` to the bracket that closes the one which is next, as native text. */
Expr *parse_native_group(Parser *parser, const Token *first);
/* The tokens from `first` up to the next one, in which no name is looked for. */
const char *spelled_tokens(Parser *parser, const Token *first);
/* Native text: `before`, the first of `args`, `between`, the second, and so on, and `after`. */
Expr *native_around(Parser *parser, const char *before, GPtrArray *args, const char *between, const char *after,
                    Place place);

/* Portable text of Weir's own, with $1, $2, ... Every node is at `place`. */
const Expr *parse_composed(Arena *arena, const char *text, Place place, GError **error);
/* A user function's body in a technology's own SQL. */
const Expr *parse_native_body(Arena *arena, const char *text, Place place, GError **error);

/* NULL if there is none. */
const UserFunction *user_function_find(const Environment *environment, const char *name);
