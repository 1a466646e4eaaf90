#include "sql/scan.h"

#include <string.h>

Syntax syntax_of(const Dialect *dialect)
{
    const char *names = dialect_text(dialect, "syntax.name_quotes");
    const char *strings = dialect_text(dialect, "syntax.string_quotes");
    return (Syntax){
        .name_quotes = names && *names ? names : "\"",
        .string_quotes = strings && *strings ? strings : "'",
        .backslash = dialect_has(dialect, "syntax.backslash"),
        .escape_strings = dialect_has(dialect, "syntax.escape_strings"),
        .dollar_quotes = dialect_has(dialect, "syntax.dollar_quotes"),
        .hash_comments = dialect_has(dialect, "syntax.hash_comments"),
        .spaced_comments = dialect_has(dialect, "syntax.spaced_comments"),
        .nested_comments = dialect_has(dialect, "syntax.nested_comments"),
    };
}

static Span scan_quoted(SpanKind kind, const char *at, bool backslash)
{
    char closer = (char)(*at == '[' ? ']' : *at);
    Span span = {.kind = kind, .quote = 1, .backslash = backslash};
    for (at++; *at && !span.closed; at++) {
        if ((backslash && *at == '\\' && at[1]) || (*at == closer && at[1] == closer))
            at++;
        else
            span.closed = *at == closer;
    }
    span.end = at;
    return span;
}

static Span scan_block_comment(const char *at, bool nested)
{
    int depth = 1;
    for (at += 2; *at && depth > 0; at++) {
        int change = nested && at[0] == '/' && at[1] == '*' ? 1 : at[0] == '*' && at[1] == '/' ? -1 : 0;
        depth += change;
        at += change != 0;
    }
    return (Span){.kind = SPAN_COMMENT, .end = at, .closed = depth == 0};
}

/* The length of $tag$, or 0. */
static size_t dollar_tag(const char *at)
{
    const char *end = at + 1;
    if (g_ascii_isdigit(*end))
        return 0;
    while (*end != '$' && is_name_byte(*end))
        end++;
    return *end == '$' ? (size_t)(end + 1 - at) : 0;
}

static Span scan_dollar_quoted(const char *at, size_t tag)
{
    g_autofree char *closer = g_strndup(at, tag);
    const char *end = strstr(at + tag, closer);
    return (Span){.kind = SPAN_DOLLAR, .end = end ? end + tag : at + strlen(at), .quote = tag, .closed = end != NULL};
}

static bool starts_line_comment(const Syntax *syntax, const char *at)
{
    if (at[0] == '-' && at[1] == '-')
        return !syntax->spaced_comments || at[2] == '\0' || g_ascii_isspace(at[2]);
    return *at == '#' && syntax->hash_comments;
}

Span scan_span(const Syntax *syntax, const char *text, const char *at)
{
    Span code = {.kind = SPAN_CODE, .end = at + 1, .closed = true};
    if (g_ascii_isalnum(*at) || *at == ' ')
        return code;
    if (strchr(syntax->string_quotes, *at)) {
        bool after_e = at > text && g_ascii_tolower(at[-1]) == 'e' && (at - 1 == text || !is_name_byte(at[-2]));
        return scan_quoted(SPAN_STRING, at, syntax->backslash || (syntax->escape_strings && after_e));
    }
    if (strchr(syntax->name_quotes, *at))
        return scan_quoted(SPAN_NAME, at, false);
    if (starts_line_comment(syntax, at))
        return (Span){.kind = SPAN_COMMENT, .end = at + strcspn(at, "\n"), .closed = true};
    if (at[0] == '/' && at[1] == '*')
        return scan_block_comment(at, syntax->nested_comments);
    if (*at == '$' && syntax->dollar_quotes && (at == text || !is_name_byte(at[-1])) && dollar_tag(at))
        return scan_dollar_quoted(at, dollar_tag(at));
    return code;
}
