/* Gives a document's shape the tables and columns that loads bring. */
#pragma once

#include "formats/xml/change.h"

/* Returns the tables, which have a place for all that `changes` hold. A schema admits nothing new. Without one, a new
 * table goes inside those that its <parent>fk columns name, or else inside the root, and a new column is an element.
 * `root` names the root of a new document, unless the loads show it; `spare_root` if that is NULL too. */
const XmlTables *extend_shape(Document *document, const GPtrArray *changes, const char *root, const char *spare_root,
                              GError **error);
