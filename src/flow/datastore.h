/* From "schema.name" to a table. */
#pragma once

#include "flow/component.h"

/* Splits at the first dot. */
bool datastore_name_parts(Arena *arena, const char *text, const char **logical, const char **name);

/* With the schema, the model, and the table as the catalog has it, which is NULL if it is not there; *name is the
 * table's part of the text. `context` may be NULL. NULL after a mistake. */
Datastore *datastore_find(Component *component, const Node *text, const Node *context, const char **name);

/* Whether a target component leaves none of its old rows. */
bool replaces_all(const Component *target);

/* A stream of all its columns, under `qualifier`. `settings` is the source component's map, or NULL. */
bool datastore_stream(Component *component, const Node *text, const Node *settings, const char *qualifier,
                      Stream *stream);
Stream datastore_scan(Component *component, const Datastore *datastore, const char *qualifier);

/* The attributes of a scan for these column names; NULL if it lacks one. */
GPtrArray *scan_attributes(Arena *arena, const Rel *scan, const GPtrArray *names);
/* The primary key and the alternate ones. */
GPtrArray *table_keys(Arena *arena, const Table *table);

/* Whether a reference of a table in `from` leads to that table. A model's names a logical schema, a catalog's not. */
bool reference_leads_to(const Reference *reference, bool modelled, const Schema *from, const Schema *schema,
                        const char *table);

/* components/dataset.c: one member of a dataset, which names a datastore or a reusable mapping. */
bool dataset_member_stream(Component *component, const Node *member, Stream *stream);
/* components/reusable.c: the one output of a reusable mapping that has no inputs. */
bool reusable_read(Component *component, const Node *name, const char *qualifier, Stream *stream);

/* foresee.c: the table that another mapping of the project would create, or NULL. */
const Table *foresee_table(Builder *builder, const char *logical, const char *name);

/* file_types.c: a file's table with a type for every column. */
const Table *file_typed(Component *component, const Datastore *datastore, const char *qualifier, GError **error);
/* A WITH clause, or nothing, in which tables that `sql` names, and that other mappings have yet to create, stand in as
 * rows of typed NULLs. */
const char *foreseen_tables(Component *component, const Schema *schema, const Dialect *dialect, const char *sql);
