/* The named parts of an XSD and of those that it includes. */
#pragma once

#include "formats/xml/schema.h"

#define XSD_SPACE "http://www.w3.org/2001/XMLSchema"

typedef struct {
    XmlSchema schema;
    Arena *arena;
    GHashTable *parts;    /* by "kind name" and "kind name namespace" */
    GHashTable *variants; /* by a type or an element: a list of those that extend it, or may stand for it */
    GHashTable *opened;   /* locations */
} Xsd;

/* The part that an attribute of `user` names, or NULL. `kind` is element, attribute, type, group or attributeGroup. */
xmlNode *xsd_part(const Xsd *xsd, xmlNode *user, const char *attribute, const char *kind);
/* The namespace of the name that such an attribute holds, and its local part. */
const char *xsd_split(xmlNode *user, const char *reference, const char **local);
/* The namespace of what an element or attribute declaration declares. */
const char *xsd_space(const xmlNode *declaration);

bool xsd_declare(XmlSchema *schema, Shape *shape, const char *root, GError **error);
