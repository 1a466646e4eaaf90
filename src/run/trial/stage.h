/* Where a test plays: a temporary folder with a DuckDB file for each server with SQL, and a folder for each other. */
#pragma once

#include "drivers/pool.h"
#include "flow/flow.h"
#include "run/trial/rows.h"
#include "run/trial/spec.h"

typedef struct {
    Arena *arena;
    Project *project;
    const char *context;
    GCancellable *cancel;
    const char *folder;
    Pool *pool;
    Compiler compiler; /* without an environment */
    const Schema *scratch;
} TrialStage;

/* Given the first four members, turns the project's schemas to the stand-ins. Close it even if this fails. */
bool stage_open(TrialStage *stage, GError **error);
/* Removes the folder. */
void stage_close(TrialStage *stage);

/* From now on the datastore holds just these rows. */
bool stage_give(TrialStage *stage, const TrialData *data, GError **error);
/* The rows that it holds now. */
TextRows *stage_read(TrialStage *stage, const TrialData *data, GError **error);
/* Its rejects from the latest load, as `weir errors` lists them. */
TextRows *stage_read_rejects(TrialStage *stage, const TrialData *data, GError **error);
