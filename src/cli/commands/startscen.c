#include "base/names.h"
#include "cli/monitor.h"
#include "run/scenario.h"

#include <string.h>

static gboolean json;

/* An agent of ODI's has this path behind its port. */
static const char *agent_address(Arena *arena, const char *url)
{
    const char *path = strstr(url, "/oraclediagent");
    bool is_last = path && g_regex_match_simple("^/oraclediagent/?\\z", path, 0, 0);
    return is_last ? arena_strndup(arena, url, (size_t)(path - url)) : url;
}

/* The others name an instance of ODI's or a trace level, and mean nothing here. */
static bool read_option(Arena *arena, const char *word, SessionOptions *options, RemoteRun *remote, GError **error)
{
    static const char *const known[] = {"SESSION_NAME", "KEYWORDS", "NAME", "INSTANCE",
                                        "AGENT_URL",    "ASYNC",    "v",    NULL};
    const char *name = arena_strndup(arena, word + 1, strcspn(word + 1, "="));
    const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : "";
    int position = names_find(names_from(arena, known), name);
    if (position < 0) {
        fail_at(error, NOWHERE, "startscen has no option -%s", name);
        return error_suggest(error, name, names_from(arena, known));
    }
    if (name_equal(name, "SESSION_NAME") && *value)
        options->name = value;
    else if (name_equal(name, "KEYWORDS"))
        options->keywords = value;
    else if (name_equal(name, "AGENT_URL") && *value)
        remote->agent.url = agent_address(arena, value);
    else if (name_equal(name, "ASYNC"))
        remote->detached = name_equal(value, "yes");
    return true;
}

static bool read_words(const Call *call, GPtrArray *positional, SessionOptions *options, RemoteRun *remote,
                       GError **error)
{
    GPtrArray *variables = arena_list(call->arena);
    options->variables = variables;
    EACH(const char, argument, call->arguments) {
        /* ODI's scripts need quotes that reach the program, so scheduler entries escape them. */
        bool is_quoted = *argument == '"' && g_str_has_suffix(argument + 1, "\"");
        const char *word = is_quoted ? arena_strndup(call->arena, argument + 1, strlen(argument) - 2) : argument;
        bool is_dashed = *word == '-' && !g_ascii_isdigit(word[1]);
        bool names_variable = strchr(word, '=') && (!is_dashed || memchr(word, '.', strcspn(word, "=")));
        if (names_variable)
            list_add(variables, word + is_dashed);
        else if (!is_dashed)
            list_add(positional, word);
        else if (!read_option(call->arena, word, options, remote, error))
            return false;
    }
    const char *level = positional->len > 3 ? positional->pdata[3] : "5";
    if (positional->len < 3 || positional->len > 4 || strlen(level) != 1 || !strchr("0123456", *level))
        return fail_at(error, NOWHERE,
                       "write `weir startscen NAME VERSION CONTEXT`, and then perhaps a log level from 0 to 6");
    options->version = positional->pdata[1];
    options->log_level = *level - '0' + 1;
    return true;
}

/* A scenario needs only weir.yaml, so a mistake in the project's other files does not stop it. */
static bool open_project(Call *call, const char *name, GError **error)
{
    const char *folder = call_project_folder(call);
    if (!folder || !scenarios_list(call->arena, folder, name)->len)
        return call_project(call, error);
    g_autoptr(Problems) problems = problems_new();
    call->project = project_open(folder, problems);
    return call->project || problems_check(problems, error);
}

static bool run(Call *call, GError **error)
{
    SessionOptions options = {0};
    GPtrArray *positional = arena_list(call->arena);
    RemoteRun remote = {.names = positional};
    if (!read_words(call, positional, &options, &remote, error))
        return false;
    call->context = positional->pdata[2];
    g_ptr_array_set_size(positional, 1);
    if (remote.agent.url)
        return monitor_remote(call, options, json, remote, error);
    return open_project(call, positional->pdata[0], error) &&
           monitor_session(call, options, json, start_names, positional, error);
}

const Command command_startscen = {
    .usage = "NAME VERSION CONTEXT [LOG_LEVEL] [PROJECT.VARIABLE=VALUE]...",
    .summary = "Run a scenario, with the command line of ODI's startscen",
    .details = "The version -1 is the latest. -SESSION_NAME= and -KEYWORDS= label the session. -AGENT_URL= runs it on\n"
               "that agent, with WEIR_TOKEN, and -ASYNC=yes then does not wait. -NAME, -INSTANCE and -v do nothing.",
    .example = "weir startscen NIGHT 001 prod 5 DWH.RUN_DATE=2024-01-31",
    .min_arguments = 3,
    .max_arguments = ANY_NUMBER,
    .dashed_arguments = true,
    .options =
        (const GOptionEntry[]){{"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the result as one JSON object", NULL},
                               {0}},
    .run = run,
};
