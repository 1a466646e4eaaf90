/* Rewrites one pass of a template as JavaScript. The result names nothing but the functions of kms/java.js and of
 * natives.c, and counts each round of a loop, so a template can reach nothing else and cannot run for ever. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const char *source;   /* function(v, k): `v` holds the script's variables, and `k` the constants */
    GPtrArray *constants; /* strings */
} Translation;

/* On a mistake, *offset is where it is in `text`. */
bool java_translate(Arena *arena, const char *text, char mark, Translation *translation, size_t *offset,
                    GError **error);
