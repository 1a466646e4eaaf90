/* The rows of one of a document's tables, as cells. */
#pragma once

#include "formats/cells.h"
#include "formats/xml/document.h"
#include "formats/xml/tables.h"

typedef struct {
    const Document *document;
    const XmlTables *tables;
    const XmlTable *table; /* NULL where this version of the document has no such element */
    bool verbatim;         /* white space around numbers and dates stays */
} XmlView;

/* Without a schema, a column that this version lacks is NULL: optional elements come and go. Rows come in the order of
 * their end tags. Borrows all that the view points to. */
CellSource *xml_cells(const XmlView *view, const GPtrArray *columns, GError **error);
