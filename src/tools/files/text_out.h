/* How the tools that write text take its encoding and separators. */
#pragma once

#include "tools/tool.h"

/* The encoding that a parameter names, in Java's spelling or any other, as iconv knows it. */
const char *encoding_of(const ToolCall *call, const char *name, const char *absent, GError **error);

/* -`name`, in which \t, \r and \n are escapes; or -X`name`, in hexadecimal. */
const char *separator_of(const ToolCall *call, const char *name, const char *absent, GError **error);

/* Turns UTF-8 into -CHARSET_ENCODING, piece by piece. The call's arena owns it. */
typedef struct Encoder Encoder;
Encoder *encoder_new(const ToolCall *call, GError **error);
const char *encoder_name(const Encoder *encoder);
/* The bytes last until the next call. A character that the encoding lacks is an error. */
bool encoder_run(Encoder *encoder, Text text, Text *bytes, GError **error);
