#include "base/names.h"
#include "drivers/file/relay.h"
#include "drivers/snapshot.h"
#include "drivers/xml/link.h"
#include "formats/infer.h"

typedef struct {
    const Document *document;
    const XmlTables *tables; /* as the document alone shows them */
} Parsed;

typedef struct {
    XmlView view;
    const GPtrArray *changes;
} Reading;

/* An address does not tell its version, so each snapshot downloads it anew. */
static Memo *parse(XmlLink *link, bool in_snapshot, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    XmlOptions options = link->options;
    options.document.cancel = options.schema.cancel = link->connection.cancel;
    const char *key = arena_printf(arena, "%s\n%s\n%s", link->key, memo_file_version(arena, options.document.location),
                                   options.schema.location ? memo_file_version(arena, options.schema.location) : "");
    Memo *memo = in_snapshot && address_is_remote(options.document.location) ? NULL : memo_find(key);
    if (memo)
        return memo;
    Parsed *parsed = ARENA_NEW(arena, Parsed);
    if (!(parsed->document = document_open(arena, &options, error)))
        return NULL;
    parsed->tables = tables_lay_out(arena, parsed->document->shape, NULL);
    return memo_add(key, g_steal_pointer(&arena), parsed);
}

/* It lasts until the connection's next call. */
static const Parsed *current(XmlLink *link, GError **error)
{
    GHashTable *snapshot = snapshot_documents();
    Memo *held = snapshot ? g_hash_table_lookup(snapshot, link->key) : NULL;
    Memo *memo = held ? memo_hold(held) : parse(link, snapshot, error);
    if (!memo)
        return NULL;
    if (snapshot && !held)
        g_hash_table_insert(snapshot, g_strdup(link->key), memo_hold(memo));
    memo_release(link->latest);
    link->latest = memo;
    return memo_value(memo);
}

void xml_forget(XmlLink *link)
{
    if (snapshot_documents())
        g_hash_table_remove(snapshot_documents(), link->key);
}

static XmlView view_of(Arena *arena, const Parsed *parsed, const Table *wanted)
{
    XmlView view = {.document = parsed->document, .tables = parsed->tables};
    bool complete = tables_find(view.tables, wanted->name);
    EACH(const Column, column, wanted->columns) {
        const char *parent = tables_parent_name(arena, column->name);
        complete &= !parent || tables_find(view.tables, parent);
    }
    if (!complete)
        view.tables = tables_lay_out(arena, view.document->shape, LIST_OF(arena, wanted));
    view.table = tables_find(view.tables, wanted->name);
    return view;
}

/* A copy that outlives the document. */
static Table *detached(Arena *arena, const Table *table, const Document *document)
{
    Table *copy = table_new(arena, table->name);
    copy->in_document = true;
    copy->file.path = arena_strdup(arena, document->label);
    EACH(const Column, column, table->columns) {
        Column *own = ARENA_COPY(arena, Column, column);
        own->name = arena_strdup(arena, column->name);
        list_add(copy->columns, own);
    }
    copy->primary_key = key_new(arena, table->primary_key->name);
    list_add(copy->primary_key->columns, arena_strdup(arena, table->primary_key->columns->pdata[0]));
    EACH(const Reference, reference, table->references) {
        Reference own = {.name = arena_strdup(arena, reference->name),
                         .columns = LIST_OF(arena, arena_strdup(arena, reference->columns->pdata[0])),
                         .to_table = arena_strdup(arena, reference->to_table),
                         .to_columns = arena_list(arena)};
        list_add(copy->references, ARENA_COPY(arena, Reference, &own));
    }
    return copy;
}

static bool fail_absent(const Document *document, GError **error)
{
    return fail(error, "%s: there is no such file", document->label);
}

GPtrArray *xml_tables(Connection *connection, Arena *arena, G_GNUC_UNUSED const Schema *schema, const char *only,
                      GError **error)
{
    const Parsed *parsed = current((XmlLink *)connection, error);
    if (!parsed)
        return NULL;
    if (!only && !parsed->document->exists && !parsed->document->has_schema) {
        fail_absent(parsed->document, error);
        return NULL;
    }
    GPtrArray *tables = arena_list(arena);
    EACH(const XmlTable, table, parsed->tables->tables)
        if (!only || name_equal(table->table->name, only))
            list_add(tables, detached(arena, table->table, parsed->document));
    return tables;
}

bool xml_table(Connection *connection, Arena *arena, G_GNUC_UNUSED const Schema *schema, const char *name,
               const Table *model, const Table **found, GError **error)
{
    XmlLink *link = (XmlLink *)connection;
    const Parsed *parsed = current(link, error);
    *found = NULL;
    if (!parsed)
        return false;
    const Document *document = parsed->document;
    if (!document->exists && link->read_only && !document->has_schema)
        return fail_absent(document, error);
    g_autoptr(Arena) scratch = arena_new();
    const XmlTable *table = view_of(scratch, parsed, model ? model : table_new(scratch, name)).table;
    if (model && model->columns->len && (table || (document->exists && !document->has_schema))) {
        Table *described = table_copy(arena, model);
        described->in_document = true;
        described->file.path = arena_strdup(arena, document->label);
        *found = described;
    } else if (table) {
        Table *shown = detached(arena, table->table, document);
        shown->file.decimal = model ? model->file.decimal : NULL;
        shown->file.date_format = model ? model->file.date_format : NULL;
        *found = shown;
    }
    return true;
}

static CellSource *open_cells(const FileSet *files, const GPtrArray *columns, GError **error)
{
    const Reading *reading = files->context;
    return changed_cells(&reading->view, reading->changes, columns, error);
}

/* What cells_read() and cells_infer() need, in the arena, which then holds the document. */
static const FileSet *start_reading(XmlLink *link, Arena *arena, const Table *table, GError **error)
{
    const Parsed *parsed = current(link, error);
    if (!parsed)
        return NULL;
    memo_keep(link->latest, arena);
    Reading reading = {view_of(arena, parsed, table), changes_of(arena, link->changes, table->name)};
    FileSet files = {.folder = "",
                     .paths = LIST_OF(arena, parsed->document->label),
                     .table = table,
                     .context = ARENA_COPY(arena, Reading, &reading),
                     .cancel = link->connection.cancel};
    return ARENA_COPY(arena, FileSet, &files);
}

const Table *xml_infer(Connection *connection, Arena *arena, G_GNUC_UNUSED const Schema *schema, const Table *table,
                       GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    Table *typed = table_copy(arena, table);
    const FileSet *files = start_reading((XmlLink *)connection, scratch, table, error);
    return files && cells_infer(open_cells, arena, files, typed->columns, error) ? typed : NULL;
}

Source *xml_read(Connection *connection, G_GNUC_UNUSED const Schema *schema, const Table *table,
                 const GPtrArray *columns, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const FileSet *files = start_reading((XmlLink *)connection, arena, table, error);
    if (!files)
        return NULL;
    /* A file that is not there is empty to a load that is about to write it, and an error to anyone else. */
    const Document *document = ((const Reading *)files->context)->view.document;
    if (!document->exists && !connection->in_transaction && !connection->has_locks) {
        fail_absent(document, error);
        return NULL;
    }
    Source *source = cells_read(open_cells, files, columns, error);
    return source ? source_owning(source, g_steal_pointer(&arena)) : NULL;
}
