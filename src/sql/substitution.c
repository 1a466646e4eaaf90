/* Puts the values of variables into SQL text, so that a value can never become code. */
#include "sql/scan.h"
#include "sql/script.h"

#include <string.h>

enum { MAX_NESTED_BODIES = 16 };

typedef struct {
    Arena *arena;
    const Dialect *dialect;
    Syntax syntax;
    const Environment *environment;
    bool literals; /* :name too */
    Place place;
    int bodies; /* how many dollar-quoted bodies are open */
    GString *out;
    GError *error;
} Substitution;

bool script_variable(Arena *arena, const Environment *environment, const char *name, Place place, VariableValue *value,
                     GError **error)
{
    if (!environment || !environment->variable || !environment->variable(environment, arena, name, value))
        return false;
    if (!value->unset)
        return true;
    fail_at(error, place, "variable \"%s\" has no value", value->name);
    return error_hint(error, "give it a default in variables.yaml, or pass --var %s=VALUE", value->name);
}

static const char *variable_name_end(const char *at)
{
    while (is_name_byte(*at) && *at != '$')
        at++;
    return at;
}

/* The end of the variable's name that follows the mark at `at`, or NULL if there is none. */
static const char *find_variable(Substitution *s, const char *at, VariableValue *value)
{
    const char *end = at;
    for (int part = 0; part < 2 && !s->error && (part == 0 || *end == '.') && is_name_start(end[1]); part++) {
        end = variable_name_end(end + 1);
        g_autofree char *name = g_strndup(at + 1, (size_t)(end - at - 1));
        if (script_variable(s->arena, s->environment, name, s->place, value, &s->error))
            return end;
    }
    return NULL;
}

static bool is_number_or_name(const char *text)
{
    return g_regex_match_simple("\\A(-?[0-9]+(\\.[0-9]+)?|[\\pL\\pN_][\\pL\\pN_$]*(\\.[\\pL_][\\pL\\pN_$]*)*)\\z", text,
                                0, 0);
}

static void append_textual(Substitution *s, const VariableValue *value)
{
    const char *text = value->text ? value->text : value->is_sql ? "" : "NULL";
    if (!value->is_sql && !is_number_or_name(text)) {
        fail_at(&s->error, s->place, "#%s stands outside quotes, but its value is neither a number nor a plain name",
                value->name);
        error_hint(&s->error, "write :%s or '#%s', or give the variable the type sql", value->name, value->name);
    }
    /* Two minus signs would start a comment. */
    if (*text == '-' && s->out->len > 0 && s->out->str[s->out->len - 1] == '-')
        g_string_append_c(s->out, ' ');
    g_string_append(s->out, text);
}

static void substitute_in_quotes(Substitution *s, const char *at, Span span)
{
    char closer = (char)(*at == '[' ? ']' : *at);
    while (at < span.end) {
        VariableValue value;
        const char *end = *at == '#' ? find_variable(s, at, &value) : NULL;
        if (!end) {
            size_t length = span.backslash && *at == '\\' && at[1] ? 2 : 1;
            g_string_append_len(s->out, at, (gssize)length);
            at += length;
            continue;
        }
        for (const char *c = value.text ? value.text : ""; *c; c++) {
            if (*c == closer || (span.backslash && *c == '\\'))
                g_string_append_c(s->out, *c);
            g_string_append_c(s->out, *c);
        }
        at = end;
    }
}

static void substitute(Substitution *s, const char *sql);

/* Dollar quotes hold the bodies of functions, which are SQL again. */
static void substitute_in_body(Substitution *s, const char *at, Span span)
{
    g_autofree char *tag = g_strndup(at, span.quote);
    g_autofree char *body = g_strndup(at + span.quote, (size_t)(span.end - at) - 2 * span.quote);
    g_string_append(s->out, tag);
    size_t start = s->out->len;
    s->bodies++;
    substitute(s, body);
    s->bodies--;
    g_string_append(s->out, tag);
    if (!s->error && strstr(s->out->str + start, tag) != s->out->str + s->out->len - span.quote)
        fail_at(&s->error, s->place, "the value of a variable would end the text that is quoted by %s", tag);
}

static void substitute(Substitution *s, const char *sql)
{
    for (const char *at = sql; *at && !s->error;) {
        VariableValue value;
        bool literal = *at == ':' && s->literals && (at == sql || at[-1] != ':');
        const char *end = literal || *at == '#' ? find_variable(s, at, &value) : NULL;
        if (end) {
            if (literal)
                g_string_append_printf(s->out, "%s%s", at > sql && is_name_byte(at[-1]) ? " " : "",
                                       sql_literal(s->arena, s->dialect, value.type, value.text));
            else
                append_textual(s, &value);
            at = end;
            continue;
        }
        Span span = scan_span(&s->syntax, sql, at);
        if (span.kind == SPAN_STRING || span.kind == SPAN_NAME)
            substitute_in_quotes(s, at, span);
        else if (span.kind == SPAN_DOLLAR && span.closed && s->bodies < MAX_NESTED_BODIES)
            substitute_in_body(s, at, span);
        else
            g_string_append_len(s->out, at, span.end - at);
        at = span.end;
    }
}

static const char *substituted(Substitution s, const char *sql, GError **error)
{
    if (!strpbrk(sql, s.literals ? ":#" : "#"))
        return sql;
    if (!s.dialect)
        s.dialect = dialect_built_in("standard");
    s.syntax = syntax_of(s.dialect);
    s.out = arena_string(s.arena);
    substitute(&s, sql);
    if (!s.error)
        return s.out->str;
    g_propagate_error(error, s.error);
    return NULL;
}

const char *script_with_variables(Arena *arena, const Dialect *dialect, const char *sql, const Environment *environment,
                                  Place place, GError **error)
{
    Substitution s = {.arena = arena, .dialect = dialect, .environment = environment, .literals = true, .place = place};
    return substituted(s, sql, error);
}

const char *script_with_textual_variables(Arena *arena, const char *text, const Environment *environment, Place place,
                                          GError **error)
{
    return substituted((Substitution){.arena = arena, .environment = environment, .place = place}, text, error);
}
