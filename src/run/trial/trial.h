/* A project's own tests: made-up rows go through its mappings, on stand-ins for its servers. */
#pragma once

#include "project/project.h"

#include <gio/gio.h>

/* Runs tests/NAME.yaml of the project in `folder`, and appends to `differences` each way in which the outcome is not
 * the expected one. False only where the test itself is wrong, or could not be run. */
bool trial_run(const char *folder, const char *context, const char *name, GCancellable *cancel, GString *differences,
               GError **error);
