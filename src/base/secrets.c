#include "base/secrets.h"

#include "base/names.h"

#include <string.h>

#define STARS "***"

static GMutex lock;
static GPtrArray *secrets;  /* the longest first, so that one which holds another is masked whole */
static GPtrArray *declared; /* names */

static int longer_first(const void *a, const void *b)
{
    return (int)strlen(*(char *const *)b) - (int)strlen(*(char *const *)a);
}

static void remember(const char *secret)
{
    g_mutex_lock(&lock);
    if (!secrets)
        secrets = g_ptr_array_new();
    if (!g_ptr_array_find_with_equal_func(secrets, secret, g_str_equal, NULL)) {
        g_ptr_array_add(secrets, g_strdup(secret));
        g_ptr_array_sort(secrets, longer_first);
    }
    g_mutex_unlock(&lock);
}

/* Logged code has it as it stands in a literal, which dialects write in these ways. */
void secret_remember(const char *secret)
{
    static const struct {
        const char *backslash, *quote;
    } SPELLINGS[] = {{"\\", "'"}, {"\\", "''"}, {"\\\\", "''"}, {"\\\\", "\\'"}};
    for (size_t i = 0; secret && *secret && i < G_N_ELEMENTS(SPELLINGS); i++) {
        g_autoptr(GString) spelled = g_string_new(secret);
        g_string_replace(spelled, "\\", SPELLINGS[i].backslash, 0);
        g_string_replace(spelled, "'", SPELLINGS[i].quote, 0);
        remember(spelled->str);
    }
}

static bool ends_with(const char *name, const char *ending)
{
    return strlen(name) >= strlen(ending) && !g_ascii_strcasecmp(name + strlen(name) - strlen(ending), ending);
}

bool secret_by_name(const char *name)
{
    return ends_with(name, "password") || ends_with(name, "passwd") || ends_with(name, "pwd") ||
           ends_with(name, "secret");
}

void secret_declare(const char *name)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!declared)
        declared = g_ptr_array_new();
    if (names_find(declared, name) < 0)
        list_add(declared, g_strdup(name));
}

bool secret_is_named(const char *name)
{
    const char *dot = strchr(name, '.');
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return secret_by_name(name) || names_find(declared, dot ? dot + 1 : name) >= 0;
}

/* Gives the first password of its kind from `from` on, and its length; or NULL. */
typedef const char *(*Finder)(const char *from, size_t *length);

/* scheme://user:PASSWORD@host, where people leave @ and / unescaped in the password. */
static const char *find_in_authority(const char *from, size_t *length)
{
    for (const char *start = strstr(from, "://"); start; start = strstr(start, "://")) {
        start += strlen("://");
        const char *colon = start + strcspn(start, ":/ \t\n");
        const char *at = *colon == ':' ? memrchr(colon, '@', strcspn(colon, " \t\n")) : NULL;
        if (at) {
            *length = at - colon - 1;
            return colon + 1;
        }
    }
    return NULL;
}

static bool is_in_name(char c)
{
    return g_ascii_isalnum(c) || (guchar)c > 0x7f || c == '_' || c == '.' || c == '-';
}

/* It may hold blanks, and goes on to the next parameter or the end of its line. */
static size_t parameter_length(const char *value)
{
    const char *end = value + strcspn(value, "\r\n");
    for (const char *at = value; at < end; at++) {
        const char *next = *at == ' ' ? at + strspn(at, " ") : "";
        next += *next == '"';
        if (*next == '-' && is_in_name(next[strspn(next, "-")]))
            end = at;
    }
    return end - value - (end > value && end[-1] == '"');
}

/* A tool's -PASS=..., a child's -FTP_PASSWORD=... and a URL's ?password=..., unless they only name an environment
 * variable. */
static const char *find_named(const char *from, size_t *length, bool (*is_secret)(const char *name))
{
    for (const char *equals = strchr(from, '='); equals; equals = strchr(equals + 1, '=')) {
        const char *start = equals, *value = equals + 1;
        while (start > from && is_in_name(start[-1]))
            start--;
        g_autofree char *name = g_strndup(start, equals - start);
        if (*name == '-' && (ends_with(name, "-PASS") || is_secret(name + 1)))
            *length = parameter_length(value);
        else if (start > from && strchr("?&;", start[-1]) && secret_by_name(name))
            *length = strcspn(value, "&;\"' \t\r\n");
        else
            continue;
        if (*length && !g_regex_match_simple("^\\$\\{\\w+\\}", value, G_REGEX_RAW, 0))
            return value;
    }
    return NULL;
}

static const char *find_in_parameters(const char *from, size_t *length)
{
    return find_named(from, length, secret_by_name);
}

static const char *find_in_variables(const char *from, size_t *length)
{
    return find_named(from, length, secret_is_named);
}

static void mask_found(GString *text, Finder find)
{
    size_t length = 0;
    for (const char *found = find(text->str, &length); found;) {
        gssize position = found - text->str;
        g_string_erase(text, position, (gssize)length);
        g_string_insert(text, position, STARS);
        found = find(text->str + position, &length);
    }
}

char *secrets_masked(const char *text)
{
    GString *masked = g_string_new(text);
    g_mutex_lock(&lock);
    EACH(const char, secret, secrets)
        g_string_replace(masked, secret, STARS, 0);
    g_mutex_unlock(&lock);
    mask_found(masked, find_in_authority);
    mask_found(masked, find_in_variables);
    return g_string_free(masked, FALSE);
}

static bool finds_literal(const char *text, Finder find)
{
    size_t length = 0;
    for (const char *found = find(text, &length); found; found = find(found + length, &length)) {
        g_autofree char *password = g_strndup(found, length);
        if (!g_regex_match_simple("^[\"']?($|[#<]|\\$[{(])", password, G_REGEX_RAW, 0))
            return true;
    }
    return false;
}

bool secret_is_written_out(const char *text, bool sets_variables)
{
    return finds_literal(text, find_in_authority) ||
           finds_literal(text, sets_variables ? find_in_variables : find_in_parameters);
}
