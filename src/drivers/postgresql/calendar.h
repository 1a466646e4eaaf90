/* PostgreSQL's dates and times beyond the portable ones, which travel as misfits in its own spelling: infinity,
 * -infinity, years before 1 and after 9999, and the time 24:00:00. */
#pragma once

#include "base/batch.h"

/* `value` is the binary form, of a date, time, timestamp or timestamptz. The text is in batch memory. */
Text calendar_to_text(Batch *batch, TypeKind kind, int64_t value);
/* The reverse; false if `text` is none of these values. */
bool calendar_from_text(TypeKind kind, Text text, int64_t *value);
