#include "base/digest.h"

char *digest_new(const char *text, size_t digits)
{
    char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    digest[digits] = '\0';
    return digest;
}

const char *digest_in(Arena *arena, const char *text, size_t digits)
{
    return arena_own(arena, digest_new(text, digits), g_free);
}

int64_t digest_number(const char *text)
{
    g_autofree char *digest = digest_new(text, 15);
    return g_ascii_strtoll(digest, NULL, 16);
}
