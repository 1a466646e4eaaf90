/* The parts of building a Target, which components/target.c puts together. */
#pragma once

#include "flow/datastore.h"

/* A target while it is being built. */
typedef struct {
    Target *target;
    const Datastore *datastore;
    Table *table;     /* the target's; at first without columns where they are to come from the flow */
    GPtrArray *lacks; /* of Column: those of the model that the stored table does not have */
    bool from_flow;
} TargetDraft;

/* table.c */

/* All that is known of a target component before its flow is built. NULL after a mistake. */
TargetDraft *target_draft(Component *component);
/* The table alone, for a datastore's name. */
TargetDraft *target_draft_of(Component *component, const Node *text);
/* The spelling under which a new table or column is created there. */
const char *target_stored_name(Component *component, const Schema *schema, const char *name);
Table *target_new_table(Component *component, const Schema *schema, const Table *model);
/* A table with the references and conditions that the server itself has. */
const Table *target_stored_constraints(const TargetDraft *draft);

/* settings.c */

void target_read_settings(Component *component, TargetDraft *draft);
void target_read_update_key(Component *component, TargetDraft *draft);
bool target_option(const Target *target, const char *name, bool absent);
/* Whether its strategy and options, its rules aside, let rows go straight in. */
bool target_loads_plainly(const Target *target);
const TargetColumn *target_column_of(const Target *target, const Column *column);
GPtrArray *target_columns_named(Component *component, const Table *table, const GPtrArray *names, Place place);

/* columns.c: fills `target->columns`, and the outlet's attributes and names. */
void target_match_columns(Component *component, TargetDraft *draft, Stream *stream, Outlet *outlet);

/* rules.c. With `target->columns` NULL, every rule of the table. */
void target_read_rules(Component *component, TargetDraft *draft);

/* components/target.c: reads its rules, once all targets are built, since a reference may lead to any of them. */
void target_finish(Component *component);
