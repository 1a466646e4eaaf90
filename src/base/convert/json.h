/* JSON text, scanned without building anything, so that numbers keep their digits. */
#pragma once

#include "base/convert.h"

enum { JSON_MAX_DEPTH = 500 };

typedef struct {
    const char *at;
    const char *end;
    const char *problem; /* why a scan failed; `at` is then the place */
} JsonScanner;

static inline JsonScanner json_scanner(Text text)
{
    return (JsonScanner){.at = text.data, .end = text.data + text.length};
}

/* Skips white space, and returns the next byte without taking it, or 0 at the end. */
static inline char json_peek(JsonScanner *scanner)
{
    for (; scanner->at < scanner->end; scanner->at++) {
        char c = *scanner->at;
        if (c > ' ' || (c != ' ' && c != '\n' && c != '\r' && c != '\t'))
            return c;
    }
    return '\0';
}

static inline bool json_fail(JsonScanner *scanner, const char *problem)
{
    scanner->problem = problem;
    return false;
}

/* Takes the string at the scanner, and gives what is between its quotes. */
bool json_take_string(JsonScanner *scanner, Text *content, bool *has_escapes);
/* Takes any one value. */
bool json_skip_value(JsonScanner *scanner);
/* Resolves the escapes in what json_take_string() gave. The result is no longer than that. Returns its end. */
char *json_unescape(char *out, Text content);

/* True for one value with nothing but white space around it. */
bool json_is_valid(Text text);
/* Appends UTF-8 text as a string, with its quotes. */
void json_append_string(GString *out, Text text);
/* Appends valid JSON without the white space between its tokens. */
void json_append_compact(GString *out, Text json);
/* Appends a value that is not NULL: numbers with all their digits, JSON as it is, and anything else as a string. */
void json_append_value(GString *out, const Vector *vector, size_t row);
