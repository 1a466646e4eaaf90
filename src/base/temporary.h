/* Files that have no name, and go when they are closed. */
#pragma once

#include "base/error.h"

/* A descriptor for reading and writing, which no other program inherits; or -1. */
int temporary_open(GError **error);
