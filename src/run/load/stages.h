/* Private to run/load. The work that comes before a target's own query. */
#pragma once

#include "run/load/execution.h"

typedef struct {
    const Stage *stage;
    Recipe *recipe; /* NULL for a guard */
    Tally tally;
} StageRun;

StageRun *stage_run_new(Execution *execution, const Stage *stage, GError **error);
/* From a list of StageRun. */
StageRun *stage_run_of(const GPtrArray *runs, const Stage *stage);
/* Fills its table, or tests its guard. */
bool stage_run_fill(Execution *execution, StageRun *run, const GPtrArray *runs, GError **error);
/* Runs a query as a task. `read` takes its rows; NULL drops them. */
bool query_run(Execution *execution, const Query *query, const char *name, SourceReader read, void *reader,
               GError **error);
