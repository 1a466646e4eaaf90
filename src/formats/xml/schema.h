/* A structure as an XSD or a DTD declares it. */
#pragma once

#include "formats/xml/address.h"
#include "formats/xml/shape.h"
#include "formats/xml/tree.h"

typedef struct XmlSchema XmlSchema;

/* An implementation puts this first in its own struct. */
struct XmlSchema {
    const char *label;
    GPtrArray *names; /* of the elements that may be the root */
    GPtrArray *tops;  /* those of them that no other contains */
    xmlDtd *dtd;      /* whose entities a document may use; NULL for an XSD */
    /* Fills an empty shape, from one of `names` down. */
    bool (*declare)(XmlSchema *schema, Shape *shape, const char *root, GError **error);
};

/* All live in the arena. An XSD may lie inside another document, such as a WSDL. */
XmlSchema *xsd_open(Arena *arena, const Address *address, Text text, GError **error);
XmlSchema *dtd_open(Arena *arena, const char *label, Text text, GError **error);
/* Borrows a DTD that is parsed already. */
XmlSchema *dtd_schema(Arena *arena, const char *label, xmlDtd *dtd);
