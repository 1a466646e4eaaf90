/* ${NAME} in the values of a project's files. */
#include "project/server.h"

#include <string.h>

/* Whether what follows `before` stands between a URL's "://" and its "@". */
static bool is_in_credentials(const char *before, const char *after)
{
    const char *authority = strstr(before, "://");
    const char *at = strchr(after, '@');
    return authority && !strpbrk(authority + strlen("://"), "@/") && at && !memchr(after, '/', at - after);
}

/* Appends the value of the reference at `start`, and returns what follows it. */
static const char *append_reference(Arena *arena, GString *out, const char *start, Place place, GError **error)
{
    const char *inside = start + strlen("${");
    const char *end = strchr(inside, '}');
    size_t length = 0;
    while (g_ascii_isalnum(inside[length]) || inside[length] == '_')
        length++;
    bool has_default = g_str_has_prefix(inside + length, ":-");
    if (!end || !length || (!has_default && inside + length != end)) {
        fail_at(error, place, "a ${ here starts neither ${NAME} nor ${NAME:-default}");
        error_hint(error, "write $${ for the characters themselves");
        return NULL;
    }
    const char *name = arena_strndup(arena, inside, length);
    const char *value = g_getenv(name);
    if (has_default && !(value && *value))
        value = arena_strndup(arena, inside + length + 2, end - (inside + length + 2));
    if (!value) {
        fail_at(error, place, "the environment variable %s is not set", name);
        error_hint(error, "set it, or give a default: ${%s:-VALUE}", name);
        return NULL;
    }
    if (is_in_credentials(out->str, end))
        g_string_append_uri_escaped(out, value, "%:", FALSE);
    else
        g_string_append(out, value);
    return end + 1;
}

const char *text_with_environment(Arena *arena, const Node *node, GError **error)
{
    GString *out = arena_string(arena);
    const char *at = node->text;
    while (at && *at) {
        if (g_str_has_prefix(at, "$${")) {
            g_string_append(out, "${");
            at += strlen("$${");
        } else if (g_str_has_prefix(at, "${")) {
            at = append_reference(arena, out, at, node->place, error);
        } else {
            g_string_append_c(out, *at++);
        }
    }
    return at ? out->str : NULL;
}
