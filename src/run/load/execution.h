/* Private to run/load. One attempt at a mapping, or one static check. */
#pragma once

#include "km/load/choice.h"
#include "run/load/error_table.h"
#include "run/mapping.h"

/* The rejects of one datastore, until they go to its error table. */
typedef struct {
    const Schema *schema;
    const char *name;
    ErrorsKind kind;
    Findings findings;
    ErrorTable *table; /* on a server: found before the transaction begins */
    bool stored;
    bool target_changed; /* by a statement that committed alone, whatever becomes of the step */
} Listing;

/* What a load, a stage or a static check has counted. */
typedef struct {
    Counts counts;
    int64_t flow_rows;
    bool flow_counted;
    bool only_recycled; /* the flow was empty before earlier rejects joined it */
    bool repeatable;    /* loading the target again would change nothing */
    bool committed;     /* by a task that `commits` */
    int64_t unreadable;
    int64_t displaced;           /* rows of unchanged keys of a journal, which those of changed keys overwrite */
    int64_t aside;               /* rows that a sifted load has left to its checks */
    int64_t violations;          /* of static control */
    GHashTable *missing_parents; /* before the load */
    GPtrArray *examples;         /* the first rejects, as a message shows them */
    Listing *listing;            /* NULL for a stage */
} Tally;

typedef struct {
    Arena *arena;
    Step *step;       /* NULL where nothing runs, */
    Explanation *out; /* and the tasks are printed here, unless this is NULL too */
    Setting setting;
    GPtrArray *listings;
    GHashTable *unreadable; /* the places of those rows, each of which is listed once */
    bool previews;          /* sequences are not consumed */
    bool passed_over;       /* a restart has left out a transaction that had committed */
    bool out_of_step;       /* a target may lack what a journal will not give it again */
    bool doubted;           /* a load that was tried without its checks has failed */
    bool keeps_messages;    /* what it read of queues may not all have been stored, and so stays there */
} Execution;

/* With the present time, or the session's fixed clock. */
Setting setting_of_step(Step *step);
/* Starts `work` anew. */
void setting_name_work_tables(Setting *setting);

void execution_init(Execution *execution, const Setting *setting, Step *step, Explanation *out);

/* Rolls back what is open on the server, and lets statements run there even after a cancel. */
void execution_recover(Execution *execution, const Server *server);

/* tasks.c */

/* The recipe's tasks of one phase, with those of the check modules that it includes. Clean-up goes on after a failure.
 * `error` must not be NULL. */
bool run_phase(Execution *execution, Recipe *recipe, TaskPhase phase, Tally *tally, GError **error);
/* A list of check recipes, in one phase. */
bool run_checks(Execution *execution, const GPtrArray *recipes, TaskPhase phase, bool delete_errors, Tally *tally,
                GError **error);
/* A statement of Weir's own, logged as a task. */
bool run_statement(Execution *execution, const Schema *schema, const char *name, const char *sql, GError **error);
/* A query likewise, and its rows. `sum`, which may be NULL, gains the numbers in their first column. */
const GPtrArray *run_query(Execution *execution, const Schema *schema, const char *name, const char *sql, int64_t *sum,
                           GError **error);

/* survey.c */

/* Before flow control: marks as idle the checks that no row of the flow table breaks, where that saves time. */
bool survey_flow(Execution *execution, const Recipe *recipe, GError **error);

/* atomic.c */

/* What tells its proof from that of the step's other targets. */
const char *commit_part(const Subject *subject);
/* Around a task that `commits`: the facts that it may ask for; the verdict on the counts so far, and a mark for a
 * restart; and the record that it has committed. */
void commit_state_facts(const Execution *execution, Recipe *recipe, const Tally *tally);
bool commit_prepare(Execution *execution, const Recipe *recipe, const Tally *tally, GError **error);
bool commit_record(Execution *execution, const Recipe *recipe, Tally *tally, GError **error);

/* bulk.c */

/* Carries out a task with `into`. */
bool run_bulk(Execution *execution, Recipe *recipe, const Task *task, Tally *tally, int64_t *rows, GError **error);
/* `sql` is the query's own, or any other on the same schema. */
Source *open_query(Execution *execution, const Query *query, const Schema *schema, const char *sql, Connection *writer,
                   GError **error);

/* rejects.c */

Listing *listing_of_target(Execution *execution, const Target *target, const char *origin);
/* For the unreadable rows of what the query reads. */
Listing *listing_of_source(Execution *execution, const Query *query, const char *origin);
/* These take the rejects of a pump, */
bool reject_unreadable(Execution *execution, Listing *listing, const Reject *reject, guint width, Tally *tally,
                       GError **error);
bool reject_value(const Subject *subject, const Reject *reject, Tally *tally, GError **error);
/* and this a row of the reject table: the held fields, MISFITS_COLUMN, and the number of the check. */
bool reject_checked_row(const Subject *subject, const char *const *values, Tally *tally, GError **error);
/* A pump's message, with its file and line. Free it. */
char *reject_message(const Reject *reject);
/* The examples, each on a new line. */
const char *examples_text(Arena *arena, const GPtrArray *examples);

/* listings.c */

/* Finds the error tables that are on servers. */
bool listings_locate(Execution *execution, bool fresh, GError **error);
/* The error table of one, wherever it is, for as long as `arena` lives; *table is NULL where it can have none. */
bool listing_table(Execution *execution, Arena *arena, Listing *listing, bool create, ErrorTable **table,
                   GError **error);
/* Writes those of one server inside its open transaction, so that they commit with the load. */
bool listings_store(Execution *execution, const Server *server, GError **error);
void listings_committed(Execution *execution, const Server *server);
/* After the commits or the rollback: writes all others, and the summaries. What cannot be written is a warning. */
void listings_finish(Execution *execution, bool loaded);

/* verdict.c */

/* max_errors. A share is judged only once the size of the flow is known, at the latest when the load has `finished`. */
bool tally_is_within_limit(Execution *execution, const Target *target, const Tally *tally, bool finished,
                           GError **error);
/* Before and after `delete_missing`: it must take no parent from a row that stays in the same table. */
GHashTable *missing_parents(Execution *execution, const Subject *subject, bool after_load, GError **error);
/* max_errors, allow_empty and those parents, once the load has counted what it changes. */
bool tally_allows_commit(Execution *execution, const Recipe *recipe, const Tally *tally, GError **error);
/* Works out the unchanged rows, and logs the counts. */
void tally_reconcile(Execution *execution, const Target *target, Tally *tally);

/* targets.c */

/* Takes the turn on each of a list of Target. *changed is set if one is no longer as it was planned. */
bool targets_take_turns(Step *step, const GPtrArray *targets, bool *changed, GError **error);
/* Creates the target, or adds its new columns, unless the list `done` shows that this step has. */
bool target_prepare(Execution *execution, const Target *target, GPtrArray *done, GError **error);
/* Whether `weir copy` made its mapping, which then has no file. */
bool target_is_of_copy(const Target *target);
/* After a failure: drops a target that the step created for a copy, so that the same command can be given again. */
void target_abandon(Execution *execution, const Target *target, const GPtrArray *done);
/* Marks the step's lasting work tables as in use, and drops those of sessions that died. */
bool work_tables_claim(Execution *execution, GError **error);
