/* Changes to a project that exist in memory alone, for commands that make up their own mapping or servers. They are
 * made before any other thread uses the project. What they are given must live as long as it does. */
#pragma once

#include "project/project.h"

/* A project without files, with one empty context. */
Project *project_new(const char *folder);
/* Memory that goes with the project. */
Arena *project_arena(Project *project);

/* What weir.yaml says of a logical schema that it has, without reading the environment. */
typedef struct {
    const char *server;
    const char *schema; /* NULL where it names none; the logical name where the environment would give it */
    bool has_sql;
} DeclaredSchema;

DeclaredSchema project_declared_schema(const Project *project, const char *context, const char *logical);

/* From now on `schema->logical` is this schema, in every context. */
void project_put_schema(Project *project, const Schema *schema);
/* A new logical schema for a server's URL, whose relative path starts in `folder`. `name` is the physical schema, or
 * NULL. It is called `wanted`, with a number behind that if it is taken. */
const Schema *project_put_url(Project *project, const char *wanted, const char *url, const char *name,
                              const char *folder, GError **error);
/* Adds a datastore to a schema's model, or replaces the one of that name. */
void project_put_datastore(Project *project, const char *logical, Table *table);
void project_put_journal(Project *project, const char *logical, const JournalSettings *journal);
const Document *project_put_document(Project *project, DocumentKind kind, const char *name, const Node *root);
