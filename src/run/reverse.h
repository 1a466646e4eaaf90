/* Reverse-engineering by a module, which describes datastores by filling the SNP_REV_ tables. */
#pragma once

#include "run/step.h"

/* Runs the module `rkm` for a logical schema, and gives the Table list in `arena`. `pattern` may be NULL. */
GPtrArray *reverse_with_module(Step *step, Arena *arena, const char *logical, const Node *rkm, const char *pattern,
                               GError **error);

/* For OdiReverseResetTable and OdiReverseSetMetaData, in a step that runs such a module. */
bool reverse_reset_tables(Step *step, GError **error);
bool reverse_take_tables(Step *step, GError **error);
