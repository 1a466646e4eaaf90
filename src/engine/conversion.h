/* What the SQL functions weir_fits(value, 'from', 'to', may_round) and weir_convert(value, 'from', 'to') do with one
 * value, on any engine that runs inside Weir. */
#pragma once

#include "base/batch.h"

enum { CONVERSION_FROM, CONVERSION_TO };

typedef struct {
    Batch *batch; /* one row, with a column of each type */
    GString *text;
    Arena *arena;
    const char *names[2]; /* of the types, as they were given */
} Conversion;

Conversion *conversion_new(Text from, Text to, GError **error);
void conversion_free(Conversion *conversion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Conversion, conversion_free)

/* From the batch's first column, or its misfit, to its second. `error` may be NULL, and is then cheap. */
bool conversion_run(Conversion *conversion, bool may_round, GError **error);
