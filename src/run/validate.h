/* Finds all that can be found wrong with a project without running it. */
#pragma once

#include "flow/flow.h"

#include <gio/gio.h>

/* Adds the mistakes in functions, models' conditions, mappings, modules, procedures, packages and tests. It reads the
 * catalogs of the servers that they use. */
void project_validate(const Compiler *compiler, GCancellable *cancel, Problems *problems);
