/* The words and signs of a portable expression. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_QUOTED, /* a name in quotes */
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_VARIABLE, /* :name */
    TOKEN_PART,     /* $1 */
    TOKEN_SIGN,
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text;    /* without quotes, or a variable's colon */
    const char *spelled; /* as it was typed */
    bool spaced;         /* white space or a comment comes before it */
    Place place;
} Token;

/* They end with a TOKEN_END. */
const Token *sql_tokens(Arena *arena, const char *text, Place place, GError **error);

/* A keyword in any letter case, or a sign. */
bool token_reads(const Token *token, const char *text);
/* `texts` ends with NULL. */
bool token_in(const Token *token, const char *const *texts);

static inline bool token_is_name(const Token *token)
{
    return token->kind == TOKEN_WORD || token->kind == TOKEN_QUOTED;
}
