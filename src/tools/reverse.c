/* The two tools of reverse-engineering modules. */
#include "tools/tool.h"

static const ToolParameter parameters[] = {{.name = "MODEL"}, {0}};

static bool reset(ToolCall *call, GError **error)
{
    return call->host->reverse(call, false, error);
}

static bool take(ToolCall *call, GError **error)
{
    return call->host->reverse(call, true, error);
}

const Tool tool_reverse_reset = {
    .name = "OdiReverseResetTable", .summary = "Empty the SNP_REV_ tables", .parameters = parameters, .run = reset};

const Tool tool_reverse_take = {.name = "OdiReverseSetMetaData",
                                .summary = "Take the rows of the SNP_REV_ tables as the model",
                                .parameters = parameters,
                                .run = take};
