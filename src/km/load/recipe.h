/* A module at work on one subject. */
#pragma once

#include "km/load/subject.h"
#include "km/task.h"

typedef struct Recipe Recipe;

/* One module, ready to be rendered for one subject. */
struct Recipe {
    Subject *subject;
    Rendering rendering;
    Options *options;
    TaskPhase *phases;        /* of each of the module's tasks */
    GPtrArray *flow_checks;   /* of Recipe: what INCLUDE CKM_FLOW stands for */
    GPtrArray *static_checks; /* and CKM_STATIC; NULL where no task can ask for them */
    bool careful;
    bool intrinsic_only; /* a check module that only supplies what the user's own lacks */
};

typedef struct {
    Arena *arena;
    const Compiler *compiler;
    WorkTables *work;
    const StepFacts *step; /* NULL where nothing will run */
    int64_t now;           /* µs from 1970, once the load has its turn */
    bool keep;             /* work tables outlive the step */
    bool several_loads;    /* the mapping has more than one target, or calls table functions */
    bool careful; /* there is no second try: check every row before writing any, and leave the server as it is set */
} Setting;

/* `given` is the map of options, which may also hold those of `others` (of Module). Checks the names in `when`,
 * `for_each` and `into`. */
Recipe *recipe_new(const Setting *setting, Subject *subject, const Module *module, const Node *given,
                   const GPtrArray *others, GError **error);
/* Sets the facts that follow from the subject, once all about it is decided. */
void recipe_state_facts(Recipe *recipe);
/* Sets a fact that `when` and odiRef.getOption() can name. */
void recipe_set(Recipe *recipe, const char *fact, bool value);

/* Whether neither it nor any module that it extends is the project's. */
bool module_is_all_built_in(const Module *module);

typedef enum { INCLUDE_NONE, INCLUDE_FLOW, INCLUDE_STATIC } Include;

/* What the task includes, if it is a <%@ INCLUDE %> and nothing else. */
Include task_include(const ModuleTask *task, bool *delete_errors);
/* Whether the task's `for_each` names that check. */
bool task_is_for(const Recipe *recipe, const ModuleTask *task, const Check *check);
/* Renders it for `check`, which may be NULL. *task is NULL where there is nothing to do. */
bool recipe_render(Recipe *recipe, const ModuleTask *definition, const Check *check, Task **task, GError **error);
