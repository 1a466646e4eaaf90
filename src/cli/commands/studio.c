#include "agent/agent.h"
#include "base/assets.h"
#include "cli/output.h"

#include <glib/gstdio.h>
#include <stdio.h>

enum { USUAL_PORT = AGENT_PORT + 1, NO_PORT = -1 };

static int port = NO_PORT;
static gboolean no_browser;

static bool is_empty(const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (name[0] != '.')
            return false;
    }
    return true;
}

/* An empty folder outside any project gets the servers of `weir init`, and none of its examples. */
static bool begin_project(const char *folder, GError **error)
{
    g_autofree char *found = project_find(folder);
    if (found || !is_empty(folder))
        return true;
    if (!project_write_file(folder, "weir.yaml", asset_text("starter/weir.yaml"), error))
        return false;
    g_mkdir("incoming", 0777);
    output_message("wrote weir.yaml; put files to load into incoming/");
    return g_file_test(".gitignore", G_FILE_TEST_EXISTS) ||
           project_write_file(folder, ".gitignore", asset_text("starter/.gitignore"), error);
}

/* A browser keeps preferences by port, so the usual one is tried first. */
static Agent *start(AgentOptions options, GError **error)
{
    options.port = port == NO_PORT ? USUAL_PORT : port;
    Agent *agent = agent_start(&options, port == NO_PORT ? NULL : error);
    options.port = 0;
    return agent || port != NO_PORT ? agent : agent_start(&options, error);
}

static bool run(Call *call, GError **error)
{
    AgentOptions options = {.folder = call->folder, .context = call->context, .personal = true};
    Agent *agent = begin_project(options.folder, error) ? start(options, error) : NULL;
    if (!agent)
        return false;
    g_autofree char *link = agent_login_url(agent);
    output_message("The studio runs at %s until Ctrl-C. This link logs one browser in:", agent_url(agent));
    printf("%s\n", link);
    fflush(stdout);
    if (!no_browser && !g_app_info_launch_default_for_uri(link, NULL, NULL))
        output_message("No browser could be started, so open the link yourself.");
    agent_serve(agent, call->cancel);
    return true;
}

const Command command_studio = {
    .summary = "Design, run and watch in the browser",
    .details = "It listens on this machine alone, and starts no schedule. In an empty folder it begins a new project.",
    .example = "weir studio\nweir studio --port 8080 --no-browser",
    .options =
        (const GOptionEntry[]){
            {"port", 0, 0, G_OPTION_ARG_INT, &port, "The port (default: 20911, or else any that is free)", "N"},
            {"no-browser", 0, 0, G_OPTION_ARG_NONE, &no_browser, "Only print the link", NULL},
            {0},
        },
    .run = run,
};
