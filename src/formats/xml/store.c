#include "formats/xml/store.h"

#include <sqlite3.h>

enum { NO_PARENT = -1, REST_IN_ROOT = -2 };

/* The tree is the table's key, so that rows which arrive in their order are appended, and a row's children lie side by
 * side. A row's values are one blob: for each column, a length (0 for NULL, else one more) and the bytes. */
static const char create_sql[] = "pragma journal_mode = off; pragma cache_size = -16000; begin;"
                                 "create table node(tbl, parent_tbl, parent, position, id, key, content,"
                                 " primary key(tbl, parent_tbl, parent, position, id)) without rowid";

typedef struct {
    int64_t count;
    int64_t highest_key;
    bool has_keys;
    bool keys_rise; /* so they are unique */
} Tally;

struct Store {
    Arena *arena;
    const XmlTables *tables;
    sqlite3 *database;
    sqlite3_stmt *insert;
    GByteArray *content;
    Tally *tallies;
    guint widest;
    int64_t rows;
    int failure;
    GPtrArray *idle; /* of StoreCursor */

    bool has_root_key; /* the outermost row's, or else the first that a child of the root table has named */
    int64_t root_key;
    int64_t root_id;
};

struct StoreCursor {
    Store *store;
    sqlite3_stmt *query;
    guint width;
    bool has_row;
    StoredRow row;
    Text *values;
};

typedef struct {
    int parent_table;
    int64_t parent;
    StoredRow row;
} Links;

static void close_database(void *database)
{
    for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(database, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(database);
}

static bool note(Store *store, int status)
{
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE && !store->failure)
        store->failure = status;
    return status == SQLITE_ROW;
}

bool store_check(const Store *store, GError **error)
{
    return !store->failure ||
           fail(error, "cannot sort its rows in a temporary file: %s", sqlite3_errstr(store->failure));
}

static sqlite3_stmt *prepare(Store *store, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    note(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL));
    return statement;
}

Store *store_new(Arena *arena, const XmlTables *tables, GError **error)
{
    Store *store = ARENA_NEW(arena, Store);
    *store = (Store){.arena = arena,
                     .tables = tables,
                     .content = arena_own(arena, g_byte_array_sized_new(1), (GDestroyNotify)g_byte_array_unref),
                     .tallies = arena_alloc(arena, tables->tables->len * sizeof(Tally)),
                     .idle = arena_list(arena)};
    EACH(const XmlTable, table, tables->tables)
        store->widest = MAX(store->widest, table->roles->len);
    note(store, sqlite3_open_v2("", &store->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
    arena_own(arena, store->database, close_database);
    note(store, sqlite3_exec(store->database, create_sql, NULL, NULL, NULL));
    store->insert = prepare(store, "insert into node values (?, ?, ?, ?, ?, ?, ?)");
    return store_check(store, error) ? store : NULL;
}

static void insert(Store *store, const XmlTable *table, const Links *links)
{
    int64_t numbers[] = {table->index,     links->parent_table, links->parent,
                         links->row.order, ++store->rows,       links->row.key};
    int place = 0;
    for (; place < (int)G_N_ELEMENTS(numbers); place++)
        sqlite3_bind_int64(store->insert, place + 1, numbers[place]);
    if (!links->row.has_key)
        sqlite3_bind_null(store->insert, place);
    sqlite3_bind_blob(store->insert, place + 1, store->content->data, (int)store->content->len, SQLITE_STATIC);
    note(store, sqlite3_step(store->insert));
    sqlite3_reset(store->insert);

    Tally *tally = &store->tallies[table->index];
    tally->count++;
    if (links->row.has_key) {
        tally->keys_rise = !tally->has_keys || (tally->keys_rise && links->row.key > tally->highest_key);
        tally->highest_key = tally->has_keys ? MAX(tally->highest_key, links->row.key) : links->row.key;
        tally->has_keys = true;
    }
}

static void add_content(Store *store, Text text)
{
    uint32_t length = text.data ? (uint32_t)text.length + 1 : 0;
    g_byte_array_append(store->content, (const guint8 *)&length, sizeof length);
    g_byte_array_append(store->content, (const guint8 *)text.data, (guint)text.length);
}

static bool add_link(Links *links, const XmlTable *table, guint column, Batch *batch, Text text, GError **error)
{
    const XmlColumn *role = table->roles->pdata[column];
    int64_t number;
    Vector vector = {.type = TYPE_OF(TYPE_BIGINT), .values = &number};
    const char *why = value_from_text(batch, &vector, 0, text, NULL);
    if (why) {
        g_autoptr(GString) message = g_string_new(NULL);
        misfit_describe(message, table->table->columns->pdata[column], text, why);
        return fail(error, "%s", message->str);
    }
    if (role->role == ROLE_PARENT && links->parent_table >= 0)
        return fail(error, "a row of %s names two parents, and an element has only one", table->table->name);
    if (role->role == ROLE_PARENT) {
        links->parent_table = (int)role->parent->index;
        links->parent = number;
    } else if (role->role == ROLE_KEY) {
        links->row.has_key = true;
        links->row.key = number;
    } else {
        links->row.order = number;
    }
    return true;
}

/* The root table's rows come first, so that children of the outermost row can be told, with or without its key. */
static void settle_root(Store *store, const XmlTable *table, Links *links)
{
    if (links->parent_table == NO_PARENT && table->index == 0) {
        store->has_root_key = links->row.has_key;
        store->root_key = links->row.key;
        store->root_id = store->rows + 1;
        return;
    }
    if (links->parent_table == 0 && !store->has_root_key && store->tallies[0].count <= 1) {
        store->has_root_key = true;
        store->root_key = links->parent;
    }
    if (links->parent_table == NO_PARENT ||
        (links->parent_table == 0 && store->has_root_key && links->parent == store->root_key))
        *links = (Links){.parent_table = REST_IN_ROOT, .row = links->row};
}

static bool add_row(Store *store, const XmlTable *table, Batch *batch, size_t row, GError **error)
{
    Links links = {.parent_table = NO_PARENT, .row = {.order = INT64_MAX}};
    g_byte_array_set_size(store->content, 0);
    EACH(const XmlColumn, column, table->roles) {
        const Vector *vector = &batch->vectors[column_index];
        Text text = vector_is_null(vector, row) ? (Text){0} : VECTOR_AT(vector, Text, row);
        add_content(store, column->role == ROLE_VALUE ? text : (Text){0});
        if (text.data && column->role < ROLE_VALUE && !add_link(&links, table, column_index, batch, text, error))
            return false;
    }
    settle_root(store, table, &links);
    insert(store, table, &links);
    return true;
}

bool store_add(Store *store, const XmlTable *table, Source *source, GError **error)
{
    for (Batch *batch; store_check(store, error) && source->next(source, 0, &batch, error);) {
        if (!batch)
            return true;
        for (size_t row = 0; row < batch->rows; row++)
            if (!add_row(store, table, batch, row, error))
                return false;
    }
    return false;
}

static bool check_unique(Store *store, const XmlTable *table, GError **error)
{
    sqlite3_stmt *query =
        prepare(store, "select key from node where tbl = ? and key not null group by key having count(*) > 1");
    sqlite3_bind_int64(query, 1, table->index);
    bool repeats = note(store, sqlite3_step(query));
    int64_t key = sqlite3_column_int64(query, 0);
    sqlite3_finalize(query);
    return !repeats ||
           fail(error, "several rows of %s have the key %" G_GINT64_FORMAT ", so their children cannot be told apart",
                table->table->name, key);
}

bool store_seal(Store *store, GError **error)
{
    const XmlTable *root = store->tables->tables->pdata[0];
    if (!store->tallies[0].count) {
        g_byte_array_set_size(store->content, 0);
        for (guint i = 0; i < root->roles->len; i++)
            add_content(store, (Text){0});
        insert(store, root, &(Links){.parent_table = NO_PARENT});
        store->root_id = store->rows;
    }
    EACH(const XmlTable, table, store->tables->tables) {
        const Tally *tally = &store->tallies[table->index];
        if (table->children->len && tally->has_keys && !tally->keys_rise && !check_unique(store, table, error))
            return false;
    }
    return store_check(store, error);
}

int64_t store_count(const Store *store, const XmlTable *table)
{
    return store->tallies[table->index].count;
}

static StoreCursor *take_cursor(Store *store)
{
    if (store->idle->len)
        return g_ptr_array_steal_index(store->idle, store->idle->len - 1);
    StoreCursor *cursor = ARENA_NEW(store->arena, StoreCursor);
    cursor->store = store;
    cursor->row.values = cursor->values = arena_alloc(store->arena, store->widest * sizeof(Text));
    cursor->query = prepare(store, "select id, key, position, content from node where tbl = ? and parent_tbl = ? and "
                                   "parent = ? order by position, id");
    return cursor;
}

StoreCursor *store_children(Store *store, const XmlTable *table, const XmlTable *parent, const StoredRow *row)
{
    StoreCursor *cursor = take_cursor(store);
    bool in_root = parent && row->id == store->root_id;
    cursor->width = table->roles->len;
    cursor->has_row = false;
    sqlite3_bind_int64(cursor->query, 1, table->index);
    sqlite3_bind_int64(cursor->query, 2, !parent ? NO_PARENT : in_root ? REST_IN_ROOT : (int)parent->index);
    sqlite3_bind_int64(cursor->query, 3, parent && !in_root ? row->key : 0);
    if (store->tallies[table->index].count && (!parent || in_root || row->has_key))
        store_advance(cursor);
    return cursor;
}

const StoredRow *store_row(const StoreCursor *cursor)
{
    return cursor->has_row ? &cursor->row : NULL;
}

void store_advance(StoreCursor *cursor)
{
    sqlite3_stmt *query = cursor->query;
    StoredRow *row = &cursor->row;
    if (!(cursor->has_row = note(cursor->store, sqlite3_step(query))))
        return;
    row->id = sqlite3_column_int64(query, 0);
    row->has_key = sqlite3_column_type(query, 1) != SQLITE_NULL;
    row->key = sqlite3_column_int64(query, 1);
    row->order = sqlite3_column_int64(query, 2);
    row->filled = 0;
    const char *at = sqlite3_column_blob(query, 3);
    for (guint i = 0; i < cursor->width; i++) {
        uint32_t length;
        memcpy(&length, at, sizeof length);
        cursor->values[i] = length ? (Text){at + sizeof length, length - 1} : (Text){0};
        at += sizeof length + cursor->values[i].length;
        row->filled += length > 0;
    }
}

void store_close(StoreCursor *cursor)
{
    sqlite3_reset(cursor->query);
    list_add(cursor->store->idle, cursor);
}
