/* One version of an XML document, parsed once: its structure, and its content as events in a spool, from which any of
 * its tables is read quickly. */
#pragma once

#include "formats/xml/address.h"
#include "formats/xml/shape.h"

typedef struct {
    Address document;
    Address schema;   /* an XSD or a DTD; its location is NULL where there is none */
    const char *root; /* the element that is the root table; NULL for the outermost */
    bool case_sensitive;
} XmlOptions;

/* An event is one number: its kind in the low bits, and above them what the comments name first. */
typedef enum {
    EVENT_OPEN,      /* the element's id; then how many lines lie since the last opening */
    EVENT_ATTRIBUTE, /* its id; then its text */
    EVENT_TEXT,      /* then text that stands before a child element */
    EVENT_CLOSE,     /* then the text before the end tag */
    EVENT_CLOSE_NIL,
    EVENT_KEY, /* then the key of the element that opens next */
} EventKind;

enum { EVENT_BITS = 3, EVENT_MASK = (1 << EVENT_BITS) - 1, XML_MAX_TEXT = 64 * 1024 * 1024 };

/* The processing instruction by which a written document keeps keys that its order does not give. */
#define XML_KEY_MARK "weir-key"

typedef struct {
    const char *label;
    Shape *shape; /* it has no root where there is neither a file nor a schema */
    Spool events;
    bool exists;
    bool has_schema;
    bool has_key_marks;
    bool is_excerpt;     /* its root table is not the outermost element */
    const char *doctype; /* the declaration that names its DTD, or NULL */
} Document;

/* It lives in the arena. A local file that is not there gives a document without content. */
Document *document_open(Arena *arena, const XmlOptions *options, GError **error);
