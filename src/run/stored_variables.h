/* Variables as they stand between sessions. */
#pragma once

#include "run/variables.h"

/* One of the project's; where only scenarios are deployed, one of theirs. */
const Variable *variable_declared(Arena *arena, Project *project, const char *name, GError **error);

typedef struct {
    const Variable *variable;
    const char *text;   /* stars for a secret */
    const char *origin; /* "stored", "default" or "none" */
    int64_t stored, session;
} ShownValue;

/* A ShownValue for each variable; or for each value that `only` has had, the oldest first. */
GPtrArray *variables_shown(Arena *arena, Repository *repository, Project *project, const char *context,
                           const Variable *only, GError **error);
bool variable_store(Repository *repository, const char *context, const Variable *variable, const char *text,
                    GError **error);
