/* What a module's templates are rendered in, and the methods of odiRef that need no mapping. */
#pragma once

#include "flow/flow.h"
#include "km/template.h"
#include "project/module.h"
#include "sql/dialect.h"

/* For getSession(), getStep() and getPrevStepLog(). Times are in µs from 1970. */
typedef struct StepFacts {
    int64_t session;
    const char *session_guid; /* unlike the number, unique among all repositories */
    const char *session_name;
    const char *scenario_version; /* or NULL */
    const char *agent;            /* NULL on the command line */
    int64_t session_began;
    int64_t run_began; /* later, after a restart */
    int number;
    const char *name;
    const char *kind;
    int attempt;
    int64_t began;

    void (*note)(void *step, const char *text); /* adds a line to the log of `step` */
    void *step;

    const struct StepFacts *previous; /* or NULL. The rest is known of that one alone */
    int64_t ended;
    const char *failure;
    int64_t inserted, updated, deleted, rejected;
} StepFacts;

/* Tried before the general methods. Leaves *answered false for a call that is not its own. */
typedef bool (*MethodHook)(void *data, TemplateCall *call, bool *answered, GError **error);

/* The caller fills it in, and may change it between tasks. */
typedef struct {
    const Compiler *compiler;
    const StepFacts *step; /* NULL where nothing will run */
    const Module *module;
    const Options *options;
    TemplateScope *scope;        /* the script variables that the tasks share */
    const Schema *schema;        /* where a task that names no schema runs; may be NULL */
    const Schema *source_schema; /* the same for a task's `source` */
    MethodHook hook;             /* may be NULL */
    void *hook_data;
} Rendering;

/* Answers one call. The schemas of `rendering` are those of the task, DEST_ and SRC_; `current` is the one that the
 * command runs on. */
bool odiref_call(const Rendering *rendering, const Schema *current, TemplateCall *call, GError **error);

/* A server without SQL answers, and has its commands cut apart, as the standard does. */
const Dialect *dialect_or_standard(const Server *server, GError **error);

/* For methods. An argument that was not given is `absent`. The answers return true. */
const char *call_argument(const TemplateCall *call, guint index, const char *absent);
bool call_expect(const TemplateCall *call, guint least, guint most, GError **error);
/* Protects the text (template_protect); NULL gives "". */
bool call_answer(TemplateCall *call, const char *text);
bool call_answer_number(TemplateCall *call, int64_t number);

typedef struct {
    const char *name;
    const char *text;
} Property;

/* Answers with the property that is called `name`. The list ends with one that has no name. */
bool call_answer_property(TemplateCall *call, const char *name, const Property *properties, GError **error);
