#include "km/template.h"

#include "km/java/engine.h"
#include "km/java/lexer.h"
#include "km/java/translate.h"

#include <string.h>

enum { MOST_QUOTED = 40, LEAST_QUOTED = 4 };

static const char passes[] = "%?$@";

/* A marked character c is the lone surrogate U+DC00 + c. It counts as one character in a script, and no real text has
 * it. These are its first two bytes; the characters that get marked are all below 64. */
static const char mark_prefix[] = "\xED\xB0";
static const char markable[] = "<#:\"";

static bool needs_mark(const char *at)
{
    unsigned char next = at[1];
    if (*at == '"')
        return true;
    if (*at == '<')
        return !next || strchr(passes, next);
    return !next || next == '_' || next == ':' || next >= 0x80 || g_ascii_isalpha(next);
}

const char *template_protect(Arena *arena, const char *text)
{
    GString *out = NULL;
    const char *copied = text;
    for (const char *at = strpbrk(text, markable); at; at = strpbrk(at + 1, markable)) {
        if (!needs_mark(at))
            continue;
        out = out ? out : arena_string(arena);
        g_string_append_len(out, copied, at - copied);
        g_string_append(out, mark_prefix);
        g_string_append_c(out, (char)(0x80 | *at));
        copied = at + 1;
    }
    return out ? g_string_append(out, copied)->str : text;
}

const char *template_unprotect(Arena *arena, const char *text)
{
    if (!strstr(text, mark_prefix))
        return text;
    char *plain = arena_alloc(arena, strlen(text) + 1), *out = plain;
    while (*text) {
        bool marked = text[0] == mark_prefix[0] && text[1] == mark_prefix[1] && (text[2] & 0x3F);
        *out++ = (char)(marked ? text[2] & 0x3F : text[0]);
        text += marked ? 3 : 1;
    }
    return plain;
}

/* Quotes are marked for the passes' sake alone: what looks for variables must see where a quoted name ends. */
static const char *with_plain_quotes(Arena *arena, const char *text)
{
    const char *quote = strstr(text, TEMPLATE_MARKED_QUOTE);
    if (!quote)
        return text;
    GString *out = arena_string(arena);
    for (; quote; quote = strstr(text, TEMPLATE_MARKED_QUOTE)) {
        g_string_append_c(g_string_append_len(out, text, quote - text), '"');
        text = quote + strlen(TEMPLATE_MARKED_QUOTE);
    }
    return g_string_append(out, text)->str;
}

static Place place_at(const char *text, size_t offset, Place place)
{
    for (size_t i = 0; i < offset && place.line; i++) {
        place.line += text[i] == '\n';
        if (text[i] == '\n')
            place.column = 0;
        else if (place.column && (text[i] & 0xC0) != 0x80)
            place.column++;
    }
    return place;
}

/* A later pass reads text that the earlier ones made, so the code that failed is looked for in the template. */
static size_t original_offset(const char *original, const char *code)
{
    for (size_t length = MIN(strlen(code), MOST_QUOTED); length >= LEAST_QUOTED; length--) {
        const char *found = memmem(original, strlen(original), code, length);
        if (found)
            return found - original;
    }
    return 0;
}

const char *template_render(TemplateScope *scope, Arena *arena, const char *text, Place place,
                            const TemplateHooks *hooks, GError **error)
{
    const char *current = text;
    for (const char *mark = passes; *mark; mark++) {
        if (!java_find_tag(current, *mark))
            continue;
        size_t offset = 0;
        const char *next = engine_run(scope, arena, current, *mark, hooks, &offset, error);
        if (!next) {
            error_locate(error,
                         place_at(text, current == text ? offset : original_offset(text, current + offset), place));
            return NULL;
        }
        current = next;
    }
    return with_plain_quotes(arena, current);
}

bool template_check(const char *text, Place place, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Translation translation;
    size_t offset = 0;
    return java_translate(arena, text, passes[0], &translation, &offset, error) ||
           error_locate(error, place_at(text, offset, place));
}

bool template_has_tags(const char *text)
{
    for (const char *mark = passes; *mark; mark++)
        if (java_find_tag(text, *mark))
            return true;
    return false;
}
