/* A tool's command line, and the values of its parameters. */
#include "tools/tool.h"

#include "base/convert.h"
#include "base/names.h"
#include "base/secrets.h"
#include "project/server.h"
#include "sql/paste.h"

#include <string.h>

#define BLANKS " \t\r\n"
#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_."

/* So that milliseconds still fit as microseconds. */
static const int64_t LARGEST_INTEGER = INT64_MAX / 10000;

static const char *const flag_words[] = {"NO", "YES", "FALSE", "TRUE", "0", "1", "N", "Y", NULL};

static const ToolParameter *find_parameter(const Tool *tool, const char *name)
{
    for (const ToolParameter *parameter = tool->parameters; parameter->name; parameter++)
        if (name ? name_equal(parameter->name, name) : parameter->body)
            return parameter;
    return NULL;
}

/* Whether -NAME= or a known -NAME starts here, perhaps behind a quote. */
static bool starts_argument(const Tool *tool, const char *at)
{
    at += *at == '"';
    size_t length = *at == '-' ? strspn(at + 1, NAME_CHARACTERS) : 0;
    g_autofree char *name = length ? g_strndup(at + 1, length) : NULL;
    return length && (at[1 + length] == '=' || (strchr(BLANKS "\"", at[1 + length]) && find_parameter(tool, name)));
}

/* An argument goes on to the next one, so a value may hold blanks, and a quoted one quotes too. */
static const char *argument_end(const Tool *tool, const char *start, bool quoted)
{
    for (const char *at = start; *at; at++) {
        const char *next = at + 1 + strspn(at + 1, BLANKS);
        bool last = !*next || (next > at + 1 && starts_argument(tool, next));
        if (last && (!quoted || (*at == '"' && at > start)))
            return at + 1;
        at = MAX(at, next - 1);
    }
    return NULL;
}

/* Adds each argument of `line` as "NAME=value" or "NAME". */
static bool split_arguments(const ToolCall *call, const char *line, GPtrArray *arguments, GError **error)
{
    for (const char *at = line + strspn(line, BLANKS); *at; at += strspn(at, BLANKS)) {
        bool all_quoted = *at == '"';
        const char *name = at + all_quoted + 1;
        if (name[-1] != '-') {
            fail_at(error, call->place, "%s cannot read \"%.40s\"", call->tool->name, at);
            return error_hint(error, "a parameter is written -NAME=value");
        }
        const char *value = name + strcspn(name, "=\"" BLANKS);
        value += *value == '=';
        bool quoted = all_quoted || *value == '"';
        const char *end = argument_end(call->tool, all_quoted || !quoted ? at : value, quoted);
        if (!end)
            return fail_at(error, call->place, "a quote is not closed in %.40s", at);
        const char *content = value + (quoted && !all_quoted);
        list_add(arguments, arena_printf(call->arena, "%.*s%.*s", (int)(value - name), name,
                                         (int)MAX(end - quoted - content, 0), content));
        at = end;
    }
    return true;
}

static bool split_command(const ToolCall *call, const char *text, GPtrArray *arguments, GError **error)
{
    const ToolParameter *body = find_parameter(call->tool, NULL);
    if (!body)
        return split_arguments(call, text, arguments, error);
    text += strspn(text, " \t\r");
    size_t length = text[*text == '"'] == '-' ? strcspn(text, "\n") : 0;
    const char *rest = text + length + (text[length] == '\n');
    if (*rest)
        list_add(arguments, arena_printf(call->arena, "%s=%s", body->name, rest));
    return split_arguments(call, arena_strndup(call->arena, text, length), arguments, error);
}

/* The value in the form that the getters read, or NULL. */
static const char *checked_value(const ToolCall *call, const ToolParameter *parameter, const char *value,
                                 GError **error)
{
    const GPtrArray *choices = parameter->kind == PARAMETER_CHOICE ? names_from(call->arena, parameter->choices)
                                                                   : names_from(call->arena, flag_words);
    int choice = names_find(choices, value);
    if (parameter->kind == PARAMETER_INTEGER && !g_ascii_string_to_signed(value, 10, 0, LARGEST_INTEGER, NULL, NULL)) {
        fail_at(error, call->place, "-%s of %s is a whole number, not \"%s\"", parameter->name, call->tool->name,
                value);
    } else if (parameter->kind == PARAMETER_FLAG && choice < 0) {
        fail_at(error, call->place, "-%s of %s is YES or NO, not \"%s\"", parameter->name, call->tool->name, value);
    } else if (parameter->kind == PARAMETER_CHOICE && choice < 0) {
        fail_at(error, call->place, "\"%s\" is not a choice for -%s of %s", value, parameter->name, call->tool->name);
        error_suggest(error, value, choices);
    } else if (parameter->kind == PARAMETER_FLAG) {
        return flag_words[choice % 2];
    } else {
        return parameter->kind == PARAMETER_CHOICE ? choices->pdata[choice] : value;
    }
    return NULL;
}

static bool refuse_parameter(const ToolCall *call, const char *name, GError **error)
{
    GPtrArray *known = arena_list(call->arena);
    for (const ToolParameter *parameter = call->tool->parameters; parameter->name; parameter++)
        list_add(known, parameter->name);
    fail_at(error, call->place, "%s has no parameter -%s", call->tool->name, name);
    return error_suggest(error, name, known);
}

static bool take_argument(ToolCall *call, const char *argument, const Environment *environment, GError **error)
{
    argument += *argument == '-';
    const char *name = arena_strndup(call->arena, argument, strcspn(argument, "="));
    const ToolParameter *parameter = find_parameter(call->tool, name);
    const char *value = strchr(argument, '=') ? argument + strlen(name) + 1 : NULL;
    if (!parameter && !(call->tool->takes_variables && value))
        return refuse_parameter(call, name, error);
    if (!value && parameter->kind != PARAMETER_FLAG)
        return fail_at(error, call->place, "-%s of %s needs a value: -%s=...", name, call->tool->name, name);
    if (parameter && g_hash_table_contains(call->values, name))
        return fail_at(error, call->place, "%s is given -%s twice", call->tool->name, parameter->name);

    value = value ? value : "YES";
    bool known = environment || !strchr(value, '#');
    if (environment && !(parameter && parameter->raw)) {
        value = paste_variables(call->arena, value, environment, call->place, error);
        value = value ? template_unprotect(call->arena, value) : NULL;
    }
    if (!value)
        return false;
    if (!parameter) {
        list_add(call->variables, arena_printf(call->arena, "%s=%s", name, value));
    } else if (*value || parameter->kind == PARAMETER_TEXT) {
        value = known ? checked_value(call, parameter, value, error) : value;
        g_hash_table_insert(call->values, (char *)parameter->name, (char *)value);
    }
    return value != NULL;
}

static bool check_given(const ToolCall *call, const ToolParameter *parameter, GError **error)
{
    const char *other = parameter->instead;
    return *tool_text(call, parameter->name, "") || (other && *tool_text(call, other, "")) ||
           fail_at(error, call->place, "%s needs -%s%s%s", call->tool->name, parameter->name, other ? " or -" : "",
                   other ? other : "");
}

bool tool_parse(ToolCall *call, const char *command, const GPtrArray *parameters, const Environment *environment,
                GError **error)
{
    command += strspn(command, BLANKS);
    size_t length = strcspn(command, BLANKS);
    call->tool = tool_find(arena_strndup(call->arena, command, length), call->place, error);
    call->values = name_map(call->arena);
    call->variables = arena_list(call->arena);
    GPtrArray *arguments = arena_list_copy(call->arena, parameters);
    if (!call->tool || !split_command(call, command + length, arguments, error))
        return false;
    EACH(const char, argument, arguments)
        if (!take_argument(call, argument, environment, error))
            return false;
    for (const ToolParameter *parameter = call->tool->parameters; parameter->name; parameter++)
        if (parameter->required && !check_given(call, parameter, error))
            return false;
    return true;
}

const char *tool_text(const ToolCall *call, const char *name, const char *absent)
{
    const char *value = g_hash_table_lookup(call->values, name);
    return value ? value : absent;
}

const char *tool_given(const ToolCall *call, const char *name)
{
    const char *text = tool_text(call, name, "");
    return *text ? text : NULL;
}

const char *tool_password(const ToolCall *call, const char *name, GError **error)
{
    const Node given = {.kind = NODE_SCALAR, .place = call->place, .text = tool_text(call, name, "")};
    const char *password = text_with_environment(call->arena, &given, error);
    if (password)
        secret_remember(password);
    return password;
}

bool tool_moment(const ToolCall *call, const char *name, int64_t *moment, GError **error)
{
    const char *text = tool_text(call, name, NULL);
    return !text ||
           !value_from_text(NULL, &(Vector){.type = TYPE_OF(TYPE_TIMESTAMP), .values = moment}, 0, text_from(text),
                            NULL) ||
           fail_at(error, call->place, "-%s is a time such as 2024/01/31 08:00:00, not \"%s\"", name, text);
}

int64_t tool_integer(const ToolCall *call, const char *name, int64_t absent)
{
    const char *value = tool_text(call, name, NULL);
    return value ? g_ascii_strtoll(value, NULL, 10) : absent;
}

bool tool_flag(const ToolCall *call, const char *name, bool absent)
{
    return strcmp(tool_text(call, name, flag_words[absent]), "YES") == 0;
}

int tool_choice(const ToolCall *call, const char *name, int absent)
{
    const char *value = tool_text(call, name, NULL);
    return value ? names_find(names_from(call->arena, find_parameter(call->tool, name)->choices), value) : absent;
}

const char *tool_context(const ToolCall *call)
{
    return tool_given(call, "CONTEXT") ? tool_given(call, "CONTEXT") : call->compiler->context;
}

const Schema *tool_schema(const ToolCall *call, const char *logical, GError **error)
{
    Project *project = call->compiler->project;
    const char *context = project_context(project, tool_context(call), error);
    return context ? project_schema(project, context, logical, call->place, error) : NULL;
}

void tool_note(ToolCall *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    call->host->note(call, text);
}
