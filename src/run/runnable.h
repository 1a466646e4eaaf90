/* Mappings, procedures and packages: what a name after `weir run` can be. */
#pragma once

#include "flow/flow.h"

/* A name that is none, or more than one, of them is an error. */
const Document *runnable_find(Project *project, const char *name, Place place, GError **error);

/* For `weir plan`: appends the code of a mapping or a procedure, or the steps of a package. */
bool runnable_explain(const Compiler *compiler, const Document *document, GString *out, GError **error);

/* For `weir validate`: adds the mistakes of all the project's modules, procedures and packages. */
void runnables_check(const Compiler *compiler, Problems *problems);
