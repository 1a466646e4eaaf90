/* The choice of modules for a load, and of the way that they take through it. */
#pragma once

#include "km/load/recipe.h"

/* The Recipe list of a load. In each phase they run in this order. `starts_empty` says that the step creates the
 * target, and that no load comes before this one. */
GPtrArray *recipes_for_load(const Setting *setting, const Load *load, bool starts_empty, GError **error);
Recipe *recipe_for_stage(const Setting *setting, const Stage *stage, GError **error);
/* For static control of a datastore: its `static_checks`, and tasks of its own only where a file must be mirrored. */
Recipe *recipe_for_datastore(const Setting *setting, const Target *target, GError **error);
