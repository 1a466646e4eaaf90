/* The flow's graph as trees that can be planned one by one. */
#pragma once

#include "flow/graph.h"

/* Rows that several trees read, and that are therefore computed once, into a work table. A REL_READY points at one. */
typedef struct Shared {
    Rel *tree;
    AttributeSet needed;
    struct Stage *stage; /* once it is planned */
    struct Block *block; /* where `tree` is NULL: rows that have been planned already */
} Shared;

/* A tree for each of `outlets`, with filters pushed down and `needed` set on every operator. */
GPtrArray *trees_of(Arena *arena, const Flow *flow, const GPtrArray *outlets);

/* push_down.c: a copy of the graph below `root`, in which each filter stands as near to its sources as leaves the
 * result the same. `shared` has a Shared for each operator at which the tree ends. */
Rel *push_down(Arena *arena, const Rel *root, GHashTable *shared, bool enter_root);

/* prune.c: leaves each operator only the attributes that something reads. */
void prune(Arena *arena, const Flow *flow, Rel *rel, AttributeSet needed);
/* All the expressions that an operator evaluates. */
GPtrArray *rel_exprs(Arena *arena, const Rel *rel);
