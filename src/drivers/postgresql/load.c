/* Loads through COPY FROM STDIN: binary where Weir knows that form of every column, else text. */
#include "drivers/postgresql/postgresql.h"

#include "base/convert.h"
#include "drivers/postgresql/bulk_read.h"
#include "drivers/tabbed.h"

#define DETOUR "pg_temp.weir_copy"

typedef struct {
    Postgres *pg;
    Arena *arena;
    const char *into;
    const char *names;
    bool detour;
    PGresult *shape;      /* of the columns that are filled */
    Wire *wires;          /* NULL for the text format */
    ValueWriter *writers; /* for the text format */
    GString **buffers;    /* one for each worker */
} Load;

static void load_clear(Load *load)
{
    PQclear(load->shape);
    arena_free(load->arena);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Load, load_clear)

static void write_with_comma(GString *out, const Vector *vector, size_t row)
{
    value_append_spelled(out, vector, row, &(Spelling){.decimal_mark = ','});
}

/* The server reads money by its locale, in which 12.34 may be 1234. */
static bool choose_writers(Load *load, const GPtrArray *columns, GError **error)
{
    load->writers = arena_alloc(load->arena, columns->len * sizeof *load->writers);
    EACH(const Column, column, columns) {
        load->writers[column_index] = value_append_text;
        if (PQftype(load->shape, (int)column_index) != OID_MONEY || column->type.kind != TYPE_DECIMAL)
            continue;
        g_autoptr(PGresult) sample = pg_run(load->pg, "select 0.5::money", error);
        if (!sample)
            return false;
        if (strstr(PQgetvalue(sample, 0, 0), "0,5"))
            load->writers[column_index] = write_with_comma;
    }
    return true;
}

/* COPY takes binary values on trust, so their types are those that the server names now. */
static bool load_init(Load *load, Connection *connection, const LoadRequest *request, GError **error)
{
    *load = (Load){.pg = (Postgres *)connection, .arena = arena_new(), .into = request->into};
    Arena *arena = load->arena;
    load->names = connection_column_list(connection, arena, request->intake.columns);
    load->shape = pg_shape(load->pg, arena_printf(arena, "select %s from %s", load->names, load->into), error);
    if (!load->shape)
        return false;
    Wire *wires = arena_alloc(arena, request->intake.columns->len * sizeof *wires);
    EACH(const Column, column, request->intake.columns) {
        const WireType *type = wire_type(PQftype(load->shape, (int)column_index));
        if (!type || type->kind != column->type.kind)
            return choose_writers(load, request->intake.columns, error);
        wires[column_index] = type->wire;
    }
    load->wires = wires;
    return true;
}

/* In pieces that stay in the processor's cache on both sides. */
static bool put(Postgres *pg, const char *data, size_t length, GError **error)
{
    enum { PIECE = 1 << 16 };
    for (size_t done = 0; done < length; done += PIECE)
        if (PQputCopyData(pg->link, data + done, (int)MIN(length - done, PIECE)) != 1 || !pg_flush(pg))
            return pg_fail(pg, NULL, error);
    return true;
}

/* COPY refuses views and tables under row security, and passes rules by. There the rows go through INSERT. */
static bool prepare_detour(Load *load, GError **error)
{
    g_autofree char *sql = pg_about_table(load->pg, load->into, "c.relhasrules or row_security_active(c.oid)");
    g_autoptr(PGresult) result = pg_run(load->pg, sql, error);
    load->detour = result && PQntuples(result) && *PQgetvalue(result, 0, 0) == 't';
    if (!load->detour)
        return result != NULL;
    return pg_command(load->pg,
                      arena_printf(load->arena,
                                   "drop table if exists " DETOUR "; create table " DETOUR
                                   " as select %s from %s with no data",
                                   load->names, load->into),
                      error);
}

static bool finish_detour(Load *load, GError **error)
{
    const char *sql =
        arena_printf(load->arena, "insert into %s (%s) overriding system value table " DETOUR "; drop table " DETOUR,
                     load->into, load->names);
    return pg_command(load->pg, sql, error);
}

static bool start(Load *load, GError **error)
{
    if (!prepare_detour(load, error))
        return false;
    const char *sql = arena_printf(load->arena, "copy %s (%s) from stdin%s", load->detour ? DETOUR : load->into,
                                   load->names, load->wires ? " (format binary)" : "");
    return pg_start_copy(load->pg, sql, error) &&
           (!load->wires || put(load->pg, WIRE_HEADER, sizeof WIRE_HEADER - 1, error));
}

static bool finish(Load *load, bool worked, int64_t *rows, GError **error)
{
    Postgres *pg = load->pg;
    worked = worked && (!load->wires || put(pg, WIRE_TRAILER, sizeof WIRE_TRAILER - 1, error));
    PQputCopyEnd(pg->link, worked ? NULL : "the load was given up");
    pg_flush(pg);
    g_autoptr(PGresult) result = pg_finish(pg, worked ? error : NULL);
    if (result)
        *rows = pg_changed_rows(result);
    return worked && result && (!load->detour || finish_detour(load, error));
}

static bool encode_batch(void *data, int worker, const Batch *batch, GError **error G_GNUC_UNUSED)
{
    Load *load = data;
    GString *buffer = g_string_truncate(load->buffers[worker], 0);
    if (load->wires)
        wire_encode(buffer, batch, load->wires);
    else
        tabbed_append(buffer, batch, load->writers);
    return true;
}

static bool send_batch(void *data, int worker, const Batch *batch G_GNUC_UNUSED, GError **error)
{
    Load *load = data;
    return put(load->pg, load->buffers[worker]->str, load->buffers[worker]->len, error);
}

bool pg_load(Connection *connection, const LoadRequest *request, Source *source, int64_t *rows, GError **error)
{
    g_auto(Load) load = {0};
    if (!load_init(&load, connection, request, error) || !start(&load, error))
        return false;
    load.buffers = arena_alloc(load.arena, source->workers * sizeof(GString *));
    for (int i = 0; i < source->workers; i++)
        load.buffers[i] = arena_string(load.arena);
    return finish(&load, source_drain(source, encode_batch, send_batch, &load, error), rows, error);
}

static bool needs_no_check(const Source *source, const GPtrArray *columns)
{
    EACH(const Column, to, columns) {
        const Column *from = source->columns->pdata[to_index];
        if (pg_bulk_type(source, to_index) == InvalidOid || !type_holds(to->type, from->type) ||
            (to->not_null && !from->not_null))
            return false;
    }
    return true;
}

static bool has_same_types(const Load *load, const Source *source)
{
    for (guint i = 0; i < source->columns->len; i++)
        if (pg_bulk_type(source, i) != PQftype(load->shape, (int)i))
            return false;
    return load->wires != NULL;
}

static bool pass_chunks(Load *load, Source *source, const Intake *intake, GError **error)
{
    int64_t rows = 0;
    for (;;) {
        const Chunk *chunk = pg_bulk_chunk(source, error);
        if (!chunk || !chunk->rows)
            return chunk != NULL;
        if (g_cancellable_is_cancelled(intake->cancel))
            return fail_cancelled(error);
        if (!put(load->pg, chunk->bytes->str, chunk->bytes->len, error))
            return false;
        rows += (int64_t)chunk->rows;
        if (intake->progress)
            intake->progress(intake->data, rows, source_progress(source));
    }
}

bool pg_pass_through(Connection *connection, const LoadRequest *request, Source *source, bool *done, int64_t *rows,
                     GError **error)
{
    if (!needs_no_check(source, request->intake.columns))
        return true;
    g_auto(Load) load = {0};
    if (!load_init(&load, connection, request, error))
        return false;
    *done = has_same_types(&load, source);
    return !*done ||
           (start(&load, error) && finish(&load, pass_chunks(&load, source, &request->intake, error), rows, error));
}
