/* Sources that pass on the batches of another. */
#pragma once

#include "base/source.h"

/* Takes both, and frees the arena after the source. */
Source *source_owning(Source *source, Arena *arena);
/* With all of `columns`, among which are its own, in their order: those that the source lacks by name are NULL. Borrows
 * both. */
Source *source_widened(Source *source, const GPtrArray *columns);
