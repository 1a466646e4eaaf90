#include "formats/xml/writer.h"

#include "formats/xml/emit.h"
#include "formats/xml/extend.h"

#include <errno.h>

typedef struct {
    Arena *arena;
    const Document *document;
    const XmlTables *tables;
    const GPtrArray *changes;
} Rewrite;

static const GPtrArray *changes_for(const Rewrite *rewrite, const XmlTable *table)
{
    GPtrArray *own = arena_list(rewrite->arena);
    EACH(const XmlChange, change, rewrite->changes)
        if (tables_find(rewrite->tables, change->table->name) == table)
            list_add(own, change);
    return changes_of(rewrite->arena, own, table->table->name);
}

static bool is_replaced(const Rewrite *rewrite, const XmlTable *table)
{
    const GPtrArray *changes = changes_for(rewrite, table);
    return changes->len && ((const XmlChange *)changes->pdata[0])->replace;
}

/* Tables do not hold all of every document. */
static bool check_nothing_lost(const Rewrite *rewrite, GError **error)
{
    const Document *document = rewrite->document;
    if (document->is_excerpt) {
        fail(error, "writing it would lose what lies around <%s>", document->shape->root->name);
        return error_hint(error, "write to another file, or leave `root` out");
    }
    EACH(const Element, element, document->shape->elements) {
        if (element->mixed && !is_replaced(rewrite, rewrite->tables->placements[element->id].table)) {
            fail(error, "writing it would lose where the text of <%s> stands among its child elements", element->name);
            return error_hint(error, "write to another file");
        }
    }
    return true;
}

/* A document numbers its rows by their order. Other keys must be marked in it if a later load may still refer to them:
 * that is, unless all that could do so has been loaded along with them. */
static bool keeps_keys(const Rewrite *rewrite, const XmlTable *table)
{
    const GPtrArray *changes = changes_for(rewrite, table);
    bool has_own_keys = rewrite->document->has_key_marks && !is_replaced(rewrite, table);
    EACH(const XmlChange, change, changes)
        has_own_keys |= columns_find(change->table->columns, table->table->primary_key->columns->pdata[0]) != NULL;
    if (!table->children->len)
        return has_own_keys && !rewrite->document->has_schema && list_length(rewrite->changes) == 1;
    bool complete = changes->len > 0;
    EACH(const XmlTable, child, table->children)
        complete &= changes_for(rewrite, child)->len > 0;
    return has_own_keys && !complete;
}

static bool write_tables(const Rewrite *rewrite, const char *path, GError **error)
{
    const GPtrArray *tables = rewrite->tables->tables;
    bool *keeps = arena_alloc(rewrite->arena, tables->len * sizeof(bool));
    Store *store = store_new(rewrite->arena, rewrite->tables, error);
    if (!store)
        return false;
    EACH(const XmlTable, table, tables) {
        XmlView view = {.document = rewrite->document, .tables = rewrite->tables, .table = table, .verbatim = true};
        g_autoptr(Source) rows =
            (Source *)changed_cells(&view, changes_for(rewrite, table), table->table->columns, error);
        if (!rows || !store_add(store, table, rows, error))
            return false;
        keeps[table->index] = keeps_keys(rewrite, table);
    }
    if (!store_seal(store, error))
        return false;
    FILE *file = fopen(path, "wbe");
    if (file && !emit_document(file, rewrite->document, rewrite->tables, store, keeps, error)) {
        fclose(file);
        return false;
    }
    return (file && fclose(file) == 0) || fail(error, "cannot write it: %s", g_strerror(errno));
}

bool xml_write(const XmlOptions *options, const GPtrArray *changes, const char *path, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    char *stem = arena_own(arena, g_path_get_basename(options->document.location), g_free), *dot = strrchr(stem, '.');
    if (dot && dot > stem)
        *dot = 0;
    Document *document = document_open(arena, options, error);
    Rewrite rewrite = {.arena = arena, .document = document, .changes = changes};
    if (!document || !(rewrite.tables = extend_shape(document, changes, options->root, stem, error)))
        return false;
    if (check_nothing_lost(&rewrite, error) && write_tables(&rewrite, path, error))
        return true;
    g_prefix_error(error, "%s: ", document->label);
    return false;
}
