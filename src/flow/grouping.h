/* Expressions over groups of rows, for the aggregate and pivot components. */
#pragma once

#include "flow/component.h"

/* One row of `stream` for each set of `keys`, for which `having` (which may be NULL) holds. `values`, named by `names`,
 * become its entries. All three are expressions over the input. */
void stream_group(Component *component, Stream *stream, const GPtrArray *keys, const Expr *having,
                  const GPtrArray *names, const GPtrArray *values);
