/* A document's structure as related tables. The root and each element that repeats is a row; what else lies inside a
 * row is folded into its columns. Elements of one name share a table, wherever they stand. */
#pragma once

#include "base/table.h"
#include "formats/xml/shape.h"

typedef enum {
    ROLE_KEY,
    ROLE_PARENT,
    ROLE_ORDER,
    ROLE_VALUE,      /* an attribute, or an element's own text */
    ROLE_WHOLE_TEXT, /* of mixed content: the text with that of all descendants */
} ColumnRole;

typedef struct XmlTable XmlTable;

typedef struct {
    ColumnRole role;
    const XmlTable *parent; /* for ROLE_PARENT */
} XmlColumn;

struct XmlTable {
    guint index;
    Table *table;
    GPtrArray *roles;    /* of XmlColumn, one for each of the table's columns */
    GPtrArray *elements; /* those that are its rows */
    GPtrArray *children; /* of XmlTable */
    GHashTable *taken;   /* the names of its columns, */
    GHashTable *folded;  /* and of the tables inside it, as they would be named if they were columns */
};

/* What has become of an element or attribute. */
typedef struct {
    XmlTable *table; /* of which it is a row, or else a part */
    bool is_row;
    int value, whole_text; /* columns of that table, or -1 */
} Placement;

typedef struct {
    GPtrArray *tables;     /* of XmlTable; the root's is the first */
    Placement *placements; /* by element */
} XmlTables;

/* One delivery may have a single element where others have many. Those that `wanted` (a list of Table, or NULL) names
 * as tables or parents are rows in any case, unless a schema says otherwise. All lives in the arena. */
XmlTables *tables_lay_out(Arena *arena, const Shape *shape, const GPtrArray *wanted);
/* By exact spelling first, then in any letter case. NULL if there is none. */
XmlTable *tables_find(const XmlTables *tables, const char *name);

/* For a column named <parent>fk, the parent's name, in the arena; else NULL. */
const char *tables_parent_name(Arena *arena, const char *column);
