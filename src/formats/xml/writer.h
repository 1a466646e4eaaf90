/* A document, written back from its tables. */
#pragma once

#include "formats/xml/change.h"

/* Writes to the new file `path` what the document is after `changes` (a list of XmlChange). Tables without a change
 * keep their rows. */
bool xml_write(const XmlOptions *options, const GPtrArray *changes, const char *path, GError **error);
