/* The structure of a document: which elements and attributes stand where. A schema declares it, or parsing finds it.
 * It is a tree, but that an element which repeats may be the child of several, and of its own descendants. */
#pragma once

#include "base/type.h"

enum { XML_MAX_DEPTH = 256, XML_MAX_ELEMENTS = 100000, XML_MAX_CHILDREN = 4000 };

#define XML_INSTANCE_SPACE "http://www.w3.org/2001/XMLSchema-instance"

typedef struct Element Element;

/* An attribute is one too. */
struct Element {
    guint id;           /* its position in Shape.elements */
    const char *name;   /* the local one */
    const char *space;  /* the namespace, or NULL */
    const char *prefix; /* as the document first spelled it, or NULL */
    guint counter;      /* the elements of one name are numbered together */
    Element *parent;    /* the first */
    GPtrArray *attributes, *children;
    Type type; /* of its text */

    bool is_attribute;
    bool occurs; /* in the document */
    bool repeats;
    bool has_text;
    bool mixed;      /* the document has text beside child elements here */
    bool alternates; /* children of different names take turns */

    /* From a schema. */
    bool declared;
    bool closed; /* it allows no children but these */
    bool required, nillable;
    bool is_timestamp;
    const char *fallback; /* an attribute's default */
};

typedef struct {
    const char *prefix, *space;
} Namespace;

typedef struct {
    Arena *arena;
    bool case_sensitive;
    Element *root;
    GPtrArray *elements;
    GHashTable *counters;
    GPtrArray *namespaces; /* those to which the document gives a prefix */
} Shape;

Shape *shape_new(Arena *arena, bool case_sensitive);
/* Adds the root where `parent` is NULL, and else its last attribute or child. NULL past a limit. */
Element *shape_add(Shape *shape, Element *parent, const char *name, const char *space, bool is_attribute,
                   GError **error);
/* Makes an element that repeats a child of one more parent. */
void shape_link(Element *parent, Element *child);

bool shape_same_name(const Shape *shape, const char *a, const char *b);
/* In a list of Element. What a schema declares is also found in the wrong namespace. */
Element *shape_find(const Shape *shape, const GPtrArray *list, const char *name, const char *space);

/* The child that has its parent's name and is not the parent itself, or NULL. */
Element *shape_namesake(const Shape *shape, const Element *parent);

/* True if it has children or attributes. */
bool element_is_complex(const Element *element);

/* How a schema lets a child occur. */
typedef struct {
    bool repeats, optional;
    bool attributes_only; /* in the base of an XSD's restriction, which repeats its content */
} Occurrence;

/* True if a declared child needs no new element: the parent has it already as `sibling`, or `shared` stands for the
 * same declaration elsewhere and can be linked. Either may be NULL. */
bool shape_declare_again(Element *parent, Element *sibling, Element *shared, Occurrence occurrence);
/* Else this adds it, as shape_add() does. */
Element *shape_declare(Shape *shape, Element *parent, const char *name, const char *space, Occurrence occurrence,
                       GError **error);
