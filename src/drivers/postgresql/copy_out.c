#include "drivers/postgresql/copy_out.h"

bool copy_out_start(CopyOut *copy, const char *query, GError **error)
{
    Postgres *pg = copy->pg;
    copy->in_savepoint = pg->base.in_transaction;
    if (copy->in_savepoint && !pg_command(pg, "savepoint weir_read", error))
        return false;
    g_autofree char *sql = g_strdup_printf("copy (%s\n) to stdout (format binary)", query);
    copy->at_start = true;
    copy->running = pg_start_copy(pg, sql, error);
    return copy->running;
}

static bool finish(CopyOut *copy, GError **error)
{
    copy->running = false;
    g_autoptr(PGresult) result = pg_finish(copy->pg, error);
    return result && (!copy->in_savepoint || pg_command(copy->pg, "release weir_read", error));
}

/* A message is one row or the trailer; the first has the header before that. */
static void add_message(CopyOut *copy, Chunk *chunk, const char *data, size_t length)
{
    size_t skipped = copy->at_start ? MIN(sizeof WIRE_HEADER - 1, length) : 0;
    copy->at_start = false;
    if (length - skipped <= sizeof WIRE_TRAILER - 1)
        return;
    g_string_append_len(chunk->bytes, data + skipped, (gssize)(length - skipped));
    chunk->rows++;
}

bool copy_out_read(CopyOut *copy, Chunk *chunk, GError **error)
{
    chunk->rows = 0;
    g_string_truncate(chunk->bytes, 0);
    while (copy->running && !chunk_is_full(chunk, copy->width)) {
        char *data = NULL;
        int length = PQgetCopyData(copy->pg->link, &data, true);
        if (length > 0)
            add_message(copy, chunk, data, length);
        else if (length < 0 || !pg_wait(copy->pg, false))
            return finish(copy, error);
        PQfreemem(data);
    }
    return true;
}

void copy_out_stop(CopyOut *copy)
{
    if (!copy->running)
        return;
    copy->running = false;
    pg_abandon(copy->pg);
    if (copy->in_savepoint)
        pg_command(copy->pg, "rollback to weir_read; release weir_read", NULL);
}
