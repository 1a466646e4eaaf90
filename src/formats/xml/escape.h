/* Text on its way into and out of XML. Workbooks and SQL/XML both write a character that may not stand there as
 * _xHHHH_. */
#pragma once

#include "base/batch.h"

typedef enum {
    ESCAPE_TEXT,
    ESCAPE_ATTRIBUTE,
    ESCAPE_CELL, /* a workbook's text: any character can be written */
} EscapeMode;

/* Appends valid UTF-8. Returns false, with the work half done, at a character that XML cannot hold. */
bool escape_append(GString *out, Text text, EscapeMode mode);
/* Any name as one that XML allows. */
const char *escape_name(Arena *arena, const char *name);
/* Replaces each _xHHHH_ by its character. */
void escape_undo(GString *text);

/* Without the white space around it, line breaks included. */
static inline Text escape_trimmed(Text text)
{
    while (text.length && (unsigned char)text.data[text.length - 1] <= ' ')
        text.length--;
    for (; text.length && (unsigned char)text.data[0] <= ' '; text.length--)
        text.data++;
    return text;
}
