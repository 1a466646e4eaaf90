/* Writes the rows of a store as one document. */
#pragma once

#include "formats/xml/store.h"

#include <stdio.h>

/* `keeps_keys` tells for each table whether keys that the order does not give are marked in the document. A row that
 * finds no parent, or a value that finds no element, is an error. */
bool emit_document(FILE *file, const Document *document, const XmlTables *tables, Store *store, const bool *keeps_keys,
                   GError **error);
