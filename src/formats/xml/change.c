/* In the spool, a row is a flag for each column, and behind each flag that is set the column's text. */
#include "formats/xml/change.h"

#include "base/names.h"

enum { BATCH_ROWS = 1024, REST_EVERY = 16 };

typedef struct {
    XmlChange *change;
    GString *value;
} Collector;

/* XML Schema spells some values in a way of its own. */
static void respell(GString *value, TypeKind kind)
{
    if (kind == TYPE_TIMESTAMP || kind == TYPE_TIMESTAMPTZ)
        g_strdelimit(value->str, " ", 'T');
    if (kind == TYPE_TIMESTAMPTZ)
        g_string_replace(value, "+00", "Z", 1);
    if (kind == TYPE_REAL || kind == TYPE_DOUBLE)
        g_string_replace(value, "Infinity", "INF", 1);
}

static bool collect_batch(void *data, G_GNUC_UNUSED int worker, const Batch *batch, G_GNUC_UNUSED GError **error)
{
    Collector *collector = data;
    Spool *rows = &collector->change->rows;
    for (size_t row = 0; row < batch->rows; row++) {
        for (const Vector *vector = batch->vectors; vector < batch->vectors + batch->width; vector++) {
            spool_put_number(rows, !vector_is_null(vector, row));
            if (vector_is_null(vector, row))
                continue;
            value_append_text(g_string_truncate(collector->value, 0), vector, row);
            respell(collector->value, vector->type.kind);
            spool_put_text(rows, (Text){collector->value->str, collector->value->len});
        }
    }
    collector->change->count += (int64_t)batch->rows;
    return true;
}

XmlChange *change_collect(Arena *arena, const char *table, bool replace, Source *source, GError **error)
{
    Table *filled = table_new(arena, table);
    EACH(const Column, column, source->columns)
        list_add(filled->columns, column_new(arena, column->name, TYPE_OF(TYPE_TEXT)));
    XmlChange *change = ARENA_NEW(arena, XmlChange);
    *change = (XmlChange){.table = filled, .replace = replace};
    arena_own(arena, &change->rows, (GDestroyNotify)spool_clear);
    Collector collector = {change, arena_string(arena)};
    return source_drain(source, NULL, collect_batch, &collector, error) && spool_seal(&change->rows, error) ? change
                                                                                                            : NULL;
}

GPtrArray *changes_of(Arena *arena, const GPtrArray *changes, const char *table)
{
    GPtrArray *found = arena_list(arena);
    EACH(const XmlChange, change, changes) {
        if (!name_equal(change->table->name, table))
            continue;
        if (change->replace)
            g_ptr_array_set_size(found, 0);
        list_add(found, change);
    }
    return found;
}

typedef struct {
    CellSource cells;
    Source *kept; /* the document's rows; NULL once they are read, or where they are replaced */
    const GPtrArray *changes;
    const char *label;
    Batch *batch;
    int64_t sequence;
    guint started;
    const XmlChange *change;
    const uint8_t *at;
    int64_t left;
} Changed;

static void fill_batch(Changed *changed)
{
    Batch *batch = changed->batch;
    const GPtrArray *filled = changed->change->table->columns;
    g_autofree int *places = g_new(int, filled->len);
    EACH(const Column, column, filled)
        places[column_index] = columns_index(changed->cells.source.columns, column->name);
    batch_clear(batch);
    batch->file = changed->label;
    for (guint i = 0; i < batch->width; i++)
        memset(batch->vectors[i].valid, 0, BATCH_ROWS / 8);
    for (; changed->left && batch->rows < BATCH_ROWS; changed->left--) {
        size_t row = batch->rows++;
        batch->lines[row] = 0;
        for (guint i = 0; i < filled->len; i++) {
            Text text = spool_number(&changed->at) ? spool_text(&changed->at) : (Text){0};
            if (text.data && places[i] >= 0) {
                VECTOR_AT(&batch->vectors[places[i]], Text, row) = text;
                batch->vectors[places[i]].valid[row / 64] |= UINT64_C(1) << (row % 64);
            }
        }
    }
}

static bool next(Source *source, G_GNUC_UNUSED int worker, Batch **batch, GError **error)
{
    Changed *changed = (Changed *)source;
    *batch = NULL;
    if (changed->kept && !changed->kept->next(changed->kept, 0, batch, error))
        return false;
    if (!*batch) {
        g_clear_pointer(&changed->kept, source_free);
        if (changed->change && (!changed->left || changed->sequence % REST_EVERY == 0))
            spool_rest(&changed->change->rows);
        if (!changed->left && changed->started == list_length(changed->changes))
            return true;
        if (!changed->left) {
            changed->change = changed->changes->pdata[changed->started++];
            changed->at = changed->change->rows.data;
            changed->left = changed->change->count;
        }
        fill_batch(changed);
        *batch = changed->batch;
    }
    (*batch)->sequence = changed->sequence++;
    return true;
}

static void changed_free(Source *source)
{
    Changed *changed = (Changed *)source;
    source_free(changed->kept);
    batch_free(changed->batch);
    g_free(changed);
}

CellSource *changed_cells(const XmlView *view, const GPtrArray *changes, const GPtrArray *columns, GError **error)
{
    if (!list_length(changes))
        return xml_cells(view, columns, error);
    CellSource *kept = NULL;
    if (!((const XmlChange *)changes->pdata[0])->replace && !(kept = xml_cells(view, columns, error)))
        return NULL;
    Changed *changed = g_new(Changed, 1);
    *changed = (Changed){.cells = {.source = {.columns = columns, .workers = 1, .next = next, .free = changed_free}},
                         .kept = (Source *)kept,
                         .changes = changes,
                         .label = view->document->label,
                         .batch = cells_batch_new(list_length(columns), BATCH_ROWS)};
    return &changed->cells;
}
