/* What a 12c mapping and an 11g interface have in common: how a target is loaded, and by which modules. */
#pragma once

#include "import/sql_text.h"

enum { UD_FLAGS = 10 };

typedef struct {
    const char *name;
    const char *expression; /* converted */
    bool insert, update, in_key;
    bool on_target;   /* a value that is computed as the row is written */
    bool checks_null; /* whether or not its column is mandatory */
    GPtrArray *flags; /* the numbers of its UD flags; may be NULL */
} MappedColumn;

typedef struct {
    Datastore *datastore;
    Node *node;
    GPtrArray *columns;       /* of MappedColumn: the active ones */
    GPtrArray *unmapped;      /* the names of the others, for a datastore whose columns are not known */
    const GPtrArray *visible; /* every name in sight, as often as it is; NULL where that is not known */
    const char *ikm, *ckm;    /* by their names in ODI; may be NULL */
    Node *options;            /* those that the mapping sets, by option_name() */
    const char *integration;  /* ODI's integration type, or NULL */
    const char *key;          /* the name in ODI of the update key, or NULL */
    const char *max_errors;   /* NULL for any number */
    GPtrArray *skipped_rules; /* by their names in ODI; may be NULL */
    GPtrArray *forced_rules;  /* the same, for those that it checks whatever the model says */
    bool journalized;         /* a source is */
} TargetDraft;

/* Adds all that follows `target` and `from` to the node. */
void target_convert(Importer *importer, TargetDraft *draft);
/* Gives a source its loading module, where that is not one that Weir stands in for. */
void source_module(Importer *importer, Node *source, const char *lkm, const Node *options);
/* Makes a source journalized. `filter` is ODI's condition on the subscriber, or NULL. */
void source_journalized(Importer *importer, Node *source, const Datastore *datastore, const char *filter);

/* A component's name, which can stand before an attribute. */
const char *component_name(Importer *importer, GHashTable *taken, const char *text);

/* Gives a dataset its lists, and returns the map for its members. The second follows the last of its joins. */
Node *dataset_begin(Importer *importer, Node *dataset);
void dataset_end(Importer *importer, Node *dataset);
/* One join of a dataset, in `joins`. `kept` is the alias whose rows all stay, "*" for both, or NULL; a (+) in the
 * condition tells too, and then the parts without one go to `filters`. */
Node *dataset_join(Importer *importer, const SqlScope *scope, Node *joins, Node *filters, const char *condition,
                   const char *kept);
/* The condition of a dataset's lookup. `looked_up` is an alias, or NULL where the exports do not tell it. */
const char *with_driver_first(Importer *importer, Converted condition, const char *looked_up);
/* The terms, joined by `and`; NULL for none. */
const char *all_of(Importer *importer, const GPtrArray *terms);
