/* Whether a file still has the content that it had. */
#pragma once

#include "base/arena.h"

/* A word that stays the same while the file's content does, through a rename too; "none" where there is no file. */
const char *file_identity(Arena *arena, const char *path);
