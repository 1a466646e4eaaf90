/* Where a datastore's or a column's values come from, and where they go, across all mappings of a project. */
#pragma once

#include "base/json_values.h"
#include "flow/flow.h"

typedef enum {
    LINK_COPIED,   /* the column's values, unchanged */
    LINK_COMPUTED, /* values computed from it */
    LINK_DECIDES,  /* it decides which rows there are: a filter, a join, a group */
    LINK_READ,     /* no column is known: the rows are counted, or read by native SQL */
} LinkKind;

typedef struct {
    const char *datastore; /* "schema.name"; for a native query, "schema.(mapping.component)" */
    const char *column;    /* NULL for the whole */
} LineagePoint;

typedef struct {
    LineagePoint from, to;
    const char *mapping;
    LinkKind kind;
} LineageLink;

typedef struct {
    LineagePoint point;
    GPtrArray *upstream; /* of LineageLink, the nearest first */
    GPtrArray *downstream;
    GPtrArray *unknown; /* names of mappings that do not compile, whose links are between whole datastores */
} Lineage;

/* `name` is "schema.datastore" or "schema.datastore.column". */
Lineage *lineage_of(Arena *arena, const Compiler *compiler, const char *name, bool up, bool down, GError **error);

/* lineage/links.c: every link of one flow. */
GPtrArray *lineage_links(Arena *arena, const Compiler *compiler, const Flow *flow);

/* lineage/print.c */
typedef enum { LINEAGE_TEXT, LINEAGE_JSON, LINEAGE_MERMAID } LineageFormat;
json_t *lineage_json(const Lineage *lineage);
void lineage_print(const Lineage *lineage, LineageFormat format, GString *out);
