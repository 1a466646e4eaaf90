#include "drivers/postgresql/bulk_read.h"

#include "drivers/postgresql/copy_out.h"
#include "drivers/postgresql/parts.h"
#include "drivers/result.h"

#include <stdatomic.h>

typedef struct {
    Chunk chunk;
    Batch *batch;
    CopyOut copy; /* the first worker's is the stream that all share, unless the table is read in parts */
} Worker;

typedef struct {
    Source base;
    Postgres *pg;
    Arena *arena;
    const char *sql;
    const char *select_list; /* over the columns c0, c1, ... of `sql`; NULL where none needs a cast */
    Wire *wires;
    Oid *unchecked_types;
    Parts parts;
    Worker *workers;
    atomic_int next_part;
    atomic_int_least64_t rows;

    GMutex turn;
    bool started;
    bool failed;
    int64_t sequence;
} BulkRead;

static bool start_copy(BulkRead *read, CopyOut *copy, const char *condition, GError **error)
{
    g_autoptr(GString) query = g_string_new(read->sql);
    if (condition)
        g_string_append_printf(query, "\nand %s", condition);
    if (read->select_list) {
        g_autofree char *head = g_strdup_printf("select %s from (", read->select_list);
        g_string_append(g_string_prepend(query, head), "\n) q (c0");
        for (guint i = 1; i < read->base.columns->len; i++)
            g_string_append_printf(query, ", c%u", i);
        g_string_append_c(query, ')');
    }
    return copy_out_start(copy, query->str, error);
}

/* Reading starts at the first call, when it is known whether rows are wanted in parts. Hold `turn`. */
static bool start_once(BulkRead *read, GError **error)
{
    if (read->started)
        return true;
    read->started = true;
    read->failed = read->parts.count ? !parts_begin(&read->parts, read->pg, read->arena, error)
                                     : !start_copy(read, &read->workers[0].copy, NULL, error);
    return !read->failed;
}

static bool read_own_parts(BulkRead *read, Worker *worker, GError **error)
{
    CopyOut *copy = &worker->copy;
    if (!copy->pg && read->next_part < read->parts.count)
        copy->pg = parts_join(&read->parts, read->pg);
    while (copy->pg && !worker->chunk.rows) {
        if (!copy->running) {
            int part = read->next_part++;
            if (part >= read->parts.count)
                break;
            g_autofree char *condition = parts_condition(&read->parts, part);
            if (!start_copy(read, copy, condition, error))
                return false;
        }
        if (!copy_out_read(copy, &worker->chunk, error))
            return false;
    }
    return true;
}

static bool read_chunk(BulkRead *read, Worker *worker, int64_t *sequence, GError **error)
{
    worker->chunk.rows = 0;
    if (g_cancellable_is_cancelled(read->pg->base.cancel))
        return fail_cancelled(error);
    g_mutex_lock(&read->turn);
    bool worked =
        start_once(read, error) && (read->parts.count || copy_out_read(&read->workers[0].copy, &worker->chunk, error));
    *sequence = read->parts.count ? BATCH_UNORDERED : read->sequence++;
    bool in_parts = read->parts.count && !read->failed;
    g_mutex_unlock(&read->turn);
    worked = worked && (!in_parts || read_own_parts(read, worker, error));
    read->rows += (int64_t)worker->chunk.rows;
    return worked;
}

static bool bulk_next(Source *source, int number, Batch **batch, GError **error)
{
    BulkRead *read = (BulkRead *)source;
    Worker *worker = &read->workers[number];
    int64_t sequence = 0;
    *batch = NULL;
    if (!read_chunk(read, worker, &sequence, error))
        return false;
    if (!worker->chunk.rows)
        return true;
    if (!worker->batch)
        worker->batch = batch_new(source->columns, worker->chunk.rows);
    if (!wire_decode(&worker->chunk, read->wires, worker->batch))
        return connection_fail(&read->pg->base, error, "the rows do not have the types that the server announced");
    worker->batch->sequence = sequence;
    *batch = worker->batch;
    return true;
}

static double bulk_progress(Source *source)
{
    BulkRead *read = (BulkRead *)source;
    return MIN((double)read->rows / read->parts.rows, 1.0);
}

static void bulk_free(Source *source)
{
    BulkRead *read = (BulkRead *)source;
    for (int i = 0; i < source->workers; i++) {
        Worker *worker = &read->workers[i];
        if (worker->copy.pg == read->pg)
            copy_out_stop(&worker->copy);
        else if (worker->copy.pg)
            connection_close(&worker->copy.pg->base);
        batch_free(worker->batch);
    }
    parts_end(&read->parts, read->pg);
    g_mutex_clear(&read->turn);
    arena_free(read->arena);
    g_free(read);
}

Oid pg_bulk_type(const Source *source, guint column)
{
    return source->next == bulk_next ? ((const BulkRead *)source)->unchecked_types[column] : InvalidOid;
}

const Chunk *pg_bulk_chunk(Source *source, GError **error)
{
    BulkRead *read = (BulkRead *)source;
    int64_t sequence = 0;
    read->parts.count = 0; /* the one connection that takes these rows is slower than one that gives them */
    return read_chunk(read, &read->workers[0], &sequence, error) ? &read->workers[0].chunk : NULL;
}

/* What has no binary form that Weir knows, or none that suits the wanted type, comes as text. */
static const char *cast_to_text(Oid oid, Type wanted)
{
    if (oid == OID_MONEY && type_is_number(wanted))
        return "::numeric::text";
    return "::text";
}

static void choose_wires(BulkRead *read, const PGresult *shape)
{
    GPtrArray *items = arena_list(read->arena);
    bool any_cast = false;
    EACH(const Column, wanted, read->base.columns) {
        int i = (int)wanted_index;
        const WireType *type = wire_type(PQftype(shape, i));
        bool fits = type && type->kind == wanted->type.kind &&
                    type_holds(wanted->type, pg_column(read->pg, read->arena, shape, i)->type);
        bool as_it_is = fits || (type && (type->kind == TYPE_DECIMAL || type->kind == TYPE_TEXT));
        read->wires[i] = fits || (type && type->kind == TYPE_DECIMAL) ? type->wire : WIRE_TEXT;
        read->unchecked_types[i] = fits ? type->oid : InvalidOid;
        list_add(items,
                 arena_printf(read->arena, "c%d%s", i, as_it_is ? "" : cast_to_text(PQftype(shape, i), wanted->type)));
        any_cast |= !as_it_is;
    }
    read->select_list = any_cast ? arena_join(read->arena, items, ", ") : NULL;
}

static BulkRead *bulk_read_new(Postgres *pg, const QueryRequest *request)
{
    BulkRead *read = g_new0(BulkRead, 1);
    read->base = (Source){request->columns, source_max_workers(), .next = bulk_next, .free = bulk_free};
    read->pg = pg;
    Arena *arena = read->arena = arena_new();
    size_t length = strlen(request->sql);
    while (length && strchr("; \t\r\n", request->sql[length - 1]))
        length--;
    read->sql = arena_strndup(arena, request->sql, length);
    read->wires = arena_alloc(arena, request->columns->len * sizeof *read->wires);
    read->unchecked_types = arena_alloc(arena, request->columns->len * sizeof *read->unchecked_types);
    read->workers = arena_alloc(arena, read->base.workers * sizeof *read->workers);
    for (int i = 0; i < read->base.workers; i++) {
        read->workers[i].chunk.bytes = arena_string(arena);
        read->workers[i].copy = (CopyOut){.pg = i == 0 ? pg : NULL, .width = request->columns->len};
    }
    g_mutex_init(&read->turn);
    return read;
}

Source *pg_bulk_source(Postgres *pg, const QueryRequest *request, GError **error)
{
    g_autoptr(PGresult) shape = pg_shape(pg, request->sql, error);
    if (!shape || !result_check_width(&pg->base, PQnfields(shape), request->columns, error))
        return NULL;
    BulkRead *read = bulk_read_new(pg, request);
    g_autoptr(Source) source = &read->base;
    choose_wires(read, shape);
    if (request->table && !parts_plan(&read->parts, pg, read->arena, request->table, source->workers, error))
        return NULL;
    source->progress = read->parts.rows > 0 ? bulk_progress : NULL;
    return g_steal_pointer(&source);
}
