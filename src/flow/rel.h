/* The relational operators that every component lowers to. They form a graph without cycles: one may feed several. */
#pragma once

#include "flow/attribute.h"
#include "flow/target.h"

enum { REL_MAX_DEPTH = 4000 };

typedef enum {
    REL_SCAN,      /* `datastore` */
    REL_QUERY,     /* `sql`, a native query on `pinned` */
    REL_VALUES,    /* `count` rows; each defined attribute has its value for each in `arguments` */
    REL_FILTER,    /* `conditions` */
    REL_EXTEND,    /* adds the defined attributes, none of which reads another */
    REL_EXPAND,    /* a row for each value that the form of its one attribute yields */
    REL_JOIN,      /* two inputs, which provide no attribute in common */
    REL_AGGREGATE, /* a row for each set of `groups`; defines aggregate calls */
    REL_SET,       /* `set_operator` between its inputs, left to right */
    REL_CALL,     /* the native table function `sql` on `pinned`, for each row of input 0; further inputs are cursors */
    REL_SEQUENCE, /* adds the first of as many values of `sequence` as there are rows */
    REL_READY,    /* the planner's own: rows that it has planned already */
} RelKind;

typedef enum {
    JOIN_INNER,
    JOIN_LEFT,
    JOIN_FULL,
    JOIN_SEMI,
    JOIN_ANTI,
    JOIN_NESTED, /* as a left join with the `count`th match by `order`, written as nested selects */
} JoinType;

typedef enum { HINT_NONE, HINT_SOURCE, HINT_STAGING, HINT_TARGET } Hint;

/* A table or file as a mapping names it. */
struct Datastore {
    const Schema *schema;
    const Table *table;
    const Table *model; /* may be NULL */
    const char *partition;
    const Node *lkm, *options;
    const Target *loaded_by;  /* the mapping reads one of its own targets, once that is loaded */
    Journalized *journalized; /* only its changes are read, and `table` has their two columns too; may be NULL */
    bool keys_only;           /* and of those only the keys */
};

/* No two rows agree on these attributes. */
typedef struct {
    AttributeSet attributes;
    bool nulls_repeat; /* except rows in which one is NULL */
} UniqueSet;

/* An argument of a table function. */
typedef struct {
    const Expr *value;     /* or, for a cursor, which is the call's next input: */
    GPtrArray *attributes; /* its columns */
    GPtrArray *names;
    GPtrArray *order;
} CallArgument;

typedef struct Rel {
    RelKind kind;
    const char *component;
    Place place;
    Hint hint;
    const Schema *pinned; /* the server that knows its native SQL */
    GPtrArray *inputs;
    GPtrArray *defined;    /* of Attribute */
    GPtrArray *conditions; /* of Expr; all must hold */

    const Datastore *datastore;
    const char *sql;
    int64_t count;
    bool hides;      /* extend: its input's attributes are not passed on */
    bool break_ties; /* extend: its window numbers rows, and must not leave their order to chance */
    JoinType join;
    const char *guard; /* join: the mapping fails with this if a left row has several matches */
    GPtrArray *order;
    GPtrArray *groups;               /* of Attribute */
    const char *set_operator;        /* "union", "union all" and so on */
    GPtrArray *arguments;            /* of CallArgument */
    const GPtrArray *stated_columns; /* of Column, where a call must state those of its result */
    const Sequence *sequence;

    /* Derived by rel_derive(). */
    AttributeSet provides;
    AttributeSet not_null;
    GPtrArray *unique;  /* of UniqueSet */
    const Schema *home; /* the one server with SQL that all its rows come from, or NULL */
    bool anywhere;      /* it reads nothing, so any server can compute it */
    bool costly;        /* computing it twice is slow, or may give other rows */
    int depth;

    /* The planner's, on its own copies. */
    AttributeSet needed;
    GPtrArray *components; /* filter: the component of each condition */
    void *ready;
} Rel;

static inline Rel *rel_input(const Rel *rel, guint index)
{
    return rel->inputs->pdata[index];
}

/* The one set operation that does not compare rows. */
static inline bool rel_is_union_all(const Rel *set)
{
    return g_str_equal(set->set_operator, "union all");
}

/* Fills in what follows from a new operator's inputs and definition. Returns `rel`. */
Rel *rel_derive(Arena *arena, Rel *rel);
/* Adds an attribute to an extend that is derived already. */
void rel_define(Arena *arena, Rel *rel, const Attribute *attribute);
void rel_add_unique(Arena *arena, Rel *rel, AttributeSet attributes, bool nulls_repeat);
/* Whether at most one row has any given values of `attributes`. With `nulls_match`, NULL counts as a value. */
bool rel_is_unique(const Rel *rel, AttributeSet attributes, bool nulls_match);
/* The attributes among a list of Expr. */
AttributeSet plain_attributes(Arena *arena, const GPtrArray *exprs);
