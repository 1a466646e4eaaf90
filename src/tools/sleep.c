#include "tools/tool.h"

enum { SHORT_SLEEP = 100 };

static bool run(ToolCall *call, GError **error)
{
    int64_t delay = tool_integer(call, "DELAY", 0);
    if (delay >= SHORT_SLEEP)
        call->host->let_go(call);
    return cancellable_sleep(call->cancel, delay, error);
}

const Tool tool_sleep = {
    .name = "OdiSleep",
    .summary = "Wait for some milliseconds",
    .parameters = (const ToolParameter[]){{.name = "DELAY", .kind = PARAMETER_INTEGER, .required = true}, {0}},
    .only_waits = true,
    .run = run,
};
