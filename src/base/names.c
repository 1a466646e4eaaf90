#include "base/names.h"

#include <string.h>

enum { LONGEST_COMPARED = 64 };

/* Steps over one character and gives it in lower case. A byte that is not UTF-8 stands for itself. */
static inline gunichar next_folded(const char **text)
{
    guchar byte = (guchar)(*text)[0];
    gunichar character = byte < 0x80 ? 0 : g_utf8_get_char_validated(*text, -1);
    if (!character || !g_unichar_validate(character)) {
        (*text)++;
        return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
    }
    *text = g_utf8_next_char(*text);
    return g_unichar_tolower(character);
}

bool name_equal(const char *a, const char *b)
{
    if (!a || !b)
        return a == b;
    while (*a && *b) {
        if (next_folded(&a) != next_folded(&b))
            return false;
    }
    return *a == *b;
}

int names_find(const GPtrArray *names, const char *name)
{
    EACH(const char, listed, names) {
        if (name_equal(listed, name))
            return (int)listed_index;
    }
    return -1;
}

bool names_same(const GPtrArray *a, const GPtrArray *b)
{
    EACH(const char, name, a) {
        if (names_find(b, name) < 0)
            return false;
    }
    return list_length(a) == list_length(b);
}

static int fold(const char *name, gunichar *characters)
{
    int length = 0;
    while (*name && length < LONGEST_COMPARED)
        characters[length++] = next_folded(&name);
    return length;
}

/* Edits from one to the other, where swapping two neighbours is one edit. */
static int distance(const gunichar *a, int a_length, const gunichar *b, int b_length)
{
    int edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (!i || !j) {
                edits[i][j] = i + j;
                continue;
            }
            int best = MIN(MIN(edits[i - 1][j], edits[i][j - 1]) + 1, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[a_length][b_length];
}

const char *names_nearest(const GPtrArray *known, const char *name)
{
    gunichar typed[LONGEST_COMPARED];
    gunichar other[LONGEST_COMPARED];
    int length = fold(name ? name : "", typed);
    int least = MIN(length, (length + 2) / 3 + 1);
    const char *nearest = NULL;
    EACH(const char, candidate, known) {
        int edits = distance(typed, length, other, fold(candidate, other));
        if (edits < least) {
            least = edits;
            nearest = candidate;
        }
    }
    return nearest;
}

GPtrArray *names_from(Arena *arena, const char *const *names)
{
    return list_from(arena, (const void *const *)names, g_strv_length((char **)names));
}

guint name_hash(gconstpointer name)
{
    guint hash = 0;
    for (const char *rest = name; *rest;)
        hash = hash * 33 + next_folded(&rest);
    return hash;
}

gboolean name_key_equal(gconstpointer a, gconstpointer b)
{
    return name_equal(a, b);
}

GHashTable *name_map(Arena *arena)
{
    return arena_map(arena, name_hash, name_key_equal);
}
