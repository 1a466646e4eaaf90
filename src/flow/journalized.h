/* Sources that read only what has changed, and what follows from that for the targets that they feed. */
#pragma once

#include "flow/component.h"

#define JOURNAL_FLAG_COLUMN "jrn_flag"
#define JOURNAL_DATE_COLUMN "jrn_date"
/* Mapped to nothing: 'I' where the row has changed, which in a whole load not all have. */
#define JOURNAL_PENDING_COLUMN "_jrn_pending"

/* The changes of one datastore that one run reads for one subscriber. Where a compiler's list of them is empty,
 * there are no journals: every source is read whole, and needs no key. */
typedef struct {
    const char *context, *logical, *datastore, *subscriber;
    bool whole;        /* all rows of the table instead */
    bool adds_deleted; /* and those that the windows show to be gone */
    bool for_keyed;    /* but only keyed targets and new ones get those that have not changed */
    bool is_first;     /* no run has loaded it yet */
    int64_t after;     /* the windows after this one, */
    int64_t until;     /* up to this; with JOURNAL_OPEN_END, also the changes that are in no window yet */
    int64_t now;       /* µs from 1970 */
    /* Optional: a stand-in for the schema's server, on which all of the set's datastores are read in one snapshot. */
    const Server *snapshot;
} JournalWindow;

enum { JOURNAL_OPEN_END = -1 };

struct Journalized {
    const JournalSettings *settings;
    const Schema *schema; /* on its real server */
    const Table *table;   /* as it is stored */
    GPtrArray *key;       /* of Column */
    JournalWindow window; /* where the compiler has none for it: all changes that are kept */

    bool may_pass_deleted; /* so its other columns can be NULL */
    bool passes_deleted;   /* rows flagged D enter the flow */
    bool feeds_keyed;      /* some target is to be as a full load would leave it */
    bool lacks_target;     /* some target has yet to be created */
    bool lacks_append;     /* and one of those is not keyed */
    bool tells_pending;    /* some target takes only the changed rows of a whole load */
    GPtrArray *others;     /* of Rel: what reads the other rows that keyed targets depend on; NULL if none is watched */
    GString *shape;        /* all that decides what those targets hold, besides the source's rows */
};

/* The Column list that tells the rows of a journalized table apart. `model` may be NULL. */
GPtrArray *journal_key(Arena *arena, const Table *table, const Table *model, Place place, GError **error);

/* Applies the `journalized` of a source component's `settings`, which may be NULL, and the snapshot of its set. */
void journalized_read(Component *component, Datastore *datastore, const Node *settings);
/* Whether it is a source's jrn_flag, jrn_date or _jrn_pending. */
bool attribute_is_journal_mark(const Attribute *attribute);

/* journal/shape.c. These add to a source's `shape`: what the mapping's files say; and the values in an expression,
 * which variables and the time decide. `expr` may be NULL. */
void shape_add_files(GString *shape, const Builder *builder);
void shape_add_values(GString *shape, const Expr *expr);
/* Adds to its `others` what the outlet reads besides. */
void journalized_add_others(Journalized *source, const Outlet *outlet);

/* journal/targets.c. Once all targets are built: refuses what a journal cannot feed, and arranges the deletes. */
void journalized_settle_targets(Builder *builder);
