/* The physical plan of a mapping: which SQL runs on which server, and what crosses between them. */
#pragma once

#include "base/json_values.h"
#include "flow/attribute.h"
#include "flow/flow.h"
#include "plan/work_table.h"

/* One select block, in the pieces that odiRef hands out. Absent clauses are "". */
typedef struct {
    const char *set_operator; /* joins it to the block before, left to right; "" for the first */
    GPtrArray *expressions;   /* SQL, one for each column of the query */
    const char *from;         /* without the keyword; joins and derived tables are in here */
    const char *filter;       /* " and (...) and (...)" */
    const char *group_by;     /* with its keywords */
    const char *having;       /* with its keyword */
} SelectBlock;

/* A datastore that a query reads. */
typedef struct {
    const Schema *schema;
    const Table *table;
    const char *alias;
    const Node *lkm, *options;      /* the source component's; may be NULL */
    const Journalized *journalized; /* may be NULL */
} QuerySource;

/* An execution unit: what one server computes. */
typedef struct {
    const Schema *schema;    /* where it runs */
    const Dialect *dialect;  /* NULL on a server without SQL, */
    const Table *file;       /* where it is connection_read() of this table, */
    GPtrArray *file_columns; /* for these of its columns, one for each of `columns` */

    GPtrArray *columns;   /* of Column: the flow's own types, with `not_null` where that is proven */
    GPtrArray *keys;      /* of lists of Column: no two rows agree on any of these sets, taking NULL as equal to NULL */
    GPtrArray *blocks;    /* of SelectBlock */
    const char *order_by; /* with its keywords, or "" */
    const char *sql;      /* all of it, each column under its name */
    const char *table;    /* for QueryRequest.table; may be NULL */
    GPtrArray *sources;   /* of QuerySource */
    GPtrArray *components; /* names of those that run here */
} Query;

typedef enum {
    STAGE_ROWS,     /* a loading module fills `table` with the rows of `query`, from the same server or another */
    STAGE_GUARD,    /* the mapping fails with `message` if `query` gives a row; that row's values end the message */
    STAGE_SEQUENCE, /* `table`, of one bigint column, gets one row: the first of as many values of `sequence` as the
                       stage `counted` got rows */
} StageKind;

/* Work that comes before a target's own query. */
typedef struct Stage {
    StageKind kind;
    const Query *query;
    const WorkTable *table;    /* the C$ table */
    GPtrArray *columns;        /* of Column: the C$ table's, one for each of the query's */
    GPtrArray *index;          /* of Column: those that later queries join on; may be empty */
    const Node *lkm, *options; /* the source component's; may be NULL */
    const char *link;          /* by which the table's server fetches the rows itself, or NULL; then */
    const WorkTable *view;     /* is a name for the query on its own server */
    bool after_target;         /* it reads a target of this mapping, so it must be filled inside the transaction */
    const char *message;
    const Sequence *sequence;
    const struct Stage *counted;
} Stage;

typedef struct {
    const Target *target;
    GPtrArray *stages; /* of Stage, in order: those that no earlier load has needed */
    GPtrArray *needs;  /* of Stage: all whose rows reach it, those of earlier loads too */
    /* One column for each TargetColumn without `on_target`, in that order and under the target's names. It runs on the
     * target's server unless `crosses`. */
    const Query *query;
    /* The query runs elsewhere, and the integration module moves its rows: straight into a target that `streams`, else
     * into a work table. So it is when nothing of the flow needs the target's server, when `staging` is off the target,
     * and when the target has no SQL; in that case, a target that does not stream has its query on an SQL server. */
    bool crosses;
    bool after_target; /* the query reads a target of this mapping */
    bool reads_itself; /* the query reads the table that it loads */
    bool sorted;       /* the order of its rows matters */
    /* Where a journal gives only some rows: the stage that has their keys, and for each of its columns the name of the
     * target's. NULL where missing rows are to be looked for in all of the target, or not at all. */
    const Stage *changed_keys;
    const GPtrArray *changed_columns;
} Load;

typedef struct {
    const Document *mapping;
    /* Of Load, in load order. A source is read as it was before the mapping ran: where a load changes a table that a
     * later one reads as a source, a stage of the first load has a copy. */
    GPtrArray *loads;
    /* Of Load without a target: table functions that are called for what they do. Each query is run to its end, after
     * the loads and inside the transaction of its server. */
    GPtrArray *calls;
    const GPtrArray *journalized; /* of Journalized */
} Plan;

/* Builds the flow and plans it. `work` names the work tables. All mistakes come in one error. */
const Plan *plan_mapping(Arena *arena, const Compiler *compiler, const Document *mapping, WorkTables *work,
                         GError **error);

/* The rows of one component ("name" or "name.output"), as a Load without a target. */
const Load *plan_preview(Arena *arena, const Compiler *compiler, const Document *mapping, const char *component,
                         WorkTables *work, GError **error);

/* Appends the execution units, and what crosses between them, as `weir plan` shows them. */
void plan_print(const Plan *plan, GString *out);
/* Appends the same to an array, an object for each unit. */
void plan_describe(const Plan *plan, json_t *units);
