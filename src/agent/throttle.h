/* Limits how often a password can be guessed. Thread-safe. */
#pragma once

#include "agent/route.h"

/* Refuses with 429 where the client, or the client with this user's name, has failed too often in the last minute. */
bool throttle_allows(Request *request, const char *name, GError **error);
void throttle_count_failure(const Request *request, const char *name);
