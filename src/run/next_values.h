/* Sequences in procedures, by ODI's spelling :NAME_NEXTVAL. */
#pragma once

#include "run/step.h"

/* `outer`, and for each sequence a variable that has a new value each time it is read. Without a step, that is always
 * the sequence's start. A mapping must not get it, because it would give one value to all rows. */
const Environment *with_next_values(Arena *arena, const Environment *outer, Step *step);
