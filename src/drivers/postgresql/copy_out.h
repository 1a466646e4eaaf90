/* One running COPY TO STDOUT in the binary format. */
#pragma once

#include "drivers/postgresql/postgresql.h"
#include "drivers/postgresql/wire.h"

typedef struct {
    Postgres *pg;
    size_t width;
    bool running;
    bool at_start;
    bool in_savepoint; /* so that stopping early leaves the caller's transaction usable */
} CopyOut;

bool copy_out_start(CopyOut *copy, const char *query, GError **error);
/* Replaces the chunk's rows by the next ones. It gives none once `running` is false. */
bool copy_out_read(CopyOut *copy, Chunk *chunk, GError **error);
/* Ends it, if it still runs. */
void copy_out_stop(CopyOut *copy);
