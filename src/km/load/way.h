/* How a flow gets to its target: straight, or by a work table for all of its rows or for the bad ones. */
#pragma once

#include "km/load/recipe.h"

/* Sets at most one of the subject's `staged`, `hopeful` and `sifted`, once its checks are planned. */
void way_choose(const Setting *setting, const Recipe *recipe, const Module *checker, const Load *load);
