/* The rows of a task's source query, which its command sees as variables: :column and #column. They wait in a temporary
 * file, so that memory stays flat and the query's connection is free for the command. */
#pragma once

#include "km/task.h"
#include "run/step.h"

typedef struct BoundRows BoundRows;

BoundRows *bound_rows_read(Step *step, const Task *task, GError **error);
void bound_rows_free(BoundRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BoundRows, bound_rows_free)

/* The step's environment with the next row's columns, which hide variables of the same name; or NULL behind the last
 * row, and with an error. */
const Environment *bound_rows_next(BoundRows *rows, GError **error);

/* Runs the statements for every row, and adds the rows that they changed to *changed. The rows of one INSERT ... VALUES
 * are sent many at a time. */
bool bound_rows_execute(BoundRows *rows, Connection *connection, const GPtrArray *statements, int64_t *changed,
                        GError **error);
