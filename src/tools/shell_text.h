/* Variables in a command for /bin/sh. */
#pragma once

#include "base/environment.h"

/* `command` with each #name replaced by a reference to an environment variable, quoted to suit its place; the shell
 * so never reads a value as code. Adds each such variable's name, and then its value, to `variables`. */
const char *shell_text(Arena *arena, const char *command, const Environment *environment, Place place,
                       GPtrArray *variables, GError **error);
