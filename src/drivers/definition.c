#include "drivers/definition.h"

#include "base/names.h"

#include <string.h>

static const char *behind(const char *at, const char *mark)
{
    const char *found = strstr(at, mark);
    return found ? found + strlen(mark) : at + strlen(at);
}

static const char *skip_blanks(const char *at)
{
    for (;;) {
        if (g_ascii_isspace(*at))
            at++;
        else if (g_str_has_prefix(at, "--"))
            at = behind(at, "\n");
        else if (at[0] == '/' && at[1] == '*')
            at = behind(at + 2, "*/");
        else
            return at;
    }
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'' || c == '`' || c == '[';
}

/* Appends what the quotes hold to `text`, unless that is NULL. */
static const char *read_quoted(const char *at, GString *text)
{
    char closing = (char)(*at == '[' ? ']' : *at);
    for (at++; *at; at++) {
        if (*at == closing && (closing == ']' || *++at != closing))
            return at + (closing == ']');
        if (text)
            g_string_append_c(text, *at);
    }
    return at;
}

/* The parenthesis that closes the one at `at`, or the end of the text. */
static const char *closing_parenthesis(const char *at)
{
    for (int depth = 0; *at; at = skip_blanks(is_quote(*at) ? read_quoted(at, NULL) : at + 1)) {
        depth += (*at == '(') - (*at == ')');
        if (depth == 0)
            break;
    }
    return at;
}

static const char *read_token(Arena *arena, const char *at, DefinitionToken *token)
{
    if (is_quote(*at)) {
        g_autoptr(GString) text = g_string_new(NULL);
        at = read_quoted(at, text);
        *token = (DefinitionToken){TOKEN_QUOTED, .text = arena_strdup(arena, text->str)};
        return at;
    }
    if (*at == '(') {
        const char *end = closing_parenthesis(at);
        *token = (DefinitionToken){TOKEN_GROUP, .text = arena_strndup(arena, at + 1, end - at - 1)};
        return end + (*end != '\0');
    }
    const char *end = at + 1;
    while (is_name_byte(*at) && is_name_byte(*end))
        end++;
    *token = (DefinitionToken){is_name_byte(*at) ? TOKEN_WORD : TOKEN_SIGN, .text = arena_strndup(arena, at, end - at)};
    return end;
}

GPtrArray *definition_list(Arena *arena, const char *text)
{
    GPtrArray *part = arena_list(arena);
    GPtrArray *parts = LIST_OF(arena, part);
    for (const char *at = skip_blanks(text); *at; at = skip_blanks(at)) {
        if (*at == ',') {
            list_add(parts, part = arena_list(arena));
            at++;
            continue;
        }
        DefinitionToken *token = ARENA_NEW(arena, DefinitionToken);
        const char *end = read_token(arena, at, token);
        token->start = at;
        token->end = at = end;
        list_add(part, token);
    }
    return parts;
}

GPtrArray *definition_parts(Arena *arena, const char *statement)
{
    EACH(const DefinitionToken, token, definition_list(arena, statement)->pdata[0])
        if (token->kind == TOKEN_GROUP)
            return definition_list(arena, token->text);
    return arena_list(arena);
}

const char *definition_token(const GPtrArray *part, int index, TokenKind kind)
{
    const DefinitionToken *token = index >= 0 && (guint)index < part->len ? part->pdata[index] : NULL;
    return token && token->kind == kind ? token->text : NULL;
}

const char *definition_name(const GPtrArray *part, int index)
{
    const char *word = definition_token(part, index, TOKEN_WORD);
    return word ? word : definition_token(part, index, TOKEN_QUOTED);
}

const char *definition_written(Arena *arena, const GPtrArray *part, int first, int last)
{
    const DefinitionToken *from = part->pdata[first], *to = part->pdata[last];
    return arena_strndup(arena, from->start, to->end - from->start);
}

int definition_find(const GPtrArray *part, int from, const char *keyword)
{
    for (int i = from; (guint)i < part->len; i++) {
        const char *word = definition_token(part, i, TOKEN_WORD);
        if (word && g_ascii_strcasecmp(word, keyword) == 0)
            return i;
    }
    return -1;
}
