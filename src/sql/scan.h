/* Private to sql/. Tells the code in SQL text from its strings, quoted names and comments. */
#pragma once

#include "base/names.h"
#include "sql/dialect.h"

typedef struct {
    const char *name_quotes;   /* the characters that open a quoted name */
    const char *string_quotes; /* and a string */
    bool backslash;            /* escapes in every string */
    bool escape_strings;       /* E'...' has backslash escapes */
    bool dollar_quotes;        /* $tag$...$tag$ */
    bool hash_comments;
    bool spaced_comments; /* -- starts a comment only before white space */
    bool nested_comments;
} Syntax;

Syntax syntax_of(const Dialect *dialect);

typedef enum { SPAN_CODE, SPAN_STRING, SPAN_NAME, SPAN_DOLLAR, SPAN_COMMENT } SpanKind;

typedef struct {
    SpanKind kind;
    const char *end; /* behind it; code comes one byte at a time */
    size_t quote;    /* the length of the opening quote, and of the closing one */
    bool backslash;  /* a string in which a backslash escapes */
    bool closed;     /* false where the text ends first */
} Span;

/* What starts at `at`, which lies in `text`, before its end. */
Span scan_span(const Syntax *syntax, const char *text, const char *at);

static inline const char *skip_name(const char *at)
{
    while (is_name_byte(*at))
        at++;
    return at;
}
