/* Private to run/load. Takes a plan through its phases: prepare, fill, remove, apply, commit and clean up. */
#pragma once

#include "run/load/execution.h"

/* `prepared` records the DDL done for targets, which a second attempt does not repeat. With `read`, the plan's
 * calls are a preview: it takes their rows, and no reject is kept. */
bool phases_run(Execution *execution, const Plan *plan, GPtrArray *prepared, SourceReader read, void *reader,
                GError **error);
