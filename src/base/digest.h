/* Short stand-ins for a text, which every process makes alike: the start of its SHA-256. */
#pragma once

#include "base/arena.h"

enum { DIGEST_ALL = 64 };

/* So many hexadecimal digits of it. Free with g_free. */
char *digest_new(const char *text, size_t digits);
const char *digest_in(Arena *arena, const char *text, size_t digits);
/* Its first 60 bits. */
int64_t digest_number(const char *text);
