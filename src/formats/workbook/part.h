/* One part of a zip package, as a stream of bytes. A large part is inflated on a thread of its own. */
#pragma once

#include "base/batch.h"

/* A part may inflate to PART_ALWAYS_FINE bytes, and beyond that to PART_MAX_RATIO times the size of its package. */
enum { PART_ALWAYS_FINE = 256 * 1024 * 1024, PART_MAX_RATIO = 200, PACKAGE_MAX_PARTS = 20000 };

typedef struct Part Part;

/* The names of the package's parts. */
GPtrArray *part_names(Arena *arena, int file, GError **error);
/* The name in `names` that stands for `name`, as letter case and the kind of slash do not count; or NULL. */
const char *part_find(const GPtrArray *names, const char *name);

/* Before the first part. Borrows the descriptor. */
Part *part_start(int file, GError **error);
/* Moves to the package's next part. *name is NULL behind the last. */
bool part_next(Part *part, const char **name, GError **error);
/* At the part of exactly that name. */
Part *part_open(int file, const char *name, GError **error);
void part_free(Part *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Part, part_free)

/* The next bytes, which last until the next call; none at the end, where the checksum has been verified. */
bool part_read(Part *part, Text *bytes, GError **error);
