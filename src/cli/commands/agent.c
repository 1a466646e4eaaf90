#include "agent/agent.h"
#include "cli/output.h"

static AgentOptions options = {.port = AGENT_PORT, .drain_seconds = AGENT_DRAIN_SECONDS};

static bool run(Call *call, GError **error)
{
    if (options.max_sessions < 0 || options.drain_seconds < 0)
        return fail_at(error, NOWHERE, "--max-sessions and --drain cannot be negative");
    options.folder = call->folder;
    options.context = call->context;
    Agent *agent = agent_start(&options, error);
    if (!agent)
        return false;
    output_message("The agent listens on %s", agent_url(agent));
    agent_serve(agent, call->cancel);
    return true;
}

const Command command_agent = {
    .summary = "Run the project as a service: an HTTP API, a queue and schedules",
    .details = "Calls need the token in WEIR_TOKEN, or an account from `weir access`. SIGTERM lets the running\n"
               "sessions end.",
    .example = "weir agent --context prod\nweir agent --listen 0.0.0.0 --certificate cert.pem --key key.pem",
    .options =
        (const GOptionEntry[]){
            {"port", 0, 0, G_OPTION_ARG_INT, &options.port, "The port (default: 20910; 0: any that is free)", "N"},
            {"listen", 0, 0, G_OPTION_ARG_STRING, &options.listen, "The address (default: 127.0.0.1)", "ADDRESS"},
            {"certificate", 0, 0, G_OPTION_ARG_STRING, &options.certificate, "For TLS: the certificate chain", "FILE"},
            {"key", 0, 0, G_OPTION_ARG_STRING, &options.key, "For TLS: the private key", "FILE"},
            {"proxy", 0, 0, G_OPTION_ARG_STRING, &options.proxy, "Where a proxy with TLS publishes it", "URL"},
            {"host", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.hosts, "Another name that clients call it by", "NAME"},
            {"name", 0, 0, G_OPTION_ARG_STRING, &options.name, "Its name in the log (default: host:port)", "NAME"},
            {"max-sessions", 0, 0, G_OPTION_ARG_INT, &options.max_sessions, "The most to run at once", "N"},
            {"drain", 0, 0, G_OPTION_ARG_INT, &options.drain_seconds, "How long SIGTERM waits (default: 60)",
             "SECONDS"},
            {0},
        },
    .run = run,
};
