/* What the two halves of the translation share. After the first mistake the parser sees only the end of the input, so
 * that no caller needs to check. */
#pragma once

#include "km/java/lexer.h"

typedef struct {
    const Token *token; /* the next */
    const Token *end;
    GString *out;
    GPtrArray *constants;
    bool pastes; /* #name is a variable's value in this pass */
    int depth;
    GError *mistake;
    size_t mistake_offset;
} Parser;

void parser_fail(Parser *parser, const char *format, ...) G_GNUC_PRINTF(2, 3);
void parser_expected(Parser *parser, const char *what);
/* Bounds nesting. A caller that gets true goes on, and later takes one from `depth`. */
bool parser_descend(Parser *parser);

/* Whether it is this symbol or name. */
bool token_is(const Token *token, const char *text);
bool token_is_identifier(const Token *token);
/* The token behind the type that starts at `token`, or NULL. *name gets the type without package and parameters, or
 * "[]" for an array. */
const Token *token_behind_type(const Token *token, const char **name);

const Token *parser_take(Parser *parser);
bool parser_accept(Parser *parser, const char *text);
void parser_expect(Parser *parser, const char *text);
const char *parser_identifier(Parser *parser);

void parser_emit(Parser *parser, const char *format, ...) G_GNUC_PRINTF(2, 3);
void parser_emit_constant(Parser *parser, const char *text);

void parse_expression(Parser *parser);
/* An expression, or an array's {...}. */
void parse_initializer(Parser *parser);
