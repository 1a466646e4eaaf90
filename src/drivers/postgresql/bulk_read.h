/* A query's rows through binary COPY. Workers take turns at one stream and decode side by side; a large table is read
 * in parts, by a connection for each worker, under one snapshot. */
#pragma once

#include "drivers/postgresql/postgresql.h"
#include "drivers/postgresql/wire.h"

/* The request must name its columns. */
Source *pg_bulk_source(Postgres *pg, const QueryRequest *request, GError **error);

/* The server's type of a column that needs no check on its way into the source's type; else InvalidOid, as for any
 * source of another kind. */
Oid pg_bulk_type(const Source *source, guint column);
/* In place of Source.next: the next rows as they came, which last until the next call; none at the end. */
const Chunk *pg_bulk_chunk(Source *source, GError **error);
