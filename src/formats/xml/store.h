/* The rows of all tables of a document, in a temporary database that finds each row's children in their order. */
#pragma once

#include "formats/xml/change.h"

typedef struct Store Store;
typedef struct StoreCursor StoreCursor;

typedef struct {
    int64_t id;
    bool has_key;
    int64_t key, order;
    const Text *values; /* by column; `data` is NULL for NULL, and for keys and order */
    guint filled;       /* how many are not NULL */
} StoredRow;

/* It lives in the arena. */
Store *store_new(Arena *arena, const XmlTables *tables, GError **error);
/* Takes the rows of a source that has all the table's columns, as text. */
bool store_add(Store *store, const XmlTable *table, Source *source, GError **error);
/* After the last rows: gives the root a row if it has none, and checks that keys are unique. */
bool store_seal(Store *store, GError **error);
int64_t store_count(const Store *store, const XmlTable *table);

/* The rows of `table` in one row of `parent`; with that NULL, the rows of the root table that have no parent. Rows of
 * other tables that name no parent belong to the outermost row. */
StoreCursor *store_children(Store *store, const XmlTable *table, const XmlTable *parent, const StoredRow *row);
/* NULL at the end. The row lasts until the cursor moves. */
const StoredRow *store_row(const StoreCursor *cursor);
void store_advance(StoreCursor *cursor);
void store_close(StoreCursor *cursor);

/* Whether all reading has gone well. */
bool store_check(const Store *store, GError **error);
