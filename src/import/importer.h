/* What the parts of an import share. Each converts one kind of object into nodes; nothing touches the disk until all
 * have finished. */
#pragma once

#include "base/names.h"
#include "base/node.h"
#include "import/export/export.h"
#include "import/import.h"
#include "project/project.h"

#include <string.h>

typedef struct {
    const char *text;
    const Node *at; /* may be NULL */
    bool needs_person;
} Remark;

/* One object of the exports, as the report lists it. */
typedef struct {
    const char *kind;
    const char *name;   /* as ODI has it */
    const Node *node;   /* what it became, or NULL */
    GPtrArray *remarks; /* of Remark */
} Item;

typedef struct {
    const char *path; /* relative to the project */
    Node *root;       /* NULL for a file that is only text */
    const char *text; /* set once it is laid out */
    bool merged;      /* it holds all that the file on disk does */
} Output;

typedef struct {
    Arena *arena;
    const ImportRequest *request;
    Export *export;
    Project *project; /* the one that is there already, or NULL */

    GPtrArray *outputs;       /* of Output */
    GPtrArray *items;         /* of Item */
    Item *item;               /* the one in hand */
    Node *at;                 /* the map that is marked where something in hand cannot be converted; may be NULL */
    const char *project_code; /* of the project in ODI that holds the object in hand; may be NULL */

    Node *topology;          /* weir.yaml */
    Node *definitions;       /* variables.yaml */
    Node *schedules;         /* schedules.yaml */
    GHashTable *schemas;     /* from a logical schema to its technology */
    GHashTable *names;       /* from an Object to its name in the project */
    GHashTable *runnables;   /* the names of mappings, procedures and packages */
    GHashTable *scenarios;   /* from a scenario's name to that of what it runs */
    GHashTable *datastores;  /* from the Object of a table to its Datastore */
    GHashTable *variables;   /* from NAME and PROJECT.NAME to the Node that declares it */
    GHashTable *sequences;   /* the same */
    GHashTable *functions;   /* from a user function's name to why it was not converted, or to "" */
    GHashTable *modules;     /* from a module's name in ODI to its Object */
    GHashTable *expressions; /* compiled regular expressions, by pattern */
} Importer;

/* The report. `begin_item` makes an item the one in hand. */
Item *begin_item(Importer *importer, const char *kind, const char *name, const Node *node);
void note(Importer *importer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Also marks `importer->at`, so that its file neither validates nor runs. */
void needs_person(Importer *importer, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *report_text(Importer *importer, int counts[OUTCOME_COUNT]);

/* Nodes. A NULL key adds to a list; a NULL text adds nothing. Maps and lists that stay empty are not written. */
Node *new_map(Importer *importer);
Node *put(Importer *importer, Node *parent, const char *key, const char *text);
Node *put_map(Importer *importer, Node *parent, const char *key);
Node *put_list(Importer *importer, Node *parent, const char *key, const GPtrArray *texts);
/* The map under `key`, which is added where there is none. */
Node *member_map(Importer *importer, Node *parent, const char *key);
/* Adds a map; or, where that has only the key `sole`, its value alone. */
Node *put_short(Importer *importer, Node *parent, const char *key, Node *map, const char *sole);

/* Names. `tidy_name` gives lower-case words with underscores, which are safe in a path; `stored_name` is that of a
 * table or column, in lower case where ODI has it in capitals; `option_name` is in capitals. */
const char *tidy_name(Importer *importer, const char *text);
const char *stored_name(Importer *importer, const char *text);
const char *option_name(Importer *importer, const char *text);
/* The tidy name, with a number where `taken` has it already; adds it there. */
const char *unique_name(Importer *importer, GHashTable *taken, const char *text);
/* The name in the project of a mapping, procedure or package. */
const char *runnable_name(Importer *importer, Object *object, const char *text);
const char *name_of(const Importer *importer, Object *object);
/* A new YAML file below `folder`, in sub-folders like those that hold `object`, which may be NULL. That
 * object's project is then the one in hand. */
Node *add_document(Importer *importer, const char *folder, const Object *object, const char *name);
/* "GLOBAL" for an object that is in no project, and "" where the exports do not tell. */
const char *project_code(const Object *object);
/* For a path that is relative to the project. */
const char *full_path(const Importer *importer, const char *path);
bool project_has(const Importer *importer, const char *file);
void add_output(Importer *importer, const char *path, Node *root, const char *text);

/* Regular expressions, which ignore letter case. A NULL text matches none. */
const GRegex *compiled(Importer *importer, const char *pattern);
bool matches(Importer *importer, const char *text, const char *pattern);
/* The first group of the first match, or NULL. */
const char *captured(Importer *importer, const char *text, const char *pattern);
const char *replaced(Importer *importer, const char *text, const char *pattern, const char *replacement);

static inline const char *or_else(const char *text, const char *other)
{
    return text ? text : other;
}

/* The kinds of object, in the order in which they are converted. */
void topology_import(Importer *importer);
void variables_import(Importer *importer);
/* Part of that, since they may use variables, and the queries of variables them. */
void functions_import(Importer *importer);
void models_import(Importer *importer);
void modules_import(Importer *importer);
void scenarios_import(Importer *importer);
void procedures_import(Importer *importer);
void mappings_import(Importer *importer);
void interfaces_import(Importer *importer);
void packages_import(Importer *importer);
void load_plans_import(Importer *importer);
void schedules_import(Importer *importer);

/* A logical schema's name in the project. One that the exports do not place gets a server to fill in. */
const char *logical_schema(Importer *importer, const char *name);
/* Its technology in ODI's capitals, where the exports tell; else NULL. */
const char *schema_technology(Importer *importer, const char *name);
/* Weir's name for one of ODI's technologies, unless Weir has a driver of its own for it. */
const char *bridged_technology(const char *odi_technology);
/* Notes or refuses a context that ODI forces on a step or a task. `code` may be NULL. */
void forced_context(Importer *importer, const char *code);
/* The name in the project of what a scenario runs. */
const char *scenario_runnable(Importer *importer, const char *scenario);
