/* Reverse-engineering: describes a schema's datastores in its model. */
#pragma once

#include "run/step.h"

/* Reads the datastores that match `pattern` (datastores.h) and updates the model's files. They come from `workbook`, a
 * file that describes them, unless that is NULL; else through the model's `rkm`; else from the server. One that cannot
 * be read is a warning. Logs a line for each change, and gives those in the step's arena. */
GPtrArray *reverse_schema(Step *step, const char *logical, const char *pattern, const char *workbook, GError **error);
