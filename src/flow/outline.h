/* What a mapping reads and loads, from its file alone: no server is asked, and mistakes are left for later. */
#pragma once

#include "project/project.h"

typedef struct {
    const char *logical;
    const char *name;
    const char *context; /* NULL unless a source forces one */
} DatastoreName;

typedef struct {
    const Document *mapping;
    GPtrArray *reads; /* of DatastoreName, those inside its reusable mappings too */
    GPtrArray
        *may_read; /* each word of its native queries and subqueries, as a name in the schemas where they may run */
    GPtrArray *loads;
    GPtrArray *uses; /* of Document: its reusable mappings, however deep */
} Outline;

Outline *outline_of(Arena *arena, Project *project, const Document *mapping);

/* Those of all mappings that run on their own. One that cannot be read is an error, or with `error` NULL is left out.
 */
GPtrArray *project_outlines(Arena *arena, Project *project, GError **error);

/* The words of a text, each once. A name in quotes counts both whole and by its words. */
GPtrArray *text_words(Arena *arena, const char *text);
