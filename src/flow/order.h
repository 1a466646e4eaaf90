/* The order in which mappings must run, from the datastores that their files name. No server is asked. */
#pragma once

#include "project/project.h"

typedef struct {
    const Document *mapping;
    GPtrArray *after; /* of Job: those that load what it reads or references, or that load the same target */
} Job;

/* The jobs for `names`, in which "NAME+" also stands for all that is downstream of it; for every mapping that can run
 * if `names` is NULL. Each comes after those that it waits for. Mappings that feed each other are an error. */
GPtrArray *jobs_in_order(Arena *arena, Project *project, const char *context, const GPtrArray *names, GError **error);
