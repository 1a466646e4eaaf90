/* Brings a schema's model files up to date. It adds what they lack, and takes nothing away. */
#pragma once

#include "project/project.h"

/* A datastore as it was found. Its references name logical schemas, and its conditions are portable. */
typedef struct {
    const Table *table;
    const char *remarks; /* lines for a comment, on what a model cannot say; may be NULL */
} FoundTable;

typedef struct {
    Project *project;
    const char *logical;
    /* Whether a type in the model may stay, where the one that was found differs from it. */
    bool (*type_may_stay)(const void *data, Type modelled, const Column *found);
    const void *data;
    GPtrArray *report; /* gets a line, in the arena, for each change */
} ModelUpdate;

/* `found` is a list of FoundTable. Nothing is written unless the project loads with the new text. */
bool model_update(Arena *arena, const ModelUpdate *update, const GPtrArray *found, GError **error);
