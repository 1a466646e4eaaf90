/* The selectors of getColList: "(INS and not TRG) or UD1". */
#pragma once

#include "km/load/subject.h"

/* Those of `fields` that it selects; all of them for an empty one. */
GPtrArray *selector_apply(const Subject *subject, const GPtrArray *fields, const char *selector, GError **error);
