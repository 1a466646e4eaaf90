/* A select block while it is being written. Operators add to it for as long as SQL's order of clauses allows; then it
 * becomes a derived table of a new block or, on the way to another server, a work table. */
#pragma once

#include "plan/plan.h"
#include "plan/tree.h"

typedef struct {
    Arena *arena;
    Flow *flow;
    WorkTables *work;
    GPtrArray *loads;     /* of Load: those before this one */
    const Outlet *outlet; /* being planned */
    const Rel *tree;      /* of that outlet */
    GPtrArray *stages;    /* its new ones */
    GHashTable *aliases;
    GHashTable *contents; /* stage.c's */
    GError *error;        /* the first; planning goes on with harmless SQL */
} Planner;

/* Where to set an error: nowhere, once there is one. */
static inline GError **planner_error(Planner *planner)
{
    return planner->error ? NULL : &planner->error;
}

typedef struct {
    const char *sql;
    bool plain;  /* a column of the FROM clause */
    bool strict; /* it is NULL where all columns of the FROM clause are */
    bool risky;  /* evaluating it may raise an error */
} Value;

typedef struct Block {
    Planner *planner;
    const Schema *site;
    const Dialect *dialect; /* NULL where it is the whole of a file, */
    const Rel *file;        /* this scan */
    GHashTable *values;     /* of Value, by attribute id */
    AttributeSet needed;

    const char *from;
    GPtrArray *matches;       /* the conditions of its inner joins */
    GPtrArray *filters;       /* SQL */
    GPtrArray *risky_filters; /* to be evaluated only for rows that pass all else */
    GPtrArray *group_by;      /* NULL unless it aggregates */
    GPtrArray *having;
    const Attribute *anchor; /* without groups: an aggregate that must stay in the select list, to give the one row */
    bool computes_over_groups;
    bool joined;
    bool windowed;
    bool sealed;         /* its values must not be written out twice */
    bool exposed;        /* a derived table in it has conditions, before which the engine may move one from outside */
    const Rel *set;      /* it is this set operation, */
    GPtrArray *branches; /* of these blocks */

    int tables, depth;
    const char *table; /* the one table that it reads, row by row */
    Stage *stage;      /* the one work table that it reads */
    GPtrArray *sources, *components, *needs;
    bool after_target;
    bool opaque; /* it reads views or native SQL, which may read any table */
} Block;

/* block.c */

Block *block_new(Planner *planner, const Schema *site);
Block *block_copy(const Block *block);
/* A name of lower-case letters and digits that `taken` did not hold, and now does. */
const char *plain_name(Arena *arena, GHashTable *taken, const char *stem);
/* Quoted, and unlike any other of the plan. */
const char *block_alias(const Block *block, const char *stem);
const Dialect *planner_dialect(Planner *planner, const Schema *site);
/* Fills a template of the technology's `plan` section. */
const char *block_template(const Block *block, const char *name, const char *const *arguments);

const Value *block_value(const Block *block, const Attribute *attribute);
void block_set(Block *block, const Attribute *attribute, Value value);
/* An attribute that is the column `name` of the table `alias`; `stored` describes it, unless Weir computed it. */
void block_set_column(Block *block, const Attribute *attribute, const char *alias, const char *name,
                      const Column *stored);
/* With `other`, which may be NULL, for the attributes that `block` lacks. */
Value block_render(const Block *block, const Block *other, const Expr *expr, ExprUse use);
/* Whether each of these attributes that the block has passes the test. */
bool block_all(const Block *block, AttributeSet attributes, bool (*test)(const Block *block, const Value *value));
bool value_is_plain(const Block *block, const Value *value);
bool value_is_strict(const Block *block, const Value *value);
bool value_is_safe(const Block *block, const Value *value);
/* Takes over what `other` reads and needs. */
void block_absorb(Block *block, const Block *other);
void block_note(Block *block, const char *component);

/* Makes it a derived table. */
void block_wrap(Block *block);
/* The same, as one into which no engine moves a condition. */
void block_shield(Block *block);
/* Wraps it unless a join or a filter can still be added. */
void block_reopen(Block *block);
/* Wraps it where writing `exprs` over its values would be wrong, or too long for the engine. */
void block_make_room(Block *block, const GPtrArray *exprs);

/* select.c */

/* The SQL of each condition of its WHERE clause. */
GPtrArray *block_conditions(const Block *block);
const char *block_sql(const Block *block, const GPtrArray *attributes, const GPtrArray *names);
const char *block_order_sql(const Block *block, const GPtrArray *order);
/* The type of the column that holds it. */
Type attribute_column_type(const Attribute *attribute);
/* Readable names for a list of Attribute, each different. */
GPtrArray *column_names_for(Arena *arena, const GPtrArray *attributes);
Query *block_query(Block *block, const GPtrArray *attributes, const GPtrArray *names, const GPtrArray *order);

/* stage.c */

/* Puts the needed attributes in a work table on `site`. */
Stage *block_stage(Block *block, const Schema *site);
Block *block_of_stage(Planner *planner, Stage *stage, AttributeSet needed);
/* Both in one. */
Block *block_stored(Block *block, const Schema *site);
/* The same rows on `site`: the block itself if they are there. */
Block *block_moved(Block *block, const Schema *site);
/* Where the block's rows go if they must be stored. */
const Schema *block_resting_place(const Block *block);
Stage *planner_add_stage(Planner *planner, StageKind kind, const Block *block, const Query *query);
void stage_give_table(const Block *block, Stage *stage, const Schema *site, const char *stem,
                      const GPtrArray *attributes);
/* Asks for an index on what `keys` (of Expr) read of the block's work table. */
void block_wish_index(const Block *block, const GPtrArray *keys);

/* site.c */

/* The server for an operator whose inputs are on `at`, which is NULL if they are on several or on none with SQL. */
const Schema *site_for(Planner *planner, const Rel *rel, const GPtrArray *exprs, const Schema *at);
const Schema *common_site(const GPtrArray *blocks);

/* link.c: the name of the link by which `site` can fetch the block's rows itself; or NULL. */
const char *block_link(const Block *block, const Schema *site);

/* empty_text.c: whether a result would change if `site` had NULL for each empty text in `expr`, one of the operator's.
 */
bool loses_empty_text(const Planner *planner, const Schema *site, const Rel *rel, const Expr *expr);

/* emit.c, scan.c, join.c, guard.c */

/* `near` is the server for rows that need none. */
Block *emit(Planner *planner, const Rel *rel, const Schema *near);
Block *emit_input(Planner *planner, const Rel *rel, guint index, const Schema *near);
Block *emit_join(Planner *planner, const Rel *rel, const Schema *near);
Block *emit_scan(Planner *planner, const Rel *rel);
Block *emit_query(Planner *planner, const Rel *rel);
Block *emit_values(Planner *planner, const Rel *rel, const Schema *near);
Block *emit_ready(Planner *planner, const Rel *rel);
/* Adds the stage that fails the mapping where a row of `left` has several matches in `right`. */
void emit_guard(Planner *planner, const Rel *join, const Block *left, const Block *right);
