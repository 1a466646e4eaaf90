/* The streaming pass over a document. */
#pragma once

#include "formats/xml/document.h"
#include "formats/xml/schema.h"

#include <stdio.h>

/* One of the two. */
typedef struct {
    FILE *file;
    Spool *download;
} XmlInput;

/* Fills the document's shape and events. `schema` may be NULL. */
bool parse_document(Document *document, const XmlOptions *options, XmlSchema *schema, const XmlInput *input,
                    GError **error);
/* Fills an empty shape from the schema's element of that name. */
bool declare_from_schema(XmlSchema *schema, Shape *shape, const char *root, GError **error);
