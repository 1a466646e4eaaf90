/* Splits a template into its text and the Java tokens inside the tags of one pass. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef enum {
    TOKEN_END,
    TOKEN_TEXT, /* what stands between tags */
    TOKEN_NAME,
    TOKEN_INTEGER,
    TOKEN_REAL,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_VARIABLE, /* #name */
    TOKEN_SYMBOL,   /* an operator, a bracket, or the "<=%" and "%=>" around a value to print */
} TokenKind;

#define PRINT_OPENS "<=%"
#define PRINT_CLOSES "%=>"

typedef struct {
    TokenKind kind;
    const char *text; /* of a literal: its value */
    size_t offset;    /* in the template */
    bool ends_tag;
} Token;

/* The first tag of the pass `mark` (one of % ? $ @) in `text`, or NULL. */
const char *java_find_tag(const char *text, char mark);

/* An array of Token that ends with TOKEN_END. On a mistake, *offset is where it is. */
GArray *java_tokens(Arena *arena, const char *text, char mark, size_t *offset, GError **error);
