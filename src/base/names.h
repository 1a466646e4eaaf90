/* Names match without regard to letter case, in any script. */
#pragma once

#include "base/arena.h"

/* The bytes of a name that SQL takes without quotes. */
static inline bool is_name_start(char c)
{
    return g_ascii_isalpha(c) || c == '_' || (unsigned char)c >= 0x80;
}

static inline bool is_name_byte(char c)
{
    return is_name_start(c) || g_ascii_isdigit(c) || c == '$';
}

/* NULL equals only NULL. */
bool name_equal(const char *a, const char *b);
/* Its position in a list of strings, or -1. */
int names_find(const GPtrArray *names, const char *name);
/* Whether two lists hold the same names, in any order. */
bool names_same(const GPtrArray *a, const GPtrArray *b);
/* The name in `known` that `name` is most likely a misspelling of, or NULL. */
const char *names_nearest(const GPtrArray *known, const char *name);
/* A list of the strings in an array that ends with NULL. */
GPtrArray *names_from(Arena *arena, const char *const *names);

/* Hash tables keyed by name. */
guint name_hash(gconstpointer name);
gboolean name_key_equal(gconstpointer a, gconstpointer b);
GHashTable *name_map(Arena *arena);
