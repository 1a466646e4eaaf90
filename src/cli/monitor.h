/* Shows a session as it runs: a line for each step that ends, and on a terminal the progress of those that run. */
#pragma once

#include "cli/command.h"
#include "run/remote/remote.h"

/* Starts a session with `options`, as session_run() does. */
typedef bool (*SessionStart)(const SessionOptions *options, void *data, Summary *summary, GError **error);
/* The one for a list of names. */
bool start_names(const SessionOptions *options, void *names, Summary *summary, GError **error);

/* Fills in the options' project, context, cancel and observer from the call, whose project must be open; calls
 * `start`; and prints how the session ended: with `json`, also as one object on standard output. */
bool monitor_session(Call *call, SessionOptions options, bool json, SessionStart start, void *data, GError **error);
/* The same on an agent, whose `url` may be a name from weir.yaml. With a URL it needs no project. The context is the
 * agent's own, unless the call names one. */
bool monitor_remote(Call *call, SessionOptions options, bool json, RemoteRun remote, GError **error);
