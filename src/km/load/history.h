/* What type 2 and type 3 history ask of a target. */
#pragma once

#include "km/load/recipe.h"

/* Checks the roles of the columns, and fills in the subject's `history` from the recipe's options. */
bool history_prepare(const Setting *setting, Recipe *recipe, GError **error);
/* Whether the recipe's options give the time, so that it may lie before what the target holds. */
bool history_is_timed(const Recipe *recipe);
/* µs from 1970 as a canonical timestamp. */
const char *timestamp_text(Arena *arena, int64_t time);
