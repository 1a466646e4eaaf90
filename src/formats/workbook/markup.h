/* A scanner for the XML inside a workbook, several times as fast as a general parser. It can be so because that XML
 * has no DTD, and its names are known by their local part. */
#pragma once

#include "formats/workbook/part.h"

#include <string.h>

enum { MARKUP_MAX_TOKEN = 16 * 1024 * 1024, MARKUP_MAX_ATTRIBUTES = 24 };

typedef enum { TOKEN_END, TOKEN_OPEN, TOKEN_CLOSE, TOKEN_TEXT, TOKEN_CDATA } Token;

typedef struct {
    Text name;  /* without its prefix */
    Text value; /* as it is written */
} MarkupAttribute;

typedef struct {
    /* The current token, which lasts until the next. */
    Text text;  /* a tag's name without its prefix, or the characters as they are written */
    bool empty; /* the tag closes itself: no TOKEN_CLOSE follows */
    guint count;
    MarkupAttribute attributes[MARKUP_MAX_ATTRIBUTES];
    const char *token;

    int depth;
    GError *error; /* once it is set, only TOKEN_END comes */

    const char *name;
    Part *part;
    GString *buffer;
    const char *at, *end;
    size_t dropped; /* bytes of the part that lie before the buffer */
} Markup;

/* A failure shows in markup_finish(). */
void markup_start(Markup *markup, int file, const char *name);
/* Reads what is left, releases all, and tells whether the part was whole and sound. */
bool markup_finish(Markup *markup, GError **error);
void markup_fail(Markup *markup, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Moves to the next element inside the one that was opened at `depth`, however deep. False once that one is closed. */
bool markup_next_inside(Markup *markup, int depth);
/* At a TOKEN_OPEN: appends the text inside the element, and moves behind it. With `out` NULL it only moves. */
void markup_take_text(Markup *markup, GString *out);
/* Appends text or an attribute's value, with references replaced. */
void markup_decode(Markup *markup, GString *out, Text written);

/* Where in the part a byte of the buffer stands. */
static inline size_t markup_offset(const Markup *markup, const char *byte)
{
    return markup->dropped + (size_t)(byte - markup->buffer->str);
}

static inline bool markup_equal(Text text, const char *word)
{
    return text.length == strlen(word) && memcmp(text.data, word, strlen(word)) == 0;
}

/* As it is written; `data` is NULL if the tag has none of that name. */
static inline Text markup_attribute(const Markup *markup, const char *name)
{
    for (guint i = 0; i < markup->count; i++)
        if (markup_equal(markup->attributes[i].name, name))
            return markup->attributes[i].value;
    return (Text){0};
}

/* Decoded; "" if there is none. */
char *markup_string(Markup *markup, Arena *arena, const char *attribute);
/* False unless it is a plain number of up to nine digits. */
bool markup_number(Text text, uint32_t *number);
