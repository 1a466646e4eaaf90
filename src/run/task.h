/* Carries out one rendered task. */
#pragma once

#include "km/task.h"
#include "run/step.h"

/* Runs a task's `sql` or `tool` on the step's connections, inside their transactions if any are open, and logs it. The
 * rows that it changed go to *rows and, under its `counter`, are added to *counts; either may be NULL. With
 * `ignore_errors` a failure is logged and is no error, and an open transaction stays usable. SQL that is not built in
 * taints the connection. */
bool task_run(Step *step, const Task *task, Counts *counts, int64_t *rows, GError **error);

/* The same for a task that a restart must not repeat: where it only changes rows, and no transaction is open, it runs
 * in one of its own, which is marked as that `part` of the step (session/control.h). */
bool task_run_once(Step *step, const Task *task, const char *part, Counts *counts, GError **error);

/* The set of StatementKind in its SQL; 0 for a tool. */
unsigned task_kinds(Arena *arena, const Task *task);
