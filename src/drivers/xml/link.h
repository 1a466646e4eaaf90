/* A connection to an xml: server. */
#pragma once

#include "drivers/driver.h"
#include "drivers/file/lock.h"
#include "formats/memo.h"
#include "formats/xml/change.h"

typedef struct {
    Connection connection;
    Arena *arena;
    XmlOptions options;
    const char *key; /* the same for all servers that show the same tables */
    bool read_only;
    Memo *latest; /* keeps the document parsed between calls */
    FolderLocks *locks;

    /* The open transaction. */
    Arena *pending;
    GPtrArray *changes; /* of XmlChange */
} XmlLink;

/* After a write, or once it is this connection's turn to write: the next call sees the document as it is now. */
void xml_forget(XmlLink *link);

/* As in Driver. */
GPtrArray *xml_tables(Connection *connection, Arena *arena, const Schema *schema, const char *only, GError **error);
bool xml_table(Connection *connection, Arena *arena, const Schema *schema, const char *name, const Table *model,
               const Table **found, GError **error);
const Table *xml_infer(Connection *connection, Arena *arena, const Schema *schema, const Table *table, GError **error);
Source *xml_read(Connection *connection, const Schema *schema, const Table *table, const GPtrArray *columns,
                 GError **error);
