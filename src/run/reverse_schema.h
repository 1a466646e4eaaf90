/* Reverse-engineering: describes a schema's datastores in its model. */
#pragma once

#include "run/step.h"

/* Reads the datastores that match `pattern` (datastores.h) from the server, or through the model's `rkm`, and updates
 * the model's files. Gives a line for each change, in the step's arena. One that cannot be read is a warning. */
GPtrArray *reverse_schema(Step *step, const char *logical, const char *pattern, GError **error);
