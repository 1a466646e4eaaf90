/* Scenarios: a mapping, procedure or package, frozen with all the files that it needs but weir.yaml. Each version is
 * the one file scenarios/NAME@VERSION.yaml. */
#pragma once

#include "project/project.h"

typedef struct {
    const char *name;
    const char *version;
    const char *file; /* relative to the project */
} Scenario;

/* By name, and the versions of each from the oldest; with `name`, just that one's. */
GPtrArray *scenarios_list(Arena *arena, const char *folder, const char *name);
/* The version "-1" is the latest; for that alone, *found may be NULL. */
bool scenario_find(Arena *arena, const char *folder, const char *name, const char *version, const Scenario **found,
                   GError **error);
Project *scenario_open(const char *folder, const Scenario *scenario, GError **error);

/* `version` NULL is the next number. One that exists is an error unless `replace`. */
const Scenario *scenario_build(Arena *arena, Project *project, const char *name, const char *version, bool replace,
                               GError **error);
