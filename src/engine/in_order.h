/* For a statement that must get a source's rows in their order. */
#pragma once

#include "base/source.h"

/* `source` for one reader, in its order, while its workers read ahead on threads of their own. It borrows `source`. */
Source *source_in_order(Source *source);
