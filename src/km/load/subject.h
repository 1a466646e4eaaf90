/* What a module works on: one target's load, one stage, or one datastore under static control. In the SQL of this
 * folder, S is a row of the flow or of the checked table, T one of the target, and P one of a parent. */
#pragma once

#include "plan/plan.h"

#define MISFITS_COLUMN "ODI_MISFITS"
#define FLAG_COLUMN "IND_UPDATE"

/* One column of the table that is loaded or checked. */
typedef struct {
    const Column *column;
    const char *name;           /* quoted */
    const TargetColumn *mapped; /* NULL unless a mapping fills it */
    const Column *from;         /* the query's column, or NULL */
    int position;               /* among the held fields, and so among the query's columns; -1 for the others */
    bool in_update_key;
    bool mandatory;        /* NULL in it is a reject */
    const char *on_target; /* SQL, where the mapping's expression runs as the row is written */
    const char *fits;      /* a condition on Q, where not every value of the query's column fits */
} Field;

typedef enum {
    CHECK_VALUES, /* types and mandatory columns, all at once */
    CHECK_NOT_NULL,
    CHECK_PRIMARY_KEY,
    CHECK_ALTERNATE_KEY,
    CHECK_UPDATE_KEY,
    CHECK_REFERENCE,
    CHECK_CONDITION,
    CHECK_SCOPE,
    CHECK_OUT_OF_ORDER,
    CHECK_KIND_COUNT
} CheckKind;

/* A rule that nothing has proven. */
typedef struct {
    CheckKind kind;
    int number; /* its position among the subject's checks */
    const char *name;
    const char *message;
    const Rule *rule;   /* may be NULL */
    GPtrArray *fields;  /* of Field: rows that agree on these get the same verdict */
    const char *broken; /* values, conditions and scope: true of a row S that breaks it */

    bool within_flow;    /* keys: two rows of the flow may share it */
    bool against_target; /* keys: so may a row that stays in the target */
    bool loose;          /* keys: the server enforces it, and takes some texts that differ for equal */
    bool keeps_stored;   /* an update writes only some of its columns */
    bool of_type;        /* a condition that stands for the limits of a native type */
    bool repeats;        /* `broken` tells of a row alone, and the same each time */
    bool cascades;       /* taking one row out of the flow can make another break it */

    const char *parent;        /* references: the table to look in, */
    GPtrArray *parent_columns; /* its Column list, */
    const Stage *parent_copy;  /* and the stage that brings it from another server, or NULL */
    bool self_reference;

    bool idle;     /* while the load runs: it is known to hold, */
    int64_t found; /* and the rows that broke it in this pass */
} Check;

/* The times of a type 2 load, as canonical timestamps. */
typedef struct {
    const char *effective;
    const char *first; /* NULL unless first versions are backdated */
    const char *open;
} History;

typedef struct {
    Arena *arena;
    const Compiler *compiler;
    WorkTables *work;
    const Schema *schema;   /* where its SQL runs */
    const Dialect *dialect; /* NULL for a file that takes a stream */

    const Target *target; /* NULL for a stage */
    const Stage *stage;   /* NULL for a target */
    const Query *query;   /* NULL under static control */
    const char *table;    /* the SQL name of what is loaded or checked */
    const char *staying;  /* a derived table of its rows that the load will not remove, where it removes them last */
    const char *origin;   /* the mapping and component, as error tables name them */
    GPtrArray *fields;    /* of Field: all of the table's columns */
    GPtrArray *held;      /* of Field: those that the flow table, or the checked table, has */
    GPtrArray *checks;    /* of Check */
    const Check *check;   /* the one that a task is being rendered for, or NULL */
    History history;
    const Stage *changed_keys; /* these two are the Load's */
    const GPtrArray *changed_columns;

    bool crosses;       /* the query runs on another server */
    bool sorted;        /* the order of its rows matters */
    bool staged;        /* the whole flow goes into a work table */
    bool changes_only;  /* that table is a C$ table, and I$ holds only new and changed rows */
    bool marks_misfits; /* it has MISFITS_COLUMN */
    bool hopeful;       /* nothing is checked first: the statement fails if a row breaks a rule */
    bool sifted;        /* only the rows that break a rule go into the work table; the flow is read twice */
    bool empties;       /* the target's rows, or those in scope, go first */
    bool starts_empty;  /* this step has just created it */
    bool recycles;      /* earlier rejects join the flow */
    bool checks_rules;  /* flow control is on */
    bool lists_itself;  /* the check module keeps error tables of its own */
    bool never_inserts, never_updates; /* by the module's options */

    const WorkTable *flow_table, *change_table, *reject_table, *mirror_table; /* named on first use */
} Subject;

/* For a load's target. A file that cannot take a stream is mirrored in a table of the embedded engine. */
Subject *subject_of_load(Arena *arena, const Compiler *compiler, WorkTables *work, const Load *load, bool mirrored,
                         GError **error);
Subject *subject_of_stage(Arena *arena, const Compiler *compiler, WorkTables *work, const Stage *stage, GError **error);
/* For static control of the table that `loaded` loads, with all of its columns. */
Subject *subject_stored(const Subject *loaded);
/* The same load, with the flow table of `staged` as its query. */
Subject *subject_after_staging(Subject *staged);

/* A query for some columns of a table, on a server with SQL or without. `name` is its SQL name, or NULL for its own. */
Query *query_of_table(Arena *arena, const Schema *schema, const Table *table, const char *name,
                      const GPtrArray *columns, GError **error);

const WorkTable *subject_flow_table(Subject *subject);
const WorkTable *subject_change_table(Subject *subject);
const WorkTable *subject_reject_table(Subject *subject);

/* FLAG_COLUMN, unless the target has a column of that name. */
const char *subject_flag_column(const Subject *subject);

/* NULL if there is none. */
Field *subject_field(const Subject *subject, const char *name);
Field *subject_role(const Subject *subject, ScdRole role);
/* The Field of each of a list of Column. */
GPtrArray *subject_fields(const Subject *subject, const GPtrArray *columns);
/* The Field list of the update key or, failing that, of the primary key if the flow fills all of it; may be empty. */
GPtrArray *subject_key(const Subject *subject);
/* Whether the mapping gives each version's start, so that a flow may hold several versions of a key. */
bool subject_is_dated(const Subject *subject);
/* Whether the server guarantees that no two rows of the target share the update key, and has an index for it. */
bool subject_key_is_enforced(const Subject *subject);
/* Whether some index of the target, unique or not, finds the rows of one update key. */
bool subject_key_is_indexed(const Subject *subject);
/* The journalized source that its query reads, or NULL. */
const Journalized *subject_journalized(const Subject *subject);
/* "dw.emp" */
const char *target_label(Arena *arena, const Target *target);
