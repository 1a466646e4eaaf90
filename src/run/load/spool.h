/* Rows of text in a temporary file, so that rejects take no memory and outlive a rollback. */
#pragma once

#include "base/source.h"

typedef struct Spool Spool;

/* The arena owns it. The file is made with the first row, and has no name. */
Spool *spool_new(Arena *arena, guint width);
int64_t spool_rows(const Spool *spool);
/* One string for each column, NULL for NULL. */
bool spool_add(Spool *spool, const char *const *values, GError **error);
/* Its rows from the first, as text columns named after `columns` (of Column). Those beyond the spool's width have the
 * values of `constants`. */
Source *spool_source(Spool *spool, const GPtrArray *columns, const char *const *constants);

/* Calls `visit` for each row of a source, in order, with its values as valid UTF-8 and NULL for NULL. */
typedef bool (*RowVisitor)(void *data, const char *const *values, GError **error);
bool source_visit_rows(Source *source, RowVisitor visit, void *data, GError **error);
