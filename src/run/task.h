/* Carries out one rendered task. */
#pragma once

#include "km/task.h"
#include "run/step.h"

/* Runs a task's `sql` or `tool` on the step's connections, inside their transactions if any are open, and logs it. The
 * rows that it changed go to *rows and, under its `counter`, are added to *counts; either may be NULL. With
 * `ignore_errors` a failure is logged and is no error, and an open transaction stays usable. SQL that is not built in
 * taints the connection. */
bool task_run(Step *step, const Task *task, Counts *counts, int64_t *rows, GError **error);
