/* What the agent counts, for monitoring. */
#pragma once

#include "agent/route.h"

/* In Prometheus's text format. */
bool show_metrics(Request *request, GError **error);
