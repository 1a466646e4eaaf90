/* Knowledge modules and procedures: lists of tasks whose commands are templates. What is returned lives as long as the
 * project. Thread-safe. */
#pragma once

#include "project/project.h"

typedef enum { MODULE_IKM, MODULE_LKM, MODULE_CKM, MODULE_JKM, MODULE_RKM, MODULE_SKM, MODULE_PROCEDURE } ModuleKind;

/* As files spell it: "ikm". */
const char *module_kind_name(ModuleKind kind);

typedef enum { OPTION_BOOLEAN, OPTION_TEXT, OPTION_NUMBER, OPTION_CHOICE } OptionType;

typedef struct {
    const char *name;
    OptionType type;
    const char *default_text; /* never NULL; a boolean is "1" or "0" */
    GPtrArray *choices;       /* names */
    const char *description;
} ModuleOption;

/* A task without `phase` takes that of the task that it is put after, before or in place of; else that of the task
 * above it. One that is `always` is clean-up. So only a module that names no phase has PHASE_UNSET. */
typedef enum { PHASE_UNSET, PHASE_PREPARE, PHASE_FILL, PHASE_REMOVE, PHASE_APPLY, PHASE_CLEANUP } TaskPhase;
typedef enum {
    COUNTER_NONE,
    COUNTER_INSERT,
    COUNTER_UPDATE,
    COUNTER_DELETE,
    COUNTER_ERROR,
    COUNTER_FLOW,
    COUNTER_DISPLACED,
    COUNTER_ASIDE
} TaskCounter;

typedef struct {
    const char *name;
    bool negated;
} TaskCondition;

/* The nodes are scalars, and NULL where the key is absent. A task has one of `sql`, `tool` and `into`. */
typedef struct {
    const char *name;
    const Node *sql;
    const Node *tool;
    const Node *parameters; /* a map, beside `tool` */
    const Node *into;       /* a word that says which table takes rows in bulk */
    const Node *schema;
    const Node *source_schema;
    const Node *source_sql;
    const Node *technology; /* the only one on which `sql` may run */
    const Node *source_technology;
    GPtrArray *when;     /* of lists of TaskCondition, each from "A and not B"; any one suffices, and none is always */
    GPtrArray *for_each; /* names of the kinds of constraint that it repeats for; may be empty */
    TaskPhase phase;
    TaskCounter counter;
    bool ignore_errors;
    bool always;
    bool on_source; /* its `sql` runs on the server of the rows that are loaded */
    bool commits;   /* the one change of the target, on a server where each statement commits alone */
    int log_level;
    bool built_in; /* Weir's own, even where a user's module inherits it */
    const Node *node;
} ModuleTask;

typedef struct Module {
    ModuleKind kind;
    const char *name;
    const char *description;
    const char *file; /* kms/NAME.yaml, of the project or among the assets */
    bool built_in;
    const struct Module *base; /* what it extends, or NULL; all below is merged already */
    GPtrArray *technologies;   /* names from `technology`; empty for any */
    GPtrArray *integrations;   /* names from `integration`; empty for any */
    GPtrArray *options;        /* of ModuleOption */
    GPtrArray *tasks;          /* of ModuleTask */
    const Node *schema;        /* procedures: for the tasks that name none */
    bool transaction;          /* procedures: all tasks commit together */
    const Node *node;
} Module;

/* By its `name` or its file's stem; the project's own wins. `place` is where it was named. All the mistakes in its file
 * come in one error. */
const Module *module_find(Project *project, const char *name, Place place, GError **error);
/* Every Module without mistakes, sorted by name. `problems`, which may be NULL, gets those of the others. */
const GPtrArray *modules_all(Project *project, Problems *problems);

const Module *procedure_of(Project *project, const Document *document, GError **error);

const ModuleOption *module_option(const Module *module, const char *name);

/* The value of each option of one module. */
typedef struct Options Options;

/* The defaults, overridden by the map `given`, which may be NULL. Each key must be an option of `module` or of one in
 * `others` (of Module; may be NULL), as a target's `options` serve its IKM and its CKM. */
Options *options_new(Arena *arena, const Module *module, const Node *given, const GPtrArray *others, GError **error);
/* NULL if the module has no such option. */
const char *options_text(const Options *options, const char *name);
bool options_flag(const Options *options, const char *name);
/* Sets or adds one. */
void options_set(Options *options, const char *name, const char *text);
/* The names in a task's `when`. Those of an IKM, LKM, CKM or JKM may be facts, which its caller checks. */
GPtrArray *task_condition_names(Arena *arena, const ModuleTask *task);
/* Whether the task's `when` holds. */
bool options_allow(const Options *options, const ModuleTask *task);
