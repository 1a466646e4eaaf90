/* Paths as users write them, and whether the file at one has changed. */
#pragma once

#include "base/arena.h"

/* Absolute, from `folder` or, for NULL, the current one. A first ~/ is the user's home. */
const char *path_resolve(Arena *arena, const char *path, const char *folder);
/* A text that differs once the file has been changed, touched, renamed or replaced. It reads none of the file. */
const char *path_stamp(Arena *arena, const char *path);
