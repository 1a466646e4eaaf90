/* Runs a mapping: plans it, renders its modules, and carries out their tasks in phases. */
#pragma once

#include "run/step.h"

bool mapping_run(Step *step, const Document *mapping, GError **error);

/* Compiles it in the same way and runs nothing. Appends the plan and each task's code to `out`, unless that is NULL. */
bool mapping_explain(const Compiler *compiler, const Document *mapping, GString *out, GError **error);
