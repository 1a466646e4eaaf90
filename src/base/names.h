/* Names match without regard to letter case, in any script. */
#pragma once

#include "base/arena.h"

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
