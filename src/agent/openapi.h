/* OpenAPI documents: that of the agent, and what those of the data services share with it. */
#pragma once

#include "agent/route.h"

/* The OpenAPI 3.0 document of the route tables. Each operation has its least role in `x-role`. */
json_t *openapi_document(Arena *arena);
/* A document without paths, which has the agent's ways to log in and to fail; with `title` NULL, all of its shapes. */
json_t *openapi_frame(Arena *arena, const char *title);
/* A name of a schema or a path's parameter, for any other name. */
const char *openapi_name(Arena *arena, const char *name);
