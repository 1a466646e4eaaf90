/* Runs translated templates on Duktape. Each thread has one heap, which keeps what it has compiled. */
#pragma once

#include "km/template.h"

/* Runs the tags of one pass. On a failure, *offset is where it is in `text`, and the error has no place. */
const char *engine_run(TemplateScope *scope, Arena *arena, const char *text, char mark, const TemplateHooks *hooks,
                       size_t *offset, GError **error);
